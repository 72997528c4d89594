//! Rows of text.

use std::ops::ControlFlow;

use csv::StringRecord;

use super::fault::Fault;

/// No table may be wider.
pub const MAX_COLUMNS: usize = 5_000;

/// Takes each row in turn.
pub type Visit<'a> = &'a mut dyn FnMut(Row<'_>) -> Result<ControlFlow<()>, Fault>;

/// One row of a table, as text.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The line or record that the row comes from, counted from 1.
    pub number: u64,
    /// The cells as the file has them. A row may be shorter than its header.
    pub cells: &'a StringRecord,
}

impl<'a> Row<'a> {
    /// The cell, trimmed.
    pub fn cell(self, column: usize) -> &'a str {
        let cell = self.cells.get(column).unwrap_or_default();
        match cell.as_bytes() {
            [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => cell,
            _ => cell.trim(),
        }
    }

    /// The cell, unless it is empty or a database's word for that.
    pub fn label(self, column: usize) -> Option<&'a str> {
        let cell = self.cell(column);
        let null = matches!(
            cell,
            "" | "NULL" | "null" | "\\N" | "N/A" | "n/a" | "#N/A" | "NaN" | "nan" | "<NA>"
        );
        (!null).then_some(cell)
    }

    /// As `label`, and without the marks for "nothing" that may also be a region or a mode.
    pub fn value(self, column: usize) -> Option<&'a str> {
        self.label(column)
            .filter(|cell| !matches!(*cell, "NA" | "None" | "NaT" | "Null" | "-" | "–" | "—" | "?"))
    }

    /// The values of several columns as one text, if the first is there.
    pub fn joined<'b>(self, columns: &[usize], buffer: &'b mut String) -> Option<&'b str>
    where
        'a: 'b,
    {
        let (&first, others) = columns.split_first()?;
        let first = self.value(first)?;
        if others.is_empty() {
            return Some(first);
        }
        first.clone_into(buffer);
        for value in others.iter().filter_map(|&column| self.value(column)) {
            buffer.push(' ');
            buffer.push_str(value);
        }
        Some(buffer)
    }
}
