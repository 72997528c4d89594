//! What the `compare` intent adds: rating systems, and each breakdown's best and worst group.

use questline_messages::messages;
use questline_report::{Block, Cursor, Line, Section, at};

use super::formats::PERCENT;
use super::rating;
use crate::findings::Analysis;
use crate::labels::{DIMENSIONS, GROUPS};
use crate::quality::{Balance, Breakdown, Finding, Segment};
use crate::rating::System;

messages!(mod text = "side_by_side");

pub(super) fn write(analysis: &Cursor<Analysis>, section: &mut Section) {
    let ratings = at!(analysis.rating_system.findings);
    if !ratings.exists() {
        return section.blocks.push(systems_by_design(analysis));
    }
    section.blocks.push(Block::Table(rating::systems_table(&ratings)));
    let breakdowns = at!(analysis.match_quality.findings.breakdowns);
    let rows: Vec<_> = breakdowns.each().filter_map(best_and_worst).collect();
    if !rows.is_empty() {
        let head = [text::BY, text::LEAST_LOPSIDED, text::MOST_LOPSIDED];
        section.blocks.push(Block::Table(analysis.table(&head, rows)));
    }
}

/// `None` for a breakdown that the log cannot give.
fn best_and_worst(breakdown: Cursor<Breakdown>) -> Option<Vec<Line>> {
    let segments = at!(breakdown.segments).variant("measured", Finding::Measured);
    let by_share = |a: &Cursor<Segment>, b: &Cursor<Segment>| share(a).total_cmp(&share(b));
    let best = segments.each().min_by(by_share)?;
    let worst = segments.each().max_by(by_share)?;
    Some(vec![at!(breakdown.dimension).label(DIMENSIONS), cell(&best), cell(&worst)])
}

fn share(segment: &Cursor<Segment>) -> f64 {
    let balance = segment.viewed_as::<Balance>();
    at!(balance.lopsided_share.value).number().unwrap_or_default()
}

fn cell(segment: &Cursor<Segment>) -> Line {
    let balance = segment.viewed_as::<Balance>();
    at!(segment.group).label(GROUPS) + Line::term("—") + at!(balance.lopsided_share).show(PERCENT)
}

/// With no log, systems can only be told apart by what they are built for.
fn systems_by_design(analysis: &Cursor<Analysis>) -> Block {
    let systems = [
        (System::Elo, text::ELO_KEEPS, text::TWO_PLAYERS),
        (System::Glicko2, text::GLICKO_KEEPS, text::TWO_PLAYERS),
        (System::WengLin, text::WENG_LIN_KEEPS, text::ANY_TEAMS),
    ];
    let rows = systems.map(|(system, keeps, designed_for)| {
        let name = rating::system_name(system, analysis);
        vec![name, analysis.say(keeps), analysis.say(designed_for), Line::unavailable()]
    });
    let head = [text::SYSTEM, text::KEEPS, text::DESIGNED_FOR, text::YOUR_LOG_LOSS];
    Block::Table(analysis.table(&head, rows))
}
