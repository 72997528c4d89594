//! Scored passages, and their order.

use super::collection::Place;

/// A passage and its score. Scores compare only within one search.
pub(crate) type Scored = (Place, f32);

/// The best `limit`, best first. Ties go to the earlier passage, and so to the higher tier.
pub(super) fn best(mut scored: Vec<Scored>, limit: usize) -> Vec<Scored> {
    let order = |a: &Scored, b: &Scored| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if limit < scored.len() {
        scored.select_nth_unstable_by(limit, order);
        scored.truncate(limit);
    }
    scored.sort_unstable_by(order);
    scored
}
