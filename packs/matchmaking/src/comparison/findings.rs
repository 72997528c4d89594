//! What a comparison found.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;
use crate::quality::Period;

/// A change this many times the 95% margin is found four times in five.
const DETECTABLE_MARGINS: f64 = 1.43;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Comparison {
    /// The field, or `date`.
    pub by: String,
    /// For before and after: the moment of the change, in Unix seconds.
    pub date: Option<i64>,
    pub a: SideSummary,
    pub b: SideSummary,
    pub metrics: Metrics,
    /// A player came back if they played again within this many days.
    pub return_days: Option<u32>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SideSummary {
    pub label: String,
    pub matches: usize,
    pub players: usize,
    /// The days with matches. `None` in a log without times.
    pub days: Option<usize>,
    pub periods: Vec<Period>,
}

/// Each is `None` where the files do not support it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Metrics {
    pub lopsided_share: Option<Change>,
    /// In Elo points.
    pub lobby_spread: Option<Change>,
    pub wait_p90_seconds: Option<Change>,
    pub wait_median_seconds: Option<Change>,
    /// The share of tickets given up.
    pub abandon_rate: Option<Change>,
    /// The share of seats whose player quit the match.
    pub quit_rate: Option<Change>,
    /// The share of a day's players who came back.
    pub return_rate: Option<Change>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Change {
    pub a: Estimate,
    pub b: Estimate,
    /// `b` less `a`.
    pub difference: Estimate,
    /// The smallest change that this log would have shown four times in five.
    pub detectable: f64,
}

impl Change {
    /// The figure lies between 0 and `most`.
    pub(crate) fn new([a, b]: [Estimate; 2], difference: Estimate, most: f64) -> Self {
        let detectable = DETECTABLE_MARGINS * (difference.high - difference.low) / 2.0;
        Self {
            a: a.within(0.0, most),
            b: b.within(0.0, most),
            difference: difference.within(-most, most),
            detectable: detectable.min(most),
        }
    }

    /// Whether `b` is surely less than `a`, or surely greater. `Equal` when the interval holds "no change".
    pub(crate) fn direction(&self) -> Ordering {
        if self.difference.contains(0.0) {
            Ordering::Equal
        } else {
            self.difference.value.total_cmp(&0.0)
        }
    }
}

/// A reason why the difference may not come of the change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schemars(rename = "ComparisonWarning")]
pub(crate) enum Warning {
    /// Whatever else changed at the date is in the difference too.
    NoExperiment,
    /// A side has too few days to tell a change from one day being unlike another.
    FewDays,
    UnequalSizes {
        a: usize,
        b: usize,
    },
    /// Matches a day.
    UnequalTraffic {
        a: f64,
        b: f64,
    },
    /// Mean skill, in Elo points on Questline's scale.
    UnlikeSkill {
        a: f64,
        b: f64,
    },
    /// The share of seats that newcomers took.
    UnlikeExperience {
        a: f64,
        b: f64,
    },
    /// The share of seats with one value of a field.
    UnlikeMix {
        field: String,
        value: String,
        a: f64,
        b: f64,
    },
    /// The share of the later seats whose player also played before.
    OtherPlayers {
        share: f64,
    },
    /// Results alone understate a matchmade ladder, and a change in it.
    NoLoggedRating,
}
