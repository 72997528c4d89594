//! U1 and U3: the sources that a report uses.

use questline_knowledge::{Source, Tier};

use crate::at;
use crate::background::quote_note;
use crate::cursor::Cursor;
use crate::document::{Block, Role};
use crate::draft::Draft;
use crate::line::Span;

questline_messages::messages!(mod text = "gates");

const MIN_SOURCES: usize = 3;

fn count_peer_reviewed(sources: &[Cursor<Source>]) -> usize {
    sources.iter().filter(|source| at!(source.tier).read() == Some(Tier::PeerReviewed)).count()
}

/// Whether citing all of these would pass gate U1.
pub fn are_enough_sources(sources: &[Cursor<Source>]) -> bool {
    sources.len() >= MIN_SOURCES && count_peer_reviewed(sources) > 0
}

/// The steps gathered too few sources, and the section on published work says so.
fn is_lack_stated(draft: &Draft) -> bool {
    let background =
        draft.document.sections.iter().filter(|section| section.role == Role::Background);
    let mut lines = background.flat_map(|section| section.lines());
    // The mark alone is what another gate's fix leaves in a section that was lost.
    let is_stated = lines.any(|line| line.0.len() > 1 && line.0.contains(&Span::Unavailable));
    is_stated && !are_enough_sources(&draft.sources)
}

/// A source that was gathered or listed, but never cited, does not count.
pub(super) fn enough_are_cited(draft: &Draft) -> Result<(), String> {
    let cited = draft.document.cited();
    let used: Vec<_> = cited.into_iter().filter_map(|id| draft.gathered(id)).cloned().collect();
    if are_enough_sources(&used) || is_lack_stated(draft) {
        return Ok(());
    }
    let problem = text::FewSources { cited: &used.len(), academic: &count_peer_reviewed(&used) };
    Err(problem.text(draft.document.language))
}

/// Quotes notes that the steps gathered and the draft left out, until enough sources are used.
pub(super) fn quote_more_notes(draft: &mut Draft) {
    for note in draft.notes.clone() {
        if enough_are_cited(draft).is_ok() {
            return;
        }
        let cited = draft.document.cited();
        if at!(note.sources).each().any(|id| !cited.contains(&id.str()))
            && let Some(section) = draft.section(|section| section.role == Role::Background)
        {
            section.blocks.push(Block::Claim(quote_note(&note)));
        }
    }
}

pub(super) fn tiers_are_stated(draft: &Draft) -> Result<(), String> {
    for id in draft.document.cited() {
        let listed = draft.document.sources.iter().find(|source| source.id == id);
        let tiers = listed.zip(draft.gathered(id));
        if tiers.is_none_or(|(listed, gathered)| at!(gathered.tier).read() != Some(listed.tier)) {
            return Err(format!("{id} is cited, but not listed with its tier"));
        }
    }
    Ok(())
}
