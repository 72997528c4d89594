//! Finds the arrival rate and the policy under which the simulator imitates the log.

use questline_core::monitor::{Cancelled, Monitor};

use super::demand::{Demand, Survey};
use super::simulator::{Arrivals, run};
use super::{Basis, Outcome, Policy, WaitSource, Waits};

const FIT_TICKETS: usize = 2500;
const ASSUMED_STEP_SECONDS: f64 = 15.0;
/// Matches' worth of arrivals in one region during one widening step: from a policy that opens at once to a patient one.
const PACES: [f64; 5] = [0.15, 0.5, 1.5, 4.5, 13.5];
const ROUNDS: usize = 4;
/// The weight of the logged arrival rate against the logged waits. A match log is often only a sample of the game.
const TICKET_RATE_WEIGHT: f64 = 1.0;
const LOG_RATE_WEIGHT: f64 = 0.02;

#[derive(Clone)]
pub(super) struct Fitted {
    pub demand: Demand,
    pub rate_basis: Basis,
    start_band: f64,
    step_seconds: f64,
    balances_teams: bool,
}

impl Fitted {
    pub(super) fn policy(&self) -> Policy {
        Policy::widening(
            self.start_band,
            self.step_seconds,
            self.demand.region_count(),
            self.balances_teams,
        )
    }
}

pub(super) fn fit(
    survey: &Survey,
    waits: Option<&Waits>,
    monitor: &dyn Monitor,
) -> Result<Fitted, Cancelled> {
    let arrivals = Arrivals::draw(&survey.demand, FIT_TICKETS, 0);
    let mut start = Fitted {
        demand: survey.demand.clone(),
        rate_basis: survey.rate_basis,
        start_band: survey.logged_skill_range.unwrap_or(survey.skill_spread.value / 2.0).max(1.0),
        step_seconds: ASSUMED_STEP_SECONDS,
        balances_teams: true,
    };
    start.balances_teams = balances_teams(survey, &start, &arrivals);
    let Some(waits) = waits else {
        return Ok(settle(start, survey, None, &arrivals).0);
    };

    // Clamped so that odd waits cannot push the rate to zero or infinity.
    let mean_wait = waits.overall.mean.value.clamp(0.5, 1e6);
    let try_pace = |pace: f64| {
        monitor.check()?;
        let mut fitted =
            Fitted { rate_basis: Basis::Fitted, step_seconds: mean_wait, ..start.clone() };
        let players_per_step =
            pace * (fitted.demand.match_players() * fitted.demand.region_count()) as f64;
        fitted.demand.players_per_second = players_per_step / mean_wait;
        let (fitted, outcome) = settle(fitted, survey, Some(mean_wait), &arrivals);
        Ok((misfit(survey, waits, &fitted, &outcome), pace, fitted))
    };
    let mut best = try_pace(PACES[0])?;
    let mut keep_best = |paces: &[f64]| {
        for &pace in paces {
            let candidate = try_pace(pace)?;
            if candidate.0 < best.0 {
                best = candidate;
            }
        }
        Ok(best.1)
    };
    let pace = keep_best(&PACES[1..])?;
    keep_best(&[pace / 1.6, pace * 1.6])?;
    Ok(best.2)
}

/// Whether the log's lopsided share is nearer to that of balanced teams than to that of teams dealt blindly.
fn balances_teams(survey: &Survey, start: &Fitted, arrivals: &Arrivals) -> bool {
    let Some(logged) = survey.logged_lopsided_share.filter(|_| start.demand.team_size > 1) else {
        return true;
    };
    let blind =
        Fitted { balances_teams: false, start_band: start.start_band * 1.5, ..start.clone() };
    logged <= run(&blind.demand, &blind.policy(), arrivals).lopsided_share.unwrap_or(0.0) / 3.0
}

/// Scales the band towards the logged skill range, and the clock towards the logged mean wait.
fn settle(
    mut fitted: Fitted,
    survey: &Survey,
    mean_wait: Option<f64>,
    arrivals: &Arrivals,
) -> (Fitted, Outcome) {
    let mut outcome = Outcome::default();
    for round in 1..=ROUNDS {
        outcome = run(&fitted.demand, &fitted.policy(), arrivals);
        if let Some(logged) = mean_wait {
            // Slowing arrivals and steps alike stretches every wait by the same factor.
            let stretch = (logged / outcome.mean_wait.max(1e-9)).clamp(0.01, 100.0);
            fitted.demand.players_per_second /= stretch;
            fitted.step_seconds *= stretch;
            outcome.median_wait *= stretch;
        }
        if let Some(logged) = survey.logged_skill_range.filter(|_| round < ROUNDS) {
            let scale = (logged / outcome.skill_range.max(1e-9)).clamp(0.3, 3.0).powf(1.2);
            fitted.start_band = (fitted.start_band * scale).clamp(1.0, 10_000.0);
        }
    }
    (fitted, outcome)
}

/// The 90th percentile is left out, so that it can check the fit.
fn misfit(survey: &Survey, waits: &Waits, fitted: &Fitted, outcome: &Outcome) -> f64 {
    let error = |simulated: f64, logged: f64, floor: f64| {
        ((simulated + floor) / (logged + floor)).ln().powi(2)
    };
    let rate_weight =
        if waits.source == WaitSource::Tickets { TICKET_RATE_WEIGHT } else { LOG_RATE_WEIGHT };
    let rate_error = survey
        .logged_players_per_second
        .map_or(0.0, |rate| error(fitted.demand.players_per_second, rate, 0.0));
    error(outcome.median_wait, waits.overall.median.value, 1.0 + waits.overall.mean.value / 4.0)
        + survey.logged_skill_range.map_or(0.0, |logged| error(outcome.skill_range, logged, 1.0))
        + rate_weight * rate_error.min(1.0)
}
