//! Series on two axes, with a key.

use questline_messages::{Format, Language};

use super::canvas::Canvas;
use super::marks;
use super::scale::Scale;
use super::{escaped, text};

const HEIGHT: f64 = 190.0;

/// Series on two axes.
#[derive(Debug, Clone)]
pub(crate) struct Plot {
    /// Its accessible name.
    pub(crate) label: String,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) series: Vec<Series>,
    /// Upright lines. Those beyond the data are left out.
    pub(crate) marks: Vec<Guide>,
    /// Level dashed lines.
    pub(crate) limits: Vec<Guide>,
    /// Hatched stretches of the horizontal axis.
    pub(crate) zones: Vec<Zone>,
    /// Draws the line on which x equals y.
    pub(crate) diagonal: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Axis {
    /// May be empty.
    pub(crate) title: String,
    /// With [`Format::Date`], values are Unix seconds.
    pub(crate) format: Format,
    /// Values that the axis must reach, whatever the data.
    pub(crate) covers: Vec<f64>,
}

#[derive(Debug, Clone)]
pub(crate) struct Series {
    /// For the key. An empty one is not listed.
    pub(crate) name: String,
    pub(crate) shape: Shape,
    pub(crate) points: Vec<Point>,
}

/// How a series is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A line in its interval's band.
    Line {
        /// Points further apart than this are not joined.
        longest_step: f64,
    },
    /// A grey line and band, against which the other series are read.
    Backdrop,
    /// Dots, each with its interval.
    Dots,
    /// A large outline, to single a point out.
    Ring,
    /// Bars from zero, each over its stretch of the horizontal axis.
    Bars,
}

impl Shape {
    /// A line with no gaps.
    pub const JOINED: Self = Self::Line { longest_step: f64::INFINITY };
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Point {
    pub(crate) x: f64,
    /// Half the stretch around `x` that it stands for.
    pub(crate) reach: f64,
    pub(crate) y: f64,
    /// Around `y`.
    pub(crate) interval: Option<[f64; 2]>,
    /// Written beside it.
    pub(crate) note: String,
}

/// A labelled line across a plot.
#[derive(Debug, Clone)]
pub(crate) struct Guide {
    pub(crate) at: f64,
    pub(crate) label: String,
}

/// A hatched stretch. The key lists each label once.
#[derive(Debug, Clone)]
pub(crate) struct Zone {
    pub(crate) ends: [f64; 2],
    pub(crate) label: String,
}

impl Axis {
    pub(crate) fn new(title: &str, format: Format) -> Self {
        Self { title: title.to_owned(), format, covers: Vec::new() }
    }
}

impl Series {
    /// The points that can be drawn, in runs that are joined.
    pub(super) fn runs(&self) -> Vec<Vec<&Point>> {
        let is_finite = |point: &&Point| point.x.is_finite() && point.y.is_finite();
        let mut points: Vec<_> = self.points.iter().filter(is_finite).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        let are_joined = |a: &&Point, b: &&Point| match self.shape {
            Shape::Line { longest_step } => b.x - a.x <= longest_step,
            Shape::Backdrop => true,
            Shape::Dots | Shape::Ring | Shape::Bars => false,
        };
        points.chunk_by(are_joined).map(<[_]>::to_vec).collect()
    }
}

impl Point {
    pub(super) fn finite_interval(&self) -> Option<[f64; 2]> {
        self.interval.filter(|ends| ends.iter().all(|end| end.is_finite()))
    }
}

impl Plot {
    /// A plot with nothing on it.
    pub(crate) fn new(label: &str, x: Axis, y: Axis) -> Self {
        let (series, marks, limits, zones) = Default::default();
        Self { label: label.to_owned(), x, y, series, marks, limits, zones, diagonal: false }
    }

    /// The plot with its axes and its key.
    pub(crate) fn html(&self, language: Language) -> String {
        let label = escaped(&self.label);
        let Some(canvas) = self.canvas(language) else {
            let empty = text::EMPTY.get(language);
            return format!(
                r#"<div class="chart"><p class="empty" role="img" aria-label="{label}: {empty}">{empty}</p></div>"#
            );
        };
        let marks = canvas.marks();
        let places: Vec<_> = marks.iter().map(|mark| (canvas.x(mark.at), &*mark.label)).collect();
        let flags = marks::flags(&places, HEIGHT);
        let y_ticks = canvas.y.ticks(language);
        let widest = y_ticks.iter().map(|tick| tick.label.chars().count()).max().unwrap_or(0);
        let margin = widest.div_ceil(2).clamp(2, 5);
        let has_notes = self.points().any(|point| !point.note.is_empty());
        let top = flags.height.max(if has_notes { 20.0 } else { 10.0 });
        let height = top + HEIGHT + if self.x.format == Format::Date { 36.0 } else { 22.0 };
        let drawing = [canvas.axes(&y_ticks), canvas.guides(), canvas.all_series()].concat();
        format!(
            r#"<div class="chart margin-{margin}">{}<div class="area"><svg role="img" aria-label="{label}" width="100%" height="{height}"><g transform="translate(0 {top})">{drawing}{}</g></svg>{}</div>{}</div>"#,
            title("y-title", &self.y.title),
            flags.svg,
            title("x-title", &self.x.title),
            canvas.key(&marks, &flags),
        )
    }

    /// The series and the limits alone, small. It is hidden from screen readers when it has no label.
    pub(crate) fn sparkline(&self) -> String {
        let drawing = self.canvas(Language::default()).map(|canvas| {
            let y = Scale::over(self.y_values(), self.y.format).unwrap_or(canvas.y);
            let canvas = Canvas { y, height: 26.0, is_small: true, ..canvas };
            canvas.guides() + &canvas.all_series()
        });
        let name = match self.label.as_str() {
            "" => r#"aria-hidden="true""#.to_owned(),
            label => format!(r#"role="img" aria-label="{}""#, escaped(label)),
        };
        let drawing = drawing.unwrap_or_default();
        format!(
            r#"<svg class="sparkline" {name} width="120" height="32"><g transform="translate(0 3)">{drawing}</g></svg>"#
        )
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(Series::runs).flatten()
    }

    fn y_values(&self) -> impl Iterator<Item = f64> {
        let ends = self.points().filter_map(Point::finite_interval).flatten();
        let limits = self.limits.iter().map(|limit| limit.at);
        self.points().map(|point| point.y).chain(ends).chain(limits).chain(self.y.covers.clone())
    }

    /// `None` when there is nothing to draw.
    fn canvas(&self, language: Language) -> Option<Canvas<'_>> {
        self.points().next()?;
        let ends = self.points().flat_map(|point| [point.x - point.reach, point.x + point.reach]);
        let x = Scale::over(ends.chain(self.x.covers.clone()), self.x.format)?;
        let diagonal = [x.low, x.high].into_iter().filter(|_| self.diagonal);
        let y = Scale::over(self.y_values().chain(diagonal), self.y.format)?.rounded();
        let x = x.padded(0.025);
        Some(Canvas { plot: self, x, y, height: HEIGHT, is_small: false, language })
    }
}

fn title(class: &str, title: &str) -> String {
    match title {
        "" => String::new(),
        _ => format!(r#"<p class="{class}">{}</p>"#, escaped(title)),
    }
}
