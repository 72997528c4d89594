//! Draws the parts of a plot whose scales are chosen.

use questline_messages::Language;

use super::marks::Flags;
use super::pen::{Pen, hatching, key, key_entry, stroke};
use super::scale::{Scale, Tick};
use super::{Guide, Plot, Point, Series, Shape, Zone, escaped, text};

/// A longer line shows no dots, which would merge.
const MOST_DOTS: usize = 45;
/// A band, as a key shows it.
const BAND: &str = r#"<rect class="band" width="24" height="12"/>"#;

/// A plot with its scales chosen.
pub(super) struct Canvas<'a> {
    pub(super) plot: &'a Plot,
    pub(super) x: Scale,
    pub(super) y: Scale,
    pub(super) height: f64,
    pub(super) is_small: bool,
    pub(super) language: Language,
}

impl Canvas<'_> {
    /// In percent, from the left.
    pub(super) fn x(&self, value: f64) -> f64 {
        self.x.share(value) * 100.0
    }

    /// In pixels, from the top.
    fn y(&self, value: f64) -> f64 {
        (1.0 - self.y.share(value)) * self.height
    }

    pub(super) fn marks(&self) -> Vec<&Guide> {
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

    pub(super) fn axes(&self, y_ticks: &[Tick]) -> String {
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

    pub(super) fn guides(&self) -> String {
        let hatch = |zone: &Zone| hatching(self.x(zone.ends[0]), self.x(zone.ends[1]), self.height);
        let mut svg: String = self.zones().map(hatch).collect();
        let limits = self.plot.limits.iter().filter(|limit| limit.at.is_finite());
        svg.extend(limits.map(|limit| self.level_line("limit", limit.at)));
        if self.plot.diagonal {
            let ends = [self.x.low.max(self.y.low), self.x.high.min(self.y.high)];
            let [(x1, y1), (x2, y2)] = ends.map(|end| (self.x(end), self.y(end)));
            svg += &format!(
                r#"<line class="limit" x1="{x1:.2}%" y1="{y1:.1}" x2="{x2:.2}%" y2="{y2:.1}"/>"#
            );
        }
        svg
    }

    /// Each series with its pen. A backdrop uses none up.
    fn pens(&self) -> impl Iterator<Item = (&Series, Pen)> {
        self.plot.series.iter().scan(0, |used, series| {
            let pen = Pen(*used);
            *used += usize::from(series.shape != Shape::Backdrop);
            Some((series, pen))
        })
    }

    pub(super) fn all_series(&self) -> String {
        let mut svg = String::new();
        for (series, pen) in self.pens() {
            let runs: String = series.runs().iter().map(|run| self.run(series, run, pen)).collect();
            svg += &styled(series.shape, pen, &runs);
            svg.extend(
                series.points.iter().enumerate().filter_map(|(rank, point)| self.note(rank, point)),
            );
        }
        svg
    }

    fn run(&self, series: &Series, run: &[&Point], pen: Pen) -> String {
        let radius = if series.shape == Shape::Ring { 7.0 } else { 3.0 };
        let dot = |point: &&Point| {
            pen.dot(self.x(point.x), self.y(point.y), radius, &self.tooltip(point))
        };
        match (series.shape, run) {
            (Shape::Bars, [point]) => self.bar(point),
            (_, [point]) => self.whisker(point) + &dot(point),
            (Shape::Line { .. }, _) if !self.is_small && series.points.len() <= MOST_DOTS => {
                self.line(run) + &run.iter().map(dot).collect::<String>()
            }
            _ => self.line(run),
        }
    }

    fn bar(&self, point: &Point) -> String {
        let [left, right] = [-0.94, 0.94].map(|side| self.x(point.x + side * point.reach));
        let [top, bottom] = [point.y.max(0.0), point.y.min(0.0)].map(|end| self.y(end));
        let (width, height) = (right - left, bottom - top);
        format!(
            r#"<rect class="column" x="{left:.2}%" y="{top:.1}" width="{width:.2}%" height="{height:.1}"/>"#
        )
    }

    /// Notes go above and below their points in turn, so that neighbours do not collide.
    fn note(&self, rank: usize, point: &Point) -> Option<String> {
        let note = Some(escaped(&point.note)).filter(|note| !note.is_empty())?;
        let [low, high] = point.finite_interval().unwrap_or([point.y; 2]);
        let below = self.y(low) + 16.0;
        let y = if rank % 2 == 1 && below < self.height { below } else { self.y(high) - 7.0 };
        let x = self.x(point.x);
        Some(format!(
            r#"<text class="note" x="{x:.2}%" y="{y:.1}" text-anchor="middle">{note}</text>"#
        ))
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

    pub(super) fn key(&self, marks: &[&Guide], flags: &Flags) -> String {
        let Self { plot, language, .. } = *self;
        let mut entries: Vec<_> = self.pens().filter_map(series_entry).collect();
        let measured = plot.series.iter().filter(|series| series.shape != Shape::Backdrop);
        if measured.flat_map(|series| &series.points).any(|point| point.interval.is_some()) {
            let symbol = &Pen(0).group(BAND);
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
        key(&entries)
    }
}

fn styled(shape: Shape, pen: Pen, svg: &str) -> String {
    match shape {
        Shape::Backdrop => format!(r#"<g class="backdrop">{svg}</g>"#),
        Shape::Ring => pen.group(&format!(r#"<g class="ring">{svg}</g>"#)),
        _ => pen.group(svg),
    }
}

fn series_entry((series, pen): (&Series, Pen)) -> Option<String> {
    let symbol = match series.shape {
        Shape::Line { .. } => stroke("line") + &pen.dot(50.0, 6.0, 3.0, ""),
        Shape::Backdrop => BAND.to_owned() + &stroke("line"),
        Shape::Dots => pen.dot(50.0, 6.0, 3.0, ""),
        Shape::Ring => pen.dot(50.0, 6.0, 5.0, ""),
        Shape::Bars => r#"<rect class="column" width="24" height="12"/>"#.to_owned(),
    };
    (!series.name.is_empty()).then(|| key_entry(&styled(series.shape, pen, &symbol), &series.name))
}
