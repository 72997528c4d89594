//! U1 and U3: the sources that a report uses.

use crate::{Block, Draft, Role};
use questline_knowledge::Tier;

const MIN_SOURCES: usize = 3;

/// A source that was gathered or listed, but never cited, does not count.
pub(super) fn enough_are_cited(draft: &Draft) -> Result<(), String> {
    let used: Vec<_> =
        draft.document.cited().into_iter().filter_map(|id| draft.gathered(id)).collect();
    let academic =
        used.iter().filter(|source| source["tier"] == u8::from(Tier::PeerReviewed)).count();
    if used.len() >= MIN_SOURCES && academic > 0 {
        return Ok(());
    }
    Err(format!("the text cites {} sources, of which {academic} are peer-reviewed", used.len()))
}

/// Quotes notes that the steps gathered and the draft left out, until enough sources are used.
pub(super) fn quote_more_notes(draft: &mut Draft) {
    for note in draft.notes.clone() {
        if enough_are_cited(draft).is_ok() {
            return;
        }
        let cited = draft.document.cited();
        if note.each("sources").any(|id| !cited.contains(&id.str("")))
            && let Some(section) = draft.section(|section| section.role == Role::Background)
        {
            section.blocks.push(Block::Claim(Draft::quote_note(&note)));
        }
    }
}

pub(super) fn tiers_are_stated(draft: &Draft) -> Result<(), String> {
    for id in draft.document.cited() {
        let listed = draft.document.sources.iter().find(|source| source.id == id);
        let tiers = listed.zip(draft.gathered(id));
        if !tiers.is_some_and(|(listed, gathered)| gathered["tier"] == u8::from(listed.tier)) {
            return Err(format!("{id} is cited, but not listed with its tier"));
        }
    }
    Ok(())
}
