//! Short plain text from what a server sent.

/// A snippet's words on one line, with no markup, cut to a length.
pub fn plain_text(html: &str, max_chars: usize) -> String {
    let document = dom_query::Document::fragment(html);
    document.select("script, style").remove();
    one_line(&document.root().formatted_text(), max_chars)
}

/// Words on one line, cut to a length.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let words = text
        .split(|letter: char| letter.is_whitespace() || letter.is_control())
        .filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    line.char_indices()
        .nth(max_chars)
        .map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
