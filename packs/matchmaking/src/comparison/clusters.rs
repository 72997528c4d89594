//! Intervals that hold when days differ and players recur.
//!
//! Matches of one day share its crowd and its servers, and matches of one player share that player. So errors are
//! summed within each block of time and within each player before they are squared.

use std::collections::BTreeMap;
use std::ops::Range;

use super::sides::{DAY, Sides};
use crate::estimate::{Z_95, students_95};
use crate::match_log::{MatchLog, TimePrecision};

/// With fewer days on a side, blocks are shorter than a day.
pub(super) const MIN_DAYS: usize = 3;
/// The shorter side is cut into about this many blocks, so that a run of like days mostly falls in one.
const BLOCKS_A_SIDE: usize = 12;
/// Errors are summed over runs of this many blocks, and the largest variance is taken.
const RUN_LENGTHS: [i32; 3] = [1, 2, 3];

/// One match, seat, ticket or player's day.
pub(super) struct Observation {
    pub value: f32,
    pub block: i32,
    /// The seats whose players it belongs to.
    pub seats: Range<u32>,
}

/// Cuts time into blocks.
#[derive(Clone, Copy)]
pub(super) enum Blocks {
    Seconds { start: i64, length: i64 },
    Matches { length: usize },
}

impl Blocks {
    pub(super) fn new(log: &MatchLog, sides: &Sides) -> Self {
        let days = sides.both().map(|side| side.days(log).unwrap_or(0));
        let spans = sides.both().map(|side| side.span(log));
        let seconds =
            spans.iter().map(|[first, last]| last.saturating_sub(*first)).min().unwrap_or(0);
        let start = spans[1][0].div_euclid(DAY) * DAY;
        let length = seconds / BLOCKS_A_SIDE as i64;
        if days[0].min(days[1]) >= MIN_DAYS {
            return Self::Seconds { start, length: (length / DAY + 1) * DAY };
        }
        if log.time_precision == TimePrecision::Time && length > 0 {
            return Self::Seconds { start, length };
        }
        let reach = sides.both().map(|side| side.matches[side.matches.len() - 1] - side.matches[0]);
        Self::Matches { length: reach[0].min(reach[1]) as usize / BLOCKS_A_SIDE + 1 }
    }

    pub(super) fn of_match(self, log: &MatchLog, match_index: usize) -> i32 {
        match self {
            Self::Matches { length } => (match_index / length) as i32,
            Self::Seconds { .. } => self.of_time(log.played_at[match_index]).unwrap_or(0),
        }
    }

    pub(super) fn of_time(self, time: i64) -> Option<i32> {
        let Self::Seconds { start, length } = self else { return None };
        Some(time.saturating_sub(start).div_euclid(length) as i32)
    }
}

/// The 95% margins of two figures and of their difference.
pub(super) struct Margins {
    pub sides: [f64; 2],
    pub difference: f64,
}

/// `error(side, value)` is how far one observation would put its side's figure out, were it the only one.
pub(super) fn margins(
    log: &MatchLog,
    observations: &[Vec<Observation>; 2],
    error: impl Fn(usize, f32) -> f64,
) -> Margins {
    let [a, b] =
        [0, 1].map(|side| Errors::sum(log, &observations[side], |value| error(side, value)));
    let sides = [a.margin(), b.margin()];
    Margins { sides, difference: b.minus(&a).margin() }
}

/// The errors of one figure, summed by cluster.
struct Errors {
    by_block: BTreeMap<i32, f64>,
    by_player: Vec<f64>,
    /// The sum of squares, with each observation once.
    squares: f64,
    /// The same, with each observation once for each of its players.
    player_squares: f64,
    /// As many equal blocks as would say as much.
    blocks: f64,
}

impl Errors {
    fn sum(log: &MatchLog, observations: &[Observation], error: impl Fn(f32) -> f64) -> Self {
        let count = observations.len() as f64;
        let mut by_block = BTreeMap::new();
        let mut by_player = vec![0.0; log.players.len()];
        let mut squares = 0.0;
        let mut player_squares = 0.0;
        let mut squared_shares = 0.0;
        for block in observations.chunk_by(|a, b| a.block == b.block) {
            let mut total = 0.0;
            for observation in block {
                let error = error(observation.value) / count;
                total += error;
                squares += error * error;
                for seat in observation.seats.clone() {
                    by_player[log.seat_player[seat as usize] as usize] += error;
                    player_squares += error * error;
                }
            }
            // A block pulls the mean towards itself, which hides a part of its error.
            let share = block.len() as f64 / count;
            *by_block.entry(block[0].block).or_default() += total / (1.0 - share).max(0.05).sqrt();
            squared_shares += share * share;
        }
        Self { by_block, by_player, squares, player_squares, blocks: 1.0 / squared_shares }
    }

    /// What the two figures share, a day or a player, cancels.
    fn minus(mut self, other: &Self) -> Self {
        for (&block, error) in &other.by_block {
            *self.by_block.entry(block).or_default() -= error;
        }
        for (own, other) in self.by_player.iter_mut().zip(&other.by_player) {
            *own -= other;
        }
        self.squares += other.squares;
        self.player_squares += other.player_squares;
        self.blocks = self.blocks.min(other.blocks);
        self
    }

    /// The sum of squares, with each run of `length` blocks as one cluster.
    fn of_runs(&self, length: i32) -> f64 {
        let mut by_run: BTreeMap<i32, f64> = BTreeMap::new();
        for (block, error) in &self.by_block {
            *by_run.entry(block.div_euclid(length)).or_default() += error;
        }
        by_run.values().map(|error| error * error).sum()
    }

    fn margin(&self) -> f64 {
        // A spell of like days may outlast a block, and then longer clusters show more.
        let of_blocks =
            RUN_LENGTHS.map(|length| self.of_runs(length)).into_iter().fold(0.0, f64::max);
        let of_players: f64 = self.by_player.iter().map(|error| error * error).sum();
        let of_recurring = (of_players - self.player_squares).max(0.0);
        let quantile = students_95((self.blocks - 1.0).max(1.0));
        let over_time = (quantile * quantile * of_blocks).max(Z_95 * Z_95 * self.squares);
        (over_time + Z_95 * Z_95 * of_recurring).sqrt()
    }
}
