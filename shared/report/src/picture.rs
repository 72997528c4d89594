//! Charts as typed content. All that one draws is a figure, which gate U6 traces.

use crate::chart::Shape;
use crate::cursor::Cursor;
use crate::document::{Axis, Block, Plot, SeriesStyle, Tile};
use crate::figure::Figure;
use crate::line::Line;

/// A picture with its title and caption. Markdown shows only those two, so give its figures a table.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Chart {
    /// Lets a pack find it again. It is not shown.
    pub id: &'static str,
    /// What it shows.
    pub title: Line,
    /// How to read it.
    pub caption: Line,
    /// The picture.
    pub drawing: Drawing,
}

/// The kinds of picture.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Drawing {
    /// Series on two axes.
    Curves(Box<Curves>),
    /// Estimates in rows.
    Ranges(Box<Ranges>),
}

/// Series on two axes.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Curves {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// In the order of the key.
    pub curves: Vec<Curve>,
    /// Upright lines, such as dates.
    pub marks: Vec<Guide>,
    /// A level dashed line.
    pub limit: Option<Guide>,
    /// The horizontal axis is hatched from here on.
    pub hatched: Option<Guide>,
    /// Draws the line on which x equals y.
    pub diagonal: bool,
    /// The vertical axis includes zero.
    pub from_zero: bool,
    /// So does the horizontal axis.
    pub across_from_zero: bool,
    /// The vertical axis reaches this, to match another chart's.
    pub reach: Option<Measure>,
}

/// One series.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// For the key. An empty one is not listed.
    pub name: Line,
    /// How it is drawn.
    pub shape: Shape,
    /// In any order.
    pub points: Vec<Point>,
}

/// A number, with its interval if it has one. [`Cursor::measure`] makes one.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// The estimate.
    pub value: Figure,
    /// The interval's ends.
    pub interval: Option<[Figure; 2]>,
}

/// A point of a series.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Point {
    /// Its place, or the start of the stretch that it stands for.
    pub x: Figure,
    /// The end of that stretch.
    pub until: Option<Figure>,
    /// Its height.
    pub y: Measure,
    /// Written beside it.
    pub note: Line,
}

/// A labelled place on an axis.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Guide {
    /// The place.
    pub at: Figure,
    /// Its name.
    pub label: Line,
}

/// Estimates with their intervals, one a row. Panels with the same axis share one scale.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Ranges {
    /// From top to bottom.
    pub panels: Vec<Panel>,
    /// What the rows are read against.
    pub reference: Reference,
    /// What the key calls a row that stands out.
    pub emphasis: Line,
    /// The scale reaches this, to match another chart's.
    pub reach: Option<Measure>,
}

/// What rows are read against.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Reference {
    /// Only each other.
    None,
    /// Zero, by this name. A row stands out when its interval leaves zero out.
    Zero(Line),
    /// A limit. A row stands out when its whole interval is above it. The scale starts at zero.
    Limit(Guide),
}

/// Rows under one title.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Panel {
    /// May be empty.
    pub title: Line,
    /// Under the rows.
    pub axis: Axis,
    /// From top to bottom.
    pub rows: Vec<Range>,
}

/// A row's name and its estimate.
pub type Range = (Line, Measure);

/// A key figure, with its course over time.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct KeyFigure {
    /// The figure.
    pub tile: Tile,
    /// Drawn small, with no axes and no words.
    pub trend: Option<Curves>,
}

impl KeyFigure {
    /// A figure, and its trend if it has one.
    pub fn new(tile: Tile, trend: Option<Curves>) -> Self {
        Self { tile, trend }
    }
}

impl Curves {
    /// With no guides yet. Series with no points are left out.
    pub fn new(x: Axis, y: Axis, mut curves: Vec<Curve>) -> Self {
        curves.retain(|curve| !curve.points.is_empty());
        let (marks, limit, hatched, reach) = Default::default();
        Self {
            x,
            y,
            curves,
            marks,
            limit,
            hatched,
            diagonal: false,
            from_zero: false,
            across_from_zero: false,
            reach,
        }
    }

    /// As a chart.
    pub fn titled(self, id: &'static str, title: Line, caption: Line) -> Block {
        Block::Chart(Box::new(Chart {
            id,
            title,
            caption,
            drawing: Drawing::Curves(Box::new(self)),
        }))
    }

    pub(crate) fn figures(&self) -> Vec<&Figure> {
        let mut figures = Vec::new();
        for point in self.curves.iter().flat_map(|curve| &curve.points) {
            figures.extend(point.y.figures().chain([&point.x]).chain(&point.until));
        }
        let guides = self.marks.iter().chain(&self.limit).chain(&self.hatched);
        figures.extend(guides.map(|guide| &guide.at));
        figures.extend(self.reach.iter().flat_map(Measure::figures));
        figures
    }
}

impl Curve {
    /// A series of these points.
    pub fn new(name: Line, shape: Shape, points: impl IntoIterator<Item = Point>) -> Self {
        Self { name, shape, points: points.into_iter().collect() }
    }
}

impl Measure {
    fn figures(&self) -> impl Iterator<Item = &Figure> {
        [&self.value].into_iter().chain(self.interval.iter().flatten())
    }
}

impl Point {
    /// `None` where either place holds no number.
    pub fn at<X, Y>(x: &Cursor<X>, y: &Cursor<Y>) -> Option<Self> {
        Some(Self { x: x.measure()?.value, until: None, y: y.measure()?, note: Line::default() })
    }

    /// A point that stands for a stretch of the horizontal axis.
    pub fn over<X, Y>(from: &Cursor<X>, until: &Cursor<X>, y: &Cursor<Y>) -> Option<Self> {
        Some(Self { until: Some(until.measure()?.value), ..Self::at(from, y)? })
    }

    /// With a few words or a count beside it.
    pub fn noting(self, note: Line) -> Self {
        Self { note, ..self }
    }
}

impl Guide {
    /// `None` where the place holds no number.
    pub fn at<T>(place: &Cursor<T>, label: Line) -> Option<Self> {
        Some(Self { at: place.measure()?.value, label })
    }
}

impl Panel {
    /// A panel of these rows.
    pub fn new(title: Line, axis: Axis, rows: impl IntoIterator<Item = Range>) -> Self {
        Self { title, axis, rows: rows.into_iter().collect() }
    }
}

impl Ranges {
    /// Panels with no rows are left out.
    pub fn new(mut panels: Vec<Panel>, reference: Reference, emphasis: Line) -> Self {
        panels.retain(|panel| !panel.rows.is_empty());
        Self { panels, reference, emphasis, reach: None }
    }

    /// As a chart. `None` when it has no rows.
    pub fn titled(self, id: &'static str, title: Line, caption: Line) -> Option<Block> {
        self.panels.first()?;
        let drawing = Drawing::Ranges(Box::new(self));
        Some(Block::Chart(Box::new(Chart { id, title, caption, drawing })))
    }

    fn figures(&self) -> Vec<&Figure> {
        let measures = self.panels.iter().flat_map(|panel| &panel.rows).map(|(_, measure)| measure);
        let mut figures: Vec<_> = measures.chain(&self.reach).flat_map(Measure::figures).collect();
        if let Reference::Limit(limit) = &self.reference {
            figures.push(&limit.at);
        }
        figures
    }
}

/// Lists a chart's lines, by shared or by mutable reference.
macro_rules! lines_of {
    ($chart:expr, $iter:ident, $($borrow:tt)+) => {{
        let Chart { title, caption, drawing, .. } = $chart;
        let mut lines = vec![title, caption];
        match drawing {
            Drawing::Curves(drawn) => {
                let Curves { curves, marks, limit, hatched, .. } = $($borrow)+ **drawn;
                for Curve { name, points, .. } in curves {
                    lines.push(name);
                    lines.extend(points.$iter().map(|Point { note, .. }| note));
                }
                lines.extend(marks.$iter().chain(limit).chain(hatched).map(|Guide { label, .. }| label));
            }
            Drawing::Ranges(drawn) => {
                let Ranges { panels, reference, emphasis, .. } = $($borrow)+ **drawn;
                for Panel { title, rows, .. } in panels {
                    lines.push(title);
                    lines.extend(rows.$iter().map(|(label, _)| label));
                }
                if let Reference::Zero(label) | Reference::Limit(Guide { label, .. }) = reference {
                    lines.push(label);
                }
                lines.push(emphasis);
            }
        }
        lines
    }};
}

impl Chart {
    pub(crate) fn lines(&self) -> Vec<&Line> {
        lines_of!(self, iter, &)
    }

    pub(crate) fn lines_mut(&mut self) -> Vec<&mut Line> {
        lines_of!(self, iter_mut, &mut)
    }

    /// What it draws, starting with what it measures.
    pub(crate) fn figures(&self) -> Vec<&Figure> {
        match &self.drawing {
            Drawing::Curves(curves) => curves.figures(),
            Drawing::Ranges(ranges) => ranges.figures(),
        }
    }
}

impl From<&Plot> for Chart {
    fn from(plot: &Plot) -> Self {
        let point = |(x, y): &(Figure, Figure)| Point {
            x: x.clone(),
            until: None,
            y: Measure { value: y.clone(), interval: None },
            note: Line::default(),
        };
        let curves = plot.series.iter().map(|series| {
            let shape = match series.style {
                SeriesStyle::Joined => Shape::JOINED,
                SeriesStyle::Dots => Shape::Dots,
                SeriesStyle::Ring => Shape::Ring,
            };
            Curve::new(series.name.clone(), shape, series.points.iter().map(point))
        });
        let curves = Curves::new(plot.x.clone(), plot.y.clone(), curves.collect());
        let drawing = Drawing::Curves(Box::new(Curves { diagonal: plot.diagonal, ..curves }));
        Self { id: "", title: Line::default(), caption: plot.caption.clone(), drawing }
    }
}
