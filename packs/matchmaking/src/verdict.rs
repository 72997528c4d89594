//! The rule that turns the lopsided share and the waits into a verdict.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;
use crate::quality::{Established, QualityFindings};
use crate::queue::Waits;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Thresholds {
    /// A match is lopsided when its favourite's chance is above this.
    pub lopsided_above: f64,
    /// A larger share of lopsided matches is too many.
    pub max_lopsided_share: f64,
    /// The target for the 90th percentile of waits.
    pub wait_target_seconds: f64,
    /// A player is established after this many matches.
    pub established_after: u32,
    /// Any verdict needs this many matches among mostly established players.
    pub min_established_matches: usize,
    /// A balanced verdict needs this many established players.
    pub min_established_players: usize,
    /// A balanced verdict needs this share of all matches to be among mostly established players.
    pub min_established_share: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            lopsided_above: 0.75,
            max_lopsided_share: 0.20,
            wait_target_seconds: 120.0,
            established_after: 10,
            min_established_matches: 100,
            min_established_players: 20,
            min_established_share: 0.25,
        }
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("the threshold `{name}` is {value}, but must be {range}")]
pub(crate) struct InvalidThreshold {
    name: &'static str,
    value: f64,
    range: &'static str,
}

impl Thresholds {
    /// Call this on thresholds that a user gave, before any analysis.
    pub(crate) fn validate(&self) -> Result<(), InvalidThreshold> {
        let check = |name, value: f64, is_valid: fn(f64) -> bool, range| {
            if is_valid(value) { Ok(()) } else { Err(InvalidThreshold { name, value, range }) }
        };
        let is_share = |share| (0.0..=1.0).contains(&share);
        check(
            "lopsided_above",
            self.lopsided_above,
            |chance| chance > 0.5 && chance < 1.0,
            "above 0.5 and below 1",
        )?;
        check("max_lopsided_share", self.max_lopsided_share, is_share, "from 0 to 1")?;
        check("min_established_share", self.min_established_share, is_share, "from 0 to 1")?;
        check(
            "wait_target_seconds",
            self.wait_target_seconds,
            |wait| wait > 0.0 && wait.is_finite(),
            "above 0",
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum Verdict {
    #[serde(rename = "Optimal Matchmaking")]
    Optimal,
    #[serde(rename = "Conditional (queue-time)")]
    Conditional,
    #[serde(rename = "Low Match Quality")]
    LowMatchQuality,
    Inconclusive,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    NoLog,
    TooFewEstablishedPlayers,
    /// The limit on lopsided matches lies inside the share's interval.
    LopsidedShareUncertain,
    /// The matches are balanced, but the wait target lies inside the wait's interval.
    WaitUncertain,
    TooManyLopsided,
    WaitsNotLogged,
    WaitsOverTarget,
    /// Those who got a match did not wait too long, but many gave up.
    ManyAbandon,
    BalancedAndQuick,
}

impl Reason {
    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::NoLog
            | Self::TooFewEstablishedPlayers
            | Self::LopsidedShareUncertain
            | Self::WaitUncertain => Verdict::Inconclusive,
            Self::TooManyLopsided => Verdict::LowMatchQuality,
            Self::WaitsNotLogged | Self::WaitsOverTarget | Self::ManyAbandon => {
                Verdict::Conditional
            }
            Self::BalancedAndQuick => Verdict::Optimal,
        }
    }
}

/// A verdict, with the figures that decided it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Decision {
    pub verdict: Verdict,
    pub reason: Reason,
    pub thresholds: Thresholds,
    /// Holds the lopsided share. `None` without a log.
    pub established: Option<Established>,
    pub wait_p90_seconds: Option<Estimate>,
    pub scenarios: Scenarios,
}

/// The figures at the good ends of their intervals, at their estimates, and at the bad ends.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Scenarios {
    pub best: Scenario,
    pub base: Scenario,
    pub worst: Scenario,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Scenario {
    pub lopsided_share: Option<f64>,
    pub wait_p90_seconds: Option<f64>,
    /// The verdict if these figures were exact.
    pub verdict: Verdict,
}

/// When more tickets than this are abandoned, the waits of the rest say too little.
const MAX_ABANDONED_SHARE: f64 = 0.25;
/// The wait target is for the 90th percentile.
const MAX_PAST_TARGET_SHARE: f64 = 0.1;

/// What the waits tell the rule.
#[derive(Clone, Copy)]
pub(crate) struct Wait {
    pub p90_seconds: Estimate,
    pub many_abandon: bool,
}

impl From<&Waits> for Wait {
    fn from(waits: &Waits) -> Self {
        let exceeds = |share: Option<Estimate>, limit| share.is_some_and(|share| share.low > limit);
        Self {
            p90_seconds: waits.overall.p90,
            many_abandon: exceeds(waits.abandoned_share, MAX_ABANDONED_SHARE)
                || exceeds(waits.past_target_share, MAX_PAST_TARGET_SHARE),
        }
    }
}

/// `quality` is `None` without a log, and `wait` when waits are not logged.
pub(crate) fn decide(
    quality: Option<&QualityFindings>,
    wait: Option<Wait>,
    thresholds: &Thresholds,
) -> Decision {
    decide_on(quality.map(|quality| quality.established), wait, thresholds)
}

fn decide_on(
    established: Option<Established>,
    wait: Option<Wait>,
    thresholds: &Thresholds,
) -> Decision {
    let lopsided = established.and_then(|established| established.lopsided_share);
    let scenario = |pick: fn(Estimate) -> f64| {
        let exact = |figure: Estimate| Estimate::normal(pick(figure), 0.0);
        let wait = wait.map(|wait| Wait { p90_seconds: exact(wait.p90_seconds), ..wait });
        Scenario {
            lopsided_share: lopsided.map(pick),
            wait_p90_seconds: wait.map(|wait| wait.p90_seconds.value),
            verdict: reason(established, lopsided.map(exact), wait, thresholds).verdict(),
        }
    };
    let reason = reason(established, lopsided, wait, thresholds);
    Decision {
        verdict: reason.verdict(),
        reason,
        thresholds: *thresholds,
        established,
        wait_p90_seconds: wait.map(|wait| wait.p90_seconds),
        scenarios: Scenarios {
            best: scenario(|figure| figure.low),
            base: scenario(|figure| figure.value),
            worst: scenario(|figure| figure.high),
        },
    }
}

fn reason(
    established: Option<Established>,
    lopsided: Option<Estimate>,
    wait: Option<Wait>,
    thresholds: &Thresholds,
) -> Reason {
    let Some(established) = established else { return Reason::NoLog };
    let Some(lopsided) =
        lopsided.filter(|_| established.matches >= thresholds.min_established_matches)
    else {
        return Reason::TooFewEstablishedPlayers;
    };
    if lopsided.low > thresholds.max_lopsided_share {
        return Reason::TooManyLopsided;
    }
    if established.players < thresholds.min_established_players
        || established.share_of_matches < thresholds.min_established_share
    {
        return Reason::TooFewEstablishedPlayers;
    }
    if lopsided.high > thresholds.max_lopsided_share {
        return Reason::LopsidedShareUncertain;
    }
    let target = thresholds.wait_target_seconds;
    match wait {
        None => Reason::WaitsNotLogged,
        Some(wait) if wait.p90_seconds.low > target => Reason::WaitsOverTarget,
        Some(wait) if wait.many_abandon => Reason::ManyAbandon,
        Some(wait) if wait.p90_seconds.high <= target => Reason::BalancedAndQuick,
        Some(_) => Reason::WaitUncertain,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::queue::{WaitFigures, WaitSource};

    #[test]
    fn tickets_that_time_out_count_against_the_wait_target() {
        let exact = |value| Estimate::normal(value, 0.0);
        let quick = exact(30.0);
        let thresholds = Thresholds::default();
        let balanced = Established {
            after_matches: 10,
            players: 100,
            matches: 1_000,
            share_of_matches: 1.0,
            lopsided_share: Some(exact(0.0)),
        };
        for (abandoned, past_target, verdict) in [
            (0.2, None, Verdict::Optimal),
            (0.2, Some(0.05), Verdict::Optimal),
            (0.2, Some(0.2), Verdict::Conditional),
            (0.3, None, Verdict::Conditional),
        ] {
            let waits = Waits {
                source: WaitSource::Tickets,
                overall: WaitFigures { count: 100, mean: quick, median: quick, p90: quick },
                abandoned_share: Some(exact(abandoned)),
                past_target_share: past_target.map(exact),
                segments: Vec::new(),
            };
            let decision = decide_on(Some(balanced), Some(Wait::from(&waits)), &thresholds);
            assert_eq!(decision.verdict, verdict);
            assert_eq!(decision.scenarios.best.verdict, verdict);
        }
    }
}
