//! Runs the three searches for abuse, and gathers their leads.

use questline_core::monitor::{Cancelled, Monitor};

use super::findings::{
    AbuseFindings, Deranking, LosingRun, NewAccount, TradingPair, WinTrading, listed,
};
use super::{careers, deranking, smurfs, trading};
use crate::match_log::MatchLog;
use crate::skill_history::{Evidence, SkillHistory};

const STAGE: &str = "abuse";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct AbuseSettings {
    /// The share of each kind of flag that may be expected to be wrong.
    pub false_discovery_rate: f64,
}

impl Default for AbuseSettings {
    fn default() -> Self {
        Self { false_discovery_rate: 0.05 }
    }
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
    let rate = settings.false_discovery_rate;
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
