//! The chosen matches step by step, with the dates that are marked on them.

use std::ops::Range;

use chrono::{NaiveDate, NaiveTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::breakdown::shortened;
use super::yardstick::Yardstick;
use crate::estimate::Estimate;
use crate::match_log::{Category, MatchLog, TimePrecision};
use crate::queue;

const DAY: i64 = 86_400;
/// The lengths that a step may have, in days.
const STEP_DAYS: [i64; 10] = [1, 2, 3, 7, 14, 28, 91, 182, 364, 1820];
const MAX_STEPS: usize = 31;
const MIN_STEPS: usize = 3;
const MATCHES_A_STEP: usize = 100;
/// A step with fewer matches has no figure.
const MIN_MATCHES: usize = 20;
const MAX_PATCHES: usize = 24;

/// Match quality over time, finer than the periods.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Trend {
    /// The length of a step. Positions are then Unix seconds. Without it they count the chosen matches.
    pub step_days: Option<i64>,
    /// In order. A step with too few matches is left out.
    pub steps: Vec<Step>,
    pub marks: Vec<Mark>,
    /// The days that the user marked, and that the chosen matches do not cover.
    pub days_not_marked: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TrendStep")]
pub(crate) struct Step {
    /// Its position.
    pub start: i64,
    pub end: i64,
    /// Its first match, in Unix seconds. `None` in a log without times.
    pub from: Option<i64>,
    /// Its last match.
    pub to: Option<i64>,
    pub matches: usize,
    pub matches_a_day: Option<f64>,
    pub lopsided_share: Estimate,
    pub lobby_spread: Option<Estimate>,
    /// From the log's own waits.
    pub wait_p90_seconds: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TrendMark")]
pub(crate) struct Mark {
    pub position: i64,
    /// In Unix seconds. `None` in a log without times.
    pub date: Option<i64>,
    pub cause: Cause,
}

/// Why a place is marked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schemars(rename = "MarkCause")]
pub(crate) enum Cause {
    /// The date of `--compare`.
    Comparison,
    /// A patch's first match.
    Patch { name: String },
    /// `--mark`.
    Stated { label: String },
}

/// What a trend is made from.
pub(crate) struct Course<'a> {
    pub log: &'a MatchLog,
    pub yardstick: &'a Yardstick,
    /// The chosen matches, rising.
    pub matches: &'a [u32],
    /// The seats whose waits count, rising.
    pub seats: &'a [u32],
}

fn midnight(day: NaiveDate) -> i64 {
    day.and_time(NaiveTime::MIN).and_utc().timestamp()
}

impl Course<'_> {
    /// No step straddles the `compared` day.
    pub(crate) fn trend(
        &self,
        compared: Option<NaiveDate>,
        stated: &[(NaiveDate, String)],
    ) -> Trend {
        let by_day = self.steps_of_days(compared.map(midnight));
        let step_days = by_day.as_ref().map(|(days, _)| *days);
        let steps = by_day.map_or_else(|| self.steps_of_matches(), |(_, steps)| steps);
        let mut trend = Trend { step_days, steps, marks: Vec::new(), days_not_marked: Vec::new() };
        let stated =
            stated.iter().map(|(day, label)| (*day, Cause::Stated { label: shortened(label) }));
        for (day, cause) in compared.map(|day| (day, Cause::Comparison)).into_iter().chain(stated) {
            let time = midnight(day);
            if self.days().is_some_and(|days| days.contains(&time)) {
                let position = step_days.map_or(self.count_before(time) as i64, |_| time);
                trend.marks.push(Mark { position, date: Some(time), cause });
            } else {
                trend.days_not_marked.push(day.to_string());
            }
        }
        for (rank, name) in self.patches() {
            let date = self.time(rank);
            let position = step_days.and(date).unwrap_or(rank as i64);
            trend.marks.push(Mark { position, date, cause: Cause::Patch { name } });
        }
        trend.marks.sort_by_key(|mark| mark.position);
        trend
    }

    /// When the chosen match of this rank was played.
    fn time(&self, rank: usize) -> Option<i64> {
        let game = *self.matches.get(rank)? as usize;
        (self.log.time_precision != TimePrecision::None).then(|| self.log.played_at[game])
    }

    /// From the midnight before the first match to the one after the last.
    fn days(&self) -> Option<Range<i64>> {
        let first = self.time(0)?.div_euclid(DAY);
        let last = self.time(self.matches.len() - 1)?.div_euclid(DAY);
        Some(first.checked_mul(DAY)?..(last + 1).checked_mul(DAY)?)
    }

    fn count_before(&self, time: i64) -> usize {
        self.matches.partition_point(|&game| self.log.played_at[game as usize] < time)
    }

    fn most_steps(&self) -> usize {
        (self.matches.len() / MATCHES_A_STEP).clamp(MIN_STEPS, MAX_STEPS)
    }

    /// `None` when whole days give too few steps.
    fn steps_of_days(&self, edge: Option<i64>) -> Option<(i64, Vec<Step>)> {
        let span = self.days()?;
        let span_days = span.end.checked_sub(span.start)? / DAY;
        let days =
            STEP_DAYS.into_iter().find(|days| span_days <= days * self.most_steps() as i64)?;
        let length = days * DAY;
        let first = span.start - edge.map_or(0, |edge| (span.start - edge).rem_euclid(length));
        let step = |start: i64| {
            let positions = start.max(span.start)..start.saturating_add(length).min(span.end);
            let ranks = self.count_before(positions.start)..self.count_before(positions.end);
            let rate = ranks.len() as f64 / ((positions.end - positions.start) / DAY) as f64;
            Some(Step { matches_a_day: Some(rate), ..self.step(ranks, positions)? })
        };
        let steps: Vec<_> = (first..span.end).step_by(length as usize).filter_map(step).collect();
        (steps.len() >= MIN_STEPS).then_some((days, steps))
    }

    fn steps_of_matches(&self) -> Vec<Step> {
        let count = self.most_steps();
        let edge = |step: usize| step * self.matches.len() / count;
        let step =
            |step| self.step(edge(step)..edge(step + 1), edge(step) as i64..edge(step + 1) as i64);
        (0..count).filter_map(step).collect()
    }

    fn step(&self, ranks: Range<usize>, positions: Range<i64>) -> Option<Step> {
        let matches = Some(&self.matches[ranks.clone()]).filter(|own| own.len() >= MIN_MATCHES)?;
        let balance = self.yardstick.balance(matches)?;
        Some(Step {
            start: positions.start,
            end: positions.end,
            from: self.time(ranks.start),
            to: self.time(ranks.end - 1),
            matches: matches.len(),
            matches_a_day: None,
            lopsided_share: balance.lopsided_share,
            lobby_spread: balance.lobby_spread,
            wait_p90_seconds: self.wait_p90(matches),
        })
    }

    fn wait_p90(&self, matches: &[u32]) -> Option<f64> {
        let all = self.log.seats.wait_seconds.as_ref()?;
        let before = |seat: usize| self.seats.partition_point(|&own| (own as usize) < seat);
        let first = before(self.log.seats_of_match(*matches.first()? as usize).start);
        let end = before(self.log.seats_of_match(*matches.last()? as usize).end);
        let waits = self.seats[first..end].iter().map(|&seat| all[seat as usize]);
        let per_match = (end - first) as f64 / matches.len() as f64;
        Some(queue::p90(waits, per_match)?.value)
    }

    /// The latest patches, each with the rank of its first match. Those in use from the start are no change.
    fn patches(&self) -> Vec<(usize, String)> {
        let Some(column) = &self.log.patch else { return Vec::new() };
        let opening = self.matches.len() / 100;
        let mut is_seen = vec![false; column.names.len()];
        let mut patches = Vec::new();
        for (rank, &game) in self.matches.iter().enumerate() {
            let id = column.ids[game as usize];
            if id != Category::MISSING
                && !std::mem::replace(&mut is_seen[id as usize], true)
                && rank > opening
            {
                patches.push((rank, shortened(column.names.name(id))));
            }
        }
        patches.split_off(patches.len().saturating_sub(MAX_PATCHES))
    }
}
