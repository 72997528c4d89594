//! Fits a log, and judges each of its matches under the best parameters and under others that the log allows.

use questline_core::monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use super::judge::{Judge, Judgement, Outcome};
use super::learn::learn;
use super::model::{Model, UNRATED_VARIANCE};
use super::normal::Normal;
use super::pairs::Pairs;
use super::shape;
use super::sweep::Sweeper;
use crate::match_log::MatchLog;
use crate::rating::replay::ELO_PER_LOGIT;

/// A log gets as many backward passes as fit in this many seats, within `1..=MAX_RETURNS`.
const SMOOTHED_SEATS: usize = 400_000;
const MAX_RETURNS: usize = 2;
/// Each doubt costs two more fits, so a larger log weighs its doubts on this many seats from its start.
const DOUBTED_SEATS: usize = 300_000;
/// In Elo points: how far a matchmaker's rating may be from a player's skill without the results showing it.
const HIDDEN_ERROR: f64 = 80.0;
/// In Elo points: how far apart players may be when the results cannot show it, because the teams were made even.
const HIDDEN_SPREAD: f64 = 330.0;
/// In Elo points: results that show skills this far apart were not evened out by a matchmaker.
const VISIBLE_SPREAD: f64 = 150.0;

pub(crate) struct Hindsight {
    pub(super) judge: Judge,
    pub(super) pairs: Pairs,
    /// By pair: the log-odds from earlier matches alone.
    pub(super) forecasts: Vec<f32>,
    /// By pair.
    pub(super) gaps: Vec<Normal>,
    /// By match.
    pub(super) judgements: Vec<Judgement>,
    /// The judgements with what a matchmaker may have hidden from the results. `None` where a rating is logged.
    pub(super) with_hidden: Option<Vec<Judgement>>,
    /// The judgements of the first matches at each end of each doubt.
    pub(super) doubts: Vec<[Vec<Judgement>; 2]>,
    /// The judgements of those matches under the best parameters, when they are not the whole log.
    pub(super) undoubted: Option<Vec<Judgement>>,
    /// By seat.
    skills: Vec<Normal>,
    /// By player: whether their skill starts from a rating that the game logged.
    pub is_rated: Vec<bool>,
}

impl Hindsight {
    pub(crate) fn fit(
        log: &MatchLog,
        lopsided_above: f64,
        monitor: &dyn Monitor,
    ) -> Result<Self, Cancelled> {
        let model = Model::new(log);
        let learnt = learn(&model, monitor)?;
        let best = &learnt.parameters;
        let forecasts = Sweeper::new(&model, best, log.match_count(), monitor).forecasts()?;
        let limit = libm::log(lopsided_above / (1.0 - lopsided_above));
        let scale = shape::scale_at(limit, &model.pairs, &forecasts);
        let judge = Judge::new(log.seat_player.len(), limit, scale);
        let whole = Run { model: &model, judge: &judge, matches: log.match_count(), monitor };
        let start = Run { matches: model.matches_within(DOUBTED_SEATS), ..whole };
        let hidden = Hidden::allowed(&model, best);
        let both_ends =
            |[low, high]: &[Vec<f64>; 2]| Ok([start.judgements(low)?, start.judgements(high)?]);
        let (full, doubts) = rayon::join(
            || whole.in_full(best, hidden),
            || learnt.doubts.par_iter().map(both_ends).collect::<Result<Vec<_>, Cancelled>>(),
        );
        let full = full?;
        let undoubted =
            (start.matches < whole.matches).then(|| start.judgements(best)).transpose()?;
        Ok(Self {
            is_rated: model.is_rated,
            judge,
            pairs: model.pairs,
            forecasts,
            gaps: full.gaps,
            judgements: full.judgements,
            with_hidden: hidden.map(|_| full.with_hidden),
            doubts: doubts?,
            undoubted,
            skills: full.skills,
        })
    }

    pub(crate) fn judgement(&self, match_index: usize) -> Judgement {
        self.judgements[match_index]
    }

    /// The mean and the standard deviation of a seat's skill, in log-odds from an arbitrary zero.
    pub(crate) fn skill(&self, seat: usize) -> (f32, f32) {
        (self.skills[seat].mean, self.skills[seat].variance.sqrt())
    }

    /// Whether the game's own rating is logged, and varies.
    pub(crate) fn uses_logged_rating(&self) -> bool {
        self.with_hidden.is_none()
    }
}

/// The variance that a matchmaker may have hidden from the results, when no rating is logged.
#[derive(Debug, Clone, Copy)]
struct Hidden {
    /// Of the gap between two teams.
    in_gaps: f32,
    /// Of each player's skill.
    in_lobbies: f32,
}

impl Hidden {
    fn allowed(model: &Model, parameters: &[f64]) -> Option<Self> {
        let likeness = model.likeness?;
        let variance = |elo: f64| (elo / ELO_PER_LOGIT).powi(2);
        let unseen = (1.0 - parameters[UNRATED_VARIANCE] / variance(VISIBLE_SPREAD)).max(0.0);
        let paired_by_skill = ((likeness - 0.2) / 0.3).clamp(0.0, 1.0);
        let error = variance(HIDDEN_ERROR) * unseen.max(paired_by_skill);
        // Larger teams average their errors out, but their ratings learn more slowly in about the same measure.
        let in_gaps = 2.0 * error;
        let team_size =
            model.log.seat_player.len() as f64 / model.log.team_rank.len().max(1) as f64;
        let evened_out = if team_size > 1.0 { unseen * (1.0 - likeness) } else { 0.0 };
        let in_lobbies = error * team_size.sqrt() + variance(HIDDEN_SPREAD) * evened_out;
        Some(Self { in_gaps: in_gaps as f32, in_lobbies: in_lobbies as f32 })
    }
}

#[derive(Clone, Copy)]
struct Run<'a> {
    model: &'a Model<'a>,
    judge: &'a Judge,
    /// How many matches, from the first, are looked at.
    matches: usize,
    monitor: &'a dyn Monitor,
}

#[derive(Default)]
struct Best {
    judgements: Vec<Judgement>,
    with_hidden: Vec<Judgement>,
    gaps: Vec<Normal>,
    skills: Vec<Normal>,
}

impl Run<'_> {
    fn judgements(&self, parameters: &[f64]) -> Result<Vec<Judgement>, Cancelled> {
        let mut judgements = Vec::with_capacity(self.matches);
        self.smooth(parameters, |match_index, outcome| {
            judgements.push(self.judgement(match_index, outcome, None));
        })?;
        Ok(judgements)
    }

    fn in_full(&self, parameters: &[f64], hidden: Option<Hidden>) -> Result<Best, Cancelled> {
        let mut best = Best::default();
        best.skills.reserve_exact(self.model.log.seat_player.len());
        self.smooth(parameters, |match_index, outcome| {
            best.judgements.push(self.judgement(match_index, outcome, None));
            if hidden.is_some() {
                best.with_hidden.push(self.judgement(match_index, outcome, hidden));
            }
            best.gaps.extend_from_slice(&outcome.gaps);
            best.skills.extend_from_slice(&outcome.skills);
        })?;
        Ok(best)
    }

    fn smooth(
        &self,
        parameters: &[f64],
        mut visit: impl FnMut(usize, &Outcome),
    ) -> Result<(), Cancelled> {
        let log = self.model.log;
        let returns = (SMOOTHED_SEATS / log.seat_player.len().max(1)).clamp(1, MAX_RETURNS);
        let sweeper = Sweeper::new(self.model, parameters, self.matches, self.monitor);
        let mut outcome = Outcome::default();
        sweeper.smooth(returns, |match_index, lobby| {
            outcome.read(self.model, parameters, match_index, lobby);
            visit(match_index, &outcome);
        })
    }

    fn judgement(
        &self,
        match_index: usize,
        outcome: &Outcome,
        hidden: Option<Hidden>,
    ) -> Judgement {
        let log = self.model.log;
        let hidden = hidden.unwrap_or(Hidden { in_gaps: 0.0, in_lobbies: 0.0 });
        let seats = log.seats_of_match(match_index);
        let widen = |&gap: &Normal| Normal { variance: gap.variance + hidden.in_gaps, ..gap };
        let gaps = outcome.gaps.iter().map(widen);
        self.judge.judge(gaps, self.judge.spread(seats.start, &outcome.skills, hidden.in_lobbies))
    }
}
