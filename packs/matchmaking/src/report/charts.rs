//! What several charts share, and the names by which the first screen picks one.

use questline_messages::messages;
use questline_report::{Block, Cursor, Guide, Section, at};

use crate::findings::Analysis;

messages!(pub(super) mod text = "charts");

pub(super) const TREND: &str = "trend";
pub(super) const LOBBY_SPREAD: &str = "lobby_spread";
pub(super) const WIN_CHANCES: &str = "win_chances";
pub(super) const BREAKDOWNS: &str = "breakdowns";
pub(super) const HOURS: &str = "hours";
pub(super) const NEWCOMERS: &str = "newcomers";
pub(super) const ADVANTAGES: &str = "advantages";
pub(super) const SYSTEMS: &str = "systems";
pub(super) const EFFECTS: &str = "effects";
pub(super) const WAITS: &str = "waits";
pub(super) const SMURFS: &str = "smurfs";
pub(super) const DIFFERENCES: &str = "differences";
pub(super) const PLAYER: &str = "player";
pub(super) const STANDINGS: &str = "standings";
/// For a chart that is never picked.
pub(super) const OTHER: &str = "";

pub(super) fn lopsided_limit(analysis: &Cursor<Analysis>) -> Option<Guide> {
    Guide::at(&at!(analysis.decision.thresholds.max_lopsided_share), analysis.say(text::LIMIT))
}

pub(super) fn wait_target(analysis: &Cursor<Analysis>) -> Option<Guide> {
    Guide::at(&at!(analysis.decision.thresholds.wait_target_seconds), analysis.say(text::TARGET))
}

/// Takes a chart out of the section that holds it. Its table stays there.
pub(super) fn take(sections: &mut [Section], id: &str) -> Option<Block> {
    let is_wanted = |block: &Block| matches!(block, Block::Chart(chart) if chart.id == id);
    let mut lists =
        sections.iter_mut().flat_map(|section| [&mut section.blocks, &mut section.detail]);
    lists.find_map(|blocks| Some(blocks.remove(blocks.iter().position(is_wanted)?)))
}
