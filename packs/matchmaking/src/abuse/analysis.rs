//! Runs the three searches for abuse, and gathers their leads.

use questline_core::monitor::{Cancelled, Monitor};

use super::findings::{
    AbuseFindings, Deranking, LosingRun, NewAccount, TradingPair, WinTrading, listed,
};
use super::{careers, deranking, smurfs, trading};
use crate::match_log::MatchLog;
use crate::skill_history::{Evidence, SkillHistory};

const STAGE: &str = "abuse";

const USUAL_RATE: f64 = 0.05;
/// Style blurs what stats say of one player in a team, so few accounts ever get surer than this allows.
const RATE_WITH_TEAM_STATS: f64 = 0.07;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct AbuseSettings {
    /// The share of each kind of flag that may be expected to be wrong. `None` leaves it to the kind of log.
    pub false_discovery_rate: Option<f64>,
}

/// The findings, and the full lists behind them, strongest lead first.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Abuse {
    pub findings: AbuseFindings,
    /// Every new account, flagged or not.
    pub new_accounts: Vec<NewAccount>,
    pub trading_pairs: Vec<TradingPair>,
    pub losing_runs: Vec<LosingRun>,
}

impl Abuse {
    /// The rows of `flagged.csv`.
    pub(crate) fn flagged_smurfs(&self) -> &[NewAccount] {
        &self.new_accounts[..self.findings.smurfs.flagged]
    }
}

pub(crate) fn analyse(
    log: &MatchLog,
    history: &SkillHistory,
    evidence: &Evidence,
    settings: &AbuseSettings,
    monitor: &dyn Monitor,
) -> Result<Abuse, Cancelled> {
    let has_team_stats =
        !evidence.seat_performance.is_empty() && log.seat_player.len() > log.team_rank.len();
    let default_rate = if has_team_stats { RATE_WITH_TEAM_STATS } else { USUAL_RATE };
    let rate = settings.false_discovery_rate.unwrap_or(default_rate);
    let careers = careers::Careers::new(log, history, evidence);
    monitor.advance(STAGE, 1, 4)?;
    let (smurfs, new_accounts) = smurfs::find(&careers, rate, monitor)?;
    monitor.advance(STAGE, 2, 4)?;
    let (pairs_examined, trading_pairs) = trading::find(&careers, rate, monitor)?;
    monitor.advance(STAGE, 3, 4)?;
    let (players_examined, losing_runs) = deranking::find(&careers, rate, monitor)?;
    monitor.advance(STAGE, 4, 4)?;
    let findings = AbuseFindings {
        false_discovery_rate: rate,
        smurfs,
        win_trading: WinTrading {
            pairs_examined,
            flagged: trading_pairs.len(),
            leads: listed(&trading_pairs),
        },
        deranking: Deranking {
            players_examined,
            flagged: losing_runs.len(),
            leads: listed(&losing_runs),
        },
    };
    Ok(Abuse { findings, new_accounts, trading_pairs, losing_runs })
}
