//! Stances from an entailment model.
//!
//! Such a model calls "Ilse killed Tobin" a contradiction of any scene in which the two have dinner. So a contradiction
//! counts only when the excerpt is shown to speak of the same matter: it bears out a rival statement, or it has words
//! on the subject of most of the claim's.

use questline_core::outcome::Failure;

use super::claim::{Claim, content_words, is_negated, mentions};
use super::evidence::Evidence;
use super::excerpts::{self, Excerpt};
use super::judgement::{Judgement, Method, Stance};
use super::reader::{Counterpart, Reader};
use super::rivals;
use crate::semantic::Entailment;
use crate::text::names::capitalised;

/// How many excerpts of a tier are judged.
const MOST_JUDGED: usize = 4;
/// The chance from which an excerpt bears a statement out.
pub(super) const SURE: f32 = 0.8;
/// The chance that it takes to confirm.
pub(super) const CERTAIN: f32 = 0.95;
/// The chance from which it rules one out: with a rival statement that it leaves open, and with no rival.
const SURE_AGAINST: f32 = 0.95;
const SURE_WITHOUT_RIVAL: f32 = 0.98;
/// With this many times less doubt of the statement with its names exchanged, it is that one which the excerpt says.
const SURER: f32 = 2.0;
/// Below this chance, it does not rule a statement out.
const UNLIKELY: f32 = 0.1;
/// How many of the claim's words are replaced by related ones, to make rivals.
const MOST_REPLACED: usize = 2;

pub(super) fn judge(
    claim: &Claim,
    evidence: &[Evidence],
    reader: &Reader,
) -> Result<Vec<Judgement>, Failure> {
    let excerpts = excerpts::best(claim, evidence, MOST_JUDGED, reader)?;
    let premises: Vec<_> = excerpts.iter().map(|excerpt| excerpt.premise.clone()).collect();
    let mut judgements = Vec::<Judgement>::new();
    for (excerpt, chances) in excerpts.iter().zip(reader.entailments(claim.text, &premises)?) {
        let stance = if chances.entails >= SURE { Stance::For } else { Stance::Against };
        let is_known =
            judgements.iter().any(|own| own.evidence == excerpt.evidence && own.stance == stance);
        if is_known || (stance == Stance::Against && chances.contradicts < SURE) {
            continue;
        }
        let comparison = Comparison::new(claim, excerpt, reader)?;
        let mut is_tentative = false;
        let holds = match stance {
            Stance::Against => comparison.denies(chances, reader)?,
            Stance::For if comparison.supports(&evidence[excerpt.evidence], chances) => {
                // A model that finds "Ilse saved Wren" as true as "Wren saved Ilse" has not read who did what.
                let exchanged = comparison.chance_of_exchanged(reader)?;
                is_tentative = chances.entails < CERTAIN || exchanged >= CERTAIN;
                1.0 - chances.entails <= SURER * (1.0 - exchanged)
            }
            Stance::For => false,
        };
        if holds {
            judgements.push(Judgement {
                plaintext: excerpt.plaintext.map(str::to_owned),
                is_tentative,
                ..Judgement::new(excerpt.evidence, stance, excerpt.quote, Method::Entailment)
            });
        }
    }
    Ok(judgements)
}

/// What a claim and an excerpt have in common.
struct Comparison<'a> {
    claim: &'a Claim<'a>,
    excerpt: &'a Excerpt<'a>,
    counterparts: Vec<Counterpart>,
}

impl<'a> Comparison<'a> {
    fn new(claim: &'a Claim, excerpt: &'a Excerpt, reader: &Reader) -> Result<Self, Failure> {
        let runs = capitalised(&excerpt.premise);
        let names: Vec<_> = runs.iter().filter(|run| !run.is_opening).map(|run| run.text).collect();
        let counterparts =
            reader.counterparts(&claim.content, &content_words(&excerpt.premise, &names))?;
        Ok(Self { claim, excerpt, counterparts })
    }

    fn has_every_name(&self) -> bool {
        self.claim.names.iter().all(|name| mentions(&self.excerpt.premise, name))
    }

    fn is_on_the_matter(&self) -> bool {
        !self.counterparts.is_empty() && self.counterparts.len() * 2 >= self.claim.content.len()
    }

    /// A name that stands only elsewhere in the passage may be whom a pronoun means.
    fn supports(&self, item: &Evidence, chances: Entailment) -> bool {
        let is_in_passage = |name: &&str| item.texts().any(|text| mentions(text, name));
        self.has_every_name()
            || (chances.entails >= CERTAIN
                && self.is_on_the_matter()
                && self.claim.names.iter().all(is_in_passage))
    }

    /// The chance that the excerpt bears out the claim with its two names exchanged. It is zero for other claims.
    fn chance_of_exchanged(&self, reader: &Reader) -> Result<f32, Failure> {
        let Claim { text, names, .. } = self.claim;
        let is_pair = names.len() == 2 && !text.contains(&format!("{} and ", names[0]));
        match rivals::exchanged(text, names).filter(|_| is_pair) {
            Some(exchanged) => Ok(reader.entailment(&exchanged, &self.excerpt.premise)?.entails),
            None => Ok(0.0),
        }
    }

    fn denies(&self, chances: Entailment, reader: &Reader) -> Result<bool, Failure> {
        let is_one_of_many = self.claim.is_one_of_many();
        let is_bare = is_one_of_many || self.claim.is_bare_relation();
        // "Ilse killed Wren, and Tobin wept" has the names and the verb of "Ilse killed Tobin", and does not deny it.
        let can_deny_alone = !is_bare || is_negated(self.excerpt.quote);
        if can_deny_alone
            && chances.contradicts >= SURE_WITHOUT_RIVAL
            && self.has_every_name()
            && self.is_on_the_matter()
        {
            return Ok(true);
        }
        let is_new =
            |pair: &&Counterpart| !pair.is_same && !self.claim.content.contains(&pair.other);
        let most_replaced = if is_one_of_many { 0 } else { MOST_REPLACED };
        let replacements = self.counterparts.iter().filter(is_new).take(most_replaced);
        let replacements: Vec<_> =
            replacements.map(|pair| (pair.own.clone(), pair.other.clone())).collect();
        for rival in rivals::of(self.claim, self.excerpt, &replacements) {
            let rival = reader.entailment(&rival, &self.excerpt.premise)?;
            // A long claim has details that no passage bears out. It is enough that the change ends the contradiction.
            let ends_contradiction = chances.contradicts >= SURE_AGAINST
                && rival.contradicts < UNLIKELY
                && !is_bare
                && self.is_on_the_matter();
            if rival.entails >= SURE || ends_contradiction {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
