//! Estimates with their intervals, one a row. Panels with the same axis share one scale.

use questline_messages::Language;

use super::pen::{Pen, key, key_entry};
use super::scale::{Scale, Tick};
use super::{Axis, Guide, escaped, text};

const ORDINARY: Pen = Pen(0);
const STANDING_OUT: Pen = Pen(3);

pub(crate) struct Ranges {
    pub(crate) panels: Vec<Panel>,
    /// A dashed line through every row.
    pub(crate) reference: Option<Guide>,
    /// What the key calls a row that stands out.
    pub(crate) emphasis: String,
}

pub(crate) struct Panel {
    /// May be empty.
    pub(crate) title: String,
    pub(crate) axis: Axis,
    pub(crate) rows: Vec<Row>,
}

pub(crate) struct Row {
    pub(crate) label: String,
    pub(crate) value: f64,
    pub(crate) interval: Option<[f64; 2]>,
    pub(crate) stands_out: bool,
}

impl Ranges {
    pub(crate) fn html(&self, language: Language) -> String {
        let panels = self.panels.iter().filter_map(|panel| self.panel(panel, language));
        let mut entries = Vec::new();
        let rows = || self.panels.iter().flat_map(|panel| &panel.rows);
        if rows().any(|row| row.interval.is_some()) {
            let symbol = estimate(ORDINARY, 50.0, Some([8.0, 92.0]), 6.0);
            entries.push(key_entry(&symbol, text::ESTIMATE.get(language)));
        }
        if rows().any(|row| row.stands_out) {
            entries.push(key_entry(&estimate(STANDING_OUT, 50.0, None, 6.0), &self.emphasis));
        }
        if let Some(reference) = &self.reference {
            entries.push(key_entry(&upright("limit", 50.0), &reference.label));
        }
        let panels: String = panels.collect();
        format!(
            r#"<div class="chart ranges"><div class="panels">{panels}</div>{}</div>"#,
            key(&entries)
        )
    }

    fn scale(&self, axis: &Axis) -> Option<Scale> {
        let alike = self.panels.iter().filter(|panel| panel.axis == *axis);
        let ends = |row: &Row| row.interval.into_iter().flatten().chain([row.value]);
        let mut values: Vec<f64> = alike.flat_map(|panel| &panel.rows).flat_map(ends).collect();
        values.extend(&axis.covers);
        if let Some(Guide { at, .. }) = self.reference {
            values.push(at);
            // With several scales, the reference is in the middle of each, so that it lines up.
            if self.panels.iter().any(|panel| panel.axis != *axis) {
                values.extend(values.clone().into_iter().map(|value| 2.0 * at - value));
            }
        }
        Scale::over(values, axis.format).map(Scale::rounded)
    }

    fn panel(&self, panel: &Panel, language: Language) -> Option<String> {
        let scale = self.scale(&panel.axis)?;
        let x = |value: f64| scale.share(value) * 100.0;
        let number = |value: f64| panel.axis.format.number(value, language);
        let ticks = scale.ticks(language);
        let mut lines: String = ticks.iter().map(|tick| upright("grid", x(tick.value))).collect();
        lines.extend(self.reference.iter().map(|reference| upright("limit", x(reference.at))));
        let mut html = match panel.title.as_str() {
            "" => String::new(),
            title => format!(r#"<p class="name">{}</p>"#, escaped(title)),
        };
        for row in &panel.rows {
            let pen = if row.stands_out { STANDING_OUT } else { ORDINARY };
            let drawn = estimate(pen, x(row.value), row.interval.map(|ends| ends.map(x)), 12.0);
            let ends =
                row.interval.map(|ends| format!("<title>{}</title>", ends.map(number).join(" … ")));
            html += &format!(
                r#"<div class="row"><bdi>{}</bdi><b>{}</b><svg aria-hidden="true" height="24">{}{lines}{drawn}</svg></div>"#,
                escaped(&row.label),
                number(row.value),
                ends.unwrap_or_default(),
            );
        }
        let label = |Tick { value, label, .. }: &Tick| {
            format!(r#"<text x="{:.2}%" y="13" text-anchor="middle">{label}</text>"#, x(*value))
        };
        let labels: String = ticks.iter().map(label).collect();
        let title = escaped(&panel.axis.title);
        Some(format!(
            r#"<div class="panel">{html}<div class="row"><svg aria-hidden="true" height="17">{labels}</svg><p class="x-title">{title}</p></div></div>"#
        ))
    }
}

fn upright(class: &str, x: f64) -> String {
    format!(r#"<line class="{class}" x1="{x:.2}%" x2="{x:.2}%" y2="100%"/>"#)
}

fn estimate(pen: Pen, x: f64, interval: Option<[f64; 2]>, y: f64) -> String {
    let whisker = interval.map(|[low, high]| {
        format!(r#"<line class="whisker" x1="{low:.2}%" x2="{high:.2}%" y1="{y}" y2="{y}"/>"#)
    });
    pen.group(&(whisker.unwrap_or_default() + &pen.dot(x, y, 4.0, "")))
}
