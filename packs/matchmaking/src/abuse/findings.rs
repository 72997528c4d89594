//! What the abuse analysis reports. Skills are in Elo points.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;

/// The findings list this many leads of a kind.
pub(crate) const MAX_LISTED: usize = 20;

/// The first of `leads`, as many as the findings list.
pub(super) fn listed<T: Clone>(leads: &[T]) -> Vec<T> {
    leads.iter().take(MAX_LISTED).cloned().collect()
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct AbuseFindings {
    /// The limit that each kind of flag was raised under.
    pub false_discovery_rate: f64,
    pub smurfs: Smurfs,
    pub win_trading: WinTrading,
    pub deranking: Deranking,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Smurfs {
    pub recognised_by: NewnessSign,
    pub new_accounts: usize,
    /// `None` when too few new accounts played enough to be compared. No account is then judged.
    pub population: Option<NewcomerPopulation>,
    pub flagged: usize,
    /// How many of the flagged accounts are expected to be honest.
    pub expected_false_flags: f64,
    /// The share of all matches that hold one of a flagged account's judged matches.
    pub affected_match_share: f64,
    /// The likeliest flagged accounts.
    pub leads: Vec<NewAccount>,
    /// How far above newcomers a smurf must be for about half of them to be flagged, in a typical new account's matches.
    #[serde(default)]
    pub detectable_gap: Option<f64>,
    /// Nobody is flagged, and a plain smurf would not have been either. `flagged` then says nothing.
    #[serde(default)]
    pub cannot_be_seen: bool,
    /// Whether scores or stats were weighed beside results.
    #[serde(default)]
    pub uses_stats: bool,
    /// The new accounts that were not flagged, to set the flagged ones against.
    #[serde(default)]
    pub other_newcomers: Option<OtherNewcomers>,
}

/// A new account's fitted skill after some matches.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SkillAfter {
    pub matches: usize,
    pub skill: f64,
}

/// Medians over the unflagged new accounts that played enough to be compared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct OtherNewcomers {
    pub win_rate: f64,
    pub kill_death_ratio: Option<f64>,
    /// The fitted skill over their first matches.
    pub skill_by_match: Vec<SkillAfter>,
    /// The same for the strongest of them: the 95th percentile.
    pub high_skill_by_match: Vec<SkillAfter>,
}

/// How new accounts were told from those that played before the log began.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NewnessSign {
    CreationDate,
    /// Their first `rating_before` is the game's starting rating.
    StartingRating,
    /// They first appear later than their pace of play explains. A returning veteran looks the same.
    #[default]
    LateArrival,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct NewcomerPopulation {
    /// The median skill of honest newcomers.
    pub typical_skill: f64,
    pub skill_spread: f64,
    /// The share of new accounts that are smurfs, flagged or not.
    pub smurf_share: Estimate,
}

/// A new account's first matches, and what they suggest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct NewAccount {
    pub player: String,
    /// That it is a smurf.
    pub probability: f64,
    /// The matches judged: its first 100 at most.
    pub matches: usize,
    /// A draw is half a win. Among more than two teams, the share of rivals beaten.
    pub win_rate: f64,
    /// What a typical newcomer would have scored in the same matches.
    pub expected_win_rate: f64,
    /// The skill that those matches point to, less a typical newcomer's.
    pub skill_above_newcomers: f64,
    /// The game's own rating before the last of those matches, less that before the first.
    pub rating_gain: Option<f64>,
    pub kill_death_ratio: Option<f64>,
    /// At its first match.
    pub account_age_days: Option<f64>,
    /// The skill that scores and stats alone point to, less a typical newcomer's.
    #[serde(default)]
    pub stats_above_newcomers: Option<f64>,
    /// The judged matches in order: W, L, or D for a draw or a match of more than two teams.
    #[serde(default)]
    pub results: String,
    /// For the likeliest few, the fitted skill over their first matches.
    #[serde(default)]
    pub skill_by_match: Vec<SkillAfter>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct WinTrading {
    /// Pairs that met far more often than their other pairings explain.
    pub pairs_examined: usize,
    pub flagged: usize,
    pub leads: Vec<TradingPair>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct TradingPair {
    /// The one who won more.
    pub winner: String,
    pub loser: String,
    pub pattern: TradingPattern,
    /// Draws are left out.
    pub meetings: usize,
    pub wins: usize,
    pub expected_wins: f64,
    /// How many times likelier the results are if staged, as a power of ten.
    pub log10_evidence: f64,
    /// The winner's result, W or L, in each of the first 100 meetings.
    #[serde(default)]
    pub results: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TradingPattern {
    OneWay,
    TakingTurns,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Deranking {
    /// Players with enough two-team matches to be judged.
    pub players_examined: usize,
    pub flagged: usize,
    pub leads: Vec<LosingRun>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct LosingRun {
    pub player: String,
    pub first_match_id: String,
    /// Draws are left out.
    pub matches: usize,
    pub losses: usize,
    /// At the skill that the player had shown before the run.
    pub expected_losses: f64,
    pub quits: Option<usize>,
    /// How many times likelier the run is if thrown, as a power of ten.
    pub log10_evidence: f64,
}
