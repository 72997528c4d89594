//! Matrix products in 16-bit integers, of which a processor multiplies twice as many at a time as it does floats.
//!
//! Each row is scaled to one length and rounded, so no sum can overflow. The sums are exact, and thus the same on
//! every processor.

use std::ops::Range;

use pulp::bytemuck::{Pod, Zeroable, cast_ref, cast_slice, cast_slice_mut};

use super::kernels::{ROUNDER, sum_of, vectorised};
use super::matrix::{Matrix, PANEL};

/// The length to which each row is scaled. Its square is half of what an `i32` holds.
const LENGTH: f32 = 32_000.0;
/// How many input rows are multiplied at a time. Their sums fill AVX2's registers.
const BLOCK: usize = 6;

/// Two neighbouring 16-bit numbers of a row.
type Pair = i32;

/// Rounded rows, each with the factor that restores it.
struct Rounded {
    pairs_a_row: usize,
    pairs: Vec<Pair>,
    scales: Vec<f32>,
}

impl Rounded {
    /// Rows of zeros fill it up to a multiple of `group`.
    fn new(matrix: &Matrix, group: usize) -> Self {
        let pairs_a_row = matrix.width().div_ceil(2);
        let height = matrix.height().next_multiple_of(group);
        let mut pairs = vec![0; height * pairs_a_row];
        let mut scales = vec![0.0; height];
        vectorised(
            #[inline(always)]
            || {
                let targets = pairs.chunks_exact_mut(pairs_a_row).zip(&mut scales);
                for (row, (rounded, scale)) in matrix.rows().zip(targets) {
                    *scale = (sum_of(row, |value| value * value).sqrt() / LENGTH).max(1e-30);
                    let factor = 1.0 / *scale;
                    for (whole, value) in cast_slice_mut::<_, i16>(rounded).iter_mut().zip(row) {
                        *whole = (value * factor + ROUNDER).to_bits() as i16;
                    }
                }
            },
        );
        Self { pairs_a_row, pairs, scales }
    }

    #[inline(always)]
    fn row(&self, number: usize) -> &[Pair] {
        &self.pairs[number * self.pairs_a_row..][..self.pairs_a_row]
    }
}

/// A matrix that is ready to be multiplied by.
pub(super) struct Packed {
    height: usize,
    /// Panel by panel. A panel is lines, each with one pair from each of its rows.
    pairs: Vec<Pair>,
    /// Where the lines are. They start on a cache line.
    lines: Range<usize>,
    scales: Vec<f32>,
}

impl Packed {
    pub(super) fn new(matrix: &Matrix) -> Self {
        let rounded = Rounded::new(matrix, PANEL);
        let mut pairs: Vec<Pair> = vec![0; rounded.pairs.len() + PANEL];
        let start = pairs.as_ptr().align_offset(size_of::<[Pair; PANEL]>());
        let lines = start..start + rounded.pairs.len();
        let all = pairs[lines.clone()].as_chunks_mut::<PANEL>().0;
        for (number, panel) in all.chunks_exact_mut(rounded.pairs_a_row).enumerate() {
            for place in 0..PANEL {
                for (line, pair) in panel.iter_mut().zip(rounded.row(number * PANEL + place)) {
                    line[place] = *pair;
                }
            }
        }
        Self { height: matrix.height(), pairs, lines, scales: rounded.scales }
    }

    /// The dot product of each input row with each row of this matrix.
    pub(super) fn times(&self, input: &Matrix) -> Matrix {
        #[cfg(target_arch = "x86_64")]
        if let Some(output) = x86::times(self, input) {
            return output;
        }
        self.times_with(Plain, input)
    }

    #[inline(always)]
    fn times_with<L: Lanes>(&self, lanes: L, input: &Matrix) -> Matrix {
        let rounded = Rounded::new(input, BLOCK);
        let height = input.height();
        let mut output = Matrix::zeros(height, self.height);
        let cells = output.panels_mut();
        let panel_scales = self.scales.as_chunks::<PANEL>().0;
        let lines: &[L::Line] = cast_slice(&self.pairs[self.lines.clone()]);
        let panels = lines.chunks_exact(rounded.pairs_a_row).zip(panel_scales);
        for (number, (panel, scales)) in panels.enumerate() {
            for first in (0..height).step_by(BLOCK) {
                let block = block_sums(lanes, panel, &rounded, first);
                for (row, sums) in (first..height).zip(&block) {
                    let scale = rounded.scales[row];
                    let sums: &[i32; PANEL] = cast_ref(sums);
                    let mut cell = *scales;
                    for place in 0..PANEL {
                        cell[place] *= sums[place] as f32 * scale;
                    }
                    cells[row * panel_scales.len() + number] = cell;
                }
            }
        }
        output
    }
}

#[inline(always)]
fn block_sums<L: Lanes>(
    lanes: L,
    panel: &[L::Line],
    input: &Rounded,
    first: usize,
) -> [L::Line; BLOCK] {
    // Rows of the panel's own length need no bounds checks.
    let mut rows: [&[Pair]; BLOCK] = [&[]; BLOCK];
    for (number, row) in rows.iter_mut().enumerate() {
        *row = &input.row(first + number)[..panel.len()];
    }
    let mut sums = [L::Line::zeroed(); BLOCK];
    for (at, &line) in panel.iter().enumerate() {
        for number in 0..BLOCK {
            sums[number] = lanes.add_products(sums[number], rows[number][at], line);
        }
    }
    // A copy lets the sums stay in registers until here.
    std::array::from_fn(|number| sums[number])
}

/// An instruction set.
trait Lanes: Copy {
    /// A pair, or a sum, for each row of a panel.
    type Line: Pod;

    fn add_products(self, sums: Self::Line, pair: Pair, line: Self::Line) -> Self::Line;
}

#[derive(Clone, Copy)]
struct Plain;

impl Lanes for Plain {
    type Line = [i32; PANEL];

    #[inline(always)]
    fn add_products(self, mut sums: Self::Line, pair: Pair, line: Self::Line) -> Self::Line {
        for (sum, own) in sums.iter_mut().zip(line) {
            let low = i32::from(own as i16) * i32::from(pair as i16);
            let high = (own >> 16) * (pair >> 16);
            *sum = sum.wrapping_add(low).wrapping_add(high);
        }
        sums
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256i, __m512i};

    use pulp::NullaryFnOnce;
    use pulp::x86::{V3, V4};

    use super::{Lanes, Matrix, Packed, Pair};

    /// `None` on a processor that has neither AVX-512 nor AVX2.
    pub(super) fn times(packed: &Packed, input: &Matrix) -> Option<Matrix> {
        match V4::try_new() {
            Some(lanes) => Some(lanes.vectorize(Product { lanes, packed, input })),
            None => V3::try_new().map(|lanes| lanes.vectorize(Product { lanes, packed, input })),
        }
    }

    /// A closure in its place is not inlined, and runs thirty times slower.
    struct Product<'a, L> {
        lanes: L,
        packed: &'a Packed,
        input: &'a Matrix,
    }

    impl<L: Lanes> NullaryFnOnce for Product<'_, L> {
        type Output = Matrix;

        #[inline(always)]
        fn call(self) -> Matrix {
            self.packed.times_with(self.lanes, self.input)
        }
    }

    impl Lanes for V3 {
        type Line = [__m256i; 2];

        #[inline(always)]
        fn add_products(self, sums: Self::Line, pair: Pair, line: Self::Line) -> Self::Line {
            let Self { avx, avx2, .. } = self;
            let pairs = avx._mm256_set1_epi32(pair);
            let first = avx2._mm256_madd_epi16(pairs, line[0]);
            let second = avx2._mm256_madd_epi16(pairs, line[1]);
            [avx2._mm256_add_epi32(sums[0], first), avx2._mm256_add_epi32(sums[1], second)]
        }
    }

    impl Lanes for V4 {
        type Line = __m512i;

        #[inline(always)]
        fn add_products(self, sums: Self::Line, pair: Pair, line: Self::Line) -> Self::Line {
            let pairs = self.avx512f._mm512_set1_epi32(pair);
            self.avx512f._mm512_add_epi32(sums, self.avx512bw._mm512_madd_epi16(pairs, line))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dot(a: &[f32], b: &[f32]) -> f32 {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }

    #[test]
    fn a_product_is_close_to_the_exact_one_and_the_same_with_any_instructions() {
        for (inputs, outputs, width) in [(1, 1, 1), (7, 19, 33), (12, 32, 3_072)] {
            // The first row is all zeros, and the rows of the two matrices are in part the same.
            let wave =
                |row: usize| (0..width).map(move |at| ((row * (at + 1)) as f32).sin() * 90.0);
            let matrix = |height| Matrix::of_rows(width, (0..height).map(wave).map(Vec::from_iter));
            let input = matrix(inputs);
            let other = matrix(outputs);
            let packed = Packed::new(&other);
            let product = packed.times(&input);
            assert_eq!(product, packed.times_with(Plain, &input));
            for (own, products) in input.rows().zip(product.rows()) {
                for (row, found) in other.rows().zip(products) {
                    let lengths = (dot(own, own) * dot(row, row)).sqrt();
                    assert!((found - dot(own, row)).abs() <= 2e-4 * lengths);
                }
            }
        }
    }
}
