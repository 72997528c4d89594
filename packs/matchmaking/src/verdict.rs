//! The rule that turns the lopsided share, the lobby spread and the waits into a verdict.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;
use crate::quality::{Established, QualityFindings};
use crate::queue::Waits;
use crate::thresholds::Thresholds;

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
    /// The teams are even, but the limit on a lobby's spread lies inside the spread's interval.
    LobbySpreadUncertain,
    /// The matches are balanced, but the wait target lies inside the wait's interval.
    WaitUncertain,
    TooManyLopsided,
    /// The players of one match are too far apart, however even the teams.
    LobbiesTooWide,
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
            | Self::LobbySpreadUncertain
            | Self::WaitUncertain => Verdict::Inconclusive,
            Self::TooManyLopsided | Self::LobbiesTooWide => Verdict::LowMatchQuality,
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
    /// The matches that the verdict rests on. This and the next two are `None` without a log.
    pub matches: Option<usize>,
    pub established: Option<Established>,
    pub lopsided_share: Option<Estimate>,
    /// In Elo points. Also `None` where every match has two players, since it is then only the gap between them.
    pub lobby_spread: Option<Estimate>,
    pub wait_p90_seconds: Option<Estimate>,
    pub scenarios: Scenarios,
    /// For an inconclusive verdict on a log.
    pub to_settle: Option<ToSettle>,
}

/// What would turn an inconclusive verdict into another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum ToSettle {
    /// Logging `rating_before`. More matches would not do, since results hide what a matchmaker knows.
    LogRating,
    /// A log in which players recur.
    LongerLog,
    /// About this many matches in all, if the figure stays where it is.
    MoreMatches { matches: usize },
    /// The figure is so near its limit that no log of a likely size would tell them apart.
    TooClose,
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
    pub lobby_spread: Option<f64>,
    pub wait_p90_seconds: Option<f64>,
    /// The verdict if these figures were exact.
    pub verdict: Verdict,
}

/// When more tickets than this are abandoned, the waits of the rest say too little.
const MAX_ABANDONED_SHARE: f64 = 0.25;
/// The wait target is for the 90th percentile.
const MAX_PAST_TARGET_SHARE: f64 = 0.1;
/// A figure within this share of its limit cannot be told from it, because the method itself is no more exact.
const TOO_CLOSE: f64 = 0.08;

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

/// What the matches tell the rule.
#[derive(Clone, Copy)]
struct Matches {
    count: usize,
    established: Established,
    lopsided_share: Estimate,
    lobby_spread: Option<Estimate>,
    uses_logged_rating: bool,
}

/// `quality` is `None` without a log, and `wait` when waits are not logged.
pub(crate) fn decide(
    quality: Option<&QualityFindings>,
    wait: Option<Wait>,
    thresholds: &Thresholds,
) -> Decision {
    let matches = quality.map(|quality| {
        let unknown = Estimate { value: 0.5, low: 0.0, high: 1.0 };
        let lobby_spread = quality.overall.and_then(|overall| overall.lobby_spread);
        Matches {
            count: quality.overall.map_or(0, |overall| overall.matches),
            established: quality.established,
            lopsided_share: quality.overall.map_or(unknown, |overall| overall.lopsided_share),
            lobby_spread: lobby_spread.filter(|_| quality.largest_lobby > 2),
            uses_logged_rating: quality.uses_logged_rating,
        }
    });
    decide_on(matches, wait, thresholds)
}

fn decide_on(matches: Option<Matches>, wait: Option<Wait>, thresholds: &Thresholds) -> Decision {
    let lopsided_share =
        matches.filter(|matches| matches.count > 0).map(|matches| matches.lopsided_share);
    let lobby_spread = matches.and_then(|matches| matches.lobby_spread);
    let scenario = |pick: fn(Estimate) -> f64| {
        let exact = |figure: Estimate| Estimate::normal(pick(figure), 0.0);
        let wait = wait.map(|wait| Wait { p90_seconds: exact(wait.p90_seconds), ..wait });
        let matches = matches.map(|matches| Matches {
            lopsided_share: exact(matches.lopsided_share),
            lobby_spread: lobby_spread.map(exact),
            ..matches
        });
        Scenario {
            lopsided_share: lopsided_share.map(pick),
            lobby_spread: lobby_spread.map(pick),
            wait_p90_seconds: wait.map(|wait| wait.p90_seconds.value),
            verdict: reason(matches, wait, thresholds).verdict(),
        }
    };
    let reason = reason(matches, wait, thresholds);
    Decision {
        verdict: reason.verdict(),
        reason,
        thresholds: *thresholds,
        matches: matches.map(|matches| matches.count),
        established: matches.map(|matches| matches.established),
        lopsided_share,
        lobby_spread,
        wait_p90_seconds: wait.map(|wait| wait.p90_seconds),
        scenarios: Scenarios {
            best: scenario(|figure| figure.low),
            base: scenario(|figure| figure.value),
            worst: scenario(|figure| figure.high),
        },
        to_settle: matches.and_then(|matches| to_settle(reason, matches, wait, thresholds)),
    }
}

fn reason(matches: Option<Matches>, wait: Option<Wait>, thresholds: &Thresholds) -> Reason {
    let Some(Matches { count, established, lopsided_share, lobby_spread, .. }) = matches else {
        return Reason::NoLog;
    };
    if count == 0 || established.matches < thresholds.min_established_matches {
        return Reason::TooFewEstablishedPlayers;
    }
    if lopsided_share.low > thresholds.max_lopsided_share {
        return Reason::TooManyLopsided;
    }
    if lobby_spread.is_some_and(|spread| spread.low > thresholds.max_lobby_spread) {
        return Reason::LobbiesTooWide;
    }
    if established.players < thresholds.min_established_players
        || established.share_of_matches < thresholds.min_established_share
    {
        return Reason::TooFewEstablishedPlayers;
    }
    if lopsided_share.high > thresholds.max_lopsided_share {
        return Reason::LopsidedShareUncertain;
    }
    if lobby_spread.is_some_and(|spread| spread.high > thresholds.max_lobby_spread) {
        return Reason::LobbySpreadUncertain;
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

fn to_settle(
    reason: Reason,
    matches: Matches,
    wait: Option<Wait>,
    thresholds: &Thresholds,
) -> Option<ToSettle> {
    let (figure, limit) = match reason {
        Reason::TooFewEstablishedPlayers => return Some(ToSettle::LongerLog),
        Reason::LopsidedShareUncertain | Reason::LobbySpreadUncertain
            if !matches.uses_logged_rating =>
        {
            return Some(ToSettle::LogRating);
        }
        Reason::LopsidedShareUncertain => (matches.lopsided_share, thresholds.max_lopsided_share),
        Reason::LobbySpreadUncertain => (matches.lobby_spread?, thresholds.max_lobby_spread),
        Reason::WaitUncertain => (wait?.p90_seconds, thresholds.wait_target_seconds),
        _ => return None,
    };
    let distance = (limit - figure.value).abs();
    if distance <= TOO_CLOSE * limit {
        return Some(ToSettle::TooClose);
    }
    // A margin falls with the root of the matches. Twice that many leaves room for the figure to move.
    let margin =
        if figure.value < limit { figure.high - figure.value } else { figure.value - figure.low };
    let needed = 2.0 * matches.count as f64 * (margin / distance).powi(2);
    Some(ToSettle::MoreMatches { matches: (needed as usize).next_multiple_of(100) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::queue::{WaitFigures, WaitSource};

    fn balanced() -> Matches {
        let none = Estimate::normal(0.0, 0.0);
        Matches {
            count: 1_000,
            established: Established {
                after_matches: 10,
                players: 100,
                matches: 1_000,
                share_of_matches: 1.0,
                lopsided_share: Some(none),
            },
            lopsided_share: none,
            lobby_spread: None,
            uses_logged_rating: true,
        }
    }

    #[test]
    fn an_inconclusive_verdict_says_what_would_settle_it() {
        let to_settle = |value, uses_logged_rating| {
            let lopsided_share = Estimate { value, low: value - 0.125, high: value + 0.125 };
            let matches = Matches { lopsided_share, uses_logged_rating, ..balanced() };
            let thresholds = Thresholds { max_lopsided_share: 0.25, ..Thresholds::default() };
            decide_on(Some(matches), None, &thresholds).to_settle
        };
        assert_eq!(to_settle(0.1875, true), Some(ToSettle::MoreMatches { matches: 8_000 }));
        assert_eq!(to_settle(0.1875, false), Some(ToSettle::LogRating));
        assert_eq!(to_settle(0.245, true), Some(ToSettle::TooClose));
        assert_eq!(to_settle(0.5, true), None);
    }

    #[test]
    fn tickets_that_time_out_count_against_the_wait_target() {
        let exact = |value| Estimate::normal(value, 0.0);
        let quick = exact(30.0);
        let thresholds = Thresholds::default();
        let balanced = balanced();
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
