//! Dots, hatching and keys. Each series has its own dot and dash, so colour is never the only signal.

use super::escaped;

/// The colour, dot and dash of the series at this position.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pen(pub(super) usize);

impl Pen {
    /// Gives SVG this pen's colour and dash.
    pub(super) fn group(self, svg: &str) -> String {
        format!(r#"<g class="pen-{}">{svg}</g>"#, ['a', 'b', 'c', 'd'][self.0 % 4])
    }

    /// A dot at `x` percent and `y` pixels. `inside` is markup, such as a tooltip.
    pub(super) fn dot(self, x: f64, y: f64, radius: f64, inside: &str) -> String {
        let square = |turn: u8| {
            let side = radius * 2.0;
            format!(
                r#"<svg x="{x:.2}%" y="{y:.1}"><rect class="dot" x="-{radius}" y="-{radius}" width="{side}" height="{side}" transform="rotate({turn})">{inside}</rect></svg>"#
            )
        };
        match self.0 % 4 {
            2 => square(0),
            3 => square(45),
            _ => format!(
                r#"<circle class="dot" cx="{x:.2}%" cy="{y:.1}" r="{radius}">{inside}</circle>"#
            ),
        }
    }
}

/// Slanted stripes from `left` to `right` percent. A clipped dashed line needs no id, as a pattern would.
pub(super) fn hatching(left: f64, right: f64, height: f64) -> String {
    let width = (right - left).max(0.4);
    let middle = height / 2.0;
    format!(
        r#"<svg class="zone" x="{left:.2}%" width="{width:.2}%" height="{height}"><rect width="100%" height="100%"/><line x2="4000" y1="{middle}" y2="{middle}" stroke-width="{height}" transform="skewX(-45)"/></svg>"#
    )
}

/// A line across a key's symbol.
pub(super) fn stroke(class: &str) -> String {
    format!(r#"<line class="{class}" x2="100%" y1="6" y2="6"/>"#)
}

/// One entry of a key. `symbol` is SVG, 12 pixels high.
pub(super) fn key_entry(symbol: &str, name: &str) -> String {
    let name = escaped(name);
    format!(
        r#"<li><svg width="24" height="12" aria-hidden="true">{symbol}</svg><bdi>{name}</bdi></li>"#
    )
}

/// A key with these entries, or nothing when there are none.
pub(super) fn key(entries: &[String]) -> String {
    match entries {
        [] => String::new(),
        _ => format!(r#"<ul class="key">{}</ul>"#, entries.concat()),
    }
}
