//! Advice on smurfs, win trading and deranking.

use questline_messages::messages;
use questline_report::{Cursor, at};

use super::conclusion::Severity;
use super::list::{Advice, MINOR};
use crate::abuse::{AbuseFindings, Smurfs};
use crate::findings::{Analysis, Findings};

messages! {
    mod text = "abuse_advice";
    smurfs: Smurfs,
    staged: AbuseFindings,
}

/// Smurfs in a larger share of matches are a grave risk.
const WIDESPREAD: f64 = 0.05;

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor<Analysis>) {
    let Some(abuse) = findings.abuse() else { return };
    let place = at!(analysis.smurf_detection.findings);
    if abuse.smurfs.flagged > 0 {
        use text::smurfs::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
        let reach = abuse.smurfs.affected_match_share;
        let severity = if reach > WIDESPREAD { Severity::High } else { Severity::Medium };
        advice
            .about("smurf", &at!(place.smurfs))
            .risk(severity, RISK, EVIDENCE)
            .action(reach, ACTION, CHANGE, EFFECT);
    }
    if abuse.win_trading.flagged + abuse.deranking.flagged > 0 {
        use text::staged::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
        advice
            .about("win trading", &place)
            .risk(Severity::Medium, RISK, EVIDENCE)
            .action(MINOR, ACTION, CHANGE, EFFECT);
    }
}
