//! Markdown, with tables, footnotes, front matter and `[[wiki links]]`.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::collector::Collector;
use super::error::ReadError;
use super::limits;
use super::markup::{self, blank_out, one_line, pattern};
use super::plain::speaker_label;
use super::prose::Page;
use super::role::Role;
use super::split::{LineSpan, Lines, ends_sentence};
use super::struck;
use super::table::{Span, Table};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    .union(Options::ENABLE_WIKILINKS);

/// The comments of HTML, Obsidian and CriticMarkup, CriticMarkup's deletions, and callouts among writers.
static UNSHOWN: LazyLock<Regex> = LazyLock::new(|| {
    let comments = r"(?s:<!--.*?-->|%%.*?%%|\{>>.*?<<\}|\{--.*?--\})";
    let callouts = r"(?mi:^> ?\[!(?:todo|comment|question|bug|fixme)\].*(?:\n>.*)*)";
    pattern(&format!("{comments}|{callouts}"))
});

pub(super) fn read(source: &str, title: &str, out: &mut Collector) -> Result<(), ReadError> {
    limits::check_markdown(source)?;
    let source = &blank_out(&UNSHOWN, source);
    let lines = Lines::of(source);
    let mut reader = Reader {
        page: Page::new(title, out),
        table: Table::default(),
        text: String::new(),
        lines: LineSpan::default(),
        list_depth: 0,
        in_table_head: false,
        in_product: false,
        may_take_title: true,
    };
    for (event, bytes) in Parser::new_ext(source, OPTIONS).into_offset_iter() {
        reader.event(event, lines.span(&bytes))?;
    }
    reader.page.finish()
}

struct Reader<'a, 'b> {
    page: Page<'a, 'b>,
    table: Table,
    text: String,
    lines: LineSpan,
    list_depth: usize,
    in_table_head: bool,
    in_product: bool,
    may_take_title: bool,
}

impl Reader<'_, '_> {
    fn event(&mut self, event: Event, lines: LineSpan) -> Result<(), ReadError> {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) => self.write(&text, lines),
            Event::InlineHtml(tag) if !tag.starts_with("<!--") => self.write(&tag, lines),
            Event::SoftBreak => self.write(" ", lines),
            Event::HardBreak => self.write("\n", lines),
            Event::Start(Tag::List(_)) => {
                self.end_block()?;
                self.list_depth += 1;
            }
            Event::Start(Tag::Strikethrough) => self.write(struck::OPEN, lines),
            Event::End(TagEnd::Strikethrough) => self.write(struck::CLOSE, lines),
            // In 2*3*4 the stars are arithmetic, and dropping them would make up a number.
            Event::Start(Tag::Emphasis)
                if self.text.ends_with(|last: char| last.is_ascii_digit()) =>
            {
                self.in_product = true;
                self.write("*", lines);
            }
            Event::End(TagEnd::Emphasis) if std::mem::take(&mut self.in_product) => {
                self.write("*", lines)
            }
            Event::Start(Tag::Table(_)) => self.table = Table::default(),
            Event::Start(Tag::TableHead) => self.in_table_head = true,
            Event::End(tag) => self.end(tag, lines)?,
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, tag: TagEnd, lines: LineSpan) -> Result<(), ReadError> {
        match tag {
            TagEnd::List(_) => self.list_depth -= 1,
            TagEnd::Paragraph | TagEnd::Item => self.end_block()?,
            TagEnd::CodeBlock => {
                self.page.code(&std::mem::take(&mut self.text), self.lines)?;
            }
            TagEnd::HtmlBlock => {
                self.text = super::html::text_of(&self.text);
                self.end_block()?;
            }
            TagEnd::Heading(level) => {
                let text = self.take_text();
                if std::mem::take(&mut self.may_take_title) && level as usize == 1 {
                    self.page.title = one_line(&text);
                }
                self.page.heading(level as usize, &text, lines)?;
            }
            TagEnd::MetadataBlock(_) => self.front_matter()?,
            TagEnd::TableCell => {
                let text = self.take_text();
                self.table.open_cell(self.in_table_head, Span::ONE);
                self.table.write(&text);
            }
            TagEnd::TableHead | TagEnd::TableRow => {
                self.in_table_head = false;
                self.page.item(&self.table.end_row(), lines)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn write(&mut self, text: &str, lines: LineSpan) {
        if self.text.is_empty() {
            self.lines = lines;
        }
        self.lines.last = lines.last;
        self.text.push_str(text);
    }

    fn take_text(&mut self) -> String {
        markup::strip_tags(&std::mem::take(&mut self.text)).trim().to_owned()
    }

    fn end_block(&mut self) -> Result<(), ReadError> {
        let text = self.take_text();
        self.may_take_title &= text.is_empty();
        // In a document, only capitals tell a speaker from a label such as "Height:".
        match speaker_label(&text).filter(|name| !name.contains(char::is_lowercase)) {
            Some(name) if ends_sentence(&text) => self.page.aside(&text, Some(name), self.lines),
            _ if self.list_depth > 0 => self.page.item(&text, self.lines),
            _ => self.page.paragraph(&text, self.lines),
        }
    }

    /// The title names the page; the other entries are facts about it.
    fn front_matter(&mut self) -> Result<(), ReadError> {
        let text = std::mem::take(&mut self.text);
        if let Some(title) = text.lines().find_map(|line| line.strip_prefix("title:")) {
            title.trim().trim_matches(['"', '\'']).clone_into(&mut self.page.title);
            self.may_take_title = false;
        }
        let entries = (self.lines.first..).zip(text.lines());
        for (number, entry) in entries {
            let name = entry.split(':').next().unwrap_or_default().trim();
            if name == "title" || name.starts_with('#') || Role::of(name) == Role::Note {
                continue;
            }
            // A sentence up here is seldom shown to players.
            match ends_sentence(entry.trim_end_matches(['"', '\''])) {
                true => self.page.code(entry, LineSpan::one(number))?,
                false => self.page.item(entry, LineSpan::one(number))?,
            }
        }
        self.page.flush()
    }
}
