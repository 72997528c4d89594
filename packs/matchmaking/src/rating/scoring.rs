//! Scores a system's forecasts on the matches that did not tune it.

use questline_core::monitor::{Cancelled, Monitor};

use super::findings::{CalibrationBin, SettingValue, System, SystemScore};
use super::replay::{Belief, Prefix, Rater, bounded, pair_weight, ranks, score, scored_pairs};
use super::settings::{Knob, Settings};
use crate::estimate::{Estimate, Mean};
use crate::match_log::MatchLog;

const CALIBRATION_BINS: usize = 10;

#[derive(Debug, Clone, Copy, Default)]
struct Bin {
    forecasts: usize,
    weight: f64,
    predicted: f64,
    won: f64,
}

#[derive(Debug)]
pub(super) struct Scorecard<'a> {
    log: &'a MatchLog,
    first_held_out: usize,
    validation: Mean,
    /// By held-out match that was not a draw.
    losses: Vec<f64>,
    accuracy: Mean,
    bins: [Bin; CALIBRATION_BINS],
}

impl<'a> Scorecard<'a> {
    pub(super) fn new(log: &'a MatchLog, first_held_out: usize) -> Self {
        Self {
            log,
            first_held_out,
            validation: Mean::default(),
            losses: Vec::new(),
            accuracy: Mean::default(),
            bins: Default::default(),
        }
    }

    pub(super) fn fill(
        mut self,
        mut rater: impl Rater,
        monitor: &dyn Monitor,
    ) -> Result<Self, Cancelled> {
        Prefix::whole(self.log).replay(&mut rater, monitor, |index, rater, beliefs| {
            self.record(index, rater, beliefs)
        })?;
        Ok(self)
    }

    pub(super) fn record(&mut self, match_index: usize, rater: &impl Rater, beliefs: &[Belief]) {
        if match_index < self.first_held_out * 3 / 4 {
            return;
        }
        let held_out = match_index >= self.first_held_out;
        let ranks = ranks(self.log, match_index);
        let mut loss = Mean::default();
        scored_pairs(match_index, ranks.len(), |a, b| {
            if ranks[a] == ranks[b] {
                return;
            }
            let (winner, loser) = if ranks[a] < ranks[b] { (a, b) } else { (b, a) };
            let chance = bounded(rater.chance(beliefs[winner], beliefs[loser]));
            loss.add(-libm::log(chance));
            if held_out {
                self.add_to_bin(chance, pair_weight(ranks.len()));
            }
        });
        match loss.value() {
            Some(loss) if held_out => {
                self.losses.push(loss);
                self.accuracy.add(pairwise_accuracy(beliefs, ranks));
            }
            Some(loss) => self.validation.add(loss),
            None => {}
        }
    }

    fn add_to_bin(&mut self, winners_chance: f64, weight: f64) {
        let favourite = winners_chance.max(1.0 - winners_chance);
        let index = ((2.0 * favourite - 1.0) * CALIBRATION_BINS as f64) as usize;
        let bin = &mut self.bins[index.min(CALIBRATION_BINS - 1)];
        bin.forecasts += 1;
        bin.weight += weight;
        bin.predicted += weight * favourite;
        bin.won +=
            weight * if winners_chance == 0.5 { 0.5 } else { f64::from(winners_chance > 0.5) };
    }

    pub(super) fn scored_matches(&self) -> usize {
        self.losses.len()
    }

    pub(super) fn calibration(&self) -> Vec<CalibrationBin> {
        let edge = |index: usize| (CALIBRATION_BINS + index) as f64 / (2 * CALIBRATION_BINS) as f64;
        let bins = self.bins.iter().enumerate().filter_map(|(index, bin)| {
            let observed = Estimate::share(bin.won, bin.weight)?;
            let predicted = bin.predicted / bin.weight;
            Some(CalibrationBin {
                from: edge(index),
                to: edge(index + 1),
                forecasts: bin.forecasts,
                predicted,
                observed,
            })
        });
        bins.collect()
    }

    pub(super) fn summary(&self, entry: Entry, fitted: &Scorecard) -> SystemScore {
        let Entry { system, tuned, knobs, settings } = entry;
        let losses: Mean = self.losses.iter().copied().collect();
        let gaps: Mean =
            self.losses.iter().zip(&fitted.losses).map(|(own, fitted)| own - fitted).collect();
        SystemScore {
            system,
            tuned,
            settings: knobs
                .iter()
                .map(|knob| SettingValue { setting: knob.setting, value: settings[knob.setting] })
                .collect(),
            validation_log_loss: self.validation.value(),
            log_loss: losses.estimate().map(|loss| loss.within(0.0, f64::MAX)),
            behind_fitted: gaps.estimate().filter(|_| system != System::Fitted),
            pairwise_accuracy: self.accuracy.estimate().map(|accuracy| accuracy.within(0.0, 1.0)),
        }
    }
}

/// A system with its settings.
pub(super) struct Entry<'a> {
    pub system: System,
    pub tuned: bool,
    pub knobs: &'a [Knob],
    pub settings: Settings,
}

/// Over all pairs with different ranks, of which there must be one. Equal strengths count a half. Takes n log n steps.
pub(super) fn pairwise_accuracy(beliefs: &[Belief], ranks: &[u32]) -> f64 {
    if let [first, second] = beliefs {
        let result = score(ranks[0], ranks[1]);
        return if first.mean == second.mean {
            0.5
        } else {
            f64::from((first.mean > second.mean) == (result > 0.5))
        };
    }
    let mut strengths: Vec<f64> = beliefs.iter().map(|belief| belief.mean).collect();
    strengths.sort_by(f64::total_cmp);
    let mut worst_first: Vec<usize> = (0..ranks.len()).collect();
    worst_first.sort_by_key(|&team| std::cmp::Reverse(ranks[team]));

    // A Fenwick tree counts the teams beaten so far, by their place in `strengths`.
    let mut tree = vec![0usize; ranks.len() + 1];
    let place =
        |team: usize| strengths.partition_point(|&strength| strength < beliefs[team].mean) + 1;
    let up_to = |tree: &[usize], place: usize| {
        std::iter::successors(Some(place), |&node| (node > 0).then(|| node & (node - 1)))
            .map(|node| tree[node])
            .sum::<usize>()
    };
    let mut beaten = 0;
    let mut pairs = 0;
    let mut half_points = 0;
    for tied in worst_first.chunk_by(|&a, &b| ranks[a] == ranks[b]) {
        half_points += tied
            .iter()
            .map(|&team| up_to(&tree, place(team) - 1) + up_to(&tree, place(team)))
            .sum::<usize>();
        pairs += beaten * tied.len();
        beaten += tied.len();
        for &team in tied {
            let mut node = place(team);
            while node < tree.len() {
                tree[node] += 1;
                node += 1 << node.trailing_zeros();
            }
        }
    }
    half_points as f64 / (2 * pairs) as f64
}
