//! The advisor's sections: verdict, disclosure, actions, risks and scenarios.

use questline_messages::messages;
use questline_report::{Block, Cursor, KeyFigure, Line, Section, Tile, Tone, at};

use super::abuse::are_unseen;
use super::formats::{PERCENT, WHOLE};
use super::outputs::Outputs;
use super::over_time;
use crate::abuse::Smurfs;
use crate::advice::{self, Conclusion, Risk, Severity, TOP_ACTIONS};
use crate::findings::Analysis;
use crate::verdict::{Decision, Scenario, Scenarios, ToSettle, Verdict};

messages! {
    mod text = "opening";
    gloss: enum Verdict,
    decision: Decision,
    to_settle: enum ToSettle,
    smurfs: Smurfs,
    analysis: Analysis,
    conclusion: Conclusion,
    risk: Risk,
}

pub(super) use self::text::to_settle::LABELS as TO_SETTLE;

pub(super) fn verdict(outputs: &Outputs, section: &mut Section) {
    let analysis = &outputs.analysis;
    let tone = match outputs.verdict {
        Verdict::Optimal => Tone::Good,
        Verdict::Conditional => Tone::Caution,
        Verdict::LowMatchQuality => Tone::Bad,
        Verdict::Inconclusive => Tone::Unknown,
    };
    let name = outputs.verdict_name();
    let gloss = analysis.label_of(text::gloss::LABELS, &name);
    let reason = match &outputs.conclusion {
        Some(conclusion) => analysis.restate(&conclusion.reason),
        None => analysis.say(text::ADVISOR_FAILED),
    };
    section.blocks = vec![Block::Verdict(Line::term(name) + gloss, tone), Block::Claim(reason)];
    if outputs.has_log() {
        section.blocks.push(Block::Claim(basis(&at!(analysis.decision))));
        if at!(analysis.comparison).exists() {
            section.blocks.push(Block::Remark(analysis.say(text::BOTH_SIDES)));
        }
        section.blocks.push(Block::Remark(analysis.say(text::INTERVALS)));
    }
}

fn smurfs_tile(smurfs: &Cursor<Smurfs>) -> Tile {
    let label = smurfs.say(text::LIKELY_SMURFS);
    if smurfs.exists() && are_unseen(smurfs) {
        return Tile {
            label,
            value: smurfs.say(text::CANNOT_TELL),
            note: smurfs.say(text::SMURFS_UNSEEN),
        };
    }
    Tile {
        label,
        value: at!(smurfs.flagged).plain(),
        note: smurfs.say(text::smurfs::OF_NEW_ACCOUNTS),
    }
}

/// What the verdict rests on and, if it is inconclusive, what would settle it.
fn basis(decision: &Cursor<Decision>) -> Line {
    let basis = decision.say(text::decision::BASIS);
    let to_settle = at!(decision.to_settle);
    if to_settle.exists() { basis + to_settle.label(TO_SETTLE) } else { basis }
}

pub(super) fn key_figures(analysis: &Cursor<Analysis>) -> Block {
    let decision = at!(analysis.decision);
    let lopsided = Tile {
        label: decision.say(text::LOPSIDED_MATCHES),
        value: at!(decision.lopsided_share.value).show(PERCENT),
        note: decision.say(text::decision::LIMIT),
    };
    let matches = Tile {
        label: analysis.say(text::MATCHES),
        value: at!(analysis.match_quality.findings.overall.matches).plain(),
        note: analysis.say(if at!(analysis.question.is_selection).read() == Some(true) {
            text::analysis::OF_ALL
        } else {
            text::analysis::PLAYERS
        }),
    };
    let mut smurfs = smurfs_tile(&at!(analysis.smurf_detection.findings.smurfs));
    if at!(analysis.question.is_selection).read() == Some(true) {
        smurfs.note = smurfs.note + analysis.say(text::IN_WHOLE_LOG);
    }
    Block::KeyFigures(vec![
        KeyFigure::new(lopsided, over_time::lopsided_share(analysis)),
        wait_or_spread(analysis),
        KeyFigure::new(smurfs, None),
        KeyFigure::new(matches, over_time::matches_a_day(analysis)),
    ])
}

fn wait_or_spread(analysis: &Cursor<Analysis>) -> KeyFigure {
    let decision = at!(analysis.decision);
    let wait = at!(decision.wait_p90_seconds.value);
    if wait.exists() {
        let note = decision.say(text::decision::TARGET);
        let tile = Tile { label: decision.say(text::P90_WAIT), value: wait.show(WHOLE), note };
        return KeyFigure::new(tile, over_time::waits(analysis));
    }
    let tile = Tile {
        label: analysis.say(text::LOBBY_SPREAD),
        value: at!(analysis.match_quality.findings.overall.lobby_spread.value).show(WHOLE),
        note: analysis.say(text::BEST_TO_WORST),
    };
    KeyFigure::new(tile, over_time::lobby_spread(analysis))
}

pub(super) fn disclosure(outputs: &Outputs, section: &mut Section) {
    let advisor = &outputs.advisor;
    let disclosure = if advisor.exists() {
        at!(advisor.disclosure).prose()
    } else {
        advisor.say(advice::disclosure(outputs.has_log()))
    };
    section.blocks.push(Block::Remark(disclosure));
}

pub(super) fn actions(outputs: &Outputs, section: &mut Section) {
    let Outputs { analysis, advisor, conclusion, .. } = outputs;
    let Some(conclusion) = conclusion else {
        return section.blocks.push(Block::Claim(Line::unavailable()));
    };
    let mut top = Vec::new();
    let mut further = Vec::new();
    for (place, action) in at!(advisor.actions).each().zip(&conclusion.actions) {
        let title = at!(place.title).prose();
        let effect =
            analysis.say(text::EXPECTED_EFFECT) + analysis.restate(&action.expected_effect);
        let body = analysis.restate(&action.change) + effect;
        if top.len() < TOP_ACTIONS {
            top.push((title, body));
        } else {
            further.push(title + Line::term("—") + body);
        }
    }
    section.blocks.push(Block::Ranked(top));
    if conclusion.model_summary.is_some() {
        section.blocks.push(Block::Remark(advisor.say(text::conclusion::MODEL_SUMMARY)));
    }
    if !further.is_empty() {
        section.detail.push(Block::Subheading(analysis.say(text::ALSO_WORTH_DOING)));
        section.detail.push(Block::Claims(further));
    }
}

pub(super) fn risks(outputs: &Outputs, section: &mut Section) {
    let Outputs { analysis, advisor, conclusion, .. } = outputs;
    let Some(conclusion) = conclusion else {
        return section.blocks.push(Block::Claim(Line::unavailable()));
    };
    let mut risks = Vec::new();
    for (place, risk) in at!(advisor.key_risks).each().zip(&conclusion.key_risks) {
        let title = match risk.severity {
            Severity::High => text::risk::HIGH,
            Severity::Medium => text::risk::MEDIUM,
            Severity::Low => text::risk::LOW,
        };
        risks.push((place.say(title), analysis.restate(&risk.evidence)));
    }
    section.blocks.push(Block::Ranked(risks));
}

pub(super) fn scenarios(scenarios: &Cursor<Scenarios>, section: &mut Section) {
    let base = at!(scenarios.base);
    if !at!(base.lopsided_share).exists() && !at!(base.wait_p90_seconds).exists() {
        return section.blocks.push(Block::Claim(scenarios.say(text::NO_SCENARIOS)));
    }
    let has_spread = at!(base.lobby_spread).exists();
    let row = |name, case: Cursor<Scenario>| {
        let mut cells = vec![
            case.say(name),
            at!(case.lopsided_share).show(PERCENT),
            at!(case.wait_p90_seconds).show(WHOLE),
            at!(case.verdict).plain(),
        ];
        if has_spread {
            cells.insert(2, at!(case.lobby_spread).show(WHOLE));
        }
        cells
    };
    let rows = [
        row(text::BEST, at!(scenarios.best)),
        row(text::BASE, base),
        row(text::WORST, at!(scenarios.worst)),
    ];
    let mut head = vec![text::CASE, text::LOPSIDED, text::P90_WAIT, text::EXACT_VERDICT];
    if has_spread {
        head.insert(2, text::LOBBY_SPREAD);
    }
    section.blocks.push(Block::Remark(scenarios.say(text::SCENARIO_ENDS)));
    section.blocks.push(Block::Table(scenarios.table(&head, rows)));
}
