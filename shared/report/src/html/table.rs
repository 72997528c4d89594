//! Tables, open or folded.

use super::Page;
use crate::document::{Bar, Table};
use crate::figure::Figure;
use crate::line::Line;
use crate::page::text;

impl Page<'_> {
    pub(super) fn folded(&mut self, title: &Line, table: &Table) {
        if title.0.is_empty() {
            self.wrap("<details><summary>", text::TABLE.get(self.document.language), "</summary>");
        } else {
            self.line("<details><summary>", title, "</summary>");
        }
        self.table(table);
        self.html += "</details>";
    }

    pub(super) fn table(&mut self, table: &Table) {
        let ends =
            table.rows.iter().flat_map(|row| &row.bar).map(|bar| &bar.high).chain(&table.mark);
        let scale = ends.filter_map(Figure::number).fold(f64::MIN_POSITIVE, f64::max) * 1.05;
        self.html += "<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>";
        table.head.iter().for_each(|cell| self.line("<th>", cell, "</th>"));
        self.html += "</tr></thead><tbody>";
        for row in &table.rows {
            self.html += "<tr>";
            for (column, cell) in row.cells.iter().enumerate() {
                self.line("<td>", cell, "");
                if let Some(bar) = row.bar.as_ref().filter(|_| column + 1 == row.cells.len()) {
                    self.bar(bar, table.mark.as_ref(), scale);
                }
                self.html += "</td>";
            }
            self.html += "</tr>\n";
        }
        self.html += "</tbody></table></div>";
    }

    fn bar(&mut self, bar: &Bar, mark: Option<&Figure>, scale: f64) {
        let place = |figure: &Figure| figure.number().unwrap_or_default().max(0.0) / scale * 100.0;
        let value = place(&bar.value);
        let low = place(&bar.low);
        let high = place(&bar.high);
        let is_over = mark.is_some_and(|mark| low > place(mark));
        let class = if is_over { "bar over" } else { "bar" };
        self.html += &format!(
            r#"<svg class="{class}" aria-hidden="true"><rect width="{value:.1}%" height="12"/><line x1="{low:.1}%" x2="{high:.1}%" y1="6" y2="6"/>"#
        );
        self.html.extend(
            mark.map(place)
                .map(|x| format!(r#"<line class="mark" x1="{x:.1}%" x2="{x:.1}%" y2="12"/>"#)),
        );
        self.html += "</svg>";
    }
}
