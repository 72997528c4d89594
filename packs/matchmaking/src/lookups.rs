//! Figures on the chosen matches that a question may ask for, and that no section of the audit shows.

use questline_rating::engine::standings;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::abuse::Abuse;
use crate::estimate::Estimate;
use crate::match_log::{Category, MatchLog};
use crate::quality::{Yardstick, shortened};
use crate::question::{HERO, MAP, Metric, PATCH, Settled};
use crate::rating::{Effect, EffectField, PlayerRating, Ratings};
use crate::{queue, seat_share};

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
    /// The share of their matches that they won. `None` unless it was asked for.
    #[serde(default)]
    pub win_rate: Option<Estimate>,
    /// In order of the low end of their intervals, so that a few lucky matches put nobody first.
    pub best_players: Vec<BestPlayer>,
    /// The heroes that were asked about, or else the strongest. Their effects come from the whole log.
    pub heroes: Vec<Effect>,
    /// The weakest of the others, when no hero was named.
    #[serde(default)]
    pub weakest_heroes: Vec<Effect>,
    /// One side's advantage on each map that was asked about, the largest first. These too are of the whole log.
    #[serde(default)]
    pub maps: Vec<Effect>,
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
    #[serde(default)]
    pub win_rate: Option<Estimate>,
}

/// A player's rating after the last of the chosen matches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct BestPlayer {
    pub player: String,
    pub rating: Estimate,
}

/// Measures sets of seats.
struct Seats<'a> {
    log: &'a MatchLog,
    /// By seat: the share of opponents beaten. `None` unless win rates were asked for.
    results: Option<Vec<f64>>,
}

impl Lookups {
    pub(crate) fn of(
        settled: &Settled,
        log: &MatchLog,
        ratings: &Ratings,
        yardstick: &Yardstick,
        abuse: &Abuse,
    ) -> Self {
        let Settled { plan, selection, .. } = settled;
        let results = plan.metrics.contains(&Metric::Winning).then(|| results(log));
        let measure = Seats { log, results };
        let present = players_of(&selection.seats, log);
        let flagged: foldhash::HashSet<_> =
            abuse.flagged_smurfs().iter().map(|account| account.player.as_str()).collect();
        let is_flagged = |&&id: &&u32| flagged.contains(log.players.name(id));
        let [heroes, weakest_heroes] = heroes(settled, &ratings.effects);
        Self {
            players: present.len(),
            flagged_smurfs: present.iter().filter(is_flagged).count(),
            quit_rate: measure.quit_rate(&selection.seats),
            win_rate: measure.win_rate(&selection.seats),
            best_players: best_players(present, log, &ratings.after(&selection.matches, log)),
            heroes,
            weakest_heroes,
            maps: maps(settled, &ratings.effects),
            values: measure.by_value(settled, yardstick).unwrap_or_default(),
        }
    }
}

fn players_of(seats: &[u32], log: &MatchLog) -> Vec<u32> {
    let mut is_present = vec![false; log.players.len()];
    for &seat in seats {
        is_present[log.seat_player[seat as usize] as usize] = true;
    }
    (0..is_present.len() as u32).filter(|&id| is_present[id as usize]).collect()
}

/// By seat: the share of its opponents that its team beat. A draw counts half.
fn results(log: &MatchLog) -> Vec<f64> {
    let mut results = Vec::with_capacity(log.seat_player.len());
    for game in 0..log.match_count() {
        let standings = standings(&log.team_rank[log.teams_of(game)]);
        for (team, standing) in log.teams_of(game).zip(standings) {
            results.resize(log.seats_of(team).end, 0.5 + standing / 2.0);
        }
    }
    results
}

impl Seats<'_> {
    fn quit_rate(&self, seats: &[u32]) -> Option<Estimate> {
        let quit = self.log.seats.quit.as_ref()?;
        seat_share::of(seats, self.log, |seat| quit[seat].into())
    }

    fn win_rate(&self, seats: &[u32]) -> Option<Estimate> {
        let results = self.results.as_ref()?;
        seat_share::of(seats, self.log, |seat| results[seat])
    }

    /// As with `--where`, a match counts for each value that one of its players has.
    fn by_value(&self, settled: &Settled, yardstick: &Yardstick) -> Option<Vec<ValueFigures>> {
        let log = self.log;
        // A comparison has all the other figures of its two groups.
        let is_needed = settled.plan.by_column.is_some() || self.results.is_some();
        let field = settled.plan.grouped_column().filter(|_| is_needed)?;
        let column = log.seat_labels(field)?;
        let named = settled.plan.named_values(field);
        let mut matches_of = vec![Vec::new(); column.names.len()];
        let mut seats_of = vec![Vec::new(); column.names.len()];
        for (game, seat) in log.with_matches(&settled.selection.seats) {
            let id = column.ids[seat];
            if id != Category::MISSING && is_wanted(&named, column.names.name(id)) {
                matches_of[id as usize].push(game as u32);
                seats_of[id as usize].push(seat as u32);
            }
        }
        matches_of.iter_mut().for_each(Vec::dedup);
        let figures = |id: usize| {
            let balance = yardstick.balance(&matches_of[id])?;
            let seats = &seats_of[id];
            let per_match = seats.len() as f64 / balance.matches as f64;
            let long_wait = |waits: &Vec<f32>| {
                queue::p90(seats.iter().map(|&seat| waits[seat as usize]), per_match)
            };
            Some(ValueFigures {
                name: shortened(column.names.name(id as u32)),
                matches: balance.matches,
                lopsided_share: balance.lopsided_share,
                lobby_spread: balance.lobby_spread,
                wait_p90_seconds: log.seats.wait_seconds.as_ref().and_then(long_wait),
                quit_rate: self.quit_rate(seats),
                win_rate: self.win_rate(seats),
            })
        };
        let has_enough = |&id: &usize| matches_of[id].len() >= MIN_MATCHES_A_VALUE;
        Some((0..matches_of.len()).filter(has_enough).filter_map(figures).collect())
    }
}

/// A question that names no value asks about them all.
fn is_wanted(named: &[&str], value: &str) -> bool {
    named.is_empty() || named.contains(&value)
}

fn best_players(
    mut players: Vec<u32>,
    log: &MatchLog,
    ratings: &[PlayerRating],
) -> Vec<BestPlayer> {
    let rating = |id: u32| {
        let player = ratings[id as usize];
        Estimate::normal(player.rating, player.deviation)
    };
    players.sort_by(|&a, &b| rating(b).low.total_cmp(&rating(a).low));
    let standing =
        |&id: &u32| BestPlayer { player: log.players.name(id).to_owned(), rating: rating(id) };
    players.iter().take(MAX_NAMED).map(standing).collect()
}

/// The effects of the values that the plan names, within the patches that it names or else over the whole log.
fn asked_effects(
    settled: &Settled,
    effects: &[Effect],
    kind: EffectField,
    column: &str,
) -> Vec<Effect> {
    let values = settled.plan.named_values(column);
    let patches = settled.plan.named_values(PATCH);
    let is_asked = |effect: &&Effect| {
        let in_patch =
            effect.patch.as_deref().map_or(patches.is_empty(), |own| patches.contains(&own));
        effect.field == kind && in_patch && is_wanted(&values, &effect.value)
    };
    effects.iter().filter(is_asked).cloned().collect()
}

/// The heroes asked about, or else the strongest and the weakest.
fn heroes(settled: &Settled, effects: &[Effect]) -> [Vec<Effect>; 2] {
    let mut strongest = asked_effects(settled, effects, EffectField::Hero, HERO);
    strongest.sort_by(|a, b| b.points.low.total_cmp(&a.points.low));
    if !settled.plan.named_values(HERO).is_empty() {
        return [strongest, Vec::new()];
    }
    let mut weakest = strongest.split_off(MAX_NAMED.min(strongest.len().div_ceil(2)));
    weakest.sort_by(|a, b| a.points.high.total_cmp(&b.points.high));
    weakest.truncate(MAX_NAMED);
    [strongest, weakest]
}

fn maps(settled: &Settled, effects: &[Effect]) -> Vec<Effect> {
    if !settled.plan.uses(MAP) {
        return Vec::new();
    }
    let mut maps = asked_effects(settled, effects, EffectField::Map, MAP);
    maps.sort_by(|a, b| b.points.value.abs().total_cmp(&a.points.value.abs()));
    maps.truncate(MAX_NAMED.max(settled.plan.named_values(MAP).len()));
    maps
}
