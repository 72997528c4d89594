//! Takes what a run found into its title: history, marks, flags, files and alerts.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{Days, NaiveDate};
use questline_api::{Decision, FileStatus, FlagView};
use questline_core::Timestamp;
use questline_core::degradation::Degradation;
use questline_core::id::{BlobRef, RunId};
use questline_core::watch::{Day, FileFate, FileName, Flag, Quantity, Reading};
use questline_report::{Headline, ReportAnswer};
use serde::Deserialize;

use super::alerts::Alerting;
use super::record::{Latest, Title, date_of};

const DAY_MS: Timestamp = 86_400_000;
/// Undecided flags beyond this many are left to the report's own tables.
const MAX_OPEN_FLAGS: usize = 5_000;

/// What a title takes from `report.json`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Brief {
    answer: Option<ReportAnswer>,
    headline: Vec<Headline>,
    labels: BTreeMap<String, String>,
    degradation: Degradation,
}

/// All that a run gave.
pub(super) struct Findings {
    pub run_id: RunId,
    pub verdict: String,
    pub report: Brief,
    /// `None` from a pack that remembers nothing.
    pub reading: Option<Reading>,
    pub report_files: BTreeMap<String, BlobRef>,
    pub memory: Option<BlobRef>,
    /// The files that the run was given.
    pub given: HashMap<FileName, BlobRef>,
    /// The files that it should have been given, but whose content is gone.
    pub missing: Vec<FileName>,
}

impl Findings {
    pub(super) fn enter(&self, title: &mut Title, alerting: &Alerting) {
        let last_verdict = title.latest.take().map(|latest| latest.verdict);
        let reading = self.reading.as_ref();
        title.latest = Some(Latest {
            run_id: self.run_id.clone(),
            verdict: self.verdict.clone(),
            verdict_label: self.report.labels.get(&self.verdict).cloned(),
            answer: self.report.answer.as_ref().map(|answer| answer.text.clone()),
            limitations: self.report.degradation.limitations.clone(),
            window: reading.and_then(|reading| reading.window),
            limits: reading.map_or(&title.spec.alerts.limits, |reading| &reading.limits).clone(),
        });
        title.reports.insert(self.run_id.clone(), self.report_files.clone());
        title.memory.clone_from(&self.memory);
        let newly_refused = self.enter_files(title, alerting.at);
        match reading {
            Some(reading) => {
                enter_days(title, reading);
                enter_comparisons(title, reading);
                enter_flags(title, &reading.flags);
                alerting.note_reading(title, reading);
            }
            None => {
                let today = self.headline_day(date_of(alerting.at));
                put_day(title, today.clone());
                alerting.note_headline(title, &today, last_verdict);
            }
        }
        alerting.note_files(title, &newly_refused);
    }

    fn headline_day(&self, date: NaiveDate) -> Day {
        let figure = |headline: &Headline| {
            Some((headline.name.clone(), Quantity::Exact(headline.value.clone()?)))
        };
        let mut figures: BTreeMap<_, _> = self.report.headline.iter().filter_map(figure).collect();
        figures.remove("date");
        Day { date, figures }
    }

    /// Notes what came of each file, and gives those that were refused now.
    fn enter_files(&self, title: &mut Title, at: Timestamp) -> Vec<FileName> {
        let fates = self.reading.iter().flat_map(|reading| &reading.files);
        let fates: HashMap<_, _> = fates.map(|(file, fate)| (file, fate)).collect();
        let gone = FileFate::Refused("its content is no longer there to be read".to_owned());
        let mut refused = Vec::new();
        for entry in &mut title.files {
            let shown = &mut entry.shown;
            let was_given = self.given.get(&shown.file) == Some(&shown.blob);
            let is_missing = self.missing.contains(&shown.file);
            let fate = match fates.get(&shown.file) {
                // It was replaced while the run went on.
                _ if entry.is_unread && !was_given && !is_missing => continue,
                Some(&fate) => fate,
                None if is_missing && shown.status != FileStatus::Read => &gone,
                None if was_given || is_missing => &FileFate::Read,
                None => continue,
            };
            entry.is_unread = false;
            entry.has_earlier = match fate {
                FileFate::Refused(_) => entry.has_earlier,
                FileFate::Read | FileFate::Expired => false,
            };
            (shown.status, shown.cause) = match fate {
                FileFate::Read => (FileStatus::Read, None),
                FileFate::Expired => (FileStatus::Expired, None),
                FileFate::Refused(cause) => {
                    refused.push(shown.file.clone());
                    (FileStatus::Refused, Some(cause.clone()))
                }
            };
        }
        // A pulled file stays listed as long as its source has it, or it would be read again.
        let oldest = at.saturating_sub(u64::from(title.spec.window_days) * DAY_MS);
        title.files.retain(|entry| match entry.shown.status {
            _ if entry.stamp.is_some() || entry.is_unread || entry.has_earlier => true,
            FileStatus::Expired => false,
            FileStatus::Copy | FileStatus::Refused => entry.shown.arrived_at >= oldest,
            FileStatus::Waiting | FileStatus::Read => true,
        });
        refused
    }
}

/// Puts a day in its place, or removes it when it has no figures.
fn put_day(title: &mut Title, day: Day) {
    let history = &mut title.history;
    match history.binary_search_by_key(&day.date, |known| known.date) {
        Ok(place) if day.figures.is_empty() => drop(history.remove(place)),
        Ok(place) => history[place] = day,
        Err(place) if !day.figures.is_empty() => history.insert(place, day),
        Err(_) => {}
    }
}

fn enter_days(title: &mut Title, reading: &Reading) {
    let Some([first, last]) = reading.window else { return };
    // Days after the window's end came from files that have since been corrected or dropped.
    title.history.retain(|day| day.date <= last);
    for day in &reading.days {
        // A run has only a part of a day before its window, so it may add such a day but not change it.
        if day.date >= first || title.history.iter().all(|known| known.date != day.date) {
            put_day(title, day.clone());
        }
    }
}

fn enter_comparisons(title: &mut Title, reading: &Reading) {
    let Some([first, _]) = reading.window else { return };
    for mark in &mut title.marks {
        // Once its earlier days start to leave the window, a new comparison would have less to go on.
        let is_settled = mark.comparison.as_ref().is_some_and(|known| known.span[0] < first);
        if !is_settled {
            let found = reading.comparisons.iter().find(|found| found.date == mark.date);
            mark.comparison = found.cloned();
        }
    }
}

fn enter_flags(title: &mut Title, flags: &[Flag]) {
    let Some(newest) = title.newest_day() else { return };
    let decisions: HashMap<_, _> =
        title.flags.iter().map(|known| (known.flag.account.clone(), known.decision)).collect();
    let mut earlier: BTreeMap<_, _> = std::mem::take(&mut title.flags)
        .into_iter()
        .map(|known| ((known.flag.account.clone(), known.flag.kind.clone()), known))
        .collect();
    let mut seen = HashSet::new();
    for flag in flags.iter().filter(|flag| seen.insert((&flag.account, &flag.kind))) {
        let was_flagged = earlier.remove(&(flag.account.clone(), flag.kind.clone())).is_some();
        let decision = decisions.get(&flag.account).copied().unwrap_or_default();
        let new = !was_flagged && decision == Decision::Open;
        title.flags.push(FlagView { flag: flag.clone(), decision, last_flagged: newest, new });
    }
    // A flag near its threshold comes and goes, and must not be new each time.
    let oldest = newest.checked_sub_days(Days::new(title.spec.window_days.into()));
    let is_kept =
        |known: &FlagView| known.decision != Decision::Open || Some(known.last_flagged) >= oldest;
    title.flags.extend(
        earlier.into_values().filter(is_kept).map(|known| FlagView { new: false, ..known }),
    );
    let mut open = 0;
    title.flags.retain(|known| {
        open += usize::from(known.decision == Decision::Open);
        known.decision != Decision::Open || open <= MAX_OPEN_FLAGS
    });
}
