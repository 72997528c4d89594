//! What every adapter takes and gives, and how it makes an entry.

use chrono::{DateTime, Datelike, Utc};
use questline_knowledge::Source;
use questline_net::web::{one_line, plain_text};

use crate::sources::CrawlSource;

const PAGE_SIZE: usize = 100;
pub(super) const MAX_TITLE_CHARS: usize = 400;
pub(super) const MAX_FINDING_CHARS: usize = 2000;
const MAX_AUTHORS: usize = 30;

/// What a request for one page needs.
#[derive(Clone, Copy)]
pub(crate) struct PageRequest<'a> {
    pub source: &'a CrawlSource,
    pub query: &'a str,
    /// `None` for the first page.
    pub cursor: Option<&'a str>,
}

impl PageRequest<'_> {
    pub(super) fn size(&self) -> usize {
        self.source.limit().min(PAGE_SIZE)
    }
}

pub(crate) struct Page {
    /// Some may lack a title or an address.
    pub entries: Vec<Source>,
    pub next: Option<String>,
}

/// `title` and `text` may hold markup.
pub(super) fn entry(
    source: &CrawlSource,
    title: &str,
    address: &str,
    text: Option<&str>,
) -> Source {
    let finding =
        text.map(|text| plain_text(text, MAX_FINDING_CHARS)).filter(|text| !text.is_empty());
    Source {
        finding,
        ..Source::new(&source.written.pack, &plain_text(title, MAX_TITLE_CHARS), address.trim())
    }
}

pub(super) fn authors(names: impl Iterator<Item = String>) -> Vec<String> {
    names
        .map(|name| one_line(&name, 200))
        .filter(|name| !name.is_empty())
        .take(MAX_AUTHORS)
        .collect()
}

/// Dates an entry, unless the date is in the future. Such a date would make every other entry look old.
pub(super) fn dated(entry: Source, time: Option<DateTime<Utc>>) -> Source {
    let Some(time) = time.filter(|time| (1..=i32::from(entry.year) + 1).contains(&time.year()))
    else {
        return entry;
    };
    Source { year: time.year() as u16, published: Some(time.date_naive().to_string()), ..entry }
}

/// Gives an entry its year, unless that is in the future.
pub(super) fn of_year(entry: Source, year: Option<u16>) -> Source {
    Source { year: year.filter(|year| *year <= entry.year + 1).unwrap_or(entry.year), ..entry }
}
