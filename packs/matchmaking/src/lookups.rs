//! Figures on the chosen matches that a question may ask for, and that no section of the audit shows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::abuse::Abuse;
use crate::estimate::Estimate;
use crate::match_log::{Category, MatchLog};
use crate::quality::{Yardstick, shortened};
use crate::question::{HERO, Settled};
use crate::queue;
use crate::rating::{Effect, EffectField, Ratings};

/// How many players or heroes an answer names.
const MAX_NAMED: usize = 3;
/// A value with fewer matches is not ranked.
const MIN_MATCHES_A_VALUE: usize = 30;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Lookups {
    /// The players of the chosen matches who pass the filters.
    pub players: usize,
    /// Those of them who are flagged as smurfs.
    pub flagged_smurfs: usize,
    /// The share of seats whose player quit. `None` without a `quit` column.
    pub quit_rate: Option<Estimate>,
    /// In order of the low end of their intervals, so that a few lucky matches put nobody first.
    pub best_players: Vec<BestPlayer>,
    /// The heroes that were asked about, or else the strongest. Their effects come from the whole log.
    pub heroes: Vec<Effect>,
    /// One for each value of the column whose groups were asked about.
    #[serde(default)]
    pub values: Vec<ValueFigures>,
}

/// The figures of one value of a column. Waits and quitting are those of its players, and the rest of their matches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct ValueFigures {
    pub name: String,
    pub matches: usize,
    pub lopsided_share: Estimate,
    pub lobby_spread: Option<Estimate>,
    pub wait_p90_seconds: Option<Estimate>,
    pub quit_rate: Option<Estimate>,
}

/// A player's last rating, as in `ratings.csv`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct BestPlayer {
    pub player: String,
    pub rating: Estimate,
}

/// One player's seats among the chosen ones.
#[derive(Clone, Copy, Default)]
struct Tally {
    seats: u32,
    quits: u32,
}

impl Lookups {
    pub(crate) fn of(
        settled: &Settled,
        log: &MatchLog,
        ratings: &Ratings,
        yardstick: &Yardstick,
        abuse: &Abuse,
    ) -> Self {
        let seats = &settled.selection.seats;
        let tallies = tallies(seats.iter().map(|&seat| seat as usize), log);
        let present: Vec<_> =
            (0..tallies.len() as u32).filter(|&id| tallies[id as usize].seats > 0).collect();
        let column = settled.plan.by_column.as_ref().and_then(|name| log.seat_labels(name));
        let flagged: foldhash::HashSet<_> =
            abuse.flagged_smurfs().iter().map(|account| account.player.as_str()).collect();
        Self {
            players: present.len(),
            flagged_smurfs: present
                .iter()
                .filter(|&&id| flagged.contains(log.players.name(id)))
                .count(),
            quit_rate: log.seats.quit.as_ref().and_then(|_| quit_rate(&tallies)),
            best_players: best_players(present, log, ratings),
            heroes: strongest_heroes(settled.plan.values_of(HERO), &ratings.effects),
            values: column.map_or(Vec::new(), |column| by_value(&column, seats, log, yardstick)),
        }
    }
}

/// By player.
fn tallies(seats: impl Iterator<Item = usize>, log: &MatchLog) -> Vec<Tally> {
    let mut tallies = vec![Tally::default(); log.players.len()];
    for seat in seats {
        let tally = &mut tallies[log.seat_player[seat] as usize];
        tally.seats += 1;
        tally.quits += log.seats.quit.as_ref().map_or(0, |quit| quit[seat].into());
    }
    tallies
}

/// As with `--where`, a match counts for each value that one of its players has.
fn by_value(
    column: &Category,
    seats: &[u32],
    log: &MatchLog,
    yardstick: &Yardstick,
) -> Vec<ValueFigures> {
    let mut matches_of = vec![Vec::new(); column.names.len()];
    let mut seats_of = vec![Vec::new(); column.names.len()];
    for (game, seat) in log.with_matches(seats) {
        let id = column.ids[seat];
        if id != Category::MISSING {
            matches_of[id as usize].push(game as u32);
            seats_of[id as usize].push(seat);
        }
    }
    matches_of.iter_mut().for_each(Vec::dedup);
    let figures = |id: usize| {
        let balance = yardstick.balance(&matches_of[id])?;
        let seats = || seats_of[id].iter().copied();
        let per_match = seats_of[id].len() as f64 / balance.matches as f64;
        let long_wait = |waits: &Vec<f32>| queue::p90(seats().map(|seat| waits[seat]), per_match);
        Some(ValueFigures {
            name: shortened(column.names.name(id as u32)),
            matches: balance.matches,
            lopsided_share: balance.lopsided_share,
            lobby_spread: balance.lobby_spread,
            wait_p90_seconds: log.seats.wait_seconds.as_ref().and_then(long_wait),
            quit_rate: log.seats.quit.as_ref().and_then(|_| quit_rate(&tallies(seats(), log))),
        })
    };
    let ranked = (0..matches_of.len()).filter(|&id| matches_of[id].len() >= MIN_MATCHES_A_VALUE);
    ranked.filter_map(figures).collect()
}

/// Quitting is a habit, so seats count for less than independent ones would (Kish's design effect).
fn quit_rate(tallies: &[Tally]) -> Option<Estimate> {
    let seats: f64 = tallies.iter().map(|tally| f64::from(tally.seats)).sum();
    let quits: f64 = tallies.iter().map(|tally| f64::from(tally.quits)).sum();
    let rate = quits / seats;
    let surprise = |tally: &Tally| f64::from(tally.quits) - rate * f64::from(tally.seats);
    let variance_by_player: f64 = tallies.iter().map(|tally| surprise(tally).powi(2)).sum();
    // `max` also takes the place of 0 / 0, when nobody or everybody quit.
    let design_effect = (variance_by_player / (quits * (1.0 - rate))).max(1.0);
    Estimate::share(quits / design_effect, seats / design_effect)
}

fn best_players(mut players: Vec<u32>, log: &MatchLog, ratings: &Ratings) -> Vec<BestPlayer> {
    let rating = |id: u32| {
        let player = ratings.players[id as usize];
        Estimate::normal(player.rating, player.deviation)
    };
    players.sort_by(|&a, &b| rating(b).low.total_cmp(&rating(a).low));
    let standing =
        |&id: &u32| BestPlayer { player: log.players.name(id).to_owned(), rating: rating(id) };
    players.iter().take(MAX_NAMED).map(standing).collect()
}

fn strongest_heroes(asked: &[String], effects: &[Effect]) -> Vec<Effect> {
    let is_wanted = |effect: &&Effect| {
        let is_overall = effect.field == EffectField::Hero && effect.patch.is_none();
        is_overall && (asked.is_empty() || asked.contains(&effect.value))
    };
    let mut heroes: Vec<_> = effects.iter().filter(is_wanted).cloned().collect();
    heroes.sort_by(|a, b| b.points.low.total_cmp(&a.points.low));
    heroes.truncate(MAX_NAMED.max(asked.len()));
    heroes
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_quit_rates_interval_holds_when_a_few_players_do_most_of_the_quitting() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let truth = 0.1 * 0.5 + 0.9 * 0.02;
        let mut held = 0;
        for _ in 0..200 {
            let mut player = || {
                let habit = if random.random_bool(0.1) { 0.5 } else { 0.02 };
                let seats = random.random_range(1..60);
                Tally {
                    seats,
                    quits: (0..seats).filter(|_| random.random_bool(habit)).count() as u32,
                }
            };
            let tallies: Vec<_> = (0..300).map(|_| player()).collect();
            held += usize::from(quit_rate(&tallies).unwrap().contains(truth));
        }
        assert!(held >= 180, "{held}");
        assert_eq!(quit_rate(&[Tally { seats: 9, quits: 0 }]).unwrap().value, 0.0);
    }
}
