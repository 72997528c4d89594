//! A check's sections: each conflict with both quotes, and what changed between two versions.

use questline_messages::messages;
use questline_report::{Block, Cursor, Line, at};

use super::parts::Parts;
use super::passages::quote;
use crate::continuity::check::Check;
use crate::continuity::conflict::{Conflict, Kind};

messages! {
    mod text = "continuity";
    check: Check,
    conflict: Conflict,
    kind: enum Kind,
}

/// How many changes of each kind the pages list.
const MOST_LISTED: usize = 200;

pub(super) fn findings(parts: &Parts) -> Vec<Block> {
    let Parts { analysis, advisor, .. } = parts;
    let check = at!(analysis.check);
    let mut blocks = vec![Block::Claim(check.say(text::check::CHECKED))];
    let Some(conclusion) = parts.allowed_conclusion() else {
        blocks.push(Block::Claim(Line::unavailable()));
        return blocks;
    };
    if conclusion.hypotheses.is_empty() {
        blocks.push(Block::Remark(check.say(text::NONE)));
    }
    let hypotheses = at!(advisor.hypotheses).each().zip(&conclusion.hypotheses);
    for (conflict, (place, hypothesis)) in at!(check.conflicts).each().zip(hypotheses) {
        blocks.push(Block::Subheading(
            conflict.say(text::conflict::TITLE) + at!(conflict.kind).label(text::kind::LABELS),
        ));
        blocks.push(Block::Claim(conflict.say(text::conflict::DRAFT_SAYS)));
        for (judged, judgement) in at!(place.judgements).each().zip(&hypothesis.judgements) {
            blocks.extend(quote(
                parts,
                &at!(judged.quote),
                judgement.evidence,
                judged.say(text::CANON_SAYS),
            ));
        }
    }
    blocks
}

pub(super) fn changes(parts: &Parts) -> Vec<Block> {
    use text::{change, head};
    let analysis = &parts.analysis;
    let changes = at!(analysis.check.changes);
    let lists = [
        (at!(changes.changed), change::CHANGED, change::CHANGED_AGAINST),
        (at!(changes.added), change::ADDED, change::ADDED_AGAINST),
        (at!(changes.cut), change::CUT, change::CUT),
    ];
    let cell = |words: Cursor<String>| if words.exists() { words.plain() } else { Line::default() };
    let mut rows = Vec::new();
    for (list, plain, against) in &lists {
        for own in list.each().take(MOST_LISTED) {
            let kind = if at!(own.contradicts).read() == Some(true) { against } else { plain };
            rows.push(vec![
                own.say(*kind),
                at!(own.id).plain(),
                cell(at!(own.old_text)),
                cell(at!(own.new_text)),
            ]);
        }
    }
    if rows.is_empty() {
        return vec![Block::Claim(at!(analysis.check).say(text::check::CHECKED))];
    }
    let mut blocks = vec![Block::Table(
        changes.table(&[head::CHANGE, head::PASSAGE, head::OLD, head::NEW], rows),
    )];
    if lists.iter().any(|(list, ..)| list.each().len() > MOST_LISTED) {
        blocks.push(Block::Remark(changes.say(text::ONLY_FIRST)));
    }
    blocks
}
