//! DeBERTa's disentangled attention: what a token's distance from another adds to its score.

use candle_core::{Result, Tensor};

use super::config::Config;
use super::kernels::map_rows;

pub(super) struct Relative {
    /// One layer's projections of the distance embeddings: heads by buckets by a head's width.
    queries: Tensor,
    keys: Tensor,
    buckets: usize,
    longest: usize,
}

impl Relative {
    pub(super) fn new(queries: Tensor, keys: Tensor, config: &Config) -> Result<Self> {
        Ok(Self {
            queries,
            keys,
            buckets: config.position_buckets,
            longest: config.max_position_embeddings,
        })
    }

    /// Near distances each have a bucket, and far ones share them on a logarithmic scale.
    fn bucket(&self, distance: isize) -> usize {
        let middle = (self.buckets / 2) as f32;
        let size = distance.unsigned_abs() as f32;
        let far = libm::logf(size / middle) / libm::logf((self.longest - 1) as f32 / middle);
        let size = if size <= middle { size } else { (far * (middle - 1.0)).ceil() + middle };
        ((self.buckets as f32 + size.copysign(distance as f32)) as usize).min(2 * self.buckets - 1)
    }

    pub(super) fn add_to(&self, scores: Tensor, queries: &Tensor, keys: &Tensor) -> Result<Tensor> {
        let length = queries.dim(1)?;
        // The bucket of each distance between two tokens, from the most negative to the most positive.
        let buckets: Vec<_> =
            (1 - length as isize..length as isize).map(|distance| self.bucket(distance)).collect();
        let first = buckets[0];
        let used = buckets[buckets.len() - 1] - first + 1;
        let against = |content: &Tensor, distances: &Tensor| {
            content
                .matmul(&distances.narrow(1, first, used)?.contiguous()?.t()?)?
                .flatten_all()?
                .to_vec1::<f32>()
        };
        let by_query = against(queries, &self.keys)?;
        let by_key = against(keys, &self.queries)?;
        map_rows(scores, |row, scores| {
            let from = row % length;
            for (to, score) in scores.iter_mut().enumerate() {
                let bucket = buckets[from + length - 1 - to] - first;
                *score += by_query[row * used + bucket] + by_key[(row - from + to) * used + bucket];
            }
        })
    }
}
