//! The plotting layer of reports, titles' pages and the console: plain numbers in, SVG out.
//!
//! Widths are percentages and heights are pixels, so a chart fills any page while its text keeps its size.
//! It has no script, id or inline style. The page must include [`STYLE`].

mod marks;
mod pen;
mod plot;
mod scale;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use self::plot::{Axis, Guide, Plot, Point, Series, Shape, Zone};
pub use self::timeline::{DayValue, Timeline};

/// The CSS that every chart needs, light and dark.
pub const STYLE: &str = include_str!("chart.css");

questline_messages::messages!(mod text = "chart");

/// Makes a user's text safe inside an element or an attribute.
fn escaped(text: &str) -> std::borrow::Cow<'_, str> {
    html_escape::encode_double_quoted_attribute(text)
}
