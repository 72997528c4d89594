//! Sweeps policies into a frontier, recommends one and measures what it would change.

use questline_core::monitor::{Cancelled, Monitor};

use super::demand::{Demand, Survey};
use super::fit::Fitted;
use super::simulator::{Arrivals, run};
use super::{
    Check, CheckedFigure, Effect, FrontierPoint, Input, Outcome, Policy, PolicyOutcome,
    QueueSettings, Recommendation, Simulation, SimulationInputs, Waits,
};
use crate::estimate::Estimate;

const RUN_TICKETS: usize = 3500;
/// First bands, in skill spreads.
const START_BANDS: [f64; 7] = [0.08, 0.15, 0.3, 0.5, 0.9, 1.6, 3.0];
/// The length of a step, as a share of the wait target.
const STEP_SHARES: [f64; 4] = [1.0 / 24.0, 1.0 / 12.0, 1.0 / 6.0, 1.0 / 3.0];
const REPLICATES: u64 = 6;
/// Student's t for a 95% interval from that many replicates.
const T_95: f64 = 2.571;
/// A policy must stay this far inside the target, since one run is noisy.
const TARGET_MARGIN: f64 = 0.9;
/// Abandonment may reach this share, or rise by this much, whichever is more.
const TOLERATED_ABANDONMENT: f64 = 0.05;
const TOLERATED_RISE: f64 = 0.02;
/// Differences smaller than these are not worth a longer wait or a change.
const NOTICEABLE_POINTS: f64 = 15.0;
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
    let mut frontier = frontier(try_policies(survey, demand, target, monitor)?);

    let replicates: Vec<Arrivals> =
        (0..REPLICATES).map(|seed| Arrivals::draw(demand, RUN_TICKETS, 2 + seed)).collect();
    let replicate = |policy: &Policy| -> Vec<Outcome> {
        replicates.iter().map(|draw| run(demand, policy, draw)).collect()
    };
    let before = replicate(&fitted.policy());
    let current = PolicyOutcome { policy: fitted.policy(), outcome: average(&before) };
    let chosen = choose(&frontier, &current.outcome, target);
    frontier[chosen].recommended = true;
    let policy = candidate(demand, frontier[chosen].start_band, frontier[chosen].step_seconds);
    let after = replicate(&policy);
    let outcome = average(&after);
    let effect = effect(&before, &after);
    let worth_changing = is_worth_changing(&effect, current.outcome.p90_wait > target);

    let checks = checks(survey, waits, &current.outcome);
    Ok(Simulation {
        inputs: inputs(survey, fitted),
        reproduces_log: waits.is_some() && checks.iter().all(|check| check.agrees),
        checks,
        current,
        frontier,
        recommendation: Recommendation {
            policy,
            outcome,
            meets_wait_target: outcome.p90_wait <= target,
            worth_changing,
            effect,
        },
    })
}

fn candidate(demand: &Demand, start_band: f64, step_seconds: f64) -> Policy {
    Policy::widening(start_band, step_seconds, demand.region_count(), true)
}

/// Every policy of the grid meets the same arrivals.
fn try_policies(
    survey: &Survey,
    demand: &Demand,
    target: f64,
    monitor: &dyn Monitor,
) -> Result<Vec<FrontierPoint>, Cancelled> {
    let arrivals = Arrivals::draw(demand, RUN_TICKETS, 1);
    let mut points = Vec::new();
    for spreads in START_BANDS {
        monitor.check()?;
        let start_band = (spreads * survey.skill_spread.value / 5.0).ceil() * 5.0;
        for step_seconds in STEP_SHARES.map(|share| (share * target).ceil()) {
            let outcome = run(demand, &candidate(demand, start_band, step_seconds), &arrivals);
            points.push(FrontierPoint { start_band, step_seconds, outcome, recommended: false });
        }
    }
    Ok(points)
}

fn frontier(mut points: Vec<FrontierPoint>) -> Vec<FrontierPoint> {
    points.sort_by(|a, b| a.outcome.p90_wait.total_cmp(&b.outcome.p90_wait));
    let mut frontier: Vec<FrontierPoint> = Vec::new();
    for point in points {
        // A policy that loses its players looks quick and close, so it may not hide one that keeps them.
        let beats = |quicker: &FrontierPoint| {
            quicker.outcome.skill_range <= point.outcome.skill_range
                && quicker.outcome.abandoned_share <= point.outcome.abandoned_share + TOLERATED_RISE
        };
        if !frontier.iter().any(beats) {
            frontier.push(point);
        }
    }
    frontier
}

/// The quickest policy whose matches are about as close as any within the limits; failing that, the one that serves best.
fn choose(frontier: &[FrontierPoint], current: &Outcome, target: f64) -> usize {
    let abandonment_limit = (current.abandoned_share + TOLERATED_RISE).max(TOLERATED_ABANDONMENT);
    let keeps_players = |point: &FrontierPoint| point.outcome.abandoned_share <= abandonment_limit;
    let is_feasible = |point: &FrontierPoint| {
        keeps_players(point) && point.outcome.p90_wait <= TARGET_MARGIN * target
    };
    let feasible = frontier.iter().filter(|point| is_feasible(point));
    let closest = feasible.map(|point| point.outcome.skill_range).fold(f64::INFINITY, f64::min);
    frontier
        .iter()
        .position(|point| {
            is_feasible(point) && point.outcome.skill_range <= closest + NOTICEABLE_POINTS
        })
        .or_else(|| frontier.iter().position(keeps_players))
        .unwrap_or(0)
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

fn checks(survey: &Survey, waits: Option<&Waits>, simulated: &Outcome) -> Vec<Check> {
    use CheckedFigure::{AbandonedShare, LopsidedShare, MeanWait, MedianWait, P90Wait, SkillRange};
    let overall = waits.map(|waits| waits.overall);
    let abandoned = waits.and_then(|waits| waits.abandoned_share);
    let rows = [
        (MeanWait, overall.map(|waits| waits.mean.value), simulated.mean_wait, 2.0),
        (MedianWait, overall.map(|waits| waits.median.value), simulated.median_wait, 2.0),
        (P90Wait, overall.map(|waits| waits.p90.value), simulated.p90_wait, 2.0),
        (SkillRange, survey.logged_skill_range, simulated.skill_range, 10.0),
        (
            LopsidedShare,
            survey.logged_lopsided_share,
            simulated.lopsided_share.unwrap_or(0.0),
            0.05,
        ),
        (AbandonedShare, abandoned.map(|share| share.value), simulated.abandoned_share, 0.05),
    ];
    let check = |(figure, logged, simulated, slack): (CheckedFigure, Option<f64>, f64, f64)| {
        let logged = logged?;
        let agrees = (simulated - logged).abs() <= slack.max(0.25 * logged);
        Some(Check {
            figure,
            logged,
            simulated,
            fitted: !matches!(figure, P90Wait | LopsidedShare),
            agrees,
        })
    };
    rows.into_iter().filter_map(check).collect()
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
