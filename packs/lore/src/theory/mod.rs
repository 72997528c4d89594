//! From a question and a library to evidence, hypotheses and verdicts. Nothing here knows of steps or JSON.

pub(crate) mod ciphers;
mod clause;
pub(crate) mod dossier;
mod entailment;
pub(crate) mod entities;
pub(crate) mod evidence;
mod framing;
pub(crate) mod hypothesis;
pub(crate) mod question;
pub(crate) mod rounds;
pub(crate) mod timeline;
pub(crate) mod verdict;
mod wording;

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

use self::evidence::Evidence;
use self::hypothesis::Judgement;
use crate::semantic::Models;

/// The stances that evidence items take on a statement. Most take none.
pub(crate) fn judge(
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
