//! The figures of a title's history.

use questline_core::watch::{self, Interval, Watching};
use questline_messages::messages;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comparison::Change;
use crate::estimate::Estimate;
use crate::names::{MATCHES, TICKETS};
use crate::thresholds::Thresholds;

messages!(mod text = "watch");

pub(super) const MATCH_COUNT: &str = "matches";
pub(super) const PLAYER_COUNT: &str = "players";
pub(super) const FLAG_COUNT: &str = "flags";

/// A figure that is estimated, and that can get worse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "WatchedMetric")]
pub(super) enum Metric {
    Lopsided,
    Spread,
    Wait,
    Quit,
    Stay,
}

impl Metric {
    pub(super) const ALL: [Self; 5] =
        [Self::Lopsided, Self::Spread, Self::Wait, Self::Quit, Self::Stay];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Lopsided => "lopsided_share",
            Self::Spread => "lobby_spread",
            Self::Wait => "wait_p90_seconds",
            Self::Quit => "quit_rate",
            Self::Stay => "newcomer_stay_rate",
        }
    }

    /// 1 where more is worse, and -1 where less is.
    pub(super) fn worse(self) -> f64 {
        if self == Self::Stay { -1.0 } else { 1.0 }
    }

    /// A large title shows changes too small to act on. This is the least that is worth an alert.
    pub(super) fn least_change(self, before: f64) -> f64 {
        let (absolute, relative) = match self {
            Self::Lopsided => (0.03, 0.1),
            Self::Spread => (20.0, 0.1),
            Self::Wait => (5.0, 0.2),
            Self::Quit => (0.01, 0.25),
            Self::Stay => (0.08, 0.1),
        };
        f64::max(absolute, relative * before)
    }

    pub(super) fn usual_limit(self, thresholds: &Thresholds) -> Option<f64> {
        match self {
            Self::Lopsided => Some(thresholds.max_lopsided_share),
            Self::Spread => Some(thresholds.max_lobby_spread),
            Self::Wait => Some(thresholds.wait_target_seconds),
            Self::Quit | Self::Stay => None,
        }
    }
}

/// What the pack declares to routers.
pub(crate) fn watching() -> Watching {
    let limited = |metric: Metric, label, format| {
        watch::Metric::new(metric.name(), label, format).with_limit()
    };
    let metrics = vec![
        limited(Metric::Lopsided, text::LOPSIDED_SHARE, "%"),
        watch::Metric::new(MATCH_COUNT, text::MATCHES, ".0"),
        watch::Metric::new(PLAYER_COUNT, text::PLAYERS, ".0"),
        limited(Metric::Spread, text::LOBBY_SPREAD, ".0"),
        limited(Metric::Wait, text::WAIT_P90_SECONDS, ".0"),
        limited(Metric::Quit, text::QUIT_RATE, "%"),
        limited(Metric::Stay, text::NEWCOMER_STAY_RATE, "%"),
        watch::Metric::new(FLAG_COUNT, text::FLAGS, ".0"),
    ];
    Watching { remembers: vec![MATCHES.into(), TICKETS.into()], metrics, revision: None }
}

/// Four decimals are more than any interval here supports, and keep a long history small.
pub(super) fn interval(estimate: Estimate) -> Interval {
    let Estimate { value, low, high } = estimate.map(|value| (value * 1e4).round() / 1e4);
    Interval { estimate: value, low, high }
}

pub(super) fn change(change: &Change) -> watch::Change {
    watch::Change {
        before: interval(change.a),
        after: interval(change.b),
        difference: interval(change.difference),
    }
}
