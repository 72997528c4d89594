//! Studies each column by itself: how to read it, and what a rating on it alone would forecast.

use std::ops::Range;

use questline_core::monitor::Cancelled;
use questline_rating::engine::{Column, Group, Norm, PerformanceModel, margins, standings};
use rayon::prelude::*;

use super::measure::{Grouped, duration};
use crate::estimate::Mean;
use crate::match_log::Stat;
use crate::rating::model::{Model, Performances, Shape};
use crate::rating::replay::{ELO_PER_LOGIT, Prefix, ranks};
use crate::rating::settings::{Setting, Settings};
use crate::rating::tuning::Trial;

/// A column must follow the result, or the player, by this many standard errors. Noise then costs nothing.
const MIN_STANDARD_ERRORS: f64 = 3.5;
/// A column that follows the result more closely than this is a copy of it.
const MAX_CORRELATION: f64 = 0.995;
/// Of more columns than this, those that follow the result most closely are kept.
const MAX_CANDIDATES: usize = 32;
/// A stat is read by the minute only when this share of matches has a duration.
const MIN_TIMED_SHARE: f64 = 0.9;
/// A rating on one column takes what lasts in it to have this standard deviation, against 1 for its noise.
const LASTING_SPREAD: f64 = 0.5;
/// That rating's drift a match, as a share of its spread.
const DRIFT_SHARE: f64 = 0.05;

/// A column that may say something about skill.
pub(super) struct Candidate {
    /// Its weights give performances a standard deviation of 1, or are zero where it does not vary.
    pub column: Column,
    pub is_score: bool,
    /// What winning adds to it, in standard deviations of the rest.
    pub link_to_result: f64,
    /// By decisive pair: the gap under a rating on the teams' figures. Empty when there is none.
    pub team_gaps: Vec<f64>,
    /// The same, under a rating on each player's figures against teammates.
    pub seat_gaps: Vec<f64>,
}

pub(super) struct Study<'a> {
    pub trial: &'a Trial<'a>,
    pub grouped: Grouped<'a>,
    pub groups: Vec<Group>,
    pub team_size: f64,
}

impl Study<'_> {
    pub(super) fn candidates(&self) -> Result<Vec<Candidate>, Cancelled> {
        let log = self.trial.prefix.log;
        let stats =
            log.seats.stats.par_iter().map(|stat| self.examine(self.stat_column(stat), false));
        let mut found: Vec<Option<Candidate>> = stats.collect::<Result<_, _>>()?;
        if let Some(scores) = &log.team_score {
            found.push(self.examine(self.score_column(scores), true)?);
        }
        let mut found: Vec<Candidate> = found.into_iter().flatten().collect();
        found.sort_by(|a, b| b.link_to_result.abs().total_cmp(&a.link_to_result.abs()));
        found.truncate(MAX_CANDIDATES);
        Ok(found)
    }

    fn score_column(&self, scores: &[f32]) -> Column {
        let prefix = self.trial.prefix;
        let mut column = Column { name: "score".into(), square_root: true, ..Column::default() };
        let mut norms = Norms::new(self.groups.len());
        for (match_index, &group) in self.grouped.by_match.iter().enumerate() {
            for margin in margins(&scores[prefix.log.teams_of(match_index)]) {
                norms.add(column.transform(margin, f32::NAN), [group, group]);
            }
        }
        column.norms = norms.finish();
        column
    }

    fn stat_column(&self, stat: &Stat) -> Column {
        let prefix = self.trial.prefix;
        let is_count = !stat.values[prefix.seats()].iter().any(|&value| value < 0.0);
        let per_minute = is_count && grows_with_time(prefix, &stat.values);
        let mut column = Column {
            name: stat.name.clone(),
            per_minute,
            square_root: is_count,
            ..Column::default()
        };
        let mut norms = Norms::new(self.groups.len());
        for (match_index, &group) in self.grouped.by_match.iter().enumerate() {
            let duration = duration(prefix.log, match_index);
            for seat in prefix.log.seats_of_match(match_index) {
                norms.add(
                    column.transform(stat.values[seat].into(), duration),
                    [group, self.grouped.by_seat[seat]],
                );
            }
        }
        column.norms = norms.finish();
        column
    }

    fn examine(&self, mut column: Column, is_score: bool) -> Result<Option<Candidate>, Cancelled> {
        let prefix = self.trial.prefix;
        column.team_weight = 1.0;
        column.seat_weight = f64::from(!is_score);
        let raw = self.measure_alone(&column, is_score)?;
        let link = ResultLink::of(prefix, &raw.by_team);
        let says_something = link.standard_errors > MIN_STANDARD_ERRORS
            || persistence(prefix, &raw.by_seat) > MIN_STANDARD_ERRORS;
        if !says_something || link.correlation.abs() > MAX_CORRELATION {
            return Ok(None);
        }
        column.result_share = link.share;
        let mut net = self.measure_alone(&column, is_score)?;
        (column.team_weight, column.seat_weight) = normalise(prefix, &mut net);
        let team_gaps = self.gaps(Performances { by_team: net.by_team, by_seat: Vec::new() })?;
        let seat_gaps = self.gaps(Performances { by_team: Vec::new(), by_seat: net.by_seat })?;
        let link_to_result = link.correlation / (1.0 - link.correlation.powi(2)).sqrt();
        Ok(Some(Candidate { column, is_score, link_to_result, team_gaps, seat_gaps }))
    }

    fn measure_alone(&self, column: &Column, is_score: bool) -> Result<Performances, Cancelled> {
        let mut model = PerformanceModel::default();
        if is_score {
            model.score = Some(column.clone());
        } else {
            model.stats.push(column.clone());
        }
        self.grouped.measure(&model, self.trial.monitor)
    }

    /// Rates the players on these performances alone, and returns the gap before each decisive pair.
    fn gaps(&self, performances: Performances) -> Result<Vec<f64>, Cancelled> {
        let mut settings = Settings::default();
        let mut spread = LASTING_SPREAD * ELO_PER_LOGIT;
        if !performances.by_team.is_empty() {
            spread *= self.team_size.sqrt();
            settings[Setting::TeamPerformanceScale] = ELO_PER_LOGIT;
            settings[Setting::TeamPerformanceNoise] = 1.0;
        } else if !performances.by_seat.is_empty() {
            settings[Setting::SeatPerformanceScale] = ELO_PER_LOGIT;
            settings[Setting::SeatPerformanceNoise] = 1.0;
        } else {
            return Ok(Vec::new());
        }
        settings[Setting::StartingSpread] = spread;
        settings[Setting::DriftPerMatch] = DRIFT_SHARE * spread;
        let shape = Shape { performances, team_size: self.team_size, ..Shape::default() };
        let model = Model::new(self.trial.prefix, &shape, &settings).ignoring_results();
        self.trial.by_pair(model, |_, a, b| a.mean - b.mean)
    }
}

/// A column's mean and deviation in each group.
struct Norms(Vec<Mean>);

impl Norms {
    fn new(groups: usize) -> Self {
        Self(vec![Mean::default(); groups])
    }

    /// Counts a value once in the group of everyone, in its mode's and in its role's.
    fn add(&mut self, value: f64, [mode, role]: [u8; 2]) {
        if !value.is_finite() {
            return;
        }
        self.0[0].add(value);
        if mode != 0 {
            self.0[usize::from(mode)].add(value);
        }
        if role != mode {
            self.0[usize::from(role)].add(value);
        }
    }

    fn finish(self) -> Vec<Norm> {
        let norm = |values: Mean| Norm {
            mean: values.value().unwrap_or(0.0),
            deviation: values.deviation().unwrap_or(0.0),
        };
        self.0.into_iter().map(norm).collect()
    }
}

/// Whether the matches' means of a stat differ less, for their size, once divided by the duration.
fn grows_with_time(prefix: Prefix, values: &[f32]) -> bool {
    let mut totals = Mean::default();
    let mut rates = Mean::default();
    let mut timed = 0;
    for match_index in 0..prefix.matches {
        let duration = f64::from(duration(prefix.log, match_index));
        if duration > 0.0 {
            timed += 1;
            if let Some(mean) = mean_present(&values[prefix.log.seats_of_match(match_index)]) {
                totals.add(mean);
                rates.add(mean / duration);
            }
        }
    }
    let variation = |values: Mean| Some(values.deviation()? / values.value()?);
    f64::from(timed) >= MIN_TIMED_SHARE * prefix.matches as f64
        && variation(rates) < variation(totals)
}

fn mean_present(values: &[f32]) -> Option<f64> {
    let present = || values.iter().filter(|value| value.is_finite());
    let count = present().count();
    (count > 0).then(|| present().map(|&value| f64::from(value)).sum::<f64>() / count as f64)
}

/// How the teams' figures follow the result of the same match.
struct ResultLink {
    /// The slope on the standing.
    share: f64,
    correlation: f64,
    standard_errors: f64,
}

impl ResultLink {
    fn of(prefix: Prefix, by_team: &[f32]) -> Self {
        let mut products = 0.0;
        let mut value_squares = f64::MIN_POSITIVE;
        let mut standing_squares = f64::MIN_POSITIVE;
        let mut comparisons = 0;
        for match_index in 0..prefix.matches {
            let values = &by_team[prefix.log.teams_of(match_index)];
            if values.iter().any(|value| value.is_nan()) {
                continue;
            }
            comparisons += values.len() - 1;
            for (value, standing) in margins(values).zip(standings(ranks(prefix.log, match_index)))
            {
                products += value * standing;
                value_squares += value * value;
                standing_squares += standing * standing;
            }
        }
        let correlation = products / (value_squares.sqrt() * standing_squares.sqrt());
        let standard_errors = correlation.abs() * (comparisons as f64).sqrt();
        Self { share: products / standing_squares, correlation, standard_errors }
    }
}

/// By how many standard errors a player's lead over teammates follows that of their match before.
fn persistence(prefix: Prefix, by_seat: &[f32]) -> f64 {
    let log = prefix.log;
    let mut previous = vec![0.0; prefix.players];
    let mut products = 0.0;
    let mut squares = f64::MIN_POSITIVE;
    for seats in prefix.teams().map(|team| log.seats_of(team)) {
        let Some(mean) = by_seat.get(seats.clone()).and_then(mean_present) else { continue };
        // Teammates' leads sum to zero, so a team counts as one observation.
        let mut product = 0.0;
        for seat in seats.filter(|&seat| by_seat[seat].is_finite()) {
            let lead = f64::from(by_seat[seat]) - mean;
            product +=
                lead * std::mem::replace(&mut previous[log.seat_player[seat] as usize], lead);
        }
        products += product;
        squares += product * product;
    }
    products / squares.sqrt()
}

/// Scales the teams' and the seats' performances to a standard deviation of 1, and returns the two factors.
/// Performances that do not vary are emptied, and their factor is zero.
pub(super) fn normalise(prefix: Prefix, performances: &mut Performances) -> (f64, f64) {
    let log = prefix.log;
    let matches = (0..prefix.matches).map(|match_index| log.teams_of(match_index));
    let teams = prefix.teams().map(|team| log.seats_of(team));
    (
        scale_within(&mut performances.by_team, matches),
        scale_within(&mut performances.by_seat, teams),
    )
}

fn scale_within(values: &mut Vec<f32>, sets: impl Iterator<Item = Range<usize>>) -> f64 {
    let mut squares = 0.0;
    let mut comparisons = 0;
    for set in sets.filter_map(|set| values.get(set)) {
        let Some(mean) = mean_present(set) else { continue };
        let present = || set.iter().filter(|value| value.is_finite());
        squares += present().map(|&value| (f64::from(value) - mean).powi(2)).sum::<f64>();
        comparisons += present().count() - 1;
    }
    if squares <= 1e-9 * comparisons as f64 {
        *values = Vec::new();
        return 0.0;
    }
    let factor = (comparisons as f64 / squares).sqrt();
    values.iter_mut().for_each(|value| *value *= factor as f32);
    factor
}
