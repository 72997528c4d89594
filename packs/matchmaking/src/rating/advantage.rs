//! Measures what a side or a premade team is worth, over the whole log.
//!
//! Ratings soak up part of any advantage that the same players keep enjoying. So each slope here comes from a replay
//! with the advantage nudged: it is the effect on a forecast after the ratings have taken their share.

use questline_core::monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use super::Fit;
use super::model::{Model, premade_share};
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
    let has_parties = log.seats.party_size.is_some();
    let replay = |nudged: Option<usize>| {
        if nudged == Some(PREMADE) && !has_parties
            || nudged == Some(FIRST_SIDE) && sides.pairs.is_empty()
        {
            return Ok(Vec::new());
        }
        let nudge = |parameter| if nudged == Some(parameter) { NUDGE } else { 0.0 };
        let mut settings: Settings = fit.settings;
        settings[Setting::PartyBonus] += nudge(PREMADE) * ELO_PER_LOGIT;
        settings[Setting::StartingSpread] *= 1.0 + nudge(SPREAD);
        settings[Setting::LoggedSpread] *= 1.0 + nudge(SPREAD);
        let advantages = fit.side_advantages.iter().map(|advantage| advantage + nudge(FIRST_SIDE));
        trial.forecast(Model::new(trial.prefix, &fit.shape, &settings).with_fixed_sides(advantages))
    };
    let nudges = [None, Some(PREMADE), Some(SPREAD), Some(FIRST_SIDE)];
    let replays: Vec<Vec<f64>> = nudges.into_par_iter().map(replay).collect::<Result<_, _>>()?;

    let mut start = vec![fit.settings[Setting::PartyBonus] / ELO_PER_LOGIT, 0.0];
    start.extend(&fit.side_advantages);
    let mut equations = NormalEquations::with_prior(&start);
    let mut matches = vec![0; start.len()];
    let mut slopes = vec![0.0; start.len()];
    let mut pair = 0;
    for match_index in 0..log.match_count() {
        let ranks = ranks(log, match_index);
        let side = sides.of_match(log, match_index).map(|(side, _)| FIRST_SIDE + side);
        let share =
            |team: usize| premade_share(log, log.seats_of(log.teams_of(match_index).start + team));
        let (first_pair, mut parties_differ) = (pair, false);
        scored_pairs(match_index, ranks.len(), |a, b| {
            if ranks[a] == ranks[b] {
                return;
            }
            let chance = replays[0][pair];
            let slope = |parameter: usize| {
                replays[1 + parameter].get(pair).map_or(0.0, |moved| (moved - chance) / NUDGE)
            };
            slopes.fill(0.0);
            (slopes[PREMADE], slopes[SPREAD]) = (slope(PREMADE), slope(SPREAD));
            if let Some(side) = side {
                slopes[side] = slope(FIRST_SIDE);
            }
            let (score, weight) = trial.results[pair];
            equations.add(&slopes, chance, score.into(), weight.into());
            parties_differ |= share(a) != share(b);
            pair += 1;
        });
        matches[PREMADE] += usize::from(parties_differ);
        if let Some(side) = side {
            matches[side] += pair - first_pair;
        }
    }

    let step = equations.step(0.0);
    let measured = |parameter: usize| Measured {
        log_odds: Estimate::normal(
            start[parameter] + step[parameter],
            equations.standard_error(parameter),
        ),
        matches: matches[parameter],
    };
    Ok(Advantages {
        premade: measured(PREMADE),
        sides: sides
            .pairs
            .iter()
            .enumerate()
            .map(|(side, &labels)| (labels, measured(FIRST_SIDE + side)))
            .collect(),
        labels_reveal_result: sides.reveal_result,
    })
}
