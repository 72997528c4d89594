//! Even samples of a long column, and counts of what they hold.

use std::collections::BTreeMap;
use std::ops::Range;

/// How many matches, or cells of a column, are sampled.
const SAMPLE: usize = 4000;

/// Evenly spread indices. The stride is no multiple of a usual match size, which would favour one seat.
pub(super) fn sample(range: Range<usize>) -> impl Iterator<Item = usize> {
    let stride = (range.len().div_ceil(SAMPLE).max(1)..)
        .find(|stride| [2, 3, 5].iter().all(|size| stride % size != 0));
    range.step_by(stride.unwrap_or(1))
}

/// Distinct values with their counts, the commonest first.
pub(super) fn tally<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_insert(0) += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}
