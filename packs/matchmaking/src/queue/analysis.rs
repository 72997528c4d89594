//! The whole queue analysis, in order.

use questline_core::monitor::{Cancelled, Monitor};

use super::{QueueFindings, QueueSettings, demand, fit, sweep, waits};
use crate::match_log::MatchLog;
use crate::skill_history::SkillHistory;
use crate::tickets::Tickets;

/// The most players that a simulated match holds, which is also FlexMatch's limit.
const MAX_MATCH_PLAYERS: usize = 200;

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
