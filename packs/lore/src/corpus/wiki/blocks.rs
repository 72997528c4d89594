//! Headings, paragraphs, lists and tables in wikitext.

use std::sync::LazyLock;

use regex::Regex;

use super::inline::{self, plain};
use super::line::{Aside, Line};
use crate::corpus::error::ReadError;
use crate::corpus::markup::pattern;
use crate::corpus::prose::Page;
use crate::corpus::split::LineSpan;
use crate::corpus::table::{Span, Table};

static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(={1,6})(.+?)=+\s*$"));
/// `style="..." |` before a cell's content.
static CELL_ATTRIBUTES: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[^|]*=[^|]*|\s*)\|"));

static SPAN: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)(row|col)span\s*=\s*["']?(\d+)"#));
static GALLERY_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^[^|]+\.(png|jpe?g|gif|svg|webp)\s*\|"));

fn span_of(cell: &str) -> Span {
    let attributes = CELL_ATTRIBUTES.find(cell).map_or("", |found| found.as_str());
    let count = |wanted: &str| {
        SPAN.captures_iter(attributes).find(|span| span[1].eq_ignore_ascii_case(wanted))?[2]
            .parse()
            .ok()
    };
    Span::of(count("row"), count("col"))
}

pub(super) fn write(lines: Vec<Line>, page: &mut Page) -> Result<(), ReadError> {
    let mut writer =
        Writer { page, pending: Pending::default(), table: Table::default(), table_depth: 0 };
    for line in lines {
        if let Some(notice) = line.notice {
            writer.page.add_notice(notice);
        }
        // A template's argument may hold headings and tables of its own.
        for text in line.text.split('\n') {
            if text.trim().is_empty() && !line.asides.is_empty() {
                continue;
            }
            writer.line(text, line.span)?;
        }
        writer.pending.asides.extend(line.asides.into_iter().map(|aside| (aside, line.span)));
    }
    writer.end_block()
}

struct Writer<'a, 'b, 'c> {
    page: &'a mut Page<'b, 'c>,
    pending: Pending,
    table: Table,
    table_depth: usize,
}

/// The paragraph or table row that is being read.
#[derive(Default)]
struct Pending {
    text: String,
    lines: Option<LineSpan>,
    asides: Vec<(Aside, LineSpan)>,
}

impl Writer<'_, '_, '_> {
    fn line(&mut self, text: &str, span: LineSpan) -> Result<(), ReadError> {
        let trimmed = text.trim();
        if trimmed.trim_start_matches(':').starts_with("{|") {
            self.end_block()?;
            self.table = Table::default();
            self.table_depth += 1;
        } else if let Some(heading) = HEADING.captures(text) {
            self.end_block()?;
            self.page.heading(heading[1].len(), &plain(&heading[2]), span)?;
        } else if self.table_depth > 0 {
            self.table_line(trimmed, span)?;
        } else if trimmed.is_empty() || trimmed == "|-|" {
            self.end_block()?;
        } else if inline::is_file(trimmed) || GALLERY_LINE.is_match(trimmed) {
            // A line of a gallery.
            self.end_block()?;
            self.page
                .item(&plain(trimmed.rsplit_once('|').map_or("", |(_, caption)| caption)), span)?;
        } else if text.starts_with(['*', '#', ':', ';', ' ']) {
            self.end_block()?;
            self.page.item(&plain(text), span)?;
        } else {
            self.extend(trimmed, span);
        }
        Ok(())
    }

    fn table_line(&mut self, text: &str, span: LineSpan) -> Result<(), ReadError> {
        if let Some(after) = text.strip_prefix("|}") {
            self.end_block()?;
            self.table = Table::default();
            self.table_depth -= 1;
            self.extend(after, span);
        } else if text.starts_with("|-") {
            self.end_block()?;
        } else if let Some(caption) = text.strip_prefix("|+") {
            self.page.item(&plain(&CELL_ATTRIBUTES.replace(caption, "")), span)?;
        } else if let Some(cells) = text.strip_prefix(['|', '!']) {
            let is_header = text.starts_with('!');
            let cells = if is_header { cells.replace("!!", "||") } else { cells.to_owned() };
            for cell in cells.split("||") {
                self.table.open_cell(is_header, span_of(cell));
                self.extend(&CELL_ATTRIBUTES.replace(cell, ""), span);
            }
        } else {
            self.extend(text, span);
        }
        Ok(())
    }

    fn extend(&mut self, text: &str, span: LineSpan) {
        if text.is_empty() {
            return;
        }
        self.pending.lines.get_or_insert(span).last = span.last;
        if self.table_depth == 0 || !self.table.write(&format!(" {}", plain(text))) {
            self.pending.text.push_str(text);
            self.pending.text.push(' ');
        }
    }

    fn end_block(&mut self) -> Result<(), ReadError> {
        let Pending { text, lines, asides } = std::mem::take(&mut self.pending);
        let lines = lines.unwrap_or_default();
        let (before, after): (Vec<_>, Vec<_>) =
            asides.into_iter().partition(|(_, at)| at.first < lines.first);
        self.write_asides(before)?;
        self.page.paragraph(&plain(&text), lines)?;
        self.page.item(&self.table.end_row(), lines)?;
        self.write_asides(after)
    }

    fn write_asides(&mut self, asides: Vec<(Aside, LineSpan)>) -> Result<(), ReadError> {
        asides.into_iter().try_for_each(|(aside, lines)| {
            self.page.aside(&plain(&aside.text), aside.speaker.as_deref(), lines)
        })
    }
}
