//! What the queue analysis reports. Times are in seconds and skills in Elo points.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Policy;
use crate::estimate::Estimate;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct QueueFindings {
    /// Measured, never simulated: the figure for the verdict. `None` when no waits are logged.
    pub p90_wait_seconds: Option<Estimate>,
    pub waits: Option<Waits>,
    /// `None` when the usual match holds more than 200 players, and for a scheduled competition.
    pub simulation: Option<Simulation>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Waits {
    pub source: WaitSource,
    pub overall: WaitFigures,
    /// The share of tickets given up. `None` without tickets' outcomes.
    pub abandoned_share: Option<Estimate>,
    /// The share of tickets, matched or not, that waited past the target. `None` if all of those were matched.
    pub past_target_share: Option<Estimate>,
    /// At most 12 of a kind; a segment needs 30 waits.
    pub segments: Vec<WaitSegment>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WaitSource {
    /// One wait a ticket that was not abandoned.
    Tickets,
    /// One wait a player a match.
    MatchLog,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct WaitFigures {
    pub count: u64,
    pub mean: Estimate,
    pub median: Estimate,
    pub p90: Estimate,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct WaitSegment {
    pub kind: SegmentKind,
    /// The region's or mode's name, a party size, a range of skill (`1400–1599`) or of hours (`08–11`).
    pub label: String,
    pub waits: WaitFigures,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SegmentKind {
    Region,
    Mode,
    PartySize,
    SkillBand,
    HourUtc,
}

/// Every figure here is simulated, except those named `logged`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Simulation {
    pub inputs: SimulationInputs,
    /// The simulated queue beside the logged one.
    pub checks: Vec<Check>,
    /// Whether waits are logged and every check agrees. If not, the rest is a rough guide.
    pub reproduces_log: bool,
    /// The policy that best imitates the log. The game's real rules are not known.
    pub current: PolicyOutcome,
    /// Policies that no other beats on wait, skill range and abandonment at once, from the shortest wait.
    pub frontier: Vec<FrontierPoint>,
    pub recommendation: Recommendation,
    /// Set when even the recommended policy leaves too many matches lopsided.
    #[serde(default)]
    pub shortfall: Option<Shortfall>,
}

/// Why no policy brings the lopsided share within its limit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Shortfall {
    pub max_lopsided_share: f64,
    /// The share that the ratings' errors alone give, were every match rated even.
    pub share_at_equal_ratings: f64,
    /// `None` when the ratings are the cause, or when even 64 times the players would not do.
    pub busier_queue: Option<BusierQueue>,
}

/// The first doubling of the arrivals at which some policy keeps within both limits.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct BusierQueue {
    pub players_per_minute: f64,
    pub lopsided_share: f64,
    pub p90_wait: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SimulationInputs {
    pub teams: usize,
    pub team_size: usize,
    pub regions: usize,
    /// Arrivals in one mode's queue.
    pub players_per_minute: Input,
    /// The same rate as the tickets or the log show it, when they have times.
    pub logged_players_per_minute: Option<f64>,
    /// How many times faster the busiest quarter of the players arrive than the quietest.
    pub busy_to_quiet: Input,
    /// The part of every wait that no policy changes, such as starting a server.
    pub setup_seconds: Input,
    pub skill_spread: Input,
    /// The share of tickets with more than one player.
    pub party_share: Input,
    /// How long a player waits, on average, before giving up.
    pub mean_patience_seconds: Input,
    /// The share of seats that are left and offered for backfill. `None` without backfill.
    pub leave_share: Option<Input>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Input {
    pub value: f64,
    pub basis: Basis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Basis {
    Measured,
    /// Chosen so that the simulator gives the logged waits.
    Fitted,
    /// Given by the user.
    Supplied,
    Assumed,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Check {
    pub figure: CheckedFigure,
    pub logged: f64,
    pub simulated: f64,
    /// Whether the fit aimed at this figure. One that it did not is the stronger check.
    pub fitted: bool,
    /// Within 25%, or within 2 seconds, 10 Elo points or 5 points of share.
    pub agrees: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CheckedFigure {
    MeanWait,
    MedianWait,
    P90Wait,
    SkillRange,
    LopsidedShare,
    AbandonedShare,
}

/// What one policy gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Outcome {
    pub mean_wait: f64,
    pub median_wait: f64,
    pub p90_wait: f64,
    /// The mean distance between a match's best and worst ticket. Lower is better.
    pub skill_range: f64,
    /// `None` unless matches have two teams.
    pub lopsided_share: Option<f64>,
    pub abandoned_share: f64,
    pub cross_region_share: f64,
    /// The share of vacated seats that were filled. `None` without backfill.
    pub backfilled_share: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct PolicyOutcome {
    pub policy: Policy,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct FrontierPoint {
    pub start_band: f64,
    pub step_seconds: f64,
    pub outcome: Outcome,
    pub recommended: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Recommendation {
    pub policy: Policy,
    /// From fresh simulations, not those that chose the policy.
    pub outcome: Outcome,
    pub meets_wait_target: bool,
    /// Whether it clearly beats `current`. If not, the advice is to leave the queue alone.
    pub worth_changing: bool,
    pub effect: Effect,
}

/// The recommended policy less the current one. Intervals cover simulation noise, not errors of the model.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Effect {
    pub p90_wait: Estimate,
    pub skill_range: Estimate,
    pub lopsided_share: Option<Estimate>,
    pub abandoned_share: Estimate,
}
