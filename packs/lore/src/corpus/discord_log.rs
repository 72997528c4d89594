//! DiscordChatExporter's plain-text export.

use std::sync::LazyLock;

use regex::Regex;

use super::collector::{Collector, Labels};
use super::discord;
use super::error::ReadError;
use super::markup::pattern;
use super::split::Lines;

/// `[11 Jan 2025 19:04] lorewright`.
static HEADER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^\[[^\[\]\n]*\d:\d\d[^\[\]\n]*\] (.+?)(?: \(pinned\))?$"));
/// What follows a message's own words, or the last message.
static APPENDIX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^(?:\{(?:Attachments|Reactions|Stickers|Embed)\}|={20,})$"));

pub(super) fn read(text: &str, title: &str, out: &mut Collector) -> Result<(), ReadError> {
    let numbers = Lines::of(text);
    let mut headers = HEADER.captures_iter(text).peekable();
    while let Some(header) = headers.next() {
        let start = header.get_match().end();
        let end = headers.peek().map_or(text.len(), |next| next.get_match().start());
        let message = APPENDIX.split(&text[start..end]).next().unwrap_or_default().trim_end();
        let labels = Labels {
            title: Some(title.to_owned()),
            speaker: Some(header[1].to_owned()),
            ..Labels::default()
        };
        let lines = numbers.span(&(start + 1..start + message.len()));
        out.add(&discord::strip(message), &labels, &lines.to_string())?;
    }
    Ok(())
}
