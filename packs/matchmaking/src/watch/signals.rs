//! Everything that calls for an alert in a title's window. One cause gives one signal.

use std::collections::BTreeMap;

use questline_core::watch::{Brief, Signal, SignalKind, Spell};

use super::limits::Limit;
use super::metric::{MATCH_COUNT, Metric};
use super::moves::{Moves, Standing};
use super::scope::Scope;
use super::volume::Volume;

#[derive(Debug, Default)]
pub(super) struct Signals {
    pub holding: Vec<Signal>,
    /// The metrics whose open alert can no longer be judged.
    pub outdated: Vec<String>,
}

/// `spans` are the first and last times of each file.
pub(super) fn find(
    scope: &Scope,
    brief: &Brief,
    limits: &BTreeMap<String, f64>,
    spans: Vec<[i64; 2]>,
) -> Signals {
    let mut signals = Signals::default();
    let Some(moves) = Moves::new(scope) else { return signals };
    for metric in Metric::ALL {
        // Wider lobbies and more lopsided matches are one event, and in duels they are one measure.
        let is_duels = scope.log.seat_player.len() == 2 * scope.log.match_count();
        let is_lopsided = |signal: &Signal| signal.metric == Metric::Lopsided.name();
        let is_echo =
            metric == Metric::Spread && (is_duels || signals.holding.iter().any(is_lopsided));
        let limit = limits.get(metric.name()).map(|&limit| Limit { scope, metric, limit });
        let judge = Judge { metric, moves: &moves, limit, spells: spells_of(brief, metric.name()) };
        let is_chosen = brief.limits.contains_key(metric.name());
        judge.add_to(&mut signals, !is_echo, !is_echo || is_chosen);
    }
    if let Some(volume) = Volume::new(scope, spans, brief.now.timestamp()) {
        let open = spells_of(brief, MATCH_COUNT).into_iter().find(|spell| spell.until.is_none());
        signals.holding.extend(match open {
            Some(open) => Some(open.signal.clone()).filter(|signal| volume.holds(signal)),
            None => volume.find(),
        });
    }
    signals
}

fn spells_of<'a>(brief: &'a Brief, metric: &str) -> Vec<&'a Spell> {
    brief.spells.iter().filter(|spell| spell.signal.metric == metric).collect()
}

fn is_move(signal: &Signal) -> bool {
    matches!(signal.kind, SignalKind::Moved { .. })
}

struct Judge<'a> {
    metric: Metric,
    moves: &'a Moves<'a>,
    limit: Option<Limit<'a>>,
    spells: Vec<&'a Spell>,
}

impl Judge<'_> {
    fn add_to(&self, signals: &mut Signals, seeks_move: bool, seeks_limit: bool) {
        let open = self.spells.iter().filter(|spell| spell.until.is_none());
        let (open_move, open_limit): (Vec<_>, Vec<_>) =
            open.map(|spell| &spell.signal).partition(|signal| is_move(signal));
        let mut past_moves = self.spells.clone();
        past_moves.retain(|spell| is_move(&spell.signal));

        let moved = match open_move.first() {
            Some(&open) => match self.moves.standing(self.metric, open, &past_moves) {
                Standing::Holds => Some(open.clone()),
                Standing::Recovered => None,
                Standing::Outdated => {
                    signals.outdated.push(open.metric.clone());
                    None
                }
            },
            None if seeks_move => {
                // A move that began before the limit's alert was raised is what that alert told of.
                let is_news =
                    |moved: &Signal| open_limit.iter().all(|told| moved.since > told.seen);
                self.moves.find(self.metric, &past_moves).filter(is_news)
            }
            None => None,
        };
        let past_limit = self.limit.as_ref().and_then(|limit| match open_limit.first() {
            Some(&open) => limit.holds().then(|| open.clone()),
            None if seeks_limit && moved.is_none() && open_move.is_empty() => {
                // The week after a move's end still holds the days of that move.
                let is_after = |found: &Signal| {
                    let ends = past_moves.iter().filter_map(|spell| spell.until);
                    ends.max().is_none_or(|end| (found.seen - end).num_days() >= 7)
                };
                limit.find().filter(is_after)
            }
            None => None,
        });
        signals.holding.extend(moved.into_iter().chain(past_limit));
    }
}
