//! The figures of each day.

use std::collections::{BTreeMap, HashSet};

use questline_core::watch::{Day, Flag, Quantity};

use super::metric::{FLAG_COUNT, MATCH_COUNT, Metric, PLAYER_COUNT, interval};
use super::scope::Scope;
use super::window::{DAY, date_of};
use crate::abuse::Abuse;
use crate::match_log::MatchLog;

/// The point of the day that starts at a time. It has no figures when the day has no match.
pub(super) fn day(scope: &Scope, start: i64) -> Day {
    let whole_day = start..start + DAY;
    let part = scope.part(vec![whole_day]);
    let mut figures = BTreeMap::new();
    if !part.side.matches.is_empty() {
        let player_of = |&seat: &u32| scope.log.seat_player[seat as usize];
        let players: HashSet<u32> = part.side.seats.iter().map(player_of).collect();
        figures.insert(MATCH_COUNT.to_owned(), Quantity::Exact(part.side.matches.len().into()));
        figures.insert(PLAYER_COUNT.to_owned(), Quantity::Exact(players.len().into()));
        for metric in Metric::ALL {
            if let Some(figure) = scope.figure(metric, &part) {
                figures.insert(metric.name().to_owned(), Quantity::Estimated(interval(figure)));
            }
        }
    }
    Day { date: date_of(start), figures }
}

/// Gives each day the number of flagged smurfs who first played on it, unless the log could not show any.
pub(super) fn add_flags(days: &mut [Day], scope: &Scope, abuse: &Abuse) {
    let smurfs = &abuse.findings.smurfs;
    if smurfs.cannot_be_seen || smurfs.population.is_none() {
        return;
    }
    let log: &MatchLog = scope.log;
    let mut unseen: HashSet<&str> =
        abuse.flagged_smurfs().iter().map(|account| account.player.as_str()).collect();
    let mut by_date = BTreeMap::<_, usize>::new();
    for (match_index, seat) in log.with_matches(&scope.chosen.seats) {
        if !unseen.is_empty() && unseen.remove(log.players.name(log.seat_player[seat])) {
            *by_date.entry(date_of(log.played_at[match_index])).or_default() += 1;
        }
    }
    for day in days.iter_mut().filter(|day| !day.figures.is_empty()) {
        let count = by_date.get(&day.date).copied().unwrap_or(0);
        day.figures.insert(FLAG_COUNT.to_owned(), Quantity::Exact(count.into()));
    }
}

/// Every account that is suspected of anything, strongest lead of each kind first.
pub(super) fn flags(abuse: &Abuse) -> Vec<Flag> {
    let flag = |account: &String, kind: &str, probability| Flag {
        account: account.clone(),
        kind: kind.to_owned(),
        probability,
    };
    let mut flags = Vec::new();
    for account in abuse.flagged_smurfs() {
        flags.push(flag(&account.player, "smurf", Some(account.probability)));
    }
    for pair in &abuse.trading_pairs {
        flags.extend([&pair.winner, &pair.loser].map(|account| flag(account, "win_trading", None)));
    }
    for run in &abuse.losing_runs {
        flags.push(flag(&run.player, "deranking", None));
    }
    flags
}
