//! The cost of a letter after three others: fast enough to steer a search.

use crate::letters::{FIXED, GAP, UNKNOWN};

/// Costs are whole eighths of a bit.
pub(crate) const EIGHTHS: f32 = 8.0;
const SYMBOLS: usize = 28;

pub(crate) struct Quadgrams {
    costs: Vec<u8>,
    /// What precedes a text.
    pub(crate) opening: [u8; 3],
}

impl Quadgrams {
    pub(super) fn new(costs: Vec<u8>, is_spaced: bool) -> Self {
        Self { costs, opening: [UNKNOWN, UNKNOWN, if is_spaced { GAP } else { UNKNOWN }] }
    }

    #[inline]
    pub(crate) fn cost(&self, gram: [u8; 4]) -> u32 {
        let index =
            gram.iter().fold(0, |index, symbol| index * SYMBOLS + (symbol % FIXED) as usize);
        self.costs[index].into()
    }

    pub(crate) fn alone(&self, letter: u8) -> u32 {
        self.cost([UNKNOWN, UNKNOWN, UNKNOWN, letter])
    }

    #[inline]
    pub(crate) fn total(&self, symbols: impl IntoIterator<Item = u8>) -> u32 {
        self.total_within(symbols, |_| u32::MAX).unwrap_or(u32::MAX)
    }

    /// Gives up once the cost passes `limit` of the number of symbols read.
    #[inline]
    pub(crate) fn total_within(
        &self,
        symbols: impl IntoIterator<Item = u8>,
        limit: impl Fn(u32) -> u32,
    ) -> Option<u32> {
        let [mut a, mut b, mut c] = self.opening;
        let mut total = 0;
        for (read, d) in (1..).zip(symbols) {
            total += self.cost([a, b, c, d]);
            if total > limit(read) {
                return None;
            }
            a = b;
            b = c;
            c = d;
        }
        Some(total)
    }
}
