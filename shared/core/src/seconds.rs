//! A length of time, as settings spell it.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Timestamp;

const LONGEST: f64 = 10.0 * 365.0 * 86_400.0;

/// A positive number of seconds, which may have a fraction.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Seconds(f64);

impl Seconds {
    /// A whole number of seconds.
    pub const fn new(seconds: u32) -> Self {
        Self(seconds as f64)
    }

    /// The same length as a [`Duration`].
    pub fn duration(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }

    /// The time this long after `start`.
    pub fn after(self, start: Timestamp) -> Timestamp {
        start + self.duration().as_millis() as Timestamp
    }

    /// The time this long before `end`.
    pub fn before(self, end: Timestamp) -> Timestamp {
        end.saturating_sub(self.duration().as_millis() as Timestamp)
    }
}

impl TryFrom<f64> for Seconds {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        if (0.001..=LONGEST).contains(&seconds) {
            return Ok(Self(seconds));
        }
        Err(format!("{seconds} is not a number of seconds from 0.001 to ten years"))
    }
}

impl std::fmt::Display for Seconds {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} s", self.0)
    }
}
