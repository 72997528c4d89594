//! Advice on waits and the widening policy.

use questline_messages::{Language, Message, messages};
use questline_report::{Cursor, at};

use super::conclusion::Severity;
use super::list::{Advice, FIRST, MINOR};
use crate::findings::{Analysis, Findings};
use crate::queue::{Basis, QueueFindings, Recommendation, Shortfall, Simulation, Waits};
use crate::verdict::{Decision, Reason};

messages! {
    mod text = "queue_advice";
    unknown_waits: Decision,
    slow: Decision,
    abandoned: Waits,
    widening: Recommendation,
    shortfall: Simulation,
}

/// A wait over target touches the tenth of players beyond the percentile, at least.
const SLOW_QUEUE: f64 = 0.1;
/// A larger share of abandoned tickets is a risk.
const MANY_ABANDONED: f64 = 0.05;
/// What a simulated gain counts for when the simulator does not reproduce the log.
const ROUGH_GUIDE: f64 = 0.25;

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor<Analysis>) {
    let Some((queue, decision)) = findings.queue().zip(findings.decision.as_ref()) else { return };
    let place = at!(analysis.queue_tuning.findings);
    let Some(waits) = &queue.waits else {
        return log_waits(advice, decision, &at!(analysis.decision));
    };
    let target = decision.thresholds.wait_target_seconds;
    let is_slow = waits.overall.p90.high > target;
    let better = queue.simulation.as_ref().filter(|found| found.recommendation.worth_changing);
    if is_slow {
        use text::slow::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
        let is_sure = waits.overall.p90.low > target;
        let mut writer = advice.about("population", &at!(analysis.decision));
        writer.risk(if is_sure { Severity::High } else { Severity::Medium }, RISK, EVIDENCE);
        if !better.is_some_and(|simulation| simulation.recommendation.meets_wait_target) {
            writer.action(SLOW_QUEUE, ACTION, CHANGE, EFFECT);
        }
    }
    if let Some(abandoned) = waits.abandoned_share.filter(|share| share.low > MANY_ABANDONED) {
        use text::abandoned::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
        advice.about("queue", &at!(place.waits)).risk(Severity::Medium, RISK, EVIDENCE).action(
            abandoned.value,
            ACTION,
            CHANGE,
            EFFECT,
        );
    }
    if let Some(simulation) = better {
        change_policy(advice, simulation, is_slow, &at!(place.simulation.recommendation));
    }
    if let Some(simulation) = &queue.simulation
        && decision.reason == Reason::TooManyLopsided
    {
        explain_shortfall(advice, simulation, &at!(place.simulation));
    }
}

/// Whether the queue's actions include one whose effect on the lopsided share comes from a simulator that fits the log.
pub(super) fn advises_on_pairing(queue: &QueueFindings) -> bool {
    let Some(simulation) = queue.simulation.as_ref().filter(|found| found.reproduces_log) else {
        return false;
    };
    let recommendation = &simulation.recommendation;
    let is_more_even = recommendation.effect.lopsided_share.is_some_and(|change| change.high < 0.0);
    let needs_players =
        simulation.shortfall.is_some_and(|shortfall| shortfall.busier_queue.is_some());
    needs_players || (recommendation.worth_changing && is_more_even)
}

/// Says that no policy reaches the limit on lopsided matches, and why.
pub(crate) fn shortfall_cause(shortfall: &Shortfall) -> Message<Simulation> {
    let are_ratings_unsure = shortfall.share_at_equal_ratings > shortfall.max_lopsided_share;
    if are_ratings_unsure { text::shortfall::UNSURE_RATINGS } else { text::shortfall::THIN_QUEUE }
}

fn explain_shortfall(advice: &mut Advice, simulation: &Simulation, place: &Cursor<Simulation>) {
    use text::shortfall::{ASSUMED_RATE, BUSIER, MERGE, MORE_PLAYERS, RISK};
    let Some(shortfall) = &simulation.shortfall else { return };
    let language = place.language();
    let mut cause = shortfall_cause(shortfall).wording(language).to_owned();
    if matches!(simulation.inputs.players_per_minute.basis, Basis::Fitted | Basis::Assumed) {
        cause = format!("{cause} {}", ASSUMED_RATE.wording(language));
    }
    let mut writer = advice.about("population", place);
    writer.risk(Severity::High, RISK, cause.clone());
    if let Some(busier) = shortfall.busier_queue {
        let today = simulation.current.outcome.lopsided_share.unwrap_or_default();
        let (basis, weight) = trust_in(simulation, language);
        let change = format!("{cause} {}", MERGE.wording(language));
        let effect = format!("{basis}, {}", BUSIER.wording(language));
        writer.action((today - busier.lopsided_share) * weight, MORE_PLAYERS, change, effect);
    }
}

/// The words that open a simulated effect, and what that effect counts for.
fn trust_in(simulation: &Simulation, language: Language) -> (&'static str, f64) {
    if simulation.reproduces_log {
        (text::widening::SIMULATED.wording(language), 1.0)
    } else {
        (text::widening::ROUGH_GUIDE.wording(language), ROUGH_GUIDE)
    }
}

fn log_waits(advice: &mut Advice, decision: &Decision, place: &Cursor<Decision>) {
    use text::unknown_waits::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
    let priority = if decision.reason == Reason::WaitsNotLogged { FIRST } else { MINOR };
    advice
        .about("queue", place)
        .risk(Severity::Medium, RISK, EVIDENCE)
        .action(priority, ACTION, CHANGE, EFFECT);
}

fn change_policy(
    advice: &mut Advice,
    simulation: &Simulation,
    is_slow: bool,
    place: &Cursor<Recommendation>,
) {
    use text::widening::{ACTION, CHANGE, EFFECT, LOPSIDED};
    let effect = &simulation.recommendation.effect;
    let fewer_lopsided = effect.lopsided_share.map_or(0.0, |change| -change.value);
    let quicker = if is_slow && effect.p90_wait.high < 0.0 { SLOW_QUEUE } else { 0.0 };
    let gain = (fewer_lopsided - effect.abandoned_share.value + quicker).max(MINOR);

    let language = place.language();
    let (basis, weight) = trust_in(simulation, language);
    let mut wording = format!("{basis}, {}", EFFECT.wording(language));
    if effect.lopsided_share.is_some() {
        wording = format!("{wording} {}", LOPSIDED.wording(language));
    }
    advice.about("wait-vs-quality", place).action(gain * weight, ACTION, CHANGE, wording);
}
