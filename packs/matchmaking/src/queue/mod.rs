//! Waits as logged, and a simulated queue that trades them against match quality.

mod demand;
mod findings;
mod fit;
mod flexmatch;
mod lobby;
mod policy;
mod simulator;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod tools;
mod traffic;
mod waits;

pub(crate) use findings::*;
pub(crate) use policy::Policy;
use questline_core::monitor::{Cancelled, Monitor};

use crate::match_log::MatchLog;
use crate::skill_history::SkillHistory;
use crate::tickets::Tickets;

/// The most players that a simulated match holds, which is also FlexMatch's limit.
pub(crate) const MAX_MATCH_PLAYERS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct QueueSettings {
    /// The target for the 90th-percentile wait.
    pub wait_target_seconds: f64,
    /// A match is lopsided when its favourite's chance is above this.
    pub lopsided_above: f64,
    /// Replaces the assumed arrival rate when no waits are logged.
    pub players_per_minute: Option<f64>,
    /// Whether the game fills the seats of players who leave a running match.
    pub backfill: bool,
}

impl Default for QueueSettings {
    fn default() -> Self {
        Self {
            wait_target_seconds: 120.0,
            lopsided_above: 0.75,
            players_per_minute: None,
            backfill: false,
        }
    }
}

/// Measures the waits, fits the simulator and sweeps policies. An empty log gives a simulation on assumptions alone.
pub(crate) fn analyse(
    log: &MatchLog,
    history: &SkillHistory,
    tickets: Option<&Tickets>,
    settings: &QueueSettings,
    monitor: &dyn Monitor,
) -> Result<QueueFindings, Cancelled> {
    let survey = demand::survey(log, history, tickets, settings);
    let waits = waits::measure(
        log,
        history,
        tickets,
        survey.demand.match_players(),
        settings.wait_target_seconds,
    );
    monitor.check()?;
    let simulation = if survey.demand.match_players() > MAX_MATCH_PLAYERS {
        None
    } else {
        let fitted = fit::fit(&survey, waits.as_ref(), monitor)?;
        Some(sweep::sweep(&survey, &fitted, waits.as_ref(), settings, monitor)?)
    };
    Ok(QueueFindings {
        p90_wait_seconds: waits.as_ref().map(|waits| waits.overall.p90),
        waits,
        simulation,
    })
}
