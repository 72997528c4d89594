//! Labels the marked places of a horizontal axis, so that no two labels collide on a phone.

use super::escaped;

const LANES: usize = 2;
const LANE_HEIGHT: f64 = 15.0;
/// A letter's width, in percent of a plot on a phone.
const LETTER: f64 = 2.6;

/// Upright lines with their labels above the plot.
pub(super) struct Flags {
    pub(super) svg: String,
    /// The room that the labels need, in pixels.
    pub(super) height: f64,
    /// The labels did not fit, so the flags carry numbers, which the key explains.
    pub(super) are_numbered: bool,
}

/// `marks` are places in percent, from left to right, with their labels.
pub(super) fn flags(marks: &[(f64, &str)], plot_height: f64) -> Flags {
    let named: Vec<_> = marks.iter().map(|&(x, label)| (x, label.to_owned())).collect();
    let are_numbered = lanes(&named).contains(&None);
    let numbered = marks.iter().zip(1..).map(|(&(x, _), number)| (x, number.to_string()));
    let labels = if are_numbered { numbered.collect() } else { named };
    let mut flags = Flags { svg: String::new(), height: 0.0, are_numbered };
    let mut texts = String::new();
    for ((x, label), lane) in labels.iter().zip(lanes(&labels)) {
        let rise = lane.map_or(0.0, |lane| lane as f64 * LANE_HEIGHT + 3.0);
        flags.svg += &format!(
            r#"<line class="mark" x1="{x:.2}%" x2="{x:.2}%" y1="-{rise}" y2="{plot_height}"/>"#
        );
        if lane.is_some() {
            let (anchor, _) = extent(*x, label);
            let label = escaped(label);
            texts += &format!(
                r#"<text class="note" x="{x:.2}%" y="-{rise}" dy="-3" text-anchor="{anchor}">{label}</text>"#
            );
            flags.height = flags.height.max(rise + LANE_HEIGHT);
        }
    }
    // Labels come last, so that no line crosses one.
    flags.svg += &texts;
    flags
}

/// The row of each label, or `None` for one that has no room.
fn lanes(labels: &[(f64, String)]) -> Vec<Option<usize>> {
    let mut taken_to = [f64::MIN; LANES];
    let place = |(x, label): &(f64, String)| {
        let (_, [left, right]) = extent(*x, label);
        let is_inside = left > -LETTER && right < 100.0 + LETTER;
        let lane = taken_to.iter().position(|end| is_inside && *end < left)?;
        taken_to[lane] = right + LETTER / 2.0;
        Some(lane)
    };
    labels.iter().map(place).collect()
}

/// The anchor that keeps a label at `x` inside the plot, and the label's ends.
pub(super) fn extent(x: f64, label: &str) -> (&'static str, [f64; 2]) {
    // Letters beyond the Latin, Greek and Cyrillic blocks are mostly twice as wide.
    let letters: f64 =
        label.chars().map(|letter| if letter < '\u{2e80}' { 1.0 } else { 2.0 }).sum();
    let width = letters * LETTER;
    if x < width / 2.0 {
        ("start", [x, x + width])
    } else if x > 100.0 - width / 2.0 {
        ("end", [x - width, x])
    } else {
        ("middle", [x - width / 2.0, x + width / 2.0])
    }
}
