//! What the `explain` intent adds: the chain of evidence, the rule, and the plan.

use questline_messages::messages;
use questline_pack::Requirements;
use questline_report::{Block, Section, at};

use super::outputs::Outputs;
use crate::thresholds::Thresholds;

messages! {
    mod text = "working";
    rule: Thresholds,
}

pub(super) fn write(outputs: &Outputs, section: &mut Section) {
    use text::rule::{INCONCLUSIVE, LOPSIDED, LOW, OPTIMAL};
    let analysis = &outputs.analysis;
    let chain = outputs.conclusion.iter().flat_map(|conclusion| &conclusion.evidence_chain);
    let thresholds = at!(analysis.decision.thresholds);
    let rule = [LOPSIDED, LOW, OPTIMAL, INCONCLUSIVE].map(|clause| thresholds.say(clause));
    let requirements = outputs.requirements.viewed_as::<Requirements>();
    let plan = at!(requirements.reasoning).each().map(|line| line.plain());
    section.blocks = vec![
        Block::Claims(chain.map(|link| analysis.restate(link)).collect()),
        Block::Subheading(analysis.say(text::THE_RULE)),
        Block::Claims(rule.into()),
        Block::Subheading(analysis.say(text::THE_PLAN)),
        Block::Claims(plan.collect()),
    ];
}
