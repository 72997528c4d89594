//! The plotting layer of reports, titles' pages and the console: plain numbers in, SVG out.
//!
//! Widths are percentages and heights are pixels, so a chart fills any page while its text keeps its size.
//! It has no script, id or inline style. The page must include [`STYLE`].

mod arcs;
mod canvas;
mod marks;
mod pen;
mod plot;
mod ranges;
mod scale;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use self::arcs::arcs;
pub use self::plot::Shape;
pub(crate) use self::plot::{Axis, Guide, Plot, Point, Series, Zone};
pub(crate) use self::ranges::{Panel, Ranges, Row};
pub use self::timeline::{DayValue, Timeline};

/// The CSS that every chart needs, light and dark.
pub const STYLE: &str = include_str!("chart.css");

questline_messages::messages!(mod text = "chart");

/// Makes a user's text safe inside an element or an attribute.
fn escaped(text: &str) -> std::borrow::Cow<'_, str> {
    html_escape::encode_double_quoted_attribute(text)
}
