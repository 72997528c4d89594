//! A sheet's filled cells. The empty ones take no memory, however far apart the filled ones lie.

use std::collections::BTreeMap;
use std::io::Write;

use calamine::Dimensions;

use super::fault::Fault;

const MAX_CELLS: u64 = 100_000_000;
const MAX_TEXT_BYTES: usize = 512 << 20;

struct Cell {
    row: u32,
    column: u32,
    /// Where its text lies in the sheet's.
    start: u32,
    end: u32,
}

/// A cell that is merged down several rows, as a match's date often is, and so holds for each of them.
struct Merged<'a> {
    text: &'a str,
    last_row: u32,
}

#[derive(Default)]
pub(super) struct Sheet {
    cells: Vec<Cell>,
    text: String,
    /// The smallest rectangle around the cells.
    bounds: Option<Dimensions>,
}

impl Sheet {
    /// Cells may come in any order.
    pub(super) fn add(&mut self, (row, column): (u32, u32), text: &str) -> Result<(), Fault> {
        let Dimensions { start, end } =
            self.bounds.get_or_insert(Dimensions::new((row, column), (row, column)));
        *start = (start.0.min(row), start.1.min(column));
        *end = (end.0.max(row), end.1.max(column));
        let rows = u64::from(end.0 - start.0) + 1;
        let columns = u64::from(end.1 - start.1) + 1;
        if rows.saturating_mul(columns) > MAX_CELLS {
            let advice = "remove any stray cell far from the table";
            return Err(format!("a sheet is over the limit of {MAX_CELLS} cells; {advice}").into());
        }
        // Many cells can repeat one shared text, so the file's size is no bound.
        if self.text.len() + text.len() > MAX_TEXT_BYTES {
            let limit = MAX_TEXT_BYTES >> 20;
            return Err(format!("a sheet is over the limit of {limit} MiB of text").into());
        }
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.cells.push(Cell { row, column, start, end: self.text.len() as u32 });
        Ok(())
    }

    /// Writes the rectangle, with its rows on the lines where they were.
    pub(super) fn write_csv(
        mut self,
        merged_regions: &[Dimensions],
        out: &mut dyn Write,
    ) -> Result<(), Fault> {
        let Some(Dimensions { start, end }) = self.bounds else { return Ok(()) };
        self.cells.sort_unstable_by_key(|cell| (cell.row, cell.column, cell.start));
        let last_rows: BTreeMap<_, _> =
            merged_regions.iter().map(|region| (region.start, region.end.0)).collect();
        out.write_all(&b"\n".repeat(start.0.min(1 << 20) as usize))?;
        let mut csv = csv::Writer::from_writer(out);
        let mut cells = self.cells.iter().peekable();
        let mut merged_by_column = BTreeMap::<u32, Merged>::new();
        for row in start.0..=end.0 {
            merged_by_column.retain(|_, merged| row <= merged.last_row);
            let mut texts: BTreeMap<u32, &str> =
                merged_by_column.iter().map(|(column, merged)| (*column, merged.text)).collect();
            while let Some(cell) = cells.next_if(|cell| cell.row == row) {
                let text = &self.text[cell.start as usize..cell.end as usize];
                texts.insert(cell.column, text);
                match last_rows.get(&(row, cell.column)) {
                    Some(&last_row) => {
                        merged_by_column.insert(cell.column, Merged { text, last_row })
                    }
                    None => merged_by_column.remove(&cell.column),
                };
            }
            let text_in = |column| texts.get(&column).copied().unwrap_or_default();
            csv.write_record((start.1..=end.1).map(text_in))?;
        }
        Ok(csv.flush()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_empty_and_a_merged_cell_holds_for_its_rows() {
        let mut sheet = Sheet::default();
        for (place, text) in [((4, 3), "z"), ((1, 1), "day"), ((2, 2), "y")] {
            sheet.add(place, text).unwrap();
        }
        let mut csv = Vec::new();
        sheet.write_csv(&[Dimensions::new((1, 1), (3, 1))], &mut csv).unwrap();
        assert_eq!(String::from_utf8(csv).unwrap(), "\nday,,\nday,y,\nday,,\n,,z\n");
    }

    #[test]
    fn a_cell_too_far_away_is_refused_as_it_comes() {
        let mut sheet = Sheet::default();
        sheet.add((0, 0), "a").unwrap();
        sheet.add((999_999, 99), "b").unwrap();
        let refusal = sheet.add((0, 100), "c");
        assert!(matches!(refusal, Err(Fault::Bad { cause, .. }) if cause.contains("stray cell")));
    }
}
