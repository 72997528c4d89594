//! Advice from `--input` values. It is given only where nothing was measured.

use questline_messages::messages;
use questline_report::{Cursor, at};

use super::conclusion::Severity;
use super::list::{Advice, MINOR};
use crate::abuse::tools::RiskLevel;
use crate::findings::{Analysis, Findings};

messages! {
    mod text = "stated_advice";
    gap: Analysis,
    wait: Analysis,
    latency: Analysis,
    smurf: Analysis,
}

/// Below this, the `match_quality` tool counts latency as more harm than good.
const POOR_LATENCY_SCORE: f64 = 0.5;

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor<Analysis>) {
    let Some(decision) = &findings.decision else { return };
    if findings.quality().is_some() {
        return;
    }
    let rules = at!(analysis.rules_of_thumb);
    let thresholds = decision.thresholds;
    if at!(rules.favourite_win_probability).number() > Some(thresholds.lopsided_above) {
        use text::gap::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
        advice.about("match-quality", analysis).risk(Severity::High, RISK, EVIDENCE).action(
            MINOR * 3.0,
            ACTION,
            CHANGE,
            EFFECT,
        );
    }
    let is_slow = at!(rules.wait_seconds).number() > Some(thresholds.wait_target_seconds);
    if is_slow && decision.wait_p90_seconds.is_none() {
        use text::wait::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
        advice.about("wait-vs-quality", analysis).risk(Severity::Medium, RISK, EVIDENCE).action(
            MINOR * 2.0,
            ACTION,
            CHANGE,
            EFFECT,
        );
    }
    let latency_score = at!(rules.match_quality.latency_score).number();
    if latency_score.is_some_and(|score| score < POOR_LATENCY_SCORE) {
        use text::latency::{EVIDENCE, RISK};
        advice.about("latency", analysis).risk(Severity::Medium, RISK, EVIDENCE);
    }
    if at!(rules.smurf_risk.level).read() == Some(RiskLevel::High) {
        use text::smurf::{EVIDENCE, RISK};
        advice.about("smurf", analysis).risk(Severity::Medium, RISK, EVIDENCE);
    }
}
