//! A report as typed content. It holds no markup, so nothing that a user wrote can become any.

use questline_knowledge::Source;
use questline_messages::{Format, Language, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::figure::Figure;
use crate::graph::Graph;
use crate::line::{Line, Span};
use crate::picture::{Chart, KeyFigure};
use crate::quote::{Passage, Quote};

/// A whole report.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    /// What it is written in.
    pub language: Language,
    /// Its first line.
    pub title: String,
    /// As the user asked it.
    pub question: String,
    /// Shown first, as the LIMITATION banner.
    pub banner: Option<(String, Vec<String>)>,
    /// In the order shown.
    pub sections: Vec<Section>,
    /// What the cites point at, in order of first use.
    pub sources: Vec<Source>,
}

/// A part of a report under one heading. [`Heading::over`] makes one.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// Its anchor in the HTML, and its name in `report.json`.
    pub id: &'static str,
    /// In the report's language.
    pub heading: &'static str,
    /// What the gates take it for.
    pub role: Role,
    /// Its content.
    pub blocks: Vec<Block>,
    /// Follows `blocks`, and is left out of a summary.
    pub detail: Vec<Block>,
    /// See [`Heading::explaining`].
    pub(crate) explains: &'static [&'static str],
}

/// What a section is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// What was measured.
    Finding,
    /// What the report cannot tell. It comes before any recommendation.
    Disclosure,
    /// What to do.
    Recommendation,
    /// What the literature says.
    Background,
}

/// A paragraph, a list, a table or a picture.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Block {
    /// The verdict, shown large.
    Verdict(Line, Tone),
    /// Key figures in a row.
    Tiles(Vec<Tile>),
    /// A heading inside a section.
    Subheading(Line),
    /// Says how to read the report, and asserts nothing about the game or the literature.
    Remark(Line),
    /// An assertion. It needs a figure, a cite, or a mark that the data is unavailable.
    Claim(Line),
    /// A list of assertions.
    Claims(Vec<Line>),
    /// Numbered assertions, each under a title.
    Ranked(Vec<(Line, Line)>),
    /// Figures in rows.
    Table(Table),
    /// Figures as points or lines.
    Plot(Plot),
    /// Names and the links among them.
    Graph(Graph),
    /// Words from a corpus.
    Quote(Quote),
    /// The whole passage that a quote links to.
    Passage(Passage),
    /// Key figures in a row, each with its trend.
    KeyFigures(Vec<KeyFigure>),
    /// A plot with a title, intervals and guides.
    Chart(Box<Chart>),
    /// A table that is folded away under this title. Under its chart it needs none.
    Folded(Line, Table),
    /// A date on a timeline. The quotes of that date follow it.
    Milestone(Line),
}

/// Whether a verdict is good news.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    /// Nothing needs doing.
    Good,
    /// It holds with a condition.
    Caution,
    /// Something needs doing.
    Bad,
    /// The data cannot say.
    Unknown,
}

/// A key figure, shown large.
#[derive(Debug, Clone, PartialEq)]
pub struct Tile {
    /// What it measures.
    pub label: Line,
    /// The figure.
    pub value: Line,
    /// Its limit or its base.
    pub note: Line,
}

/// Figures in rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// One line a column.
    pub head: Vec<Line>,
    /// In the order shown.
    pub rows: Vec<Row>,
    /// A threshold, marked on each bar.
    pub mark: Option<Figure>,
}

/// A row of a table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    /// One line a column.
    pub cells: Vec<Line>,
    /// Drawn in the last cell.
    pub bar: Option<Bar>,
}

/// A share and its interval, drawn beside a row.
#[derive(Debug, Clone, PartialEq)]
pub struct Bar {
    /// The estimate.
    pub value: Figure,
    /// The interval's lower end.
    pub low: Figure,
    /// The interval's upper end.
    pub high: Figure,
}

/// Series on two axes.
#[derive(Debug, Clone, PartialEq)]
pub struct Plot {
    /// What the plot shows. Markdown shows only this.
    pub caption: Line,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// Draws the line on which x equals y.
    pub diagonal: bool,
    /// In the order of the legend.
    pub series: Vec<Series>,
}

/// One axis of a plot.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    /// In the report's language.
    pub label: &'static str,
    /// How its ticks are written.
    pub format: Format,
}

/// Points of one colour.
#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    /// For the legend.
    pub name: Line,
    /// How the points are drawn.
    pub style: SeriesStyle,
    /// Each is x, then y.
    pub points: Vec<(Figure, Figure)>,
}

/// How a series is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SeriesStyle {
    /// Dots joined by a line.
    Joined,
    /// Dots alone.
    Dots,
    /// A large ring, to single a point out.
    Ring,
}

impl Axis {
    /// An axis with this title.
    pub fn new(title: Text, format: Format, language: Language) -> Self {
        Self { label: title.get(language), format }
    }
}

impl From<Vec<Line>> for Row {
    fn from(cells: Vec<Line>) -> Self {
        Self { cells, bar: None }
    }
}

/// Lists a block's lines, by shared or by mutable reference.
macro_rules! lines_of {
    ($block:expr, $iter:ident, $of_chart:ident, $($borrow:tt)+) => {
        match $block {
            Block::Verdict(line, _) | Block::Subheading(line) | Block::Remark(line) | Block::Claim(line) | Block::Milestone(line) => vec![line],
            Block::Claims(lines) => lines.$iter().collect(),
            Block::Ranked(items) => items.$iter().flat_map(|(title, body)| [title, body]).collect(),
            Block::Tiles(tiles) => tiles.$iter().flat_map(|Tile { label, value, note }| [label, value, note]).collect(),
            Block::KeyFigures(figures) => {
                let tiles = figures.$iter().map(|figure| $($borrow)+ figure.tile);
                tiles.flat_map(|Tile { label, value, note }| [label, value, note]).collect()
            }
            Block::Chart(chart) => chart.$of_chart(),
            Block::Folded(title, Table { head, rows, .. }) => {
                head.$iter().chain(rows.$iter().flat_map(|row| $($borrow)+ row.cells)).chain([title]).collect()
            }
            Block::Table(Table { head, rows, .. }) => {
                head.$iter().chain(rows.$iter().flat_map(|row| $($borrow)+ row.cells)).collect()
            }
            Block::Quote(Quote { text, credit, .. }) | Block::Passage(Passage { text, credit, .. }) => vec![credit, text],
            Block::Graph(Graph { caption, nodes, .. }) => nodes.$iter().chain([caption]).collect(),
            Block::Plot(Plot { caption, series, .. }) => {
                series.$iter().map(|series| $($borrow)+ series.name).chain([caption]).collect()
            }
        }
    };
}

impl Block {
    pub(crate) fn lines(&self) -> Vec<&Line> {
        lines_of!(self, iter, lines, &)
    }

    pub(crate) fn lines_mut(&mut self) -> Vec<&mut Line> {
        lines_of!(self, iter_mut, lines_mut, &mut)
    }

    /// The figures that are drawn, not written.
    pub(crate) fn drawn_figures(&self) -> Vec<&Figure> {
        match self {
            Self::Plot(plot) => plot
                .series
                .iter()
                .flat_map(|series| &series.points)
                .flat_map(|(x, y)| [x, y])
                .collect(),
            Self::Chart(chart) => chart.figures(),
            Self::KeyFigures(figures) => figures
                .iter()
                .flat_map(|figure| &figure.trend)
                .flat_map(|trend| trend.figures())
                .collect(),
            Self::Table(table) | Self::Folded(_, table) => {
                let bars = table.rows.iter().flat_map(|row| &row.bar);
                bars.flat_map(|bar| [&bar.value, &bar.low, &bar.high]).chain(&table.mark).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// A section's id, title and role, before it has content.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Heading {
    id: &'static str,
    title: Text,
    role: Role,
    explains: &'static [&'static str],
}

impl Heading {
    /// The heading of a section of findings.
    pub const fn new(id: &'static str, title: Text) -> Self {
        Self { id, title, role: Role::Finding, explains: &[] }
    }

    /// For a section that holds something other than findings.
    pub const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Makes it the evidence for the figures under these JSON pointers. A finding that shows one links here.
    pub const fn explaining(self, pointers: &'static [&'static str]) -> Self {
        Self { explains: pointers, ..self }
    }

    /// The section's id.
    pub const fn id(self) -> &'static str {
        self.id
    }

    /// The section with these blocks.
    pub fn over(self, blocks: Vec<Block>, language: Language) -> Section {
        Section {
            id: self.id,
            heading: self.title.get(language),
            role: self.role,
            blocks,
            detail: Vec::new(),
            explains: self.explains,
        }
    }
}

impl Section {
    /// The same section with no content.
    pub fn emptied(&self) -> Self {
        Self { blocks: Vec::new(), detail: Vec::new(), ..*self }
    }

    /// Its blocks, then its detail.
    pub fn all_blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().chain(&self.detail)
    }

    /// Every line in it.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.all_blocks().flat_map(Block::lines)
    }
}

impl Document {
    /// Every block of every section.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.sections.iter().flat_map(Section::all_blocks)
    }

    pub(crate) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.sections
            .iter_mut()
            .flat_map(|section| section.blocks.iter_mut().chain(&mut section.detail))
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.blocks().flat_map(Block::lines)
    }

    /// The ids that the text cites, each once, in order of first use.
    pub(crate) fn cited(&self) -> Vec<&str> {
        let mut ids = Vec::new();
        for span in self.lines().flat_map(|line| &line.0) {
            if let Span::Cite(id) = span
                && !ids.contains(&id.as_str())
            {
                ids.push(id);
            }
        }
        ids
    }

    pub(crate) fn source_number(&self, id: &str) -> Option<usize> {
        self.sources.iter().position(|source| source.id == id).map(|index| index + 1)
    }
}
