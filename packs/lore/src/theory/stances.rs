//! Which passages speak for or against a statement.

use questline_core::outcome::Failure;

use super::claim::Claim;
use super::evidence::Evidence;
use super::judgement::Judgement;
use super::reader::Reader;
use super::{entailment, framing, speech, wording};

/// The stances that evidence items take on a statement. Most take none.
pub(crate) fn judge(
    statement: &str,
    evidence: &[Evidence],
    reader: Option<&Reader>,
) -> Result<Vec<Judgement>, Failure> {
    let mut judgements = wording::judge(statement, evidence);
    if let Some(reader) = reader {
        let mut inferred = entailment::judge(&Claim::new(statement, evidence), evidence, reader)?;
        // A model may overlook a word-for-word stance, but its own stance on other words of the passage stands.
        inferred.retain(|new| {
            let is_repeat =
                |known: &Judgement| known.stance == new.stance || new.quote.contains(&known.quote);
            !judgements.iter().any(|known| known.evidence == new.evidence && is_repeat(known))
        });
        judgements.extend(inferred);
    }
    judgements.retain(|judged| framing::stands(&evidence[judged.evidence], &judged.quote));
    for judged in &mut judgements {
        judged.is_spoken = speech::is_spoken(&evidence[judged.evidence], &judged.quote, statement);
    }
    Ok(judgements)
}
