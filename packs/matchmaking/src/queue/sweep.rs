//! Sweeps policies into a frontier, recommends one and measures what it would change.

use questline_core::monitor::{Cancelled, Monitor};

use super::checks::checks;
use super::demand::Survey;
use super::fit::Fitted;
use super::policies::{self, Limits, NOTICEABLE_POINTS, RUN_TICKETS};
use super::simulator::{Arrivals, run};
use super::{
    Effect, Input, Outcome, Policy, PolicyOutcome, QueueSettings, Recommendation, Simulation,
    SimulationInputs, Waits,
};
use crate::estimate::Estimate;

const REPLICATES: u64 = 6;
/// Student's t for a 95% interval from that many replicates.
const T_95: f64 = 2.571;
/// A smaller difference in the wait is not worth a change.
const NOTICEABLE_SECONDS: f64 = 5.0;

pub(super) fn sweep(
    survey: &Survey,
    fitted: &Fitted,
    waits: Option<&Waits>,
    settings: &QueueSettings,
    monitor: &dyn Monitor,
) -> Result<Simulation, Cancelled> {
    let demand = &fitted.demand;
    let target = settings.wait_target_seconds.clamp(1.0, 1e6);
    let replicates: Vec<Arrivals> =
        (0..REPLICATES).map(|seed| Arrivals::draw(demand, RUN_TICKETS, 2 + seed)).collect();
    let replicate = |policy: &Policy| -> Vec<Outcome> {
        replicates.iter().map(|draw| run(demand, policy, draw)).collect()
    };
    let before = replicate(&fitted.policy());
    let current = PolicyOutcome { policy: fitted.policy(), outcome: average(&before) };
    let limits = Limits {
        wait_target: target,
        max_lopsided_share: settings.max_lopsided_share,
        abandoned_today: current.outcome.abandoned_share,
    };
    let skill_spread = survey.skill_spread.value;
    let mut frontier =
        policies::frontier(policies::try_all(demand, skill_spread, &limits, monitor)?);
    let chosen = policies::choose(&frontier, &limits);
    frontier[chosen].recommended = true;
    let policy =
        policies::candidate(demand, frontier[chosen].start_band, frontier[chosen].step_seconds);
    let after = replicate(&policy);
    let outcome = average(&after);
    let effect = effect(&before, &after);
    // With no waits to check it against, the simulation advises nothing.
    let worth_changing =
        waits.is_some() && is_worth_changing(&effect, current.outcome.p90_wait > target);

    let checks = checks(survey, waits, &current.outcome);
    Ok(Simulation {
        inputs: inputs(survey, fitted),
        reproduces_log: waits.is_some() && checks.iter().all(|check| check.agrees),
        checks,
        current,
        frontier,
        shortfall: policies::shortfall(demand, skill_spread, &outcome, &limits, monitor)?,
        recommendation: Recommendation {
            policy,
            outcome,
            meets_wait_target: outcome.p90_wait <= target,
            worth_changing,
            effect,
        },
    })
}

/// Closer matches are worth a change. Shorter waits are too, if waits are over target or matches stay as close.
fn is_worth_changing(effect: &Effect, is_over_target: bool) -> bool {
    let falls =
        |change: &Estimate, noticeable: f64| change.high < 0.0 && change.value < -noticeable;
    let is_quicker = falls(&effect.p90_wait, NOTICEABLE_SECONDS);
    falls(&effect.skill_range, NOTICEABLE_POINTS)
        || (is_quicker && (is_over_target || effect.skill_range.value <= 0.0))
}

fn mean_of(outcomes: &[Outcome], figure: impl Fn(&Outcome) -> f64) -> f64 {
    outcomes.iter().map(figure).sum::<f64>() / outcomes.len() as f64
}

fn average(runs: &[Outcome]) -> Outcome {
    Outcome {
        mean_wait: mean_of(runs, |run| run.mean_wait),
        median_wait: mean_of(runs, |run| run.median_wait),
        p90_wait: mean_of(runs, |run| run.p90_wait),
        skill_range: mean_of(runs, |run| run.skill_range),
        lopsided_share: runs[0]
            .lopsided_share
            .map(|_| mean_of(runs, |run| run.lopsided_share.unwrap_or(0.0))),
        abandoned_share: mean_of(runs, |run| run.abandoned_share),
        cross_region_share: mean_of(runs, |run| run.cross_region_share),
        backfilled_share: runs[0]
            .backfilled_share
            .map(|_| mean_of(runs, |run| run.backfilled_share.unwrap_or(0.0))),
    }
}

/// Paired differences: each replicate gave both policies the same arrivals.
fn effect(before: &[Outcome], after: &[Outcome]) -> Effect {
    let change = |figure: fn(&Outcome) -> f64| {
        let value = mean_of(after, figure) - mean_of(before, figure);
        let squares: f64 = before
            .iter()
            .zip(after)
            .map(|(old, new)| (figure(new) - figure(old) - value).powi(2))
            .sum();
        let margin = T_95 * (squares / (REPLICATES * (REPLICATES - 1)) as f64).sqrt();
        Estimate { value, low: value - margin, high: value + margin }
    };
    Effect {
        p90_wait: change(|run| run.p90_wait),
        skill_range: change(|run| run.skill_range),
        lopsided_share: before[0]
            .lopsided_share
            .map(|_| change(|run| run.lopsided_share.unwrap_or(0.0))),
        abandoned_share: change(|run| run.abandoned_share),
    }
}

fn inputs(survey: &Survey, fitted: &Fitted) -> SimulationInputs {
    let demand = &fitted.demand;
    SimulationInputs {
        teams: demand.teams,
        team_size: demand.team_size,
        regions: demand.region_count(),
        players_per_minute: Input {
            value: demand.players_per_second * 60.0,
            basis: fitted.rate_basis,
        },
        logged_players_per_minute: survey.logged_players_per_second.map(|rate| rate * 60.0),
        busy_to_quiet: survey.busy_to_quiet,
        setup_seconds: survey.setup_seconds,
        skill_spread: survey.skill_spread,
        party_share: survey.party_share,
        mean_patience_seconds: Input {
            value: demand.mean_patience_seconds,
            basis: survey.patience_basis,
        },
        leave_share: survey.leave_share,
    }
}
