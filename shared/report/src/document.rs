//! A report as typed content. It holds no markup, so nothing that a user wrote can become any.

use std::borrow::Cow;
use std::ops::Add;

use questline_core::degradation::DATA_UNAVAILABLE;
use questline_core::request::Language;

use crate::figure::{Figure, Format};
use crate::graph::Graph;
use crate::quote::{Passage, Quote};
use questline_knowledge::Source;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    pub language: Language,
    pub title: String,
    pub question: String,
    /// Shown first, as the LIMITATION banner.
    pub banner: Option<(String, Vec<String>)>,
    pub sections: Vec<Section>,
    /// What the cites point at, in order of first use.
    pub sources: Vec<Source>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Section {
    pub id: &'static str,
    pub heading: &'static str,
    pub role: Role,
    pub blocks: Vec<Block>,
    /// Follows `blocks`, and is left out of a summary.
    pub detail: Vec<Block>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Finding,
    Disclosure,
    Recommendation,
    /// What the literature says.
    Background,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    Verdict(Line, Tone),
    Tiles(Vec<Tile>),
    Subheading(Line),
    /// Says how to read the report, and asserts nothing about the game or the literature.
    Remark(Line),
    /// An assertion. It needs a figure, a cite, or a mark that the data is unavailable.
    Claim(Line),
    /// A list of assertions.
    Claims(Vec<Line>),
    /// Numbered assertions, each under a title.
    Ranked(Vec<(Line, Line)>),
    Table(Table),
    Plot(Plot),
    Graph(Graph),
    Quote(Quote),
    Passage(Passage),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Good,
    Caution,
    Bad,
    Unknown,
}

/// A key figure, shown large.
#[derive(Debug, Clone, PartialEq)]
pub struct Tile {
    pub label: Line,
    pub value: Line,
    pub note: Line,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub head: Vec<Line>,
    pub rows: Vec<Row>,
    /// A threshold, marked on each bar.
    pub mark: Option<Figure>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    pub cells: Vec<Line>,
    pub bar: Option<Bar>,
}

/// A share and its interval, drawn beside a row.
#[derive(Debug, Clone, PartialEq)]
pub struct Bar {
    pub value: Figure,
    pub low: Figure,
    pub high: Figure,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Plot {
    pub caption: Line,
    pub x: Axis,
    pub y: Axis,
    /// Draws the line on which x equals y, and gives both axes one range.
    pub diagonal: bool,
    pub series: Vec<Series>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub label: &'static str,
    pub format: Format,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    pub name: Line,
    pub style: SeriesStyle,
    pub points: Vec<(Figure, Figure)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SeriesStyle {
    Joined,
    Dots,
    Ring,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Line(pub Vec<Span>);

#[derive(Debug, Clone, PartialEq)]
pub enum Span {
    /// The report's own wording. A number in it fails gate U6.
    Words(Cow<'static, str>),
    /// A name or a convention that is neither wording nor a finding: a flag, a file, the 95% of an interval.
    Term(Cow<'static, str>),
    Figure(Figure),
    /// A source's id.
    Cite(String),
    /// A link to the [`Passage`] with this number.
    Passage(usize),
    Unavailable,
    /// Marks the line as left in another language.
    Untranslated,
}

impl Span {
    /// A cite has no text of its own: its number depends on the document.
    pub(crate) fn text(&self, language: Language) -> Cow<'_, str> {
        match self {
            Self::Words(text) | Self::Term(text) => Cow::Borrowed(text),
            Self::Figure(figure) => figure.text(language).into(),
            Self::Cite(_) => "".into(),
            Self::Passage(number) => format!("[P{number}]").into(),
            Self::Unavailable => DATA_UNAVAILABLE.into(),
            Self::Untranslated => language.pick(" (not translated)", " (chưa dịch)").into(),
        }
    }
}

impl Line {
    pub fn term(text: impl Into<Cow<'static, str>>) -> Self {
        Self(vec![Span::Term(text.into())])
    }

    pub fn unavailable() -> Self {
        Self(vec![Span::Unavailable])
    }

    pub fn citing(mut self, sources: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.extend(sources.into_iter().map(|id| Span::Cite(id.into())));
        self
    }

    pub fn text(&self, language: Language) -> String {
        self.0.iter().map(|span| span.text(language)).collect()
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.0.iter().filter_map(|span| match span {
            Span::Figure(figure) => Some(figure),
            _ => None,
        })
    }
}

/// Joins two lines with a space.
impl Add for Line {
    type Output = Self;

    fn add(mut self, next: Self) -> Self {
        if !self.0.is_empty() && !next.0.is_empty() {
            self.0.push(Span::Words(" ".into()));
        }
        self.0.extend(next.0);
        self
    }
}

impl From<Vec<Line>> for Row {
    fn from(cells: Vec<Line>) -> Self {
        Self { cells, bar: None }
    }
}

/// Lists a block's lines, by shared or by mutable reference.
macro_rules! lines_of {
    ($block:expr, $iter:ident, $($borrow:tt)+) => {
        match $block {
            Block::Verdict(line, _) | Block::Subheading(line) | Block::Remark(line) | Block::Claim(line) => vec![line],
            Block::Claims(lines) => lines.$iter().collect(),
            Block::Ranked(items) => items.$iter().flat_map(|(title, body)| [title, body]).collect(),
            Block::Tiles(tiles) => tiles.$iter().flat_map(|Tile { label, value, note }| [label, value, note]).collect(),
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
        lines_of!(self, iter, &)
    }

    pub(crate) fn lines_mut(&mut self) -> Vec<&mut Line> {
        lines_of!(self, iter_mut, &mut)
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
            Self::Table(table) => {
                let bars = table.rows.iter().flat_map(|row| &row.bar);
                bars.flat_map(|bar| [&bar.value, &bar.low, &bar.high]).chain(&table.mark).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Section {
    pub fn new(id: &'static str, heading: &'static str, role: Role, blocks: Vec<Block>) -> Self {
        Self { id, heading, role, blocks, detail: Vec::new() }
    }

    pub fn all_blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().chain(&self.detail)
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.all_blocks().flat_map(Block::lines)
    }
}

impl Document {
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

    pub(crate) fn sources_heading(&self) -> &'static str {
        self.language.pick("Sources", "Nguồn tham khảo")
    }
}

/// A source as a reference list gives it, without its address and tier.
pub(crate) fn reference(source: &Source) -> String {
    let authors = match &source.authors[..] {
        [first, _, _, _, ..] => format!("{first} et al."),
        few => few.join(", "),
    };
    let venue = source.venue.as_ref().map(|venue| format!(" {venue}.")).unwrap_or_default();
    let stop = if source.title.ends_with(['.', '?', '!']) { "" } else { "." };
    format!("{authors} ({}). {}{stop}{venue}", source.year, source.title).trim_start().to_owned()
}

/// Only a plain web address becomes a link.
pub(crate) fn web_address(source: &Source) -> Option<&str> {
    let address = source.doi_or_url.as_str();
    let is_plain =
        address.chars().all(|letter| letter.is_ascii_graphic() && !"<>\"".contains(letter));
    (is_plain && (address.starts_with("https://") || address.starts_with("http://")))
        .then_some(address)
}
