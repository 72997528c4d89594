//! A title as it is stored. Later releases must read what this one writes.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, NaiveDate};
use questline_api::{Alert, Check, FlagView, MarkView, TitleFile, TitleSpec};
use questline_core::id::{BlobRef, ContentHash, RunId};
use questline_core::watch::Day;
use questline_core::{FORMAT, Timestamp};
use serde::{Deserialize, Serialize};

/// The table of [`Title`]s, by name.
pub(crate) const TITLES: &str = "titles";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Title {
    pub(super) format: u32,
    pub(crate) name: String,
    /// Owns its kept files. A title that is removed and added again gets another.
    pub(crate) id: ContentHash,
    /// Its `pack` is always set.
    pub(super) spec: TitleSpec,
    /// The paths that were named on the router's own machine, and so need not be within `titles.sources`.
    pub(crate) trusted: Vec<String>,
    pub(super) progress: Progress,
    pub(super) files: Vec<Entry>,
    /// What the pack remembers or, for a pack that checks versions, the last version.
    pub(super) memory: Option<BlobRef>,
    pub(super) latest: Option<Latest>,
    /// By run, each kept file of its report.
    pub(super) reports: BTreeMap<RunId, BTreeMap<String, BlobRef>>,
    pub(super) history: Vec<Day>,
    pub(super) marks: Vec<MarkView>,
    pub(super) flags: Vec<FlagView>,
    /// Oldest first.
    pub(super) alerts: Vec<Alert>,
    pub(super) outbox: Vec<Notice>,
    /// The last few, oldest first.
    pub(super) checks: Vec<Check>,
}

/// What is due.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Progress {
    /// Rises with everything that calls for an analysis.
    pub revision: u64,
    /// The revision that the last analysis covered.
    pub analysed: u64,
    /// The revision at which the settings last changed.
    pub reconfigured: u64,
    /// Counts the requests for a run.
    pub tickets: u64,
    /// The last of those that a check has answered.
    pub answered: u64,
    /// Counts the checks, so that one is never recorded twice.
    pub checks: u64,
    /// When the unfinished check began. A router that takes it over then joins the same run.
    pub started_at: Option<Timestamp>,
    pub next_run: Option<Timestamp>,
    /// When a file was last new.
    pub fed_at: Timestamp,
    /// When a scheduled run last looked.
    pub scheduled_at: Timestamp,
    /// How many scheduled runs in a row have found nothing new.
    pub empty_runs: u32,
}

/// One of a title's files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub shown: TitleFile,
    /// Its size and its time in its source. While that stays the same, it is not opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stamp: Option<String>,
    /// The next run must be given it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unread: bool,
    /// The pack remembers an earlier version of it, which stays in use until this one has been read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_earlier: bool,
}

/// The latest report that can be relied on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Latest {
    pub run_id: RunId,
    pub verdict: String,
    pub verdict_label: Option<String>,
    pub answer: Option<String>,
    #[serde(default)]
    pub limitations: Vec<String>,
    pub window: Option<[NaiveDate; 2]>,
    pub limits: BTreeMap<String, f64>,
}

/// Word of an alert that has yet to be sent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Notice {
    pub alert: u64,
    /// False when it tells of the alert's end.
    pub is_start: bool,
    pub to: Recipient,
    pub attempts: u32,
    pub next_try: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Recipient {
    /// The subscribers to events.
    Bus,
    /// The address in `titles.webhook`.
    UsualWebhook,
    /// The address under this name in `titles.webhooks`.
    Webhook(String),
}

pub(super) fn date_of(time: Timestamp) -> NaiveDate {
    DateTime::from_timestamp_millis(time as i64).unwrap_or_default().date_naive()
}

impl Title {
    pub(super) fn new(name: &str, spec: TitleSpec) -> Self {
        Self {
            format: FORMAT,
            name: name.to_owned(),
            id: ContentHash::of(&rand::random::<[u8; 32]>()),
            spec,
            trusted: Vec::new(),
            progress: Progress::default(),
            files: Vec::new(),
            memory: None,
            latest: None,
            reports: BTreeMap::new(),
            history: Vec::new(),
            marks: Vec::new(),
            flags: Vec::new(),
            alerts: Vec::new(),
            outbox: Vec::new(),
            checks: Vec::new(),
        }
    }

    pub(super) fn pack(&self) -> &str {
        self.spec.pack.as_deref().unwrap_or_default()
    }

    pub(super) fn open_alerts(&self) -> impl Iterator<Item = &Alert> {
        self.alerts.iter().filter(|alert| alert.ended_at.is_none())
    }

    /// The newest day of its data, if it has a history.
    pub(super) fn newest_day(&self) -> Option<NaiveDate> {
        self.history.last().map(|day| day.date)
    }

    /// Every file that it holds in the kept files.
    pub(crate) fn kept_blobs(&self) -> Vec<&BlobRef> {
        let pushed = self.files.iter().filter(|entry| entry.shown.pushed);
        let mut blobs: Vec<_> = pushed.map(|entry| &entry.shown.blob).collect();
        blobs.extend(&self.memory);
        blobs.extend(self.reports.values().flat_map(BTreeMap::values));
        blobs.sort_by_key(|blob| &blob.hash);
        blobs.dedup();
        blobs
    }

    pub(super) fn kept_hashes(&self) -> BTreeSet<ContentHash> {
        self.kept_blobs().into_iter().map(|blob| blob.hash.clone()).collect()
    }

    /// When it next needs a router.
    pub(super) fn due_at(&self) -> Option<Timestamp> {
        let Progress { tickets, answered, next_run, .. } = self.progress;
        let requested = (tickets > answered).then_some(0);
        let notices = self.outbox.iter().map(|notice| notice.next_try);
        notices.chain(requested).chain(next_run).min()
    }
}
