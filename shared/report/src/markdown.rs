//! Writes a document as Markdown. A plot becomes its caption and a pointer to the HTML report.

use crate::document::{Block, Document, Plot, Table, Tile};
use crate::graph::Graph;
use crate::line::{Line, Span};
use crate::page::{reference, text, web_address};

pub(crate) fn render(document: &Document) -> String {
    let mut page = Page { document, text: String::with_capacity(16_384) };
    page.wrap("# ", &document.title, "\n\n");
    if let Some((title, limitations)) = &document.banner {
        page.wrap("> **", title, "**\n>\n");
        limitations.iter().for_each(|limitation| page.wrap("> - ", limitation, "\n"));
        page.text += "\n";
    }
    page.wrap(text::QUESTION.get(document.language), &document.question, "\n\n");
    for section in &document.sections {
        page.wrap("## ", section.heading, "\n\n");
        section.all_blocks().for_each(|block| page.block(block));
    }
    if !document.sources.is_empty() {
        page.wrap("## ", text::SOURCES.get(document.language), "\n\n");
    }
    for (index, source) in document.sources.iter().enumerate() {
        page.wrap(&format!("{}. ", index + 1), &reference(source), " ");
        match web_address(source) {
            Some(address) => page.text += &format!("<{address}>"),
            None => page.escaped(&source.doi_or_url),
        }
        page.wrap(" (", source.tier.describe(document.language), ")\n");
    }
    page.text
}

/// Text that stays text, on one line of Markdown that it does not start.
pub fn markdown_text(text: &str) -> String {
    let mut page = Page { document: &Document::default(), text: String::new() };
    page.escaped(text);
    page.text
}

struct Page<'a> {
    document: &'a Document,
    text: String,
}

impl Page<'_> {
    /// No block starts with a user's text, so on one line only inline markup needs escaping.
    fn escaped(&mut self, text: &str) {
        let mut previous = ' ';
        let mut letters = text.chars().peekable();
        while let Some(letter) = letters.next() {
            let is_markup = match letter {
                '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '&' | '#' | '~' | '$' | '@' => {
                    true
                }
                '_' => {
                    !(previous.is_alphanumeric()
                        && letters.peek().is_some_and(|next| next.is_alphanumeric()))
                }
                // A bare address would become a link.
                ':' => letters.peek() == Some(&'/'),
                '.' => self.text.ends_with("www"),
                _ => false,
            };
            if is_markup {
                self.text.push('\\');
            }
            self.text.push(if letter.is_control() { ' ' } else { letter });
            previous = letter;
        }
    }

    fn wrap(&mut self, before: &str, text: &str, after: &str) {
        self.text += before;
        self.escaped(text);
        self.text += after;
    }

    fn line(&mut self, before: &str, line: &Line, after: &str) {
        self.text += before;
        for span in &line.0 {
            match span {
                Span::Cite(id) => {
                    let number = self.document.source_number(id);
                    self.text.extend(number.map(|number| format!(" [{number}]")));
                }
                _ => self.escaped(&span.text(self.document.language)),
            }
        }
        self.text += after;
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Verdict(line, _) | Block::Milestone(line) => self.line("**", line, "**\n"),
            Block::Subheading(line) => self.line("### ", line, "\n"),
            Block::Remark(line) | Block::Claim(line) => self.line("", line, "\n"),
            Block::Claims(lines) => lines.iter().for_each(|line| self.line("- ", line, "\n")),
            Block::Tiles(tiles) => tiles.iter().for_each(|tile| self.tile(tile)),
            Block::KeyFigures(figures) => figures.iter().for_each(|figure| self.tile(&figure.tile)),
            Block::Ranked(items) => {
                for (index, (title, body)) in items.iter().enumerate() {
                    self.line(&format!("{}. **", index + 1), title, ".** ");
                    self.line("", body, "\n");
                }
            }
            Block::Table(table) => self.table(table),
            Block::Folded(title, table) => {
                if !title.0.is_empty() {
                    self.line("**", title, "**\n\n");
                }
                self.table(table);
            }
            Block::Chart(chart) => {
                self.line(text::PLOT.get(self.document.language), &chart.title, ". ");
                self.line("", &chart.caption, "\n");
            }
            Block::Quote(quote) => {
                self.line("> “", &quote.text, "”\n>\n");
                self.line("> — ", &quote.linked_credit(), "\n");
            }
            Block::Passage(passage) => {
                self.line(&format!("**P{}** ", passage.number), &passage.credit, "\n\n");
                self.line("> “", &passage.text, "”\n");
            }
            Block::Plot(Plot { caption, .. }) | Block::Graph(Graph { caption, .. }) => {
                self.line(text::PLOT.get(self.document.language), caption, "\n");
            }
        }
        self.text += "\n";
    }

    fn tile(&mut self, tile: &Tile) {
        self.line("- ", &tile.label, ": ");
        self.line("**", &tile.value, "**");
        if !tile.note.0.is_empty() {
            self.line(" (", &tile.note, ")");
        }
        self.text += "\n";
    }

    fn table(&mut self, table: &Table) {
        self.row(&table.head);
        self.text += &"|---".repeat(table.head.len());
        self.text += "|\n";
        table.rows.iter().for_each(|row| self.row(&row.cells));
    }

    fn row(&mut self, cells: &[Line]) {
        cells.iter().for_each(|cell| self.line("| ", cell, " "));
        self.text += "|\n";
    }
}
