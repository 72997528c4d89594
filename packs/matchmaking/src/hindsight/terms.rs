//! The known parts of a team's strength. The log decides how much each counts.

use super::logged::LoggedRatings;
use super::neighbours::Neighbours;
use super::normal::Normal;
use super::running::RunningMean;
use crate::match_log::MatchLog;
use crate::rating::replay::{ELO_PER_LOGIT, Prefix};
use crate::rating::sides::Sides;

const MAX_SIDES: usize = 4;
/// After this many matches, a player has made half of a beginner's gains.
const HALF_LEARNT_AFTER: f32 = 10.0;
/// Ratings with a standard deviation in this range are probably on Elo's scale.
const ELO_LIKE_SPREAD: std::ops::Range<f64> = 30.0..700.0;
/// Players of one match must be this alike before who meets whom says anything about skill.
const MIN_LIKENESS: f64 = 0.35;
const UNKNOWN_WEIGHT: Normal = Normal { mean: 0.0, variance: 1.0 };

pub(super) struct Term {
    pub values: Values,
    /// By seat, for a term that is a mean of noisy signs: the variance of its value.
    pub noise: Option<Vec<f32>>,
    /// What is believed of the term's weight before any result.
    pub prior: Normal,
    /// Whether the term measures skill itself, so that doubt about its weight is doubt about every gap.
    pub is_rating: bool,
}

/// One value for each of these.
pub(super) enum Values {
    Players(Vec<f32>),
    Seats(Vec<f32>),
    /// An advantage of the team's, which is no part of any player's skill.
    Teams(Vec<f32>),
}

impl Term {
    fn rating(values: Values, prior: Normal) -> Self {
        Self { values, noise: None, prior, is_rating: true }
    }

    fn running(mean: RunningMean, prior: Normal) -> Self {
        Self { noise: Some(mean.noise), ..Self::rating(Values::Seats(mean.values), prior) }
    }

    fn other(values: Values) -> Self {
        Self { values, noise: None, prior: UNKNOWN_WEIGHT, is_rating: false }
    }

    /// The term's value for each team: the mean over its players.
    pub(super) fn by_team(&self, log: &MatchLog) -> Vec<f32> {
        let mean = |team| {
            let total: f32 = match &self.values {
                Values::Teams(values) => return values[team],
                Values::Seats(values) => values[log.seats_of(team)].iter().sum(),
                Values::Players(values) => {
                    log.roster(team).iter().map(|&player| values[player as usize]).sum()
                }
            };
            total / log.seats_of(team).len() as f32
        };
        (0..log.team_rank.len()).map(mean).collect()
    }
}

pub(super) fn of_logged(log: &MatchLog, logged: LoggedRatings) -> Vec<Term> {
    // Teams that were balanced on the rating say little about its scale, so the prior matters there.
    let prior = if ELO_LIKE_SPREAD.contains(&logged.spread) {
        let mean = (logged.spread / ELO_PER_LOGIT) as f32;
        Normal { mean, variance: (0.4 * mean).powi(2) }
    } else {
        Normal { mean: 1.0, variance: 1.0 }
    };
    let first = logged.first.iter().map(|rating| rating.unwrap_or(0.0)).collect();
    let unrated = logged.first.iter().map(|rating| f32::from(rating.is_none())).collect();
    let mut terms = vec![Term::rating(Values::Players(first), prior)];
    terms.push(Term::other(Values::Players(unrated)));
    if let Some(change) = logged.outside_change {
        let prior = Normal { mean: 0.0, variance: prior.mean * prior.mean };
        // A noisy rating is best read by its mean so far, and a settled one by its latest value.
        terms.push(Term::running(RunningMean::of(log, &change, &change), prior));
        terms.push(Term::rating(Values::Seats(change), prior));
    }
    terms
}

pub(super) fn of_neighbours(log: &MatchLog, neighbours: &Neighbours) -> Option<Term> {
    let term = || Term::running(neighbours.level(log), UNKNOWN_WEIGHT);
    (neighbours.likeness > MIN_LIKENESS).then(term)
}

/// Experience, team size, parties and sides.
pub(super) fn of_circumstances(log: &MatchLog) -> Vec<Term> {
    let teams = || 0..log.team_rank.len();
    let mut terms = vec![Term::other(Values::Seats(inexperience(log)))];
    let sizes = teams().map(|team| libm::log2f(log.seats_of(team).len() as f32));
    terms.push(Term::other(Values::Teams(sizes.collect())));
    if let Some(sizes) = &log.seats.party_size {
        let premade_share = |team| {
            let sizes = &sizes[log.seats_of(team)];
            sizes.iter().filter(|&&size| size > 1).count() as f32 / sizes.len() as f32
        };
        terms.push(Term::other(Values::Teams(teams().map(premade_share).collect())));
    }
    let sides = Sides::learn(Prefix::whole(log));
    let mut on_side = vec![vec![0.0; log.team_rank.len()]; sides.pairs.len().min(MAX_SIDES)];
    for match_index in 0..log.match_count() {
        if let Some((pair, sign)) = sides.of_match(log, match_index)
            && let Some(values) = on_side.get_mut(pair)
        {
            values[log.teams_of(match_index).start] = sign as f32;
        }
    }
    terms.extend(on_side.into_iter().map(|values| Term::other(Values::Teams(values))));
    terms
}

/// By seat: 1 in a player's first match of the log, falling towards 0.
fn inexperience(log: &MatchLog) -> Vec<f32> {
    let mut played = vec![0.0; log.players.len()];
    let of_seat = |&player: &u32| {
        let played = &mut played[player as usize];
        *played += 1.0;
        HALF_LEARNT_AFTER / (HALF_LEARNT_AFTER + *played - 1.0)
    };
    log.seat_player.iter().map(of_seat).collect()
}
