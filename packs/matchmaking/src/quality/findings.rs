//! What the analysis of match quality found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct QualityFindings {
    /// A match is lopsided when its favourite's chance is above this.
    pub lopsided_above: f64,
    /// All matches. `None` for an empty log.
    pub overall: Option<Balance>,
    pub established: Established,
    /// How many matches had a favourite at 50-55%, at 55-60%, and so on up to 100%.
    pub favourite_histogram: Vec<usize>,
    /// One for each dimension.
    pub breakdowns: Vec<Breakdown>,
    /// A fully premade team against solo players of the same skill.
    pub premade_advantage: Finding<Advantage>,
    pub side_advantages: Finding<Vec<SideAdvantage>>,
    pub rating_drift: Finding<RatingDrift>,
    /// Never playing again. An association, not a proven cause.
    pub leaving_after_blowouts: Finding<BlowoutAssociation>,
    /// Quitting during the match. An association, not a proven cause.
    pub quitting_in_blowouts: Finding<BlowoutAssociation>,
}

/// A result, or the reason why this log cannot give it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Finding<T> {
    Measured(T),
    Unsupported(Unsupported),
}

impl<T> Finding<T> {
    pub(crate) fn measured(&self) -> Option<&T> {
        match self {
            Self::Measured(value) => Some(value),
            Self::Unsupported(_) => None,
        }
    }
}

impl<T> From<Result<T, Unsupported>> for Finding<T> {
    fn from(result: Result<T, Unsupported>) -> Self {
        result.map_or_else(Self::Unsupported, Self::Measured)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unsupported {
    /// The log lacks the column: `region`, `mode`, `party`, `quit` or a usable `rating_before`.
    NotLogged,
    NoTimes,
    /// The log has dates, but no times of day.
    DatesOnly,
    /// Every match falls in the same group, so there is nothing to compare.
    NoVariation,
    TooFewMatches,
    /// The team labels name teams or players, not sides such as home and away.
    NoSides,
    /// One team label nearly always wins, so it was given after the match.
    LabelsRevealResult,
}

/// How even a set of matches was. A free-for-all match counts by its pairs of opponents.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Balance {
    pub matches: usize,
    /// The share that the fitted model called lopsided beforehand. It is low where the model knew little.
    pub lopsided_share: Estimate,
    /// The share that may have been lopsided, allowing for what the model did not know of the players.
    pub possibly_lopsided_share: Estimate,
    /// Twice the underdog's chance: 1 is an even match, and 0 a foregone one.
    pub quality: Estimate,
}

/// The matches in which most players were established. The verdict rests on them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Established {
    /// A player is established after this many matches.
    pub after_matches: u32,
    pub players: usize,
    pub matches: usize,
    pub share_of_matches: f64,
    /// The share called lopsided beforehand. Its interval also allows for miscalibration and for unknown skill.
    pub lopsided_share: Option<Estimate>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Dimension {
    SkillBand,
    Region,
    Mode,
    Party,
    Hour,
    Month,
    Experience,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Breakdown {
    pub dimension: Dimension,
    pub segments: Finding<Vec<Segment>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Segment {
    pub group: Group,
    #[serde(flatten)]
    pub balance: Balance,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Group {
    /// A fifth of the matches, by the players' mean skill in Elo points.
    SkillBand {
        from: f64,
        to: f64,
    },
    /// A region or a mode, in the log's own words.
    Named {
        name: String,
    },
    /// The players came from more than one region.
    MixedRegions,
    /// The cell was empty.
    Unknown,
    /// The regions or modes that are too many to list.
    Other,
    AllSolo,
    /// Every team's largest party was the same size.
    EvenParties,
    /// One team had a larger party than another.
    UnevenParties,
    /// In UTC.
    Hour {
        hour: u32,
    },
    Month {
        year: i32,
        month: u32,
    },
    /// Everything before the latest 24 months with matches.
    EarlierMonths,
    /// At least one player was not yet established.
    WithNewcomers,
    EstablishedOnly,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Advantage {
    /// The decisive matches in which one team had it.
    pub matches: usize,
    /// The chance of winning an otherwise even match, less a half: 0.03 is three points of win rate.
    pub win_rate_gain: Estimate,
    pub elo_points: Estimate,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SideAdvantage {
    /// The team label that does better.
    pub side: String,
    pub against: String,
    #[serde(flatten)]
    pub advantage: Advantage,
}

/// How the game's own rating moved over the log, in its own points.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct RatingDrift {
    /// The mean over the players active in each fifth of the matches.
    pub periods: Vec<DriftPeriod>,
    /// The last period's mean less the first's.
    pub change: Estimate,
    /// The same, for the players active in both.
    pub change_of_returning_players: Option<Estimate>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct DriftPeriod {
    /// Unix seconds; `None` in a log without times.
    pub starts_at: Option<i64>,
    pub players: usize,
    pub mean_rating: Estimate,
}

/// Compares players who lost as the underdog of a lopsided match (a blowout) with players who lost any other match.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct BlowoutAssociation {
    pub blowout_losses: usize,
    pub other_losses: usize,
    pub rate_in_blowouts: Estimate,
    pub rate_otherwise: Estimate,
    pub difference: Estimate,
}

#[cfg(test)]
impl QualityFindings {
    pub(crate) fn breakdown(&self, dimension: Dimension) -> Option<&Finding<Vec<Segment>>> {
        self.breakdowns
            .iter()
            .find(|breakdown| breakdown.dimension == dimension)
            .map(|breakdown| &breakdown.segments)
    }
}
