//! Series on two axes, with a key.

use questline_messages::{Format, Language};

use super::marks::{self, Flags};
use super::pen::{Pen, hatching, key_entry, stroke};
use super::scale::{Scale, Tick};
use super::{escaped, text};

const HEIGHT: f64 = 190.0;
/// A longer line shows no dots, which would merge.
const MOST_DOTS: usize = 45;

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
    /// Draws the line on which x equals y, and gives both axes one range.
    pub(crate) diagonal: bool,
}

#[derive(Debug, Clone)]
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
pub(crate) enum Shape {
    /// A line in a band. Points further apart than this are not joined.
    Line { longest_step: f64 },
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
    /// Around `y`.
    pub(crate) interval: Option<[f64; 2]>,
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
    fn runs(&self) -> Vec<Vec<&Point>> {
        let is_finite = |point: &&Point| point.x.is_finite() && point.y.is_finite();
        let points: Vec<_> = self.points.iter().filter(is_finite).collect();
        let are_joined = |a: &&Point, b: &&Point| match self.shape {
            Shape::Line { longest_step } => (b.x - a.x).abs() <= longest_step,
        };
        points.chunk_by(are_joined).map(<[_]>::to_vec).collect()
    }
}

impl Point {
    fn finite_interval(&self) -> Option<[f64; 2]> {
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
        let top = flags.height.max(10.0);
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
        let x_values = self.points().map(|point| point.x).chain(self.x.covers.clone());
        let (x, y) = if self.diagonal {
            let both = Scale::over(x_values.chain(self.y_values()), self.y.format)?.rounded();
            (both, both)
        } else {
            let x = Scale::over(x_values, self.x.format)?.padded(0.025);
            (x, Scale::over(self.y_values(), self.y.format)?.rounded())
        };
        Some(Canvas { plot: self, x, y, height: HEIGHT, is_small: false, language })
    }
}

fn title(class: &str, title: &str) -> String {
    match title {
        "" => String::new(),
        _ => format!(r#"<p class="{class}">{}</p>"#, escaped(title)),
    }
}

/// A plot with its scales chosen.
struct Canvas<'a> {
    plot: &'a Plot,
    x: Scale,
    y: Scale,
    height: f64,
    is_small: bool,
    language: Language,
}

impl Canvas<'_> {
    /// In percent, from the left.
    fn x(&self, value: f64) -> f64 {
        self.x.share(value) * 100.0
    }

    /// In pixels, from the top.
    fn y(&self, value: f64) -> f64 {
        (1.0 - self.y.share(value)) * self.height
    }

    fn marks(&self) -> Vec<&Guide> {
        let mut marks: Vec<_> =
            self.plot.marks.iter().filter(|mark| self.x.holds(mark.at)).collect();
        marks.sort_by(|a, b| a.at.total_cmp(&b.at));
        marks
    }

    fn zones(&self) -> impl Iterator<Item = &Zone> {
        let is_seen = |zone: &&Zone| zone.ends[0] < self.x.high && zone.ends[1] > self.x.low;
        self.plot.zones.iter().filter(is_seen)
    }

    fn level_line(&self, class: &str, value: f64) -> String {
        let y = self.y(value);
        format!(r#"<line class="{class}" x2="100%" y1="{y:.1}" y2="{y:.1}"/>"#)
    }

    fn axes(&self, y_ticks: &[Tick]) -> String {
        let mut svg = String::new();
        for Tick { value, label, .. } in y_ticks {
            let y = self.y(*value);
            svg += &self.level_line("grid", *value);
            svg += &format!(r#"<text x="-7" y="{y:.1}" dy="4" text-anchor="end">{label}</text>"#);
        }
        svg += &self.level_line("axis", self.y.low);
        let bottom = self.height;
        for Tick { value, label, year } in self.x.ticks(self.language) {
            let x = self.x(value);
            let row = |drop: u8, label: &str| {
                format!(
                    r#"<text x="{x:.2}%" y="{bottom}" dy="{drop}" text-anchor="middle">{label}</text>"#
                )
            };
            let end = bottom + 4.0;
            svg += &format!(
                r#"<line class="axis" x1="{x:.2}%" x2="{x:.2}%" y1="{bottom}" y2="{end}"/>"#
            );
            svg += &row(17, &label);
            svg.extend(year.map(|year| row(31, &year.to_string())));
        }
        svg
    }

    fn guides(&self) -> String {
        let hatch = |zone: &Zone| hatching(self.x(zone.ends[0]), self.x(zone.ends[1]), self.height);
        let mut svg: String = self.zones().map(hatch).collect();
        let limits = self.plot.limits.iter().filter(|limit| limit.at.is_finite());
        svg.extend(limits.map(|limit| self.level_line("limit", limit.at)));
        if self.plot.diagonal {
            svg += &format!(r#"<line class="limit" x2="100%" y1="{}"/>"#, self.height);
        }
        svg
    }

    fn all_series(&self) -> String {
        let draw = |(position, series): (usize, &Series)| {
            let pen = Pen(position);
            let runs: String = series.runs().iter().map(|run| self.run(series, run, pen)).collect();
            format!(r#"<g class="{}">{runs}</g>"#, pen.class())
        };
        self.plot.series.iter().enumerate().map(draw).collect()
    }

    fn run(&self, series: &Series, run: &[&Point], pen: Pen) -> String {
        let dot = |point: &&Point| pen.dot(self.x(point.x), self.y(point.y), &self.tooltip(point));
        if let [point] = run {
            return self.whisker(point) + &dot(point);
        }
        let has_dots = !self.is_small && series.points.len() <= MOST_DOTS;
        self.line(run) + &run.iter().filter(|_| has_dots).map(dot).collect::<String>()
    }

    /// A path cannot use percentages, so it is drawn in a box that stretches.
    fn line(&self, run: &[&Point]) -> String {
        let place = |x: f64, y: f64| format!("{:.2},{:.1} ", self.x(x), self.y(y));
        let mut bands = String::new();
        for stretch in run.split(|point| point.finite_interval().is_none()) {
            let edge = |end: usize| {
                stretch.iter().filter_map(move |point| Some(place(point.x, point.interval?[end])))
            };
            let outline: String = edge(0).chain(edge(1).rev()).collect();
            if !outline.is_empty() {
                bands += &format!(r#"<polygon class="band" points="{outline}"/>"#);
            }
        }
        let line: String = run.iter().map(|point| place(point.x, point.y)).collect();
        let height = self.height;
        format!(
            r#"<svg class="stretched" height="{height}" viewBox="0 0 100 {height}" preserveAspectRatio="none">{bands}<polyline class="line" points="{line}"/></svg>"#
        )
    }

    fn whisker(&self, point: &Point) -> String {
        let Some([low, high]) = point.finite_interval() else { return String::new() };
        let (x, low, high) = (self.x(point.x), self.y(low), self.y(high));
        format!(r#"<line class="whisker" x1="{x:.2}%" x2="{x:.2}%" y1="{low:.1}" y2="{high:.1}"/>"#)
    }

    fn tooltip(&self, point: &Point) -> String {
        if self.is_small {
            return String::new();
        }
        let x = self.plot.x.format.number(point.x, self.language);
        let y = self.plot.y.format.number(point.y, self.language);
        format!("<title>{x}: {y}</title>")
    }

    fn key(&self, marks: &[&Guide], flags: &Flags) -> String {
        let Self { plot, language, .. } = *self;
        let mut entries: Vec<_> = plot.series.iter().enumerate().filter_map(series_entry).collect();
        if plot.points().any(|point| point.finite_interval().is_some()) {
            let symbol = r#"<g class="pen-a"><rect class="band" width="24" height="12"/></g>"#;
            entries.push(key_entry(symbol, text::INTERVAL.get(language)));
        }
        for limit in plot.limits.iter().filter(|limit| limit.at.is_finite()) {
            let value = plot.y.format.number(limit.at, language);
            entries.push(key_entry(&stroke("limit"), &format!("{}: {value}", limit.label)));
        }
        entries
            .extend(self.zones().map(|zone| key_entry(&hatching(0.0, 100.0, 12.0), &zone.label)));
        entries.dedup();
        for (mark, number) in marks.iter().zip(1..) {
            let place = plot.x.format.number(mark.at, language);
            let name = if mark.label == place { place } else { format!("{}: {place}", mark.label) };
            let symbol = match flags.are_numbered {
                true => {
                    format!(r#"<text class="note" x="24" y="11" text-anchor="end">{number}</text>"#)
                }
                false => r#"<line class="mark" x1="18" x2="18" y2="12"/>"#.to_owned(),
            };
            entries.push(key_entry(&symbol, &name));
        }
        match entries.is_empty() {
            true => String::new(),
            false => format!(r#"<ul class="key">{}</ul>"#, entries.concat()),
        }
    }
}

fn series_entry((position, series): (usize, &Series)) -> Option<String> {
    let pen = Pen(position);
    let symbol =
        format!(r#"<g class="{}">{}{}</g>"#, pen.class(), stroke("line"), pen.dot(50.0, 6.0, ""));
    (!series.name.is_empty()).then(|| key_entry(&symbol, &series.name))
}
