//! Reads one page of wikitext.

use std::sync::LazyLock;

use regex::Regex;

use super::{blocks, brackets, inline};
use crate::corpus::catalogue::words::wiki as words;
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup::pattern;
use crate::corpus::prose::Page;

static REDIRECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"(?i)\A\s*#(?:{})\s*:?\s*\[\[([^\]|]+)", words::REDIRECTS.all().join("|")))
});

pub(in crate::corpus) fn read_file(
    text: &str,
    title: &str,
    out: &mut Collector,
) -> Result<(), ReadError> {
    read_page(text, 1, Page::new(title, out))
}

/// The namespace of a page that is no article, such as `Talk:Vale` or `User talk%3AMara`.
pub(in crate::corpus) fn unread_namespace(name: &str) -> Option<String> {
    let name = name.replace("%3A", ":").replace("%20", " ").replace('_', " ");
    let (prefix, page) = name.split_once(':')?;
    let lower = prefix.to_lowercase();
    let is_talk = |word: &&str| {
        lower == *word
            || lower.ends_with(&format!(" {word}"))
            || lower.starts_with(&format!("{word} "))
    };
    let is_unread = words::TALK.all().iter().any(is_talk)
        || words::NOT_ARTICLES.all().contains(&lower.as_str());
    // A colon followed by a space is part of a name.
    Some(prefix.to_owned()).filter(|_| is_unread && !page.starts_with(' '))
}

pub(super) fn read_page(text: &str, first_line: usize, mut page: Page) -> Result<(), ReadError> {
    page.out.check()?;
    if let Some(redirect) = REDIRECT.captures(text) {
        // A redirect to a section names something inside the page, not the page.
        if !redirect[1].contains('#') {
            page.out.alias(&page.title, &inline::page_name(&redirect[1]));
        }
        return Ok(());
    }
    let lines = brackets::expand(text, first_line, &page.title, page.out)?;
    blocks::write(lines, &mut page)?;
    page.finish()
}
