//! Why rows were left out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DropReason {
    Duplicate,
    /// One player is on two teams.
    SelfMatch,
    MissingResult,
    /// Fewer than two teams.
    OneSided,
    MissingPlayer,
    MissingTeam,
    MissingMatchId,
    MissingTime,
    /// Teammates have different results, or every side won.
    ConflictingResult,
    /// Rows of one match are more than a day apart.
    ConflictingTime,
    /// A repeated header, a note, a total or a spectator.
    NotData,
    /// Stopped at its start, to be played again.
    Remake,
    /// One side gave it up, or was disqualified.
    Forfeit,
    /// One side did not come, or had a bye.
    Walkover,
    /// Cancelled, aborted or struck out.
    Annulled,
    /// Unfinished, or not yet played.
    NoWinner,
}

impl DropReason {
    pub(crate) fn is_not_played(self) -> bool {
        matches!(
            self,
            Self::Remake | Self::Forfeit | Self::Walkover | Self::Annulled | Self::NoWinner
        )
    }
}
