//! Judges each statement of a new text against canon.

use questline_core::outcome::{Cause, Failure};
use questline_report::Changes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::changes::{self, Difference};
use super::clauses::{self, Clause};
use super::conflict::{Conflict, Kind};
use super::{deaths, figures, swaps};
use crate::corpus::Passage;
use crate::retrieval::{Collection, Place};
use crate::theory::claim::Claim;
use crate::theory::dossier::Dossier;
use crate::theory::evidence::{Evidence, Round};
use crate::theory::hypothesis::{Hypothesis, Origin};
use crate::theory::judgement::{Judgement, Stance};
use crate::theory::rounds::Search;
use crate::theory::stances;
use crate::theory::trail::{Sources, Trail};
use crate::tier::Tier;

/// The most passages that one run checks.
const MOST_CHECKED: usize = 5_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ContinuityCheck")]
pub(crate) struct Check {
    /// The new text's passages, and how many were checked. Of a revision, the unchanged ones are not.
    pub passages: usize,
    pub checked: usize,
    pub conflicts: Vec<Conflict>,
    /// Present for a revision.
    pub changes: Option<Changes>,
}

/// What is to be checked.
pub(crate) struct NewText {
    pub passages: Collection,
    /// It is a whole new version of canon, not an addition to it.
    pub is_revision: bool,
}

/// The dossier has one contradicted hypothesis for each conflict.
pub(crate) fn check(new: &NewText, sources: &Sources) -> Result<(Dossier, Check), Failure> {
    let drafts = &new.passages;
    let differences = match new.is_revision {
        true => changes::differences(sources.collection, drafts, sources.monitor)?,
        false => {
            (0..drafts.len()).map(|place| Difference { old: None, new: Some(place) }).collect()
        }
    };
    let checked = differences.iter().filter(|difference| difference.new.is_some()).count();
    if checked > MOST_CHECKED {
        let problem = format!(
            "the draft has {checked} new passages, and a check takes {MOST_CHECKED}; split it into a batch"
        );
        return Err(Failure::new(Cause::BadInput, problem));
    }
    let mut checker =
        Checker { sources, trail: Trail::default(), hypotheses: Vec::new(), conflicts: Vec::new() };
    let mut changes = Changes::default();
    for (done, difference) in differences.iter().enumerate() {
        sources.monitor.advance("checking", done as u64, differences.len() as u64)?;
        let before = checker.conflicts.len();
        if let Some(place) = difference.new {
            checker.passage(drafts.passage(place), difference.old)?;
        }
        changes::record(
            &mut changes,
            difference,
            sources.collection,
            drafts,
            checker.conflicts.len() > before,
        );
    }
    let Checker { trail, hypotheses, conflicts, .. } = checker;
    let names: Vec<_> = drafts.files.iter().map(|file| file.name.as_str()).collect();
    let searches =
        vec![Search { round: Round::Counter, query: names.join(", "), added: trail.items.len() }];
    let check = Check {
        passages: drafts.len(),
        checked,
        conflicts,
        changes: new.is_revision.then_some(changes),
    };
    Ok((Dossier { trail: trail.items, hypotheses, searches, ..Dossier::default() }, check))
}

struct Checker<'a> {
    sources: &'a Sources<'a>,
    trail: Trail,
    hypotheses: Vec<Hypothesis>,
    conflicts: Vec<Conflict>,
}

impl Checker<'_> {
    /// `earlier` is the passage's old version. A sentence gets one finding at most.
    fn passage(&mut self, passage: &Passage, earlier: Option<Place>) -> Result<(), Failure> {
        let old_text = earlier.map_or("", |place| &self.sources.collection.passage(place).text);
        let mut last_found = None;
        for Clause { statement, sentence } in clauses::of(&passage.text) {
            if last_found == Some(sentence) || old_text.contains(sentence) {
                continue;
            }
            let Some((kind, judgements)) = self.statement(&statement, earlier)? else { continue };
            last_found = Some(sentence);
            let position = self.hypotheses.len();
            self.hypotheses.push(Hypothesis::new(
                position,
                Origin::Draft,
                statement,
                judgements,
                Vec::new(),
                &self.trail.items,
            ));
            self.conflicts.push(Conflict {
                draft_id: passage.id.clone(),
                kind,
                quote: sentence.to_owned(),
                source: passage.source.clone(),
                location: passage.location.clone(),
            });
        }
        Ok(())
    }

    /// Canon's judgements against a statement, unless canon also bears it out.
    fn statement(
        &mut self,
        statement: &str,
        earlier: Option<Place>,
    ) -> Result<Option<(Kind, Vec<Judgement>)>, Failure> {
        let collection = self.sources.collection;
        let mut found = self.sources.canon_on(statement)?;
        if let Some(place) = earlier.filter(|&place| {
            collection.tier(place) == Tier::Canon && found.position(place).is_none()
        }) {
            found.add(
                place,
                Evidence::new(collection, place, &collection.passage(place).text, Round::Question),
            );
        }
        let claim = Claim::new(statement, &found.items);
        // A statement about nothing that has a name is a new scene's own business.
        let reader = self.sources.reader().filter(|_| !claim.names.is_empty());
        let mut judgements = stances::judge(statement, &found.items, reader.as_ref())?;
        if judgements.iter().any(|own| own.stance == Stance::For) {
            return Ok(None);
        }
        if judgements.is_empty() {
            let by_number = figures::differing(&claim, &found.items);
            judgements.extend(by_number.or_else(|| swaps::differing(&claim, &found.items)));
        }
        let Some(first) = judgements.first() else {
            let death = deaths::find(&claim, &mut self.trail, self.sources)?;
            return Ok(death.map(|judgement| (Kind::Alive, vec![judgement])));
        };
        let kind = Kind::of(&claim, &found.items[first.evidence].with_heading(&first.quote));
        for judgement in &mut judgements {
            judgement.evidence = self.trail.adopt(&found, judgement.evidence, &judgement.quote);
        }
        Ok(Some((kind, judgements)))
    }
}
