//! The measured figures at the top of an audit's report.json.

use std::collections::BTreeMap;

pub use questline_core::watch::Interval;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How even the matches were, judged in hindsight.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReportQuality")]
pub struct Quality {
    /// The share of matches with a clear favourite.
    pub lopsided_share: Interval,
    /// The mean gap between a match's best and worst player, in Elo points.
    pub lobby_spread: Interval,
    /// In time order, with about as many matches each.
    pub periods: Vec<Period>,
}

/// A run of matches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReportPeriod")]
pub struct Period {
    /// The time of its first match, in RFC 3339. Null in a log without times.
    pub from: Option<String>,
    /// The time of its last match.
    pub to: Option<String>,
    /// How many matches it holds.
    pub matches: usize,
    /// The share of them with a clear favourite.
    pub lopsided_share: Interval,
}

/// Two sets of matches on one yardstick.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReportComparison")]
pub struct Comparison {
    /// The field that tells them apart, or `date`.
    pub by: String,
    /// For before and after: the moment between them, in RFC 3339.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// The first value, or the earlier side.
    pub a: String,
    /// The second value, or the later side.
    pub b: String,
    /// Those that the files support, by name.
    pub metrics: BTreeMap<String, Change>,
}

/// One figure on both sides.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReportChange")]
pub struct Change {
    /// On the first side.
    pub a: Interval,
    /// On the second side.
    pub b: Interval,
    /// `b` less `a`.
    pub difference: Interval,
    /// The smallest change that the log would have shown four times in five.
    pub detectable: f64,
}
