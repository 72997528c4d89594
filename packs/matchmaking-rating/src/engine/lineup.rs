//! One match, as the filter reads it.

use std::ops::Range;

/// A player has offsets by mode, by role and by map, in that order.
pub const OFFSET_KINDS: usize = 3;
/// The slot of a seat whose mode, role or map is not known.
pub const NO_SLOT: u32 = u32::MAX;

/// The number of a pair of sides, and 1 when the first team has the pair's first side, or else -1.
pub type Side = (usize, f64);

/// What is known before a match. The columns are by seat and may cover a whole log; an empty one is absent.
#[derive(Debug, Clone, Copy)]
pub struct Lineup<'a> {
    /// Unix seconds.
    pub played_at: i64,
    /// For a match of two teams.
    pub side: Option<Side>,
    /// Each team's seats. One team's follow another's with no gap.
    pub teams: &'a [Range<usize>],
    /// Each player's number.
    pub players: &'a [u32],
    /// The game's own rating, or NaN.
    pub logged: &'a [f32],
    /// 1 is solo.
    pub party_sizes: &'a [u8],
    /// For each kind of offset, the number of the one that applies, or [`NO_SLOT`].
    pub slots: [&'a [u32]; OFFSET_KINDS],
}

impl Lineup<'_> {
    pub(super) fn seats(&self) -> Range<usize> {
        self.teams[0].start..self.teams[self.teams.len() - 1].end
    }
}

/// What is known after a match. An empty list is absent, and NaN is a missing value.
#[derive(Debug, Clone, Copy)]
pub struct Observed<'a> {
    /// By team of this match.
    pub ranks: &'a [u32],
    /// By team of this match.
    pub team_performance: &'a [f32],
    /// By seat, numbered as in the [`Lineup`].
    pub seat_performance: &'a [f32],
}

/// The share of a team's seats that queued in a party.
#[inline]
pub fn premade_share(party_sizes: &[u8], seats: Range<usize>) -> f64 {
    let Some(sizes) = party_sizes.get(seats) else { return 0.0 };
    sizes.iter().filter(|&&size| size > 1).count() as f64 / sizes.len() as f64
}
