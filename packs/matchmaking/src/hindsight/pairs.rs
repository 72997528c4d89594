//! The pairs of opponents by which matches are judged: one in a two-team match, and several in a free-for-all.

use std::ops::Range;

use crate::match_log::MatchLog;
use crate::rating::replay::{pair_weight, scored_pairs};

#[derive(Debug, Clone, Copy)]
pub(super) struct Pair {
    /// The two teams' places in the match's list of teams.
    pub teams: [u32; 2],
    pub first_won: bool,
    /// The independent results that the pair is worth. A draw is worth none.
    pub weight: f32,
}

#[derive(Debug)]
pub(super) struct Pairs {
    pub all: Vec<Pair>,
    /// Each match's first pair, and then the number of pairs.
    starts: Vec<u32>,
}

impl Pairs {
    pub(super) fn of(log: &MatchLog) -> Self {
        let mut all = Vec::with_capacity(log.match_count());
        let mut starts = vec![0];
        for match_index in 0..log.match_count() {
            let ranks = &log.team_rank[log.teams_of(match_index)];
            let weight = pair_weight(ranks.len()) as f32;
            scored_pairs(match_index, ranks.len(), |a, b| {
                all.push(Pair {
                    teams: [a as u32, b as u32],
                    first_won: ranks[a] < ranks[b],
                    weight: if ranks[a] == ranks[b] { 0.0 } else { weight },
                });
            });
            starts.push(all.len() as u32);
        }
        Self { all, starts }
    }

    pub(super) fn of_match(&self, match_index: usize) -> Range<usize> {
        self.starts[match_index] as usize..self.starts[match_index + 1] as usize
    }
}
