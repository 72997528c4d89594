//! A line of wikitext whose templates and links are resolved.

use crate::corpus::split::LineSpan;

/// A line as the reader sees it. A template may stretch it over several lines of the file.
#[derive(Default)]
pub(super) struct Line {
    pub(super) text: String,
    pub(super) span: LineSpan,
    pub(super) asides: Vec<Aside>,
    /// The name of a template, such as `Non-canon`, that sets the section apart.
    pub(super) notice: Option<String>,
}

/// An infobox, a quotation, a caption or a footnote: it stands apart from its sentence.
pub(super) struct Aside {
    pub(super) text: String,
    pub(super) speaker: Option<String>,
}
