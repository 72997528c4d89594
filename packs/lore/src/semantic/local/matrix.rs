//! Rows of numbers.

use std::ops::Range;

/// Rows are padded to a multiple of this many numbers, which a product fills at a time.
pub(super) const PANEL: usize = 16;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Matrix {
    width: usize,
    values: Vec<f32>,
}

impl Matrix {
    pub(super) fn zeros(height: usize, width: usize) -> Self {
        Self { width, values: vec![0.0; height * width.next_multiple_of(PANEL)] }
    }

    pub(super) fn of_rows<R: AsRef<[f32]>>(width: usize, rows: impl Iterator<Item = R>) -> Self {
        let stride = width.next_multiple_of(PANEL);
        let mut values = Vec::with_capacity(rows.size_hint().0 * stride);
        for row in rows {
            values.extend_from_slice(&row.as_ref()[..width]);
            values.resize(values.len() + stride - width, 0.0);
        }
        Self { width, values }
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn height(&self) -> usize {
        self.values.len() / self.stride()
    }

    #[inline]
    fn stride(&self) -> usize {
        self.width.next_multiple_of(PANEL).max(PANEL)
    }

    #[inline]
    pub(super) fn row(&self, number: usize) -> &[f32] {
        &self.values[number * self.stride()..][..self.width]
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.stride()).map(|row| &row[..self.width])
    }

    pub(super) fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let stride = self.stride();
        self.values.chunks_exact_mut(stride).map(|row| &mut row[..self.width])
    }

    /// Every panel of every row, with the padding.
    pub(super) fn panels_mut(&mut self) -> &mut [[f32; PANEL]] {
        self.values.as_chunks_mut().0
    }

    pub(super) fn part(&self, rows: Range<usize>, columns: Range<usize>) -> Self {
        Self::of_rows(columns.len(), rows.map(|number| &self.row(number)[columns.clone()]))
    }

    pub(super) fn transposed(&self) -> Self {
        let mut other = Self::zeros(self.width, self.height());
        let stride = other.stride();
        for (number, row) in self.rows().enumerate() {
            for (column, &value) in other.values.chunks_exact_mut(stride).zip(row) {
                column[number] = value;
            }
        }
        other
    }
}
