//! What can be wrong with a model, a saved state or a match.

/// Why a call was refused. A refused call changes no rating.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not the JSON that was expected.
    #[error("this is not a rating model as an audit writes it, nor saved ratings: {0}")]
    Json(#[from] serde_json::Error),
    /// A later version wrote the file.
    #[error("the model has format {0}, which this version cannot read; upgrade it")]
    Format(u32),
    /// A number in a model or in saved ratings is impossible.
    #[error("`{0}` is out of range")]
    OutOfRange(String),
    /// The match has fewer than two teams, or an empty one.
    #[error("a match needs two or more teams, each with a player")]
    TooFewPlayers,
    /// The named player holds two seats.
    #[error("{0:?} is in the match twice")]
    RepeatedPlayer(String),
    /// The outcome's ranks or scores are not one a team.
    #[error("the match has {teams} teams, but the outcome has {given} {what}")]
    NotOneATeam {
        /// `ranks` or `scores`.
        what: &'static str,
        /// How many the outcome has.
        given: usize,
        /// How many teams the match has.
        teams: usize,
    },
    /// The outcome has stats for the named player, who was not in the match.
    #[error("the outcome has stats for {0:?}, who is not in the match")]
    UnknownPlayer(String),
}

impl Error {
    /// Refuses `name` unless it `is_in_range`.
    pub(crate) fn check(name: &str, is_in_range: bool) -> Result<(), Self> {
        if is_in_range { Ok(()) } else { Err(Self::OutOfRange(name.into())) }
    }
}
