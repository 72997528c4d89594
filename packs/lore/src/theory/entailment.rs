//! Stances from an entailment model.

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

use super::evidence::Evidence;
use super::hypothesis::Judgement;
use crate::semantic::Models;

pub(super) fn judge(
    _: &str,
    _: &[Evidence],
    _: &dyn Models,
    _: &dyn Monitor,
) -> Result<Vec<Judgement>, Failure> {
    Ok(Vec::new())
}
