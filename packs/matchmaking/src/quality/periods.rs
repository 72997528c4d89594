//! The lopsided share over time.

use super::findings::Period;
use super::yardstick::Yardstick;
use crate::match_log::{MatchLog, TimePrecision};

const MAX_PERIODS: usize = 8;
const MIN_PERIODS: usize = 3;
const MATCHES_A_PERIOD: usize = 2000;
const MIN_MATCHES_A_PERIOD: usize = 50;
const DAY: i64 = 86_400;

/// Periods of about as many matches each, so that none is too thin to read.
pub(crate) fn periods(log: &MatchLog, yardstick: &Yardstick, selected: &[u32]) -> Vec<Period> {
    let wanted = (selected.len() / MATCHES_A_PERIOD).clamp(MIN_PERIODS, MAX_PERIODS);
    let count = wanted.min(selected.len() / MIN_MATCHES_A_PERIOD).max(1);
    let mut edges: Vec<usize> =
        (1..count).map(|period| edge(log, selected, period, count)).collect();
    edges.insert(0, 0);
    edges.push(selected.len());
    let time = |match_index: u32| {
        (log.time_precision != TimePrecision::None).then(|| log.played_at[match_index as usize])
    };
    let period = |edges: &[usize]| {
        let matches = &selected[edges[0]..edges[1]];
        let balance = yardstick.balance(matches)?;
        let middle = matches[matches.len() / 2];
        let days = |time: i64| time.saturating_sub(log.played_at[0]) as f64 / DAY as f64;
        let position = time(middle).map_or(f64::from(middle), days);
        Some(Period {
            from: time(*matches.first()?),
            to: time(*matches.last()?),
            position,
            balance,
        })
    };
    edges.windows(2).filter_map(period).collect()
}

/// Where a period starts among the selected matches: at midnight, when that is near its even share.
fn edge(log: &MatchLog, selected: &[u32], period: usize, count: usize) -> usize {
    let day = |match_index: u32| log.played_at[match_index as usize].div_euclid(DAY);
    let even = period * selected.len() / count;
    let midnight = selected.partition_point(|&match_index| day(match_index) < day(selected[even]));
    if even - midnight < selected.len() / count / 2 { midnight } else { even }
}
