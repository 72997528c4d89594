//! Measures what a side or a premade team is worth, over the whole log.
//!
//! Ratings soak up part of any advantage that the same players keep enjoying. So each slope here comes from a replay
//! with the advantage nudged: it is the effect on a forecast after the ratings have taken their share.

use questline_core::monitor::{Cancelled, Monitor};
use questline_rating::engine::premade_share;
use rayon::prelude::*;

use super::fitted::Fit;
use super::model::Model;
use super::newton::NormalEquations;
use super::replay::{ELO_PER_LOGIT, Prefix, ranks, scored_pairs};
use super::settings::{Setting, Settings};
use super::tuning::Trial;
use crate::estimate::Estimate;
use crate::match_log::MatchLog;

/// In log-odds.
const NUDGE: f64 = 0.01;
const PREMADE: usize = 0;
/// Not reported. It lets the intervals allow for doubt about how far apart players are.
const SPREAD: usize = 1;
const FIRST_SIDE: usize = 2;

/// An advantage in log-odds, and the decisive matches in which it applied.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Measured {
    pub log_odds: Estimate,
    pub matches: usize,
}

#[derive(Debug)]
pub(crate) struct Advantages {
    pub premade: Measured,
    /// The advantage of each pair's first label.
    pub sides: Vec<([u32; 2], Measured)>,
    pub labels_reveal_result: bool,
}

pub(crate) fn measure(
    log: &MatchLog,
    fit: &Fit,
    monitor: &dyn Monitor,
) -> Result<Advantages, Cancelled> {
    let sides = &fit.shape.sides;
    let trial = Trial::new(Prefix::whole(log), monitor);
    let replays = NudgedReplays::run(&trial, fit)?;

    let mut start = vec![fit.settings[Setting::PartyBonus] / ELO_PER_LOGIT, 0.0];
    start.extend(&fit.side_advantages);
    let mut equations = NormalEquations::with_prior(&start);
    let matches = add_results(&mut equations, &trial, fit, &replays);

    let step = equations.step(0.0);
    let measured = |parameter: usize| Measured {
        log_odds: Estimate::normal(
            start[parameter] + step[parameter],
            equations.standard_error(parameter),
        ),
        matches: matches[parameter],
    };
    let pairs = sides.pairs.iter().enumerate();
    Ok(Advantages {
        premade: measured(PREMADE),
        sides: pairs.map(|(side, &labels)| (labels, measured(FIRST_SIDE + side))).collect(),
        labels_reveal_result: sides.reveal_result,
    })
}

/// The chance of each decisive pair, as fitted and with each parameter nudged.
struct NudgedReplays {
    fitted: Vec<f64>,
    /// By parameter; empty for one that the log cannot inform. All sides are nudged in one replay.
    nudged: Vec<Vec<f64>>,
}

impl NudgedReplays {
    fn run(trial: &Trial, fit: &Fit) -> Result<Self, Cancelled> {
        let has_parties = trial.prefix.log.seats.party_size.is_some();
        let has_sides = !fit.shape.sides.pairs.is_empty();
        let replay = |nudged: Option<usize>| {
            if nudged == Some(PREMADE) && !has_parties || nudged == Some(FIRST_SIDE) && !has_sides {
                return Ok(Vec::new());
            }
            let nudge = |parameter| if nudged == Some(parameter) { NUDGE } else { 0.0 };
            let mut settings: Settings = fit.settings;
            settings[Setting::PartyBonus] += nudge(PREMADE) * ELO_PER_LOGIT;
            settings[Setting::StartingSpread] *= 1.0 + nudge(SPREAD);
            settings[Setting::LoggedSpread] *= 1.0 + nudge(SPREAD);
            let advantages =
                fit.side_advantages.iter().map(|advantage| advantage + nudge(FIRST_SIDE));
            settings[Setting::ConfidenceDrift] = 0.0;
            let mut model = Model::new(trial.prefix, &fit.shape, &settings);
            model.filter.fix_sides(advantages);
            trial.forecast(model)
        };
        let nudges = [None, Some(PREMADE), Some(SPREAD), Some(FIRST_SIDE)];
        let mut nudged: Vec<Vec<f64>> =
            nudges.into_par_iter().map(replay).collect::<Result<_, _>>()?;
        let fitted = nudged.remove(0);
        Ok(Self { fitted, nudged })
    }

    fn slope(&self, parameter: usize, pair: usize) -> f64 {
        self.nudged[parameter].get(pair).map_or(0.0, |moved| (moved - self.fitted[pair]) / NUDGE)
    }
}

/// Adds every decisive pair. Returns, by parameter, the number of matches in which it applied.
fn add_results(
    equations: &mut NormalEquations,
    trial: &Trial,
    fit: &Fit,
    replays: &NudgedReplays,
) -> Vec<usize> {
    let log = trial.prefix.log;
    let party_sizes = log.seats.party_size.as_deref().unwrap_or_default();
    let parameters = FIRST_SIDE + fit.side_advantages.len();
    let mut matches = vec![0; parameters];
    let mut slopes = vec![0.0; parameters];
    let mut pair = 0;
    for match_index in 0..log.match_count() {
        let ranks = ranks(log, match_index);
        let side = fit.shape.sides.of_match(log, match_index).map(|(side, _)| FIRST_SIDE + side);
        let first_team = log.teams_of(match_index).start;
        let share = |team: usize| premade_share(party_sizes, log.seats_of(first_team + team));
        let mut parties_differ = false;
        scored_pairs(match_index, ranks.len(), |a, b| {
            if ranks[a] == ranks[b] {
                return;
            }
            slopes.fill(0.0);
            slopes[PREMADE] = replays.slope(PREMADE, pair);
            slopes[SPREAD] = replays.slope(SPREAD, pair);
            if let Some(side) = side {
                slopes[side] = replays.slope(FIRST_SIDE, pair);
                matches[side] += 1;
            }
            let (score, weight) = trial.results[pair];
            equations.add(&slopes, replays.fitted[pair], score.into(), weight.into());
            parties_differ |= share(a) != share(b);
            pair += 1;
        });
        matches[PREMADE] += usize::from(parties_differ);
    }
    matches
}
