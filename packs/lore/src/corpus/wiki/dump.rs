//! MediaWiki's XML dumps. Each page is parsed by itself, so a part of a dump reads as well as all of it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::{inline, pages};
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup::pattern;
use crate::corpus::prose::Page;
use crate::corpus::skip::SkipReason;
use crate::corpus::split::Lines;
use crate::corpus::xml_tree::{self, Element};

/// Namespaces for running the wiki and for chatting: users, project, files, interface,
/// templates, help, forums, drafts, blogs, modules and message walls. Odd numbers are talk pages.
const NOT_ARTICLES: [i64; 14] = [2, 4, 6, 8, 10, 12, 110, 118, 500, 502, 828, 1200, 1202, 2000];
const PAGE_START: &str = "<page>";
const PAGE_END: &str = "</page>";

static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?s)\A\s*(?:<\?xml[^>]*>\s*)?<mediawiki|<page>\s*<title>[^<]*</title>.{0,600}?<revision>",
    )
});

pub(in crate::corpus) fn is_dump(opening: &str) -> bool {
    OPENING.is_match(opening)
}

pub(in crate::corpus) fn read(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    let numbers = Lines::of(text);
    let mut left_out: BTreeMap<SkipReason, Vec<usize>> = BTreeMap::new();
    let mut starts = text.match_indices(PAGE_START).map(|(at, _)| at).peekable();
    if text[..starts.peek().copied().unwrap_or(text.len())].contains(PAGE_END) {
        left_out.insert(SkipReason::PageCutShort, vec![1]);
    }
    while let Some(start) = starts.next() {
        let until_next = &text[start..starts.peek().copied().unwrap_or(text.len())];
        let line = numbers.at(start);
        let outcome = match until_next.find(PAGE_END) {
            Some(end) => read_entry(&until_next[..end + PAGE_END.len()], line, out),
            None => Err(SkipReason::PageCutShort.into()),
        };
        match outcome {
            Err(ReadError::Skip(reason)) => left_out.entry(reason).or_default().push(line),
            other => other?,
        }
    }
    for (reason, lines) in left_out {
        out.skip_lines(&lines, reason);
    }
    Ok(())
}

fn read_entry(xml: &str, first_line: usize, out: &mut Collector) -> Result<(), ReadError> {
    let document = xml_tree::parse(xml, out)?;
    let entry = document.child("page").ok_or(SkipReason::EmptyPage)?;
    let name = entry.child("title").map_or("", Element::text);
    let number = entry.child("ns").and_then(|number| number.text().trim().parse::<i64>().ok());
    // Old dumps give no number, and then the name must tell.
    let is_article = match number {
        Some(number) => number % 2 == 0 && !NOT_ARTICLES.contains(&number),
        None => pages::unread_namespace(name).is_none(),
    };
    if !is_article {
        let namespace = name.split(':').next().unwrap_or(name).to_owned();
        return Err(SkipReason::NotAnArticle { namespace }.into());
    }
    let revisions = entry.children().filter(|child| child.name == "revision");
    let latest = revisions.max_by_key(|revision| revision.child("timestamp").map(Element::text));
    let text = latest.and_then(|revision| revision.child("text"));
    let text = text.filter(|text| !text.text().trim().is_empty()).ok_or(SkipReason::EmptyPage)?;
    let title = if number.unwrap_or(0) == 0 { name.to_owned() } else { inline::page_name(name) };
    let mut page = Page::new(&title, out);
    page.name_in_file = Some(name.to_owned());
    pages::read_page(text.text(), first_line + text.line - 1, page)
}
