//! The working: the rules behind a verdict, the searches, and the files.

use questline_messages::messages;
use questline_pack::Requirements;
use questline_pack::names::REQUIREMENTS;
use questline_report::{Block, Line, at};

use self::text::head;
use super::hypotheses;
use super::labels::label;
use super::parts::Parts;
use crate::findings::Findings;
use crate::theory::evidence::Round;

messages! {
    mod text = "working";
    findings: Findings,
}

pub(super) fn rules(parts: &Parts) -> Vec<Block> {
    let requirements = parts.material.output::<Requirements>(REQUIREMENTS);
    let planning = at!(requirements.reasoning).each().map(|line| line.plain());
    let mut blocks = vec![Block::Claims(planning.collect())];
    for rule in [text::CANON_FIRST, text::INDIRECT, text::CONFIDENCE] {
        blocks.push(Block::Remark(parts.analysis.say(rule)));
    }
    blocks.extend(hypotheses::side_by_side(parts));
    blocks
}

pub(super) fn searches(parts: &Parts) -> Vec<Block> {
    let Parts { analysis, findings, .. } = parts;
    let mut blocks = Vec::new();
    if findings.passages > 0 {
        let rows = at!(analysis.searches).each().map(|search| {
            let round = at!(search.round).label(label::round::LABELS);
            vec![round, at!(search.query).plain(), at!(search.added).plain()]
        });
        blocks.push(Block::Remark(at!(analysis.methodology).prose()));
        blocks
            .push(Block::Table(analysis.table(&[head::ROUND, head::SEARCHED, head::ADDED], rows)));
    }
    if findings.passages == 0
        || findings.searches.iter().all(|search| search.round != Round::Counter)
    {
        blocks.push(Block::Claim(analysis.say(text::COUNTER_EVIDENCE) + Line::unavailable()));
    }
    blocks
}

pub(super) fn files(parts: &Parts) -> Vec<Block> {
    let Parts { analysis, findings, .. } = parts;
    let rows = at!(analysis.mystery_sources).each().map(|file| {
        let tier = at!(file.tier).label(label::tier::LABELS);
        vec![at!(file.source).plain(), tier, at!(file.passages).plain()]
    });
    let mut blocks =
        vec![Block::Table(analysis.table(&[head::FILE, head::TIER, head::PASSAGES], rows))];
    let mut formats = Vec::new();
    for file in at!(analysis.mystery_sources).each() {
        for used in at!(file.formats).each() {
            let preset = at!(used.preset);
            let preset = if preset.exists() { preset.plain() } else { Line::default() };
            let source = at!(file.source).plain();
            formats.push(vec![
                source,
                at!(used.format).plain(),
                preset,
                at!(used.passages).plain(),
            ]);
        }
    }
    if !formats.is_empty() {
        let heads = [head::FILE, head::FORMAT, head::PRESET, head::PASSAGES];
        blocks.push(Block::Table(analysis.table(&heads, formats)));
    }
    if findings.skipped_count > 0 {
        let are_all_listed = findings.skipped_count == findings.skipped.len();
        let count = if are_all_listed {
            text::findings::ALL_SKIPPED
        } else {
            text::findings::FIRST_SKIPPED
        };
        let rows = at!(analysis.skipped)
            .each()
            .map(|file| vec![at!(file.name).plain(), at!(file.reason).plain()]);
        blocks.push(Block::Claim(analysis.say(count)));
        blocks.push(Block::Table(analysis.table(&[head::FILE, head::REASON], rows)));
    }
    blocks
}
