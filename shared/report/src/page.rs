//! What the Markdown and the HTML pages share.

use questline_knowledge::Source;

questline_messages::messages!(pub(crate) mod text = "page");

/// A source as a reference list gives it, without its address and tier.
pub(crate) fn reference(source: &Source) -> String {
    let authors = match &source.authors[..] {
        [first, _, _, _, ..] => format!("{first} et al."),
        few => few.join(", "),
    };
    let venue = source.venue.as_ref().map(|venue| format!(" {venue}.")).unwrap_or_default();
    let stop = if source.title.ends_with(['.', '?', '!']) { "" } else { "." };
    format!("{authors} ({}). {}{stop}{venue}", source.year, source.title).trim_start().to_owned()
}

/// Only a plain web address becomes a link.
pub(crate) fn web_address(source: &Source) -> Option<&str> {
    let address = source.doi_or_url.as_str();
    let is_plain =
        address.chars().all(|letter| letter.is_ascii_graphic() && !"<>\"".contains(letter));
    (is_plain && (address.starts_with("https://") || address.starts_with("http://")))
        .then_some(address)
}
