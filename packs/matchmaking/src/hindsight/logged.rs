//! What the game's own rating says that the log's results do not.
//!
//! A player's first rating sums up matches from before the log. Later ratings mostly repeat the log's own results,
//! which must not count twice, so only the part of each change that the last result does not explain is kept.

use super::matrix;
use crate::estimate::Mean;
use crate::match_log::MatchLog;

/// Unexplained changes smaller than this, in standard deviations of the rating, are only rounding.
const MIN_OUTSIDE_CHANGE: f64 = 0.08;
/// The share of the variance of changes that the last result must explain, for the rating to be built on results.
const MIN_EXPLAINED: f64 = 0.25;
/// This many matches are enough to learn how a result moves a rating.
const SAMPLED_MATCHES: usize = 100_000;
const MAX_DEVIATIONS: f32 = 8.0;

/// Ratings here are in standard deviations from their mean.
pub(super) struct LoggedRatings {
    /// The standard deviation, in the game's points.
    pub spread: f64,
    /// By player. `None` for a player who was not rated yet at their first match.
    pub first: Vec<Option<f32>>,
    /// By seat: the sum of the player's unexplained changes so far. `None` when the results explain them all.
    pub outside_change: Option<Vec<f32>>,
}

impl LoggedRatings {
    /// `None` when the log has no ratings, or they do not vary.
    pub(super) fn read(log: &MatchLog) -> Option<Self> {
        let ratings = log.seats.rating_before.as_ref()?;
        let mut first = vec![f32::NAN; log.players.len()];
        for (&player, &rating) in log.seat_player.iter().zip(ratings).rev() {
            first[player as usize] = rating;
        }
        let placeholder = placeholder(&first);
        let is_rated = |rating: f32| rating.is_finite() && Some(rating) != placeholder;
        // A prime stride does not fall in step with the seats of a match.
        let stride = if ratings.len() > 1_000_000 { 13 } else { 1 };
        let sample = ratings.iter().step_by(stride).filter(|&&rating| is_rated(rating));
        let rated: Mean = sample.map(|&rating| f64::from(rating)).collect();
        let spread = rated.deviation().filter(|&spread| spread > 0.0)?;
        let centre = rated.value()?;
        let scale = Scale { centre: centre as f32, per_point: spread.recip() as f32, placeholder };
        let first = first.iter().map(|&rating| is_rated(rating).then(|| scale.apply(rating)));
        Some(Self {
            spread,
            first: first.collect(),
            outside_change: outside_change(log, ratings, scale),
        })
    }
}

/// The first rating that is so common that it must mean "not rated yet".
fn placeholder(first_ratings: &[f32]) -> Option<f32> {
    let mut sorted: Vec<f32> = first_ratings.iter().copied().filter(|r| r.is_finite()).collect();
    sorted.sort_unstable_by(f32::total_cmp);
    let mut runs: Vec<&[f32]> = sorted.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let commonest = runs.first()?;
    let next = runs.get(1).map_or(0, |run| run.len());
    (commonest.len() >= 10 && commonest.len() >= 3 * next).then(|| commonest[0])
}

#[derive(Clone, Copy)]
struct Scale {
    centre: f32,
    /// One over the standard deviation.
    per_point: f32,
    placeholder: Option<f32>,
}

impl Scale {
    /// A rating that is missing, or a placeholder far from all real ones, counts as the mean.
    fn apply(self, rating: f32) -> f32 {
        let deviations = (rating - self.centre) * self.per_point;
        let is_blank = Some(rating) == self.placeholder && deviations.abs() > 3.0;
        if !rating.is_finite() || is_blank {
            return 0.0;
        }
        deviations.clamp(-MAX_DEVIATIONS, MAX_DEVIATIONS)
    }
}

/// A player's last match, as a rating system would read it.
#[derive(Clone, Copy)]
struct LastMatch {
    /// NaN before their first.
    rating: f32,
    /// The result, from -1 for last place to 1 for first, and the team's lead in rating.
    causes: [f32; 2],
}

fn outside_change(log: &MatchLog, ratings: &[f32], scale: Scale) -> Option<Vec<f32>> {
    let mut products = vec![vec![1e-6, 0.0], vec![0.0, 1e-6]];
    let mut targets = vec![0.0; 2];
    let mut all_squares = 0.0;
    let sample = log.match_count().min(SAMPLED_MATCHES);
    for_each_change(log, sample, ratings, scale, |_, change, causes| {
        all_squares += f64::from(change * change);
        for row in 0..2 {
            targets[row] += f64::from(causes[row] * change);
            products[row][0] += f64::from(causes[row] * causes[0]);
            products[row][1] += f64::from(causes[row] * causes[1]);
        }
    });
    // A rating that is mostly noise only seems to follow the results, so nothing is taken out of it.
    let follows_results = targets[0].powi(2) / products[0][0] > MIN_EXPLAINED * all_squares;
    let weights = if follows_results { matrix::solve(&products, targets) } else { vec![0.0; 2] };

    let mut by_player = vec![0.0; log.players.len()];
    let mut by_seat = vec![0.0; ratings.len()];
    let mut squares = 0.0;
    for_each_change(log, log.match_count(), ratings, scale, |seat, change, causes| {
        let explained = weights[0] as f32 * causes[0] + weights[1] as f32 * causes[1];
        let total = &mut by_player[log.seat_player[seat] as usize];
        *total += change - explained;
        by_seat[seat] = *total;
        squares += f64::from(*total * *total);
    });
    let typical = (squares / ratings.len() as f64).sqrt();
    (typical > MIN_OUTSIDE_CHANGE).then_some(by_seat)
}

/// Visits each seat but a player's first, with the change of rating since their last match and its usual causes.
fn for_each_change(
    log: &MatchLog,
    matches: usize,
    ratings: &[f32],
    scale: Scale,
    mut visit: impl FnMut(usize, f32, [f32; 2]),
) {
    let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
    let mut last = vec![LastMatch { rating: f32::NAN, causes: [0.0; 2] }; log.players.len()];
    let mut lobby = Vec::new();
    let mut before = Vec::new();
    for match_index in 0..matches {
        let seats = log.seats_of_match(match_index);
        // Fetching the whole lobby first lets its slow reads overlap.
        before.clear();
        before.extend(log.seat_player[seats.clone()].iter().map(|&player| last[player as usize]));
        lobby.clear();
        lobby.extend(ratings[seats.clone()].iter().map(|&rating| scale.apply(rating)));
        let lobby_mean = mean(&lobby);
        let ranks = &log.team_rank[log.teams_of(match_index)];
        for (team, &rank) in log.teams_of(match_index).zip(ranks) {
            let places =
                log.seats_of(team).start - seats.start..log.seats_of(team).end - seats.start;
            let causes = [result(ranks, rank), mean(&lobby[places.clone()]) - lobby_mean];
            for place in places {
                let seat = seats.start + place;
                last[log.seat_player[seat] as usize] = LastMatch { rating: lobby[place], causes };
                if !before[place].rating.is_nan() {
                    visit(seat, lobby[place] - before[place].rating, before[place].causes);
                }
            }
        }
    }
}

/// The share of opponents beaten, less the share lost to. A large field is sampled.
fn result(ranks: &[u32], rank: u32) -> f32 {
    let stride = ranks.len().div_ceil(64);
    let balance: i32 = ranks.iter().step_by(stride).map(|other| other.cmp(&rank) as i32).sum();
    (balance * stride as i32) as f32 / (ranks.len() - 1) as f32
}
