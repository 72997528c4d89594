//! What the fit assumes about one log, and the parameters that it leaves open.

use super::logged::LoggedRatings;
use super::neighbours::Neighbours;
use super::normal::{Evidence, Normal};
use super::pairs::Pairs;
use super::terms::{self, Term, Values};
use crate::match_log::MatchLog;

/// The variance that a skill gains over a typical player's time in the log.
pub(super) const DRIFT: usize = 0;
/// The variance of skill around a player's first logged rating.
pub(super) const RATED_VARIANCE: usize = 1;
/// The variance of skill among players who start with no rating.
pub(super) const UNRATED_VARIANCE: usize = 2;
/// The parameters from here on are the weights of the terms.
pub(super) const FIRST_WEIGHT: usize = 3;

/// Skills may wander this far even where the players seem to be equal: about 120 Elo points.
const MIN_POPULATION_VARIANCE: f32 = 0.5;

/// What each further pair of a free-for-all adds to a pass, in seats.
const COST_OF_A_PAIR: usize = 2;

pub(super) struct Model<'a> {
    pub log: &'a MatchLog,
    pub pairs: Pairs,
    pub terms: Vec<Term>,
    /// By term, then by team.
    team_values: Vec<Vec<f32>>,
    /// By player: whether they had a rating at their first match.
    pub is_rated: Vec<bool>,
    /// By seat: the time since the player's last match. A typical player's add up to 1.
    pub elapsed: Vec<f32>,
    /// Without a logged rating, how alike the players of one match are: see [`Neighbours::likeness`].
    pub likeness: Option<f64>,
}

impl<'a> Model<'a> {
    pub(super) fn new(log: &'a MatchLog) -> Self {
        let ((skill_terms, is_rated, likeness), (circumstances, elapsed)) =
            rayon::join(|| skill_terms(log), || (terms::of_circumstances(log), elapsed(log)));
        let pairs = Pairs::of(log);
        let mut terms = Vec::new();
        let mut team_values = Vec::new();
        for term in skill_terms.into_iter().chain(circumstances) {
            let values = term.by_team(log);
            // Teams that are level on a rating still leave its players apart, so a rating is always kept.
            let is_used = term.is_rating && is_rated.contains(&true);
            if is_used || differs_within_a_match(log, &values) {
                terms.push(term);
                team_values.push(values);
            }
        }
        Self { log, pairs, terms, team_values, is_rated, elapsed, likeness }
    }

    /// What is believed of each parameter before any result. One that the log cannot inform has no variance.
    pub(super) fn priors(&self) -> Vec<Normal> {
        let team_size = self.log.seat_player.len() as f32 / self.log.team_rank.len().max(1) as f32;
        let variance = |mean: f32, scale: f32, is_used: bool| match is_used {
            true => Normal { mean, variance: scale * scale },
            false => Normal::default(),
        };
        let mut priors = vec![
            variance(0.0, 0.3, true),
            variance(0.15, 0.4, self.is_rated.contains(&true)),
            variance(1.3, 2.0 * team_size, self.is_rated.contains(&false)),
        ];
        priors.extend(self.terms.iter().map(|term| term.prior));
        priors
    }

    /// About how many matches, from the first, cost as much as this many seats of two-team matches.
    pub(super) fn matches_within(&self, seats: usize) -> usize {
        let matches = self.log.match_count();
        let cost = self.log.seat_player.len() + COST_OF_A_PAIR * (self.pairs.all.len() - matches);
        (matches * seats).div_ceil(cost.max(1)).min(matches)
    }

    /// By player: the belief about the unknown part of their skill, before their first match.
    pub(super) fn starting_beliefs(&self, parameters: &[f64]) -> Vec<Normal> {
        let belief = |&is_rated: &bool| {
            let parameter = if is_rated { RATED_VARIANCE } else { UNRATED_VARIANCE };
            Normal { mean: 0.0, variance: parameters[parameter] as f32 }
        };
        self.is_rated.iter().map(belief).collect()
    }

    /// By team of the first `teams`: the known part of its strength.
    pub(super) fn known_strengths(&self, parameters: &[f64], teams: usize) -> Vec<f32> {
        let mut strengths = vec![0.0; teams];
        for (values, &weight) in self.team_values.iter().zip(&parameters[FIRST_WEIGHT..]) {
            for (strength, value) in strengths.iter_mut().zip(values) {
                *strength += weight as f32 * value;
            }
        }
        strengths
    }

    /// Adds the known part of skill to the beliefs about a run of seats, which starts at `first_seat`.
    pub(super) fn add_known_skill(
        &self,
        parameters: &[f64],
        first_seat: usize,
        skills: &mut [Normal],
    ) {
        for (term, &weight) in self.terms.iter().zip(&parameters[FIRST_WEIGHT..]) {
            let weight = weight as f32;
            match &term.values {
                Values::Players(values) => {
                    for (skill, &player) in
                        skills.iter_mut().zip(&self.log.seat_player[first_seat..])
                    {
                        skill.mean += weight * values[player as usize];
                    }
                }
                Values::Seats(values) => {
                    for (skill, value) in skills.iter_mut().zip(&values[first_seat..]) {
                        skill.mean += weight * value;
                    }
                }
                Values::Teams(_) => {}
            }
            for (skill, noise) in
                skills.iter_mut().zip(term.noise.iter().flat_map(|noise| &noise[first_seat..]))
            {
                skill.variance += weight * weight * noise;
            }
        }
    }

    /// The variance that noisy terms leave in a team's strength.
    pub(super) fn known_noise(&self, parameters: &[f64], team: usize) -> f32 {
        let mut variance = 0.0;
        for (term, &weight) in self.terms.iter().zip(&parameters[FIRST_WEIGHT..]) {
            if let Some(noise) = &term.noise {
                let noise = &noise[self.log.seats_of(team)];
                variance +=
                    (weight as f32 / noise.len() as f32).powi(2) * noise.iter().sum::<f32>();
            }
        }
        variance
    }

    pub(super) fn drift(&self, parameters: &[f64]) -> Drift {
        let rating_weight = match self.terms.first() {
            Some(term) if term.is_rating => parameters[FIRST_WEIGHT],
            _ => 0.0,
        };
        let unknown = parameters[RATED_VARIANCE].max(parameters[UNRATED_VARIANCE]);
        let population = ((unknown + rating_weight.powi(2)) as f32).max(MIN_POPULATION_VARIANCE);
        Drift { rate: parameters[DRIFT] as f32 / (2.0 * population), population }
    }
}

/// Skills wander, but the population keeps its spread. Otherwise drift alone would make late matches look worse.
#[derive(Clone, Copy)]
pub(super) struct Drift {
    rate: f32,
    population: f32,
}

impl Drift {
    pub(super) fn forwards(self, belief: Normal, elapsed: f32) -> Normal {
        let (kept, added) = self.over(elapsed);
        Normal { mean: kept * belief.mean, variance: kept * kept * belief.variance + added }
    }

    pub(super) fn backwards(self, evidence: Evidence, elapsed: f32) -> Evidence {
        let (kept, added) = self.over(elapsed);
        let scale = kept / (1.0 + added * evidence.precision);
        Evidence { precision: evidence.precision * kept * scale, shift: evidence.shift * scale }
    }

    /// The share of a skill that is kept, and the variance that is added.
    fn over(self, elapsed: f32) -> (f32, f32) {
        let lost = (self.rate * elapsed).min(1.0);
        (1.0 - lost, self.population * lost * (2.0 - lost))
    }
}

/// The terms that stand for skill, who is rated, and the likeness of lobbies where no rating is logged.
fn skill_terms(log: &MatchLog) -> (Vec<Term>, Vec<bool>, Option<f64>) {
    if let Some(logged) = LoggedRatings::read(log) {
        let is_rated = logged.first.iter().map(Option::is_some).collect();
        return (terms::of_logged(log, logged), is_rated, None);
    }
    let neighbours = Neighbours::find(log);
    let terms = terms::of_neighbours(log, &neighbours).into_iter().collect();
    (terms, vec![false; log.players.len()], Some(neighbours.likeness))
}

fn differs_within_a_match(log: &MatchLog, by_team: &[f32]) -> bool {
    (0..log.match_count()).any(|match_index| {
        let values = &by_team[log.teams_of(match_index)];
        values.iter().any(|&value| value != values[0])
    })
}

/// Skill moves both with play and with the calendar, so the clock counts half of each.
fn elapsed(log: &MatchLog) -> Vec<f32> {
    let mut last_played: Vec<Option<i64>> = vec![None; log.players.len()];
    let mut elapsed = Vec::with_capacity(log.seat_player.len());
    let mut total_seconds = 0.0;
    let mut returns = 0.0;
    for (match_index, &now) in log.played_at.iter().enumerate() {
        for &player in &log.seat_player[log.seats_of_match(match_index)] {
            let Some(last) = last_played[player as usize].replace(now) else {
                elapsed.push(f32::NAN);
                continue;
            };
            let seconds = now.saturating_sub(last) as f32;
            elapsed.push(seconds);
            total_seconds += f64::from(seconds);
            returns += 1.0;
        }
    }
    let half_of_players = log.players.len() as f64 / 2.0;
    let per_second = if total_seconds > 0.0 { half_of_players / total_seconds } else { 0.0 };
    let per_match = half_of_players / f64::max(returns, 1.0);
    for time in &mut elapsed {
        *time = if time.is_nan() { 0.0 } else { per_match as f32 + per_second as f32 * *time };
    }
    elapsed
}
