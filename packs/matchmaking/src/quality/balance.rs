//! How even each match was, and the lopsided share that decides the verdict.

use std::f64::consts::SQRT_2;

use questline_core::monitor::{Cancelled, Monitor};

use super::findings::{Balance, Established};
use crate::estimate::{Estimate, Mean};
use crate::match_log::MatchLog;
use crate::rating::Ratings;
use crate::rating::replay::{Belief, log_odds, logistic, pair_weight, ranks, score, scored_pairs};
use crate::verdict::Thresholds;

/// One match. Each figure is a mean over its pairs of opponents.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct MatchBalance {
    pub lopsided: f32,
    pub possibly_lopsided: f32,
    pub quality: f32,
    pub has_newcomer: bool,
    pub mostly_established: bool,
}

pub(super) fn of_matches(
    log: &MatchLog,
    ratings: &Ratings,
    thresholds: &Thresholds,
    monitor: &dyn Monitor,
) -> Result<Vec<MatchBalance>, Cancelled> {
    let lopsided_gap = ratings.fit.draws.gap_for(thresholds.lopsided_above);
    let mut played = vec![0u32; log.players.len()];
    let mut balances = Vec::with_capacity(log.match_count());
    for match_index in 0..log.match_count() {
        if match_index % 4096 == 0 {
            monitor.check()?;
        }
        let sceptical = &ratings.fit.wide_spread_beliefs[log.teams_of(match_index)];
        let [mut lopsided, mut possibly_lopsided, mut quality, mut pairs] = [0.0; 4];
        scored_pairs(match_index, sceptical.len(), |a, b| {
            let chance = forecast(log, ratings, match_index, a, b);
            let favourite = chance.max(1.0 - chance);
            lopsided += f64::from(favourite > thresholds.lopsided_above);
            possibly_lopsided += chance_of_gap_beyond(sceptical[a], sceptical[b], lopsided_gap);
            quality += 2.0 * (1.0 - favourite);
            pairs += 1.0;
        });
        let players = &log.seat_player[log.seats_of_match(match_index)];
        let newcomers = players
            .iter()
            .filter(|&&player| played[player as usize] < thresholds.established_after)
            .count();
        players.iter().for_each(|&player| played[player as usize] += 1);
        balances.push(MatchBalance {
            lopsided: (lopsided / pairs) as f32,
            possibly_lopsided: (possibly_lopsided / pairs) as f32,
            quality: (quality / pairs) as f32,
            has_newcomer: newcomers > 0,
            mostly_established: 2 * newcomers < players.len(),
        });
    }
    Ok(balances)
}

/// The chance that the match's team `a` finishes ahead of its team `b`.
fn forecast(log: &MatchLog, ratings: &Ratings, match_index: usize, a: usize, b: usize) -> f64 {
    let teams = log.teams_of(match_index);
    if teams.len() == 2 {
        return ratings.history.win_probability[teams.start + a];
    }
    ratings
        .fit
        .draws
        .chance(ratings.fit.beliefs[teams.start + a], ratings.fit.beliefs[teams.start + b])
}

fn chance_of_gap_beyond(a: Belief, b: Belief, limit: f64) -> f64 {
    let gap = a.mean - b.mean;
    let scale = SQRT_2 * (a.variance + b.variance).sqrt().max(1e-9);
    ((libm::erfc((limit - gap) / scale) + libm::erfc((limit + gap) / scale)) / 2.0).min(1.0)
}

/// Sums the balance of a set of matches.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    lopsided: f64,
    possibly_lopsided: f64,
    quality: Mean,
}

impl Tally {
    pub(super) fn add(&mut self, balance: &MatchBalance) {
        self.lopsided += f64::from(balance.lopsided);
        self.possibly_lopsided += f64::from(balance.possibly_lopsided);
        self.quality.add(balance.quality.into());
    }

    pub(super) fn balance(&self) -> Option<Balance> {
        let matches = self.quality.count();
        let unbounded = Estimate { value: self.quality.value()?, low: 0.0, high: 1.0 };
        Some(Balance {
            matches,
            lopsided_share: Estimate::share(self.lopsided, matches as f64)?,
            possibly_lopsided_share: Estimate::share(
                self.possibly_lopsided.max(self.lopsided),
                matches as f64,
            )?,
            quality: self.quality.estimate().unwrap_or(unbounded).within(0.0, 1.0),
        })
    }
}

struct Forecast {
    log_odds: f32,
    score: f32,
    /// In independent results.
    weight: f32,
    /// In matches.
    share_of_match: f32,
}

pub(super) fn established(
    log: &MatchLog,
    ratings: &Ratings,
    balances: &[MatchBalance],
    thresholds: &Thresholds,
) -> Established {
    let mut tally = Tally::default();
    let mut forecasts = Vec::new();
    for (match_index, balance) in
        balances.iter().enumerate().filter(|(_, balance)| balance.mostly_established)
    {
        tally.add(balance);
        let ranks = ranks(log, match_index);
        let weight = pair_weight(ranks.len());
        scored_pairs(match_index, ranks.len(), |a, b| {
            forecasts.push(Forecast {
                log_odds: log_odds(forecast(log, ratings, match_index, a, b)) as f32,
                score: score(ranks[a], ranks[b]) as f32,
                weight: weight as f32,
                share_of_match: (weight / (ranks.len() - 1) as f64) as f32,
            });
        });
    }
    let matches = tally.quality.count();
    Established {
        after_matches: thresholds.established_after,
        players: ratings
            .players
            .iter()
            .filter(|player| player.matches > thresholds.established_after)
            .count(),
        matches,
        share_of_matches: matches as f64 / balances.len().max(1) as f64,
        lopsided_share: tally.balance().and_then(|balance| widen(balance, &forecasts, thresholds)),
    }
}

/// The low end trusts the forecasts only as far as the results bear them out. The high end also counts what the
/// model could not see.
fn widen(balance: Balance, forecasts: &[Forecast], thresholds: &Thresholds) -> Option<Estimate> {
    let limit = log_odds(thresholds.lopsided_above);
    let share_at = |slope: f64| {
        let lopsided =
            forecasts.iter().filter(|forecast| slope * f64::from(forecast.log_odds.abs()) > limit);
        let count: f64 = lopsided.map(|forecast| f64::from(forecast.share_of_match)).sum();
        Estimate::share(count.clamp(0.0, balance.matches as f64), balance.matches as f64)
    };
    let slope = calibration_slope(forecasts);
    Some(Estimate {
        value: balance.lopsided_share.value,
        low: balance.lopsided_share.low.min(share_at(slope.low)?.low),
        high: balance.possibly_lopsided_share.high.max(share_at(slope.high)?.high),
    })
}

/// The factor on the forecasts' log-odds that best fits the results. Below 1, they were too sure.
fn calibration_slope(forecasts: &[Forecast]) -> Estimate {
    const PRIOR_PRECISION: f64 = 0.1;
    // Newton's method cannot overshoot from zero, where the curvature is greatest.
    let (mut slope, mut information) = (0.0, PRIOR_PRECISION);
    for _ in 0..20 {
        let mut gradient = PRIOR_PRECISION * (1.0 - slope);
        information = PRIOR_PRECISION;
        for forecast in forecasts.iter().filter(|forecast| forecast.score != 0.5) {
            let (log_odds, weight) = (f64::from(forecast.log_odds), f64::from(forecast.weight));
            let chance = logistic(slope * log_odds);
            gradient += weight * log_odds * (f64::from(forecast.score) - chance);
            information += weight * log_odds * log_odds * chance * (1.0 - chance);
        }
        slope += gradient / information;
        if (gradient / information).abs() < 1e-3 {
            break;
        }
    }
    Estimate::normal(slope, information.sqrt().recip())
}
