//! Why the verdict is what it is, how far to trust it, and what would settle it.

use questline_messages::{Text, messages};
use questline_report::{Cursor, Statement, at};

use super::conclusion::Severity;
use super::list::{Advice, FIRST};
use crate::findings::{Analysis, FileRead, Findings};
use crate::rating::RatingFindings;
use crate::verdict::{Decision, Reason, ToSettle};

messages! {
    mod text = "verdict_advice";
    reason: Decision,
    analysis: Analysis,
    file: FileRead,
    rating: RatingFindings,
    chain: Decision,
    supply_log: Decision,
    longer_log: Decision,
    log_rating: Decision,
    may_slip: Decision,
}

/// Above this share of rows left out, the figures may not describe the whole game.
const MANY_DROPPED: f64 = 0.05;

/// One or two sentences with the figures that decided the verdict.
pub(crate) fn reason(findings: &Findings, analysis: &Cursor<Analysis>) -> Statement {
    let place = at!(analysis.decision);
    let Some(decision) = &findings.decision else { return place.statement(text::ANALYSIS_FAILED) };
    place.statement(match decision.reason {
        Reason::NoLog => text::reason::NO_LOG,
        Reason::TooFewEstablishedPlayers => text::reason::TOO_FEW_ESTABLISHED,
        Reason::LopsidedShareUncertain => text::reason::SHARE_UNCERTAIN,
        Reason::LobbySpreadUncertain => text::reason::SPREAD_UNCERTAIN,
        Reason::LobbiesTooWide => text::reason::LOBBIES_TOO_WIDE,
        Reason::WaitUncertain => text::reason::WAIT_UNCERTAIN,
        Reason::TooManyLopsided => text::reason::TOO_MANY_LOPSIDED,
        Reason::WaitsNotLogged => text::reason::WAITS_NOT_LOGGED,
        Reason::WaitsOverTarget => text::reason::WAITS_OVER_TARGET,
        Reason::ManyAbandon => return analysis.statement(text::analysis::MANY_ABANDON),
        Reason::BalancedAndQuick => text::reason::BALANCED_AND_QUICK,
    })
}

/// The steps from the file to the verdict.
pub(crate) fn evidence_chain(findings: &Findings, analysis: &Cursor<Analysis>) -> Vec<Statement> {
    if findings.quality().is_none() {
        return vec![reason(findings, analysis)];
    }
    let decision = at!(analysis.decision);
    let mut chain = vec![
        at!(analysis.log).statement(text::file::READ),
        at!(analysis.rating_system.findings).statement(text::rating::FORECASTS),
        decision.statement(text::chain::ESTABLISHED),
        decision.statement(text::chain::LOPSIDED),
    ];
    if at!(decision.lobby_spread).exists() {
        chain.push(decision.statement(text::chain::SPREAD));
    }
    chain.push(decision.statement(text::chain::WAIT));
    chain
}

/// What the report cannot tell.
pub(crate) fn disclosure(was_log_measured: bool) -> Text {
    if was_log_measured { text::DISCLOSURE } else { text::DISCLOSURE_WITHOUT_LOG }
}

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor<Analysis>) {
    let reason = findings.decision.as_ref().map(|decision| decision.reason);
    settle_verdict(advice, reason, &at!(analysis.decision));

    let log = at!(analysis.log);
    let rows = at!(log.reading.rows).number().unwrap_or_default();
    if at!(log.dropped_rows).number() > Some(rows * MANY_DROPPED) {
        use text::file::{DROPPED, DROPPED_TITLE};
        advice.about("uncertainty", &log).risk(Severity::Medium, DROPPED_TITLE, DROPPED);
    }
}

/// `reason` is `None` when the analysis failed.
fn settle_verdict(advice: &mut Advice, reason: Option<Reason>, decision: &Cursor<Decision>) {
    use text::unknown_quality as unknown;
    let mut writer = advice.about("uncertainty", decision);
    match reason {
        None => {
            use text::run_again::{ACTION, CHANGE, EFFECT};
            writer.risk(Severity::High, unknown::RISK, unknown::EVIDENCE);
            writer.action(FIRST, ACTION, CHANGE, EFFECT);
        }
        Some(Reason::NoLog) => {
            use text::supply_log::{ACTION, CHANGE, EFFECT};
            writer.risk(Severity::High, unknown::RISK, unknown::EVIDENCE);
            writer.action(FIRST, ACTION, CHANGE, EFFECT);
        }
        Some(
            Reason::TooFewEstablishedPlayers
            | Reason::LopsidedShareUncertain
            | Reason::LobbySpreadUncertain,
        ) => {
            use text::longer_log::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
            let has_worst_case = at!(decision.scenarios.worst.lopsided_share).exists();
            let evidence = if has_worst_case { EVIDENCE } else { unknown::EVIDENCE.into() };
            writer.risk(Severity::Medium, RISK, evidence);
            match at!(decision.to_settle).read() {
                Some(ToSettle::LogRating) => {
                    use text::log_rating::{ACTION, CHANGE, EFFECT};
                    writer.action(FIRST, ACTION, CHANGE, EFFECT);
                }
                Some(ToSettle::TooClose) => {}
                _ => writer.action(FIRST, ACTION, CHANGE, EFFECT),
            }
        }
        // The advice on match quality deals with these.
        Some(Reason::TooManyLopsided | Reason::LobbiesTooWide) => {}
        Some(_) => {
            writer.risk(Severity::Low, text::may_slip::RISK, text::may_slip::EVIDENCE);
        }
    }
}
