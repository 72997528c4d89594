//! Measures every effect over the whole log, and again within each patch.

use std::collections::BTreeMap;

use questline_core::monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use super::heroes::{self, Surprise};
use super::shrinkage::{Raw, median, shrink};
use crate::estimate::{Estimate, Mean};
use crate::match_log::{Category, MatchLog};
use crate::rating::findings::{Effect, EffectField};
use crate::rating::sides::Sides;

/// A side's effect, or any effect within a patch, needs this many decisive matches.
const MIN_MATCHES: usize = 20;
/// The latest patches are measured, up to this many.
const MAX_PATCHES: usize = 24;

/// `chances` is by team. `side_lifts` is by match: how much of the first team's chance came from its side.
pub(in crate::rating) fn measure(
    log: &MatchLog,
    sides: &Sides,
    chances: &[f64],
    side_lifts: &[f32],
    monitor: &dyn Monitor,
) -> Result<Vec<Effect>, Cancelled> {
    let mut all = Vec::new();
    let mut by_patch: BTreeMap<u32, Vec<Surprise>> = BTreeMap::new();
    for match_index in 0..log.match_count() {
        let teams = log.teams_of(match_index);
        let &[first, second] = &log.team_rank[teams.clone()] else { continue };
        if first == second {
            continue;
        }
        let surprise = Surprise {
            match_index,
            points: 100.0 * (f64::from(first < second) - chances[teams.start]),
        };
        all.push(surprise);
        if let Some(patch) = &log.patch {
            by_patch.entry(patch.ids[match_index]).or_default().push(surprise);
        }
    }
    by_patch.retain(|&patch, matches| {
        patch != Category::MISSING && (MIN_MATCHES..all.len()).contains(&matches.len())
    });
    let mut patches: Vec<(u32, Vec<Surprise>)> = by_patch.into_iter().collect();
    patches.sort_by_key(|(_, matches)| matches[0].match_index);
    patches.drain(..patches.len().saturating_sub(MAX_PATCHES));

    let mut periods = vec![Period { log, patch: None, matches: all }];
    for (patch, matches) in patches {
        let patch = log.patch.as_ref().map(|column| column.names.name(patch));
        periods.push(Period { log, patch, matches });
    }
    let tables = periods.par_iter().map(|period| {
        let mut effects = period.heroes(monitor)?;
        effects.extend(period.sides_and_maps(sides, side_lifts));
        Ok(effects)
    });
    Ok(tables.collect::<Result<Vec<Vec<Effect>>, Cancelled>>()?.concat())
}

/// The whole log, or one patch.
struct Period<'a> {
    log: &'a MatchLog,
    patch: Option<&'a str>,
    matches: Vec<Surprise>,
}

impl Period<'_> {
    fn effect(&self, field: EffectField, value: &str, matches: usize, points: Estimate) -> Effect {
        Effect {
            field,
            value: value.into(),
            side: None,
            patch: self.patch.map(String::from),
            matches,
            points,
        }
    }

    /// Strongest first.
    fn heroes(&self, monitor: &dyn Monitor) -> Result<Vec<Effect>, Cancelled> {
        let Some(column) = &self.log.seats.hero else { return Ok(Vec::new()) };
        let measured = heroes::measure(self.log, column, &self.matches, monitor)?;
        let raw: Vec<Raw> = measured.iter().map(|hero| hero.raw).collect();
        let mut effects = Vec::new();
        for (hero, points) in measured.iter().zip(shrink(&raw)) {
            effects.push(self.effect(
                EffectField::Hero,
                column.names.name(hero.hero),
                hero.matches,
                points,
            ));
        }
        effects.sort_by(|a, b| b.points.value.total_cmp(&a.points.value));
        Ok(effects)
    }

    /// Both teams play on the same map, so a map's effect is the advantage that one side has on it.
    fn sides_and_maps(&self, sides: &Sides, side_lifts: &[f32]) -> Vec<Effect> {
        let mut by_pair = vec![Mean::default(); sides.pairs.len()];
        let mut by_map = vec![BTreeMap::<u32, Mean>::new(); sides.pairs.len()];
        for game in &self.matches {
            let Some((pair, sign)) = sides.of_match(self.log, game.match_index) else { continue };
            let points = sign * (game.points + 100.0 * f64::from(side_lifts[game.match_index]));
            by_pair[pair].add(points);
            if let Some(maps) = &self.log.map
                && maps.ids[game.match_index] != Category::MISSING
            {
                by_map[pair].entry(maps.ids[game.match_index]).or_default().add(points);
            }
        }
        let mut effects = Vec::new();
        for ((labels, overall), maps) in sides.pairs.iter().zip(&by_pair).zip(&by_map) {
            let Some(points) = overall.estimate().filter(|_| overall.count() >= MIN_MATCHES) else {
                continue;
            };
            let [first, second] = labels.map(|label| self.log.team_labels.name(label));
            let opposite = Estimate { value: -points.value, low: -points.high, high: -points.low };
            for (label, points) in [(first, points), (second, opposite)] {
                if label != MatchLog::NO_SIDE {
                    effects.push(self.effect(EffectField::Side, label, overall.count(), points));
                }
            }
            effects.extend(self.maps(first, overall, maps));
        }
        effects
    }

    /// A rare map is pulled towards the side's advantage on the median map.
    fn maps(&self, side: &str, overall: &Mean, by_map: &BTreeMap<u32, Mean>) -> Vec<Effect> {
        let Some(column) = &self.log.map else { return Vec::new() };
        let noise = overall.deviation().unwrap_or(0.0).powi(2).max(1.0);
        let advantage = |map: &Mean| Raw {
            value: map.value().unwrap_or(0.0),
            variance: noise / map.count() as f64,
        };
        let mut raw: Vec<Raw> = by_map.values().map(advantage).collect();
        let usual = median(raw.clone());
        raw.iter_mut().for_each(|map| map.value -= usual);
        // The usual advantage is itself in doubt.
        let base = Estimate::normal(-usual, (noise / overall.count() as f64).sqrt());
        let mut effects = Vec::new();
        for ((&map, results), shrunk) in by_map.iter().zip(shrink(&raw)) {
            let effect = self.effect(
                EffectField::Map,
                column.names.name(map),
                results.count(),
                shrunk.minus(base),
            );
            effects.push(Effect { side: Some(side.into()), ..effect });
        }
        effects
    }
}
