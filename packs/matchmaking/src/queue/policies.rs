//! The policies that are tried, and the choice among them.

use questline_core::monitor::{Cancelled, Monitor};

use super::demand::Demand;
use super::simulator::{Arrivals, run};
use super::{BusierQueue, FrontierPoint, Outcome, Policy, Shortfall};

pub(super) const RUN_TICKETS: usize = 3500;
/// First bands, in skill spreads.
const START_BANDS: [f64; 7] = [0.08, 0.15, 0.3, 0.5, 0.9, 1.6, 3.0];
/// The length of a step, as a share of the wait target.
const STEP_SHARES: [f64; 4] = [1.0 / 24.0, 1.0 / 12.0, 1.0 / 6.0, 1.0 / 3.0];
/// A policy must stay this far inside the target, since one run is noisy.
const TARGET_MARGIN: f64 = 0.9;
/// Abandonment may reach this share, or rise by this much, whichever is more.
const TOLERATED_ABANDONMENT: f64 = 0.05;
const TOLERATED_RISE: f64 = 0.02;
/// A smaller difference in skill range is not worth a longer wait or a change.
pub(super) const NOTICEABLE_POINTS: f64 = 15.0;
/// The multiples of today's arrivals that are tried when no policy is good enough.
const BUSIER: [f64; 6] = [2.0, 4.0, 8.0, 16.0, 32.0, 64.0];

/// What a policy must keep within.
pub(super) struct Limits {
    pub wait_target: f64,
    pub max_lopsided_share: f64,
    pub abandoned_today: f64,
}

impl Limits {
    fn keeps_players(&self, outcome: &Outcome) -> bool {
        outcome.abandoned_share
            <= (self.abandoned_today + TOLERATED_RISE).max(TOLERATED_ABANDONMENT)
    }

    fn is_feasible(&self, outcome: &Outcome) -> bool {
        self.keeps_players(outcome) && outcome.p90_wait <= TARGET_MARGIN * self.wait_target
    }

    fn is_even(&self, outcome: &Outcome) -> bool {
        outcome.lopsided_share.is_none_or(|share| share <= self.max_lopsided_share)
    }
}

pub(super) fn candidate(demand: &Demand, start_band: f64, step_seconds: f64) -> Policy {
    Policy::widening(start_band, step_seconds, demand.region_count(), true)
}

/// Every policy of the grid meets the same arrivals.
pub(super) fn try_all(
    demand: &Demand,
    skill_spread: f64,
    limits: &Limits,
    monitor: &dyn Monitor,
) -> Result<Vec<FrontierPoint>, Cancelled> {
    try_steps(demand, skill_spread, &STEP_SHARES.map(|share| share * limits.wait_target), monitor)
}

fn try_steps(
    demand: &Demand,
    skill_spread: f64,
    steps: &[f64],
    monitor: &dyn Monitor,
) -> Result<Vec<FrontierPoint>, Cancelled> {
    let arrivals = Arrivals::draw(demand, RUN_TICKETS, 1);
    let mut points = Vec::new();
    for spreads in START_BANDS {
        monitor.check()?;
        let start_band = (spreads * skill_spread / 5.0).ceil() * 5.0;
        for step_seconds in steps.iter().map(|step| step.ceil()) {
            let outcome = run(demand, &candidate(demand, start_band, step_seconds), &arrivals);
            points.push(FrontierPoint { start_band, step_seconds, outcome, recommended: false });
        }
    }
    Ok(points)
}

pub(super) fn frontier(mut points: Vec<FrontierPoint>) -> Vec<FrontierPoint> {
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
pub(super) fn choose(frontier: &[FrontierPoint], limits: &Limits) -> usize {
    let outcomes = || frontier.iter().map(|point| &point.outcome);
    let can_be_even =
        outcomes().any(|outcome| limits.is_feasible(outcome) && limits.is_even(outcome));
    let is_allowed = |outcome: &Outcome| {
        limits.is_feasible(outcome) && (limits.is_even(outcome) || !can_be_even)
    };
    let allowed = outcomes().filter(|outcome| is_allowed(outcome));
    let closest = allowed.map(|outcome| outcome.skill_range).fold(f64::INFINITY, f64::min);
    let is_close = |outcome: &Outcome| outcome.skill_range <= closest + NOTICEABLE_POINTS;
    outcomes()
        .position(|outcome| is_allowed(outcome) && is_close(outcome))
        .or_else(|| outcomes().position(|outcome| limits.keeps_players(outcome)))
        .unwrap_or(0)
}

/// `None` when the recommended policy keeps the lopsided share within its limit.
pub(super) fn shortfall(
    demand: &Demand,
    skill_spread: f64,
    recommended: &Outcome,
    limits: &Limits,
    monitor: &dyn Monitor,
) -> Result<Option<Shortfall>, Cancelled> {
    if limits.is_even(recommended) {
        return Ok(None);
    }
    let share_at_equal_ratings = demand.lopsided_chance(0.0);
    let mut shortfall = Shortfall {
        max_lopsided_share: limits.max_lopsided_share,
        share_at_equal_ratings,
        busier_queue: None,
    };
    if share_at_equal_ratings <= limits.max_lopsided_share {
        shortfall.busier_queue = busier_queue(demand, skill_spread, limits, monitor)?;
    }
    Ok(Some(shortfall))
}

fn busier_queue(
    demand: &Demand,
    skill_spread: f64,
    limits: &Limits,
    monitor: &dyn Monitor,
) -> Result<Option<BusierQueue>, Cancelled> {
    let step_seconds = limits.wait_target / 6.0;
    for multiple in BUSIER {
        let players_per_second = demand.players_per_second * multiple;
        let busier = Demand { players_per_second, ..demand.clone() };
        let points = try_steps(&busier, skill_spread, &[step_seconds], monitor)?;
        let mut outcomes = points.iter().map(|point| point.outcome);
        if let Some(outcome) =
            outcomes.find(|outcome| limits.is_feasible(outcome) && limits.is_even(outcome))
        {
            return Ok(Some(BusierQueue {
                players_per_minute: players_per_second * 60.0,
                lopsided_share: outcome.lopsided_share.unwrap_or_default(),
                p90_wait: outcome.p90_wait,
            }));
        }
    }
    Ok(None)
}
