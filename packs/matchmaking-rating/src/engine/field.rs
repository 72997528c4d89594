//! Reads a ranking of any number of teams as results between pairs.

/// 1 for a win, a half for a draw and 0 for a loss.
#[inline]
pub fn score(rank: u32, opponent_rank: u32) -> f64 {
    0.5 + 0.5 * f64::from(opponent_rank.cmp(&rank) as i8)
}

/// By team: the share of its opponents that it beat, less the share that beat it.
pub fn standings(ranks: &[u32]) -> impl Iterator<Item = f64> {
    // A duel needs no sorting, and so no allocation.
    let mut sorted = if ranks.len() > 2 { ranks.to_vec() } else { Vec::new() };
    sorted.sort_unstable();
    ranks.iter().enumerate().map(move |(team, &rank)| {
        if ranks.len() == 2 {
            return 2.0 * score(rank, ranks[1 - team]) - 1.0;
        }
        let ahead = sorted.partition_point(|&other| other < rank);
        let behind = sorted.len() - sorted.partition_point(|&other| other <= rank);
        (behind as f64 - ahead as f64) / (ranks.len() - 1) as f64
    })
}

/// The pairs of teams on which a match is scored: all in a small field, and a fixed draw of two a team in a large one.
/// The choice never depends on the result.
pub fn scored_pairs(match_index: usize, teams: usize, mut visit: impl FnMut(usize, usize)) {
    if teams <= 5 {
        return (1..teams).for_each(|b| (0..b).for_each(|a| visit(a, b)));
    }
    for draw in 0..2 * teams {
        let mut hash =
            ((match_index as u64) << 32 | draw as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        hash = (hash ^ hash >> 32).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32;
        visit(draw / 2, (draw / 2 + 1 + hash as usize % (teams - 1)) % teams);
    }
}

/// Independent results that one scored pair is worth: a field of n teams holds about n - 1.
#[inline]
pub fn pair_weight(teams: usize) -> f64 {
    if teams <= 5 { 2.0 / teams as f64 } else { (teams - 1) as f64 / (2 * teams) as f64 }
}

/// Picks the opponents that a team's result is read against.
#[derive(Debug, Clone)]
pub struct Field {
    by_rank: Vec<usize>,
    max_opponents: usize,
}

/// Sixteen opponents say nearly all that a place does.
impl Default for Field {
    fn default() -> Self {
        Self::reading(16)
    }
}

impl Field {
    /// Reads a result against this many opponents at most, so that cost is linear in the field.
    pub fn reading(max_opponents: usize) -> Self {
        Self { by_rank: Vec::new(), max_opponents }
    }

    /// Takes the next match's ranks.
    #[inline]
    pub fn set(&mut self, ranks: &[u32]) {
        self.by_rank.clear();
        self.by_rank.extend(0..ranks.len());
        if ranks.len() > self.max_opponents + 1 {
            self.by_rank.sort_by_key(|&team| ranks[team]);
        }
    }

    /// The mean of `compare` over all opponents or, in a large field, over some spread evenly through the ranking.
    pub fn mean(&self, team: usize, mut compare: impl FnMut(usize) -> (f64, f64)) -> (f64, f64) {
        let teams = self.by_rank.len();
        if teams == 2 {
            return compare(1 - team);
        }
        let picks = if teams > self.max_opponents + 1 { self.max_opponents } else { teams };
        let mut first = 0.0;
        let mut second = 0.0;
        let mut count = 0.0;
        for pick in 0..picks {
            let opponent = self.by_rank[(2 * pick + 1) * teams / (2 * picks)];
            if opponent != team {
                let (a, b) = compare(opponent);
                first += a;
                second += b;
                count += 1.0;
            }
        }
        (first / count, second / count)
    }

    /// How many duels a team's result is worth. Its comparisons share its one performance, so they correlate by a third.
    #[inline]
    pub fn duels(&self) -> f64 {
        let opponents = (self.by_rank.len() - 1) as f64;
        3.0 * opponents / (opponents + 2.0)
    }
}
