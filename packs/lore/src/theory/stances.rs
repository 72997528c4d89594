//! Which passages speak for or against a statement.

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

use super::evidence::Evidence;
use super::judgement::Judgement;
use super::{entailment, framing, wording};
use crate::semantic::Models;

/// The stances that evidence items take on a statement. Most take none.
pub(super) fn judge(
    statement: &str,
    evidence: &[Evidence],
    models: Option<&dyn Models>,
    monitor: &dyn Monitor,
) -> Result<Vec<Judgement>, Failure> {
    let mut judgements = wording::judge(statement, evidence);
    if let Some(models) = models {
        let mut inferred = entailment::judge(statement, evidence, models, monitor)?;
        inferred.retain(|new| judgements.iter().all(|known| known.evidence != new.evidence));
        judgements.extend(inferred);
    }
    judgements.retain(|judged| framing::stands(&evidence[judged.evidence], &judged.quote));
    Ok(judgements)
}
