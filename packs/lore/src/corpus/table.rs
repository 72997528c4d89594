//! Writes each row of a table so that it can be read alone: `Ship: Heron; Crew: 12`.

use super::markup::one_line;
use super::prose::fact;

/// No cell reaches past this column.
const MAX_SPANNED_COLUMNS: usize = 100;
/// A longer cell is written once, and not in each row or column that it covers.
const MAX_REPEATED_BYTES: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Span {
    rows: usize,
    columns: usize,
}

impl Span {
    pub(super) const ONE: Self = Self { rows: 1, columns: 1 };

    pub(super) fn of(rows: Option<usize>, columns: Option<usize>) -> Self {
        Self { rows: rows.unwrap_or(1).max(1), columns: columns.unwrap_or(1).max(1) }
    }
}

struct Cell {
    is_header: bool,
    text: String,
    span: Span,
}

impl Cell {
    fn repeated(&self) -> String {
        if self.text.len() <= MAX_REPEATED_BYTES { self.text.clone() } else { String::new() }
    }
}

#[derive(Default)]
pub(super) struct Table {
    labels: Vec<String>,
    /// The last row was a header, which another may refine.
    in_head: bool,
    cells: Vec<Cell>,
    is_row_empty: bool,
    /// Cells that reach down into the next row, each with its first column.
    from_above: Vec<(usize, Cell)>,
}

impl Table {
    /// A row with no cell of its own still uses up the cells that reach into it.
    pub(super) fn open_row(&mut self) {
        if std::mem::replace(&mut self.is_row_empty, true) {
            self.from_above.retain_mut(|(_, cell)| {
                cell.span.rows -= 1;
                cell.span.rows > 0
            });
        }
    }

    pub(super) fn open_cell(&mut self, is_header: bool, span: Span) {
        self.is_row_empty = false;
        self.cells.push(Cell { is_header, text: String::new(), span });
    }

    /// False when no cell is open.
    pub(super) fn write(&mut self, text: &str) -> bool {
        self.cells.last_mut().map(|cell| cell.text.push_str(text)).is_some()
    }

    pub(super) fn end_row(&mut self) -> String {
        if self.cells.is_empty() {
            return String::new();
        }
        let row = self.lay_out();
        let was_in_head = std::mem::take(&mut self.in_head);
        let width = row.last().map_or(0, |(column, cell)| column + cell.span.columns);
        if row.len() > 1 && row.iter().all(|(_, cell)| cell.is_header) {
            self.label(&row, was_in_head && width == self.labels.len());
            return String::new();
        }
        // Where the columns cannot be matched, a wrong label is worse than none.
        let has_labels = row.len() > 1
            && row
                .last()
                .is_some_and(|(first, _)| (first + 1..=width).contains(&self.labels.len()));
        if let ([(_, name), (_, value)], false) = (&row[..], has_labels)
            && name.is_header
        {
            return fact(&name.text, &value.text);
        }
        let label = |column: usize| if has_labels { self.labels[column].as_str() } else { "" };
        let filled = row.iter().filter(|(_, cell)| !cell.text.is_empty());
        filled.map(|(column, cell)| fact(label(*column), &cell.text)).collect::<Vec<_>>().join("; ")
    }

    /// The row's own cells and those from above, each with its first column.
    fn lay_out(&mut self) -> Vec<(usize, Cell)> {
        let mut own = std::mem::take(&mut self.cells).into_iter();
        let mut from_above = std::mem::take(&mut self.from_above).into_iter().peekable();
        let mut row = Vec::new();
        let mut column = 0;
        loop {
            let reaching_down =
                from_above.next_if(|(first, _)| *first <= column).map(|(_, cell)| cell);
            let Some(mut cell) = reaching_down.or_else(|| own.next()) else { break };
            cell.text = one_line(&cell.text);
            cell.span.columns =
                cell.span.columns.min(MAX_SPANNED_COLUMNS.saturating_sub(column).max(1));
            if cell.span.rows > 1 && column < MAX_SPANNED_COLUMNS {
                let span = Span { rows: cell.span.rows - 1, ..cell.span };
                self.from_above.push((column, Cell { text: cell.repeated(), span, ..cell }));
            }
            let first = column;
            column += cell.span.columns;
            row.push((first, cell));
        }
        row
    }

    /// Under `Damage`, a second header row's `Min` gives `Damage Min`.
    fn label(&mut self, row: &[(usize, Cell)], refines: bool) {
        let above = if refines { std::mem::take(&mut self.labels) } else { Vec::new() };
        let texts = row.iter().flat_map(|(_, cell)| {
            let first = std::iter::once(cell.text.clone());
            first.chain(std::iter::repeat_n(cell.repeated(), cell.span.columns - 1))
        });
        let refined = |(column, text): (usize, String)| match above.get(column) {
            Some(above) if *above != text && above.len() <= MAX_REPEATED_BYTES => {
                format!("{above} {text}").trim().to_owned()
            }
            _ => text,
        };
        self.labels = texts.enumerate().map(refined).collect();
        self.in_head = true;
    }
}
