//! What the analysis of match quality found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::trend::Trend;
use crate::estimate::Estimate;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct QualityFindings {
    /// A match is lopsided when its favourite's chance is above this.
    pub lopsided_above: f64,
    /// All matches. `None` for an empty log.
    pub overall: Option<Balance>,
    pub established: Established,
    /// Whether skills start from the game's own rating. Without it, the intervals are wider.
    #[serde(default)]
    pub uses_logged_rating: bool,
    /// The most players in one match.
    #[serde(default)]
    pub largest_lobby: usize,
    /// In time order.
    #[serde(default)]
    pub periods: Vec<Period>,
    pub trend: Option<Trend>,
    pub newcomers: Option<Finding<Newcomers>>,
    /// How many matches had a favourite at 50-55%, at 55-60%, and so on up to 100%.
    pub favourite_histogram: Vec<usize>,
    /// The same bins, with their ends.
    #[serde(default)]
    pub win_chances: Vec<ChanceBin>,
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
    TooFewNewcomers,
    /// The team labels name teams or players, not sides such as home and away.
    NoSides,
    /// One team label nearly always wins, so it was given after the match.
    LabelsRevealResult,
}

/// How even a set of matches was. A free-for-all match counts by its pairs of opponents.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Balance {
    pub matches: usize,
    /// The share that was lopsided, judged in hindsight.
    pub lopsided_share: Estimate,
    /// The same as `lopsided_share`, which now allows for what is not known of the players.
    pub possibly_lopsided_share: Estimate,
    /// The mean gap between a match's best and worst player, in Elo points.
    pub lobby_spread: Option<Estimate>,
    /// Twice the underdog's chance: 1 is an even match, and 0 a foregone one.
    pub quality: Estimate,
}

/// The matches whose favourite had a chance from `from` up to `to`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct ChanceBin {
    pub from: f64,
    pub to: f64,
    pub matches: usize,
    /// Of all matches.
    pub share: f64,
}

/// A run of matches.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Period {
    /// The first match, in Unix seconds. `None` in a log without times.
    pub from: Option<i64>,
    /// The last match.
    pub to: Option<i64>,
    /// Where its middle match lies in the log: in days from the start or, in a log without times, in matches.
    pub position: f64,
    #[serde(flatten)]
    pub balance: Balance,
}

/// New players' first matches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Newcomers {
    /// How many of each player's matches are looked at.
    pub first_matches: usize,
    pub players: usize,
    /// Whether they were told by the account's age. If not, they are those first seen after the log's first fifth.
    pub by_account_age: bool,
    /// A draw counts half, and a free-for-all by the share of opponents beaten.
    pub win_rate: Estimate,
    pub lopsided_share: Estimate,
    /// The share who play all of those matches. `None` when the log ends too soon to tell.
    pub stay: Option<Estimate>,
    pub by_match: Vec<NewcomerMatch>,
}

/// Every newcomer's match of one number.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct NewcomerMatch {
    /// 1 is a player's first match.
    pub number: usize,
    pub players: usize,
    pub win_rate: Estimate,
    pub lopsided_share: Estimate,
    /// The share of newcomers who get this far.
    pub stay: Option<Estimate>,
}

/// The matches in which most players were established. A verdict needs enough of them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Established {
    /// A player is established when the log holds more of their matches than this, or the game had rated them.
    pub after_matches: u32,
    pub players: usize,
    pub matches: usize,
    pub share_of_matches: f64,
    /// The lopsided share of those matches alone.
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
    /// A fifth of the matches, by the players' mean `rating_before`, in the game's own points.
    RatingBand {
        from: f64,
        to: f64,
    },
    /// The same where no rating is logged: in Elo points, with the average player at 1500.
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
    /// At least one player was new, and in their first matches.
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

/// Compares players who lost a blowout with players of like experience and skill who lost any other match.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct BlowoutAssociation {
    pub blowout_losses: usize,
    pub other_losses: usize,
    pub rate_in_blowouts: Estimate,
    pub rate_otherwise: Estimate,
    pub difference: Estimate,
    /// A blowout is a loss by this much or more. `None` when it is a loss as a clear underdog.
    pub margin: Option<f64>,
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
