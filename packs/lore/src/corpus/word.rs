//! Word documents. Comments, tracked deletions and hidden text are left out.

use foldhash::HashMap;

use super::collector::Collector;
use super::error::ReadError;
use super::markup::listed;
use super::prose::Page;
use super::split::LineSpan;
use super::struck;
use super::table::{Span, Table};
use super::xml_tree::{self, Element};

/// The parts of the file that are read.
pub(super) const BODY: &str = "word/document.xml";
const STYLES: &str = "word/styles.xml";
const NOTES: [&str; 2] = ["word/footnotes.xml", "word/endnotes.xml"];
pub(super) const PARTS: [&str; 4] = [BODY, STYLES, NOTES[0], NOTES[1]];

/// Deleted text, the old place of moved text, properties, and a second copy for old programs.
const UNSHOWN: &str = "del moveFrom pPr rPr Fallback";

/// The text of each part, by its name.
pub(super) type Parts = HashMap<String, String>;

pub(super) fn read(parts: &Parts, title: &str, out: &mut Collector) -> Result<(), ReadError> {
    let part = |name: &str| xml_tree::parse(parts.get(name).map_or("", String::as_str), out);
    let body = part(BODY)?;
    let style_sheet = part(STYLES)?;
    let notes = [part(NOTES[0])?, part(NOTES[1])?];
    let styles = style_sheet.children().flat_map(Element::children);
    let styles = styles.filter_map(|style| Some((style.attribute("styleId")?, style))).collect();
    let mut reader = Reader { page: Page::new(title, out), styles, paragraphs: 0 };
    reader.page.unit = Some("paragraph");
    reader.blocks(&body)?;
    for part in &notes {
        reader.page.heading(1, "", LineSpan::default())?;
        reader.blocks(part)?;
    }
    reader.page.finish()
}

struct Reader<'a, 'b, 'c> {
    page: Page<'a, 'b>,
    styles: HashMap<&'c str, &'c Element>,
    /// How many paragraphs and table rows came so far.
    paragraphs: usize,
}

/// The value of a property such as `<w:pPr><w:pStyle w:val="Title"/>`.
fn property<'e>(element: &'e Element, group: &str, name: &str) -> Option<&'e str> {
    Some(element.child(group)?.child(name)?.attribute("val").unwrap_or("true"))
}

fn is_on(value: Option<&str>) -> bool {
    value.is_some_and(|value| !listed("0 false off", value))
}

impl Reader<'_, '_, '_> {
    fn blocks(&mut self, parent: &Element) -> Result<(), ReadError> {
        for child in parent.children().filter(|child| !listed(UNSHOWN, &child.name)) {
            match child.name.as_str() {
                "p" => self.paragraph(child)?,
                "tbl" => self.table(child)?,
                _ => self.blocks(child)?,
            }
        }
        Ok(())
    }

    fn next_place(&mut self) -> LineSpan {
        self.paragraphs += 1;
        LineSpan::one(self.paragraphs)
    }

    fn style(&self, element: &Element, group: &str, name: &str) -> Option<&Element> {
        self.styles.get(property(element, group, name)?).copied()
    }

    fn paragraph(&mut self, paragraph: &Element) -> Result<(), ReadError> {
        let text = self.text(paragraph, paragraph);
        let place = self.next_place();
        // A style's id is translated with the program, and its name is not.
        let name = self
            .style(paragraph, "pPr", "pStyle")
            .and_then(|style| style.child("name")?.attribute("val"));
        let name = name.or(property(paragraph, "pPr", "pStyle")).unwrap_or_default().to_lowercase();
        let level = name.strip_prefix("heading").and_then(|level| level.trim().parse().ok());
        match level {
            Some(level) => self.page.heading(level, &text, place),
            None if name == "title" && !text.trim().is_empty() => {
                self.page.flush()?;
                self.page.title = text;
                Ok(())
            }
            // The table of contents repeats the headings.
            None if name.starts_with("toc") => Ok(()),
            None if name.starts_with("comment") || name.starts_with("annotation") => Ok(()),
            None if property(paragraph, "pPr", "numPr").is_some() => self.page.item(&text, place),
            None => self.page.paragraph(&text, place),
        }
    }

    fn table(&mut self, element: &Element) -> Result<(), ReadError> {
        self.page.flush()?;
        let mut table = Table::default();
        for row in element.children().filter(|child| child.name == "tr") {
            if property(row, "trPr", "del").is_some() {
                continue;
            }
            let is_header = is_on(property(row, "trPr", "tblHeader"));
            for cell in row.children().filter(|child| child.name == "tc") {
                let columns = property(cell, "tcPr", "gridSpan").and_then(|span| span.parse().ok());
                table.open_cell(is_header, Span::of(None, columns));
                table.write(&self.text(cell, cell));
            }
            let place = self.next_place();
            self.page.item(&table.end_row(), place)?;
        }
        self.page.flush()
    }

    /// The words inside an element of a paragraph. Word cuts them into runs at any letter.
    fn text(&self, element: &Element, paragraph: &Element) -> String {
        let mut text = String::new();
        for child in element.children().filter(|child| !listed(UNSHOWN, &child.name)) {
            match child.name.as_str() {
                "t" => text.push_str(child.text()),
                "tab" => text.push(' '),
                "br" | "cr" => text.push('\n'),
                "noBreakHyphen" => text.push('-'),
                "p" => text += &format!("\n{}\n", self.text(child, child)),
                "r" if self.has_effect(child, paragraph, "vanish") => {}
                "r" if ["strike", "dstrike"]
                    .iter()
                    .any(|line| self.has_effect(child, paragraph, line)) =>
                {
                    text += &format!(
                        "{}{}{}",
                        struck::OPEN,
                        self.text(child, paragraph),
                        struck::CLOSE
                    );
                }
                _ => text += &self.text(child, paragraph),
            }
        }
        text
    }

    /// A run's own property outranks its style's, and that its paragraph's style's.
    fn has_effect(&self, run: &Element, paragraph: &Element, name: &str) -> bool {
        let sources =
            [Some(run), self.style(run, "rPr", "rStyle"), self.style(paragraph, "pPr", "pStyle")];
        is_on(sources.into_iter().flatten().find_map(|source| property(source, "rPr", name)))
    }
}
