//! Measures an OpenDocument workbook before the library holds it.
//!
//! A cell or a row may say that it is repeated, so a file of 1 KB can stand for gigabytes.

use std::io::{self, BufReader, Read};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::fault::Fault;

/// The archive's entry that holds every sheet.
pub(super) const CONTENT: &str = "content.xml";
const MAX_CELLS: u64 = 10_000_000;
const MAX_TEXT_MIB: u64 = 256;

/// The sheets so far. Each reaches from its first cell to its last filled row and column.
#[derive(Default)]
struct Size {
    earlier_cells: u64,
    text_bytes: u64,
    sheet: Sheet,
}

#[derive(Default)]
struct Sheet {
    filled_rows: u64,
    filled_columns: u64,
    /// Where the row and the cell that are being read end, with their repeats.
    row_end: u64,
    column_end: u64,
    row_repeats: u64,
    column_repeats: u64,
}

pub(super) fn check_size(content: &mut dyn Read) -> Result<(), Fault> {
    let mut xml = Reader::from_reader(BufReader::new(content));
    let mut size = Size::default();
    let mut buffer = Vec::new();
    loop {
        match xml.read_event_into(&mut buffer).map_err(io::Error::other)? {
            Event::Start(tag) | Event::Empty(tag) => size.add_tag(&tag),
            Event::Text(text) if !text.trim_ascii().is_empty() => size.add_text(text.len() as u64),
            Event::GeneralRef(name) => size.add_text(name.len() as u64),
            Event::Eof => return Ok(()),
            _ => {}
        }
        size.check()?;
        buffer.clear();
    }
}

impl Size {
    fn add_tag(&mut self, tag: &BytesStart) {
        let sheet = &mut self.sheet;
        match tag.name().as_ref() {
            b"table:table" => {
                self.earlier_cells = self.cells();
                self.sheet = Sheet::default();
            }
            b"table:table-row" => {
                sheet.row_repeats = count(tag, "table:number-rows-repeated");
                sheet.row_end += sheet.row_repeats;
                sheet.column_end = 0;
            }
            b"table:table-cell" | b"table:covered-table-cell" => {
                sheet.column_repeats = count(tag, "table:number-columns-repeated");
                sheet.column_end += sheet.column_repeats;
                self.add_cell(tag);
            }
            b"text:s" => self.add_text(count(tag, "text:c")),
            _ => {}
        }
    }

    /// A spreadsheet pads each sheet with styled cells that have no value, and those take no memory.
    fn add_cell(&mut self, tag: &BytesStart) {
        let is_content = |name: &[u8]| name.starts_with(b"office:") || name == b"table:formula";
        for attribute in tag.attributes().with_checks(false).map_while(Result::ok) {
            if is_content(attribute.key.as_ref()) {
                self.sheet.filled_rows = self.sheet.row_end;
                self.sheet.filled_columns = self.sheet.filled_columns.max(self.sheet.column_end);
                self.add_text(attribute.value.len() as u64);
            }
        }
    }

    fn add_text(&mut self, bytes: u64) {
        let copies = self.sheet.row_repeats * self.sheet.column_repeats;
        self.text_bytes = self.text_bytes.saturating_add(bytes.saturating_mul(copies));
    }

    fn cells(&self) -> u64 {
        let Sheet { filled_rows, filled_columns, .. } = self.sheet;
        self.earlier_cells.saturating_add(filled_rows.saturating_mul(filled_columns))
    }

    fn check(&self) -> Result<(), Fault> {
        let limit = if self.cells() > MAX_CELLS {
            format!("{MAX_CELLS} cells")
        } else if self.text_bytes > MAX_TEXT_MIB << 20 {
            format!("{MAX_TEXT_MIB} MiB of text")
        } else {
            return Ok(());
        };
        let advice = "remove any stray cell far from the table, or save it as .xlsx or CSV";
        Err(format!("an .ods workbook is over the limit of {limit}; {advice}").into())
    }
}

/// An attribute that counts repeats. The library refuses one that is no number.
fn count(tag: &BytesStart, name: &str) -> u64 {
    let Ok(Some(attribute)) = tag.try_get_attribute(name) else { return 1 };
    let count = String::from_utf8_lossy(&attribute.value).parse::<u64>();
    count.unwrap_or(1).min(u32::MAX.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(rows: u64, cells: &str) -> String {
        format!(r#"<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>"#)
    }

    fn empty(columns: u64) -> String {
        format!(r#"<table:table-cell table:number-columns-repeated="{columns}"/>"#)
    }

    fn filled(text: &str) -> String {
        let cell = r#"table:table-cell office:value-type="string""#;
        format!("<{cell}><text:p>{text}</text:p></table:table-cell>")
    }

    fn refusal(rows: &[String], sheets: usize) -> Option<String> {
        let content = format!("<table:table>{}</table:table>", rows.concat()).repeat(sheets);
        match check_size(&mut content.as_bytes()) {
            Ok(()) => None,
            Err(Fault::Bad { cause, .. }) => Some(cause),
            Err(other) => panic!("{other:?}"),
        }
    }

    #[test]
    fn padding_is_free_and_the_cells_before_a_stray_one_count_over_all_sheets() {
        let padded = [row(1, &(filled("a") + &empty(16_383))), row(1_048_575, &empty(16_384))];
        assert_eq!(refusal(&padded, 3), None);
        let stray = [row(999_999, &empty(1)), row(1, &(empty(4) + &filled("a")))];
        assert_eq!(refusal(&stray, 2), None);
        assert!(refusal(&stray, 3).unwrap().contains("10000000 cells"));
    }

    #[test]
    fn a_repeated_text_counts_each_time() {
        for text in ["a".repeat(1_000), r#"<text:s text:c="1000"/>"#.to_owned()] {
            assert_eq!(refusal(&[row(100_000, &filled(&text))], 1), None);
            assert!(refusal(&[row(300_000, &filled(&text))], 1).unwrap().contains("MiB of text"));
        }
    }
}
