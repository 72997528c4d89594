//! How even a set of matches was.

use super::figure::Figure;
use super::fit::Hindsight;
use super::judge::Judgement;
use super::normal::{Normal, logistic};
use crate::estimate::{Mean, Z_95};
use crate::rating::replay::ELO_PER_LOGIT;

/// An error about one player recurs in all their matches. In simulations that doubles the variance of a mean.
const SHARED_ERRORS: f64 = 2.0;
/// A set's gaps are corrected only when its results are this many standard errors from what the fit forecast.
const CORRECT_BEYOND: f64 = 3.0;
/// The share of what is hidden or approximate that may differ between two sets of one log.
const UNSHARED: f64 = 0.25;
const SAMPLED_MATCHES: usize = 50_000;
const STRETCHES: std::ops::RangeInclusive<f64> = 0.02..=3.0;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Evenness {
    pub lopsided_share: Figure,
    pub quality: Figure,
    /// In Elo points.
    pub lobby_spread: Figure,
}

/// The means of the three figures, in the order of [`Evenness`].
type Means = [f64; 3];

impl Hindsight {
    /// `None` when there are no matches.
    pub(crate) fn evenness(&self, matches: &[u32]) -> Option<Evenness> {
        if matches.is_empty() {
            return None;
        }
        let under = |judgements: &[Judgement]| {
            means(matches.iter().map(|&match_index| judgements[match_index as usize]))
        };
        let plain = under(&self.judgements);
        let mut shifts = self.shifts(matches, plain);
        let hidden =
            self.with_hidden.as_deref().map_or([0.0; 3], |hidden| less(under(hidden), plain));
        shifts.push([[0.0; 3], hidden]);
        let [low, value, high] = match self.stretch(matches) {
            Some(stretches) => stretches.map(|stretch| self.stretched(matches, stretch)),
            None => [plain; 3],
        };
        let count = matches.len() as f64;
        let figure = |index: usize, variance: f64, method_error: f64| Figure {
            value: value[index],
            shifts: shifts.iter().map(|ends| ends.map(|end| end[index])).collect(),
            sampling_error: (SHARED_ERRORS * variance / count).sqrt(),
            own_error: libm::hypot(
                (high[index] - low[index]) / (2.0 * Z_95),
                UNSHARED * libm::hypot(hidden[index] / Z_95, method_error),
            ),
            method_error,
        };
        // Two matches of each kind are added, so that a share near 0 or 1 of a few matches keeps some doubt.
        let share = (value[0] * count + 2.0) / (count + 4.0);
        let share_variance = share * (1.0 - share);
        let spreads = matches.iter().map(|&index| self.judgements[index as usize].spread.into());
        let spread_deviation = spreads.collect::<Mean>().deviation().unwrap_or(0.0) * ELO_PER_LOGIT;
        let spread_variance = spread_deviation.max(value[2] / 4.0).powi(2);
        Some(Evenness {
            lopsided_share: figure(0, share_variance, 0.022 * share_variance.sqrt()),
            quality: figure(1, 0.06, 0.004),
            lobby_spread: figure(2, spread_variance, 0.03 * value[2]),
        })
    }

    /// The share of the matches whose favourite's chance was above each of `chances`.
    pub(crate) fn shares_above(&self, matches: &[u32], chances: &[f64]) -> Vec<f64> {
        let stretch = self.stretch(matches).map_or(1.0, |[_, value, _]| value as f32);
        let sample = matches.iter().step_by(matches.len() / SAMPLED_MATCHES + 1);
        let share = |&chance: &f64| {
            let limit = libm::log(chance / (1.0 - chance)) as f32;
            let of_match = |&match_index: &u32| {
                let gaps = &self.gaps[self.pairs.of_match(match_index as usize)];
                let beyond =
                    |gap: &Normal| self.judge.scaled(gap.stretched(stretch)).chance_beyond(limit);
                f64::from(gaps.iter().map(beyond).sum::<f32>()) / gaps.len() as f64
            };
            sample.clone().map(of_match).collect::<Mean>().value().unwrap_or(0.0)
        };
        chances.iter().map(share).collect()
    }

    /// How far each end of each doubt moves the set's `plain` means.
    fn shifts(&self, matches: &[u32], plain: Means) -> Vec<[Means; 2]> {
        let of_start = self.undoubted.as_ref().map(|start| means(start.iter().copied()));
        let shift = |end: &Vec<Judgement>| {
            let Some(of_start) = of_start else {
                return less(means(matches.iter().map(|&index| end[index as usize])), plain);
            };
            // The set is taken to move in the same proportion as the start of the log.
            let moved = less(means(end.iter().copied()), of_start);
            [0, 1, 2].map(|index| moved[index] * (plain[index] + 0.01) / (of_start[index] + 0.01))
        };
        self.doubts.iter().map(|ends| ends.each_ref().map(shift)).collect()
    }

    /// The factor by which this set's gaps are wider than the fit believes, as `[low, value, high]`.
    ///
    /// A matchmaker that knows more than the log makes closer matches than the fit can see. That shows in favourites
    /// who win less often than was forecast. `None` when the results agree with the forecasts.
    fn stretch(&self, matches: &[u32]) -> Option<[f64; 3]> {
        let (gradient, information) = self.slope_of_results(matches, 1.0);
        let surprise = gradient * gradient / information.max(1e-9);
        let trust = 1.0 - CORRECT_BEYOND * CORRECT_BEYOND / surprise.max(1e-9);
        if trust <= 0.0 {
            return None;
        }
        let bounded = |stretch: f64| stretch.clamp(*STRETCHES.start(), *STRETCHES.end());
        let mut best = bounded(1.0 + gradient / information);
        let mut error = information.sqrt().recip();
        for _ in 0..2 {
            let (gradient, information) = self.slope_of_results(matches, best);
            best = bounded(best + gradient / information);
            error = information.sqrt().recip();
        }
        let value = 1.0 + trust.sqrt() * (best - 1.0);
        let margin = Z_95 * error + (best - 1.0).abs() / 4.0;
        Some([value - margin, value, value + margin].map(bounded))
    }

    /// The slope and the curvature of the results' log likelihood, in a factor on the forecasts' log-odds.
    fn slope_of_results(&self, matches: &[u32], stretch: f64) -> (f64, f64) {
        let mut gradient = 0.0;
        let mut information = 0.0;
        for index in matches.iter().flat_map(|&index| self.pairs.of_match(index as usize)) {
            let pair = self.pairs.all[index];
            let log_odds = self.forecasts[index];
            let chance = logistic(stretch as f32 * log_odds);
            gradient += f64::from(pair.weight * log_odds * (f32::from(pair.first_won) - chance));
            information += f64::from(pair.weight * log_odds * log_odds * chance * (1.0 - chance));
        }
        (gradient, information)
    }

    fn stretched(&self, matches: &[u32], stretch: f64) -> Means {
        let widen = |gap: &Normal| gap.stretched(stretch as f32);
        means(matches.iter().map(|&match_index| {
            let gaps = &self.gaps[self.pairs.of_match(match_index as usize)];
            self.judge.judge(gaps.iter().map(widen), self.judgements[match_index as usize].spread)
        }))
    }
}

fn less(means: Means, other: Means) -> Means {
    [0, 1, 2].map(|index| means[index] - other[index])
}

fn means(judgements: impl ExactSizeIterator<Item = Judgement>) -> Means {
    let count = judgements.len() as f64;
    let mut totals = [0.0; 3];
    for judgement in judgements {
        totals[0] += f64::from(judgement.lopsided);
        totals[1] += f64::from(judgement.quality);
        totals[2] += f64::from(judgement.spread) * ELO_PER_LOGIT;
    }
    totals.map(|total| total / count)
}
