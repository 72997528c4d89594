//! What a hero adds to a team's chance, against the same player's other picks.
//!
//! Ratings soak up the strength of a player's favourite hero, and strong players may favour a weak one. So each
//! pick counts only by how far it departs from that player's habit, which cancels both.

use std::collections::BTreeMap;

use questline_core::monitor::{Cancelled, Monitor};

use super::shrinkage::{Raw, median};
use crate::match_log::{Category, MatchLog};
use crate::rating::newton::NormalEquations;

/// The most picked heroes are measured, up to this many.
const MAX_HEROES: usize = 400;
/// Each match costs the square of the number of heroes. Past this much, only the latest matches are used.
const BUDGET: usize = 4_000_000_000;
/// A wide prior, in points of win rate, that only keeps the equations solvable.
const WIDE_PRIOR: f64 = 20.0;
/// A hero is left out when the matches say less than this share of what there is to know of it.
const MIN_RESOLUTION: f64 = 0.01;

/// A decisive two-team match.
#[derive(Debug, Clone, Copy)]
pub(super) struct Surprise {
    pub match_index: usize,
    /// The first team's result less its forecast, in points of win rate.
    pub points: f64,
}

pub(super) struct HeroEffect {
    pub hero: u32,
    pub matches: usize,
    pub raw: Raw,
}

/// Each hero's effect against the median hero.
pub(super) fn measure(
    log: &MatchLog,
    heroes: &Category,
    matches: &[Surprise],
    monitor: &dyn Monitor,
) -> Result<Vec<HeroEffect>, Cancelled> {
    let measured = most_picked(log, heroes, matches);
    let affordable = BUDGET / measured.len().pow(2).max(1);
    let matches = &matches[matches.len().saturating_sub(affordable)..];
    let picks = Picks::new(log, heroes, &measured, matches);
    let noise = matches.iter().map(|game| game.points.powi(2)).sum::<f64>() / matches.len() as f64;

    let mut equations = NormalEquations::with_prior(&vec![0.0; measured.len()]);
    let mut slopes = vec![0.0; measured.len()];
    for chunk in matches.chunks(4096) {
        monitor.check()?;
        for game in chunk {
            picks.departures(game.match_index, &mut slopes);
            equations.add_measurement(
                &slopes,
                game.points / WIDE_PRIOR,
                WIDE_PRIOR.powi(2) / noise,
            );
        }
    }

    let step = equations.step(0.0);
    let mut effects = Vec::new();
    for (index, covariances) in equations.covariance().iter().enumerate() {
        // The prior has shrunk the step to this share of the effect. Undo that, and keep only the sampling error.
        let resolution = 1.0 - covariances[index];
        let sampling = covariances[index] - covariances.iter().map(|cell| cell * cell).sum::<f64>();
        if resolution > MIN_RESOLUTION {
            let scale = WIDE_PRIOR / resolution;
            let raw =
                Raw { value: scale * step[index], variance: scale * scale * sampling.max(1e-12) };
            effects.push(HeroEffect { hero: measured[index], matches: picks.matches[index], raw });
        }
    }
    let middle = median(effects.iter().map(|effect| effect.raw).collect());
    effects.iter_mut().for_each(|effect| effect.raw.value -= middle);
    Ok(effects)
}

fn most_picked(log: &MatchLog, heroes: &Category, matches: &[Surprise]) -> Vec<u32> {
    let mut picks = vec![0_usize; heroes.names.len()];
    for game in matches {
        for &hero in &heroes.ids[log.seats_of_match(game.match_index)] {
            if hero != Category::MISSING {
                picks[hero as usize] += 1;
            }
        }
    }
    let mut picked: Vec<u32> =
        (0..picks.len() as u32).filter(|&hero| picks[hero as usize] > 0).collect();
    picked.sort_by_key(|&hero| std::cmp::Reverse(picks[hero as usize]));
    picked.truncate(MAX_HEROES);
    picked
}

/// Who picked what, with heroes numbered by their place among those measured.
struct Picks<'a> {
    log: &'a MatchLog,
    heroes: &'a Category,
    /// By the log's hero id.
    places: Vec<Option<usize>>,
    /// By player: the share of their picks that went to each hero.
    habits: Vec<Vec<(usize, f64)>>,
    /// By hero: the matches that it was in.
    matches: Vec<usize>,
}

impl<'a> Picks<'a> {
    fn new(
        log: &'a MatchLog,
        heroes: &'a Category,
        measured: &[u32],
        matches: &[Surprise],
    ) -> Self {
        let mut places = vec![None; heroes.names.len()];
        for (place, &hero) in measured.iter().enumerate() {
            places[hero as usize] = Some(place);
        }
        let mut picks =
            Self { log, heroes, places, habits: Vec::new(), matches: vec![0; measured.len()] };
        let mut counts: Vec<BTreeMap<u16, u32>> = vec![BTreeMap::new(); log.players.len()];
        let mut last_seen = vec![None; measured.len()];
        for game in matches {
            for seat in log.seats_of_match(game.match_index) {
                let Some(hero) = picks.hero_of(seat) else { continue };
                *counts[log.seat_player[seat] as usize].entry(hero as u16).or_default() += 1;
                if last_seen[hero].replace(game.match_index) != Some(game.match_index) {
                    picks.matches[hero] += 1;
                }
            }
        }
        for counts in counts {
            let total = f64::from(counts.values().sum::<u32>());
            let shares =
                counts.into_iter().map(|(hero, count)| (hero.into(), f64::from(count) / total));
            picks.habits.push(shares.collect());
        }
        picks
    }

    fn hero_of(&self, seat: usize) -> Option<usize> {
        *self.places.get(self.heroes.ids[seat] as usize)?
    }

    /// Sets, by hero, how much more than usual the first team's players picked it, less the same for the second's.
    fn departures(&self, match_index: usize, by_hero: &mut [f64]) {
        by_hero.fill(0.0);
        for (team, sign) in self.log.teams_of(match_index).zip([1.0, -1.0]) {
            for seat in self.log.seats_of(team) {
                let Some(hero) = self.hero_of(seat) else { continue };
                by_hero[hero] += sign;
                for &(usual, share) in &self.habits[self.log.seat_player[seat] as usize] {
                    by_hero[usual] -= sign * share;
                }
            }
        }
    }
}
