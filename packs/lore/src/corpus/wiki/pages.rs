//! Reads a wikitext file, or each article of a dump.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::{blocks, brackets, inline};
use crate::corpus::catalogue::words::wiki as words;
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup::pattern;
use crate::corpus::prose::Page;
use crate::corpus::skip::SkipReason;
use crate::corpus::xml_tree::Element;

static REDIRECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"(?i)\A\s*#(?:{})\s*:?\s*\[\[([^\]|]+)", words::REDIRECTS.all().join("|")))
});

/// Namespaces for running the wiki and for chatting: users, project, files, interface,
/// templates, help, forums, blogs, modules and message walls. Odd numbers are talk pages.
const NOT_ARTICLES: [i64; 13] = [2, 4, 6, 8, 10, 12, 110, 500, 502, 828, 1200, 1202, 2000];

pub(in crate::corpus) fn read_file(
    text: &str,
    title: &str,
    out: &mut Collector,
) -> Result<(), ReadError> {
    read_page(text, 1, Page::new(title, out))
}

pub(in crate::corpus) fn read_dump(dump: &Element, out: &mut Collector) -> Result<(), ReadError> {
    let mut left_out: BTreeMap<SkipReason, Vec<usize>> = BTreeMap::new();
    for entry in dump.children().filter(|child| child.name == "page") {
        let field = |name| entry.child(name).map_or("", Element::text);
        let name = field("title");
        let namespace = field("ns").trim().parse::<i64>().unwrap_or(0);
        let revisions = entry.children().filter(|child| child.name == "revision");
        let latest =
            revisions.max_by_key(|revision| revision.child("timestamp").map(Element::text));
        let outcome = match latest.and_then(|revision| revision.child("text")) {
            _ if namespace % 2 != 0 || NOT_ARTICLES.contains(&namespace) => {
                let prefix = name.split(':').next().unwrap_or(name);
                Err(SkipReason::NotAnArticle { namespace: prefix.to_owned() }.into())
            }
            Some(text) if !text.text().trim().is_empty() => {
                let title = if namespace == 0 { name.to_owned() } else { inline::page_name(name) };
                let mut page = Page::new(&title, out);
                page.name_in_file = Some(name.to_owned());
                read_page(text.text(), text.line, page)
            }
            _ => Err(SkipReason::EmptyPage.into()),
        };
        match outcome {
            Err(ReadError::Skip(reason)) => left_out.entry(reason).or_default().push(entry.line),
            other => other?,
        }
    }
    for (reason, lines) in left_out {
        out.skip_lines(&lines, reason);
    }
    Ok(())
}

fn read_page(text: &str, first_line: usize, mut page: Page) -> Result<(), ReadError> {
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
