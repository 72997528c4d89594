//! DeBERTa's disentangled attention: what a token's distance from another adds to its score.

use std::ops::Range;

use super::config::Config;
use super::matrix::Matrix;
use super::product::Packed;

pub(super) struct Relative {
    /// One layer's projections of the distance embeddings, with a row for each bucket.
    pub queries: Matrix,
    pub keys: Matrix,
}

/// The bucket of each distance between two of `length` tokens, from the most negative to the most positive.
pub(super) fn buckets(length: usize, config: &Config) -> Vec<usize> {
    let count = config.position_buckets;
    let middle = (count / 2) as f32;
    let farthest = libm::logf((config.max_position_embeddings - 1) as f32 / middle);
    // Near distances each have a bucket, and far ones share them on a logarithmic scale.
    let bucket = |distance: isize| {
        let size = distance.unsigned_abs() as f32;
        let far = libm::logf(size / middle) / farthest;
        let size = if size <= middle { size } else { (far * (middle - 1.0)).ceil() + middle };
        ((count as f32 + size.copysign(distance as f32)) as usize).min(2 * count - 1)
    };
    (1 - length as isize..length as isize).map(bucket).collect()
}

impl Relative {
    /// `queries` and `keys` are those of the head that has these columns.
    pub(super) fn add_to(
        &self,
        scores: &mut Matrix,
        [queries, keys]: [&Matrix; 2],
        columns: &Range<usize>,
        buckets: &[usize],
    ) {
        let first = buckets[0];
        let used = first..buckets[buckets.len() - 1] + 1;
        let by_query = Packed::new(&self.keys.part(used.clone(), columns.clone())).times(queries);
        let by_key = Packed::new(&self.queries.part(used, columns.clone())).times(keys);
        for (from, row) in scores.rows_mut().enumerate() {
            let own = by_query.row(from);
            let buckets = buckets[from..from + row.len()].iter().rev();
            for ((score, other), bucket) in row.iter_mut().zip(by_key.rows()).zip(buckets) {
                *score += own[bucket - first] + other[bucket - first];
            }
        }
    }
}
