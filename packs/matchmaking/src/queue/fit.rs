//! Finds the arrival rate and the policy under which the simulator imitates the log.

use questline_core::monitor::{Cancelled, Monitor};

use super::demand::{Demand, Survey};
use super::simulator::{Arrivals, run};
use super::{Basis, Outcome, Policy, Waits};

const FIT_TICKETS: usize = 3000;
const ASSUMED_STEP_SECONDS: f64 = 15.0;
/// Matches' worth of arrivals in one region during one widening step: from a policy that opens at once to a patient one.
const PACES: [f64; 5] = [0.15, 0.5, 1.5, 4.5, 13.5];
const ROUNDS: usize = 4;
const ROUNDS_AT_LOGGED_RATE: usize = 10;
/// The logged arrival rate stands if it misfits by less than this: about 15% on each of three figures.
const GOOD_FIT: f64 = 0.07;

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

    fn scale_band(&mut self, factor: f64) {
        self.start_band = (self.start_band * factor).clamp(1.0, 10_000.0);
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
    let search = Search { arrivals, skill_range: survey.logged_skill_range, monitor };
    let Some(waits) = waits else {
        for _ in 1..ROUNDS {
            let outcome = search.run(&start)?;
            start.scale_band(search.band_correction(&outcome));
        }
        return Ok(start);
    };

    let setup = survey.demand.setup_seconds;
    let logged = SearchTime {
        // Clamped so that odd waits cannot push the rate to zero or infinity.
        mean: (waits.overall.mean.value - setup).clamp(0.5, 1e6),
        median: (waits.overall.median.value - setup).max(0.0),
    };
    start.step_seconds = logged.mean;
    if survey.rate_basis == Basis::Supplied {
        return Ok(search.at_rate(&start, survey.demand.players_per_second, logged)?.fitted);
    }
    let rate = survey.logged_players_per_second;
    let measured = rate.map(|rate| search.at_rate(&start, rate, logged)).transpose()?;
    // A log is often only a sample of the game, and then its own rate cannot give its waits.
    Ok(match measured {
        Some(measured) if measured.misfit < GOOD_FIT => measured.fitted,
        _ => search.at_any_rate(&start, logged)?.or_better(measured).fitted,
    })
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

/// Waits, less the setup time that no policy changes.
#[derive(Clone, Copy)]
struct SearchTime {
    mean: f64,
    median: f64,
}

impl SearchTime {
    fn of(outcome: &Outcome, demand: &Demand) -> Self {
        Self {
            mean: (outcome.mean_wait - demand.setup_seconds).max(1e-9),
            median: (outcome.median_wait - demand.setup_seconds).max(0.0),
        }
    }
}

struct Candidate {
    fitted: Fitted,
    misfit: f64,
}

impl Candidate {
    fn or_better(self, other: Option<Self>) -> Self {
        other.filter(|other| other.misfit < self.misfit).unwrap_or(self)
    }
}

struct Search<'a> {
    arrivals: Arrivals,
    /// As logged.
    skill_range: Option<f64>,
    monitor: &'a dyn Monitor,
}

impl Search<'_> {
    fn run(&self, fitted: &Fitted) -> Result<Outcome, Cancelled> {
        self.monitor.check()?;
        Ok(run(&fitted.demand, &fitted.policy(), &self.arrivals))
    }

    fn band_correction(&self, outcome: &Outcome) -> f64 {
        let ratio = |logged: f64| logged / outcome.skill_range.max(1e-9);
        self.skill_range.map_or(1.0, ratio).clamp(0.3, 3.0).powf(1.2)
    }

    /// The 90th percentile is left out, so that it can check the fit.
    fn misfit(&self, simulated: SearchTime, logged: SearchTime, outcome: &Outcome) -> f64 {
        let error = |simulated: f64, logged: f64, allowance: f64| {
            libm::log((simulated + allowance) / (logged + allowance)).powi(2)
        };
        error(simulated.mean, logged.mean, 1.0)
            + error(simulated.median, logged.median, 1.0 + logged.mean / 4.0)
            + self.skill_range.map_or(0.0, |logged| error(outcome.skill_range, logged, 1.0))
    }

    /// Moves the band towards the logged skill range, and the steps towards the logged mean wait.
    fn at_rate(
        &self,
        start: &Fitted,
        rate: f64,
        logged: SearchTime,
    ) -> Result<Candidate, Cancelled> {
        let mut fitted = start.clone();
        fitted.demand.players_per_second = rate;
        let mut best = Candidate { fitted: fitted.clone(), misfit: f64::INFINITY };
        for _ in 0..ROUNDS_AT_LOGGED_RATE {
            let outcome = self.run(&fitted)?;
            let simulated = SearchTime::of(&outcome, &fitted.demand);
            let misfit = self.misfit(simulated, logged, &outcome);
            best = best.or_better(Some(Candidate { fitted: fitted.clone(), misfit }));
            let stretch = (logged.mean / simulated.mean).clamp(0.3, 3.0);
            // A band that is too narrow also waits too long, so the two corrections pull together.
            fitted.scale_band(self.band_correction(&outcome) / stretch.sqrt());
            fitted.step_seconds = (fitted.step_seconds * stretch * stretch)
                .clamp(logged.mean / 30.0, logged.mean * 30.0);
        }
        Ok(best)
    }

    fn at_any_rate(&self, start: &Fitted, logged: SearchTime) -> Result<Candidate, Cancelled> {
        let mut pace = PACES[0];
        let mut best = self.at_pace(start, PACES[0], logged)?;
        for &other in &PACES[1..] {
            let candidate = self.at_pace(start, other, logged)?;
            if candidate.misfit < best.misfit {
                pace = other;
                best = candidate;
            }
        }
        for nearby in [pace / 1.6, pace * 1.6] {
            best = best.or_better(Some(self.at_pace(start, nearby, logged)?));
        }
        Ok(best)
    }

    /// Moves the band towards the logged skill range, and the clock to the logged mean wait.
    fn at_pace(
        &self,
        start: &Fitted,
        pace: f64,
        logged: SearchTime,
    ) -> Result<Candidate, Cancelled> {
        let mut fitted = Fitted { rate_basis: Basis::Fitted, ..start.clone() };
        let players_per_step =
            pace * (fitted.demand.match_players() * fitted.demand.region_count()) as f64;
        fitted.demand.players_per_second = players_per_step / fitted.step_seconds;
        let mut misfit = f64::INFINITY;
        for round in 1..=ROUNDS {
            let outcome = self.run(&fitted)?;
            let simulated = SearchTime::of(&outcome, &fitted.demand);
            // Slowing arrivals and steps alike stretches every wait by the same factor.
            let stretch = (logged.mean / simulated.mean).clamp(0.01, 100.0);
            fitted.demand.players_per_second /= stretch;
            fitted.step_seconds *= stretch;
            let stretched =
                SearchTime { mean: simulated.mean * stretch, median: simulated.median * stretch };
            misfit = self.misfit(stretched, logged, &outcome);
            if round < ROUNDS {
                fitted.scale_band(self.band_correction(&outcome));
            }
        }
        Ok(Candidate { fitted, misfit })
    }
}
