//! The section on `--input` values, and what rules of thumb make of them.

use questline_messages::messages;
use questline_report::{Block, Cursor, Line, Section, at};

use super::outputs::Outputs;
use crate::stated::RulesOfThumb;

messages! {
    mod text = "stated";
    rules: RulesOfThumb,
}

pub(super) fn write(outputs: &Outputs, section: &mut Section) {
    let Outputs { requirements, analysis, .. } = outputs;
    let rules = at!(analysis.rules_of_thumb);
    let rows = at!(requirements.stated).each().map(|stated| {
        let name = at!(stated.name);
        let is_used = at!(rules.used).each().any(|used| used.str() == name.str());
        let usage = stated.say(if is_used { text::USED } else { text::CONTEXT_ONLY });
        vec![name.plain(), at!(stated.value).plain(), usage]
    });
    section
        .blocks
        .push(Block::Table(rules.table(&[text::NAME, text::VALUE, text::USE_MADE], rows)));

    let results = results(&rules);
    if !results.is_empty() {
        section.blocks.push(Block::Claims(results));
    }
}

/// A line for each rule whose inputs were given.
fn results(rules: &Cursor<RulesOfThumb>) -> Vec<Line> {
    let all = [
        (at!(rules.favourite_win_probability).exists(), text::rules::FAVOURITE),
        (at!(rules.upset_points).exists(), text::rules::UPSET),
        (at!(rules.match_quality).exists(), text::rules::MATCH_QUALITY),
        (at!(rules.queue_widening).exists(), text::rules::WIDENING),
        (at!(rules.players_waiting).exists(), text::rules::WAITING),
        (at!(rules.players_waiting_a_region).exists(), text::rules::WAITING_A_REGION),
        (at!(rules.smurf_risk).exists(), text::rules::SMURF),
    ];
    all.into_iter().filter(|(applies, _)| *applies).map(|(_, result)| rules.say(result)).collect()
}
