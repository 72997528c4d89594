//! How a router and a pack watch a title together. The router knows no pack, and the pack stores nothing.
//!
//! A pack declares [`Watching`]. Each run of a title then has two more files: a [`Brief`], and the pack's own memory
//! of the files that it read before. The pack attaches a [`Reading`], and its memory for the next run.

use std::borrow::Cow;
use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};
use questline_messages::{Language, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The role of the file that holds the [`Brief`], as JSON.
pub const BRIEF_ROLE: &str = "watch-brief";
/// The role of the file that the last run attached as [`MEMORY_FILE`].
pub const MEMORY_ROLE: &str = "watch-memory";
/// The attached file that holds the [`Reading`], as JSON.
pub const READING_FILE: &str = "watch.json";
/// The attached file that holds the pack's memory. Only the pack reads it.
pub const MEMORY_FILE: &str = "watch-memory.txt";

/// Whether a file in this role was added by the router, and is none of the user's.
pub fn is_own_role(role: &str) -> bool {
    role == BRIEF_ROLE || role == MEMORY_ROLE
}

/// What a pack can do for a watched title. With none of it, a title's history holds its reports' headlines.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Watching {
    /// The roles whose files the pack remembers. A run gets only the new ones, as one folder a role.
    pub remembers: Vec<Cow<'static, str>>,
    /// The figures of its history, most important first.
    pub metrics: Vec<Metric>,
    /// How it checks a new version of its main files against the last.
    pub revision: Option<Revision>,
}

/// A figure of a title's history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TitleMetric")]
pub struct Metric {
    /// As the history and the alerts name it.
    pub name: Cow<'static, str>,
    /// What readers call it.
    pub labels: BTreeMap<Language, String>,
    /// How its values are written, as a message's slot would say: `%` or `.0`.
    pub format: Cow<'static, str>,
    /// Whether a title may set a limit on it.
    pub takes_limit: bool,
}

impl Metric {
    /// A figure that takes no limit.
    pub fn new(name: &'static str, label: Text, format: &'static str) -> Self {
        let in_language = |&language: &Language| (language, label.get(language).to_owned());
        let labels = Language::ALL.iter().map(in_language).collect();
        Self { name: name.into(), labels, format: format.into(), takes_limit: false }
    }

    /// Lets a title set a limit on it.
    #[must_use]
    pub fn with_limit(self) -> Self {
        Self { takes_limit: true, ..self }
    }
}

/// A run that checks a new version. The last version is in the pack's main role.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Revision {
    /// The role of the new version.
    pub role: Cow<'static, str>,
    /// The input that is set to `true`.
    pub input: Cow<'static, str>,
    /// The run's question.
    pub question: Cow<'static, str>,
    /// The headline that counts faults. Any raises an alert.
    pub faults: Cow<'static, str>,
}

/// What a router tells a pack about a title.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    /// When the title was checked.
    pub now: DateTime<Utc>,
    /// How many days, up to the newest match, are analysed.
    pub window_days: u32,
    /// Every file to use, in the order of arrival. Those that the run is not given are in the memory.
    pub files: Vec<FileName>,
    /// The first and the last day of the history so far.
    pub history: Option<[NaiveDate; 2]>,
    /// The settings have changed, so every day of the window is to be measured again.
    pub remeasure: bool,
    /// The dates to compare before and after, rising.
    pub marks: Vec<NaiveDate>,
    /// By metric: limits in place of the pack's own.
    pub limits: BTreeMap<String, f64>,
    /// The alerts that are open, and those that ended within the window.
    pub spells: Vec<Spell>,
}

/// Names one of a title's files.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct FileName {
    /// What it is to the pack.
    pub role: String,
    /// Its path below its source. A file that comes again under this name replaces it.
    pub name: String,
}

/// The time for which an alert held.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spell {
    /// What raised it.
    pub signal: Signal,
    /// The newest day of the data when it ended. `None` while it is open.
    pub until: Option<NaiveDate>,
}

/// What a pack found in one run of a title.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The first and the last day that were analysed.
    pub window: Option<[NaiveDate; 2]>,
    /// The days whose figures may have changed. One with no figures has no data any more.
    pub days: Vec<Day>,
    /// By metric: the limits in force.
    pub limits: BTreeMap<String, f64>,
    /// What calls for an alert now. That of an open alert is repeated as long as it holds.
    pub signals: Vec<Signal>,
    /// The metrics whose open alert can no longer be judged, since the days before it have left the window.
    pub outdated: Vec<String>,
    /// For each mark that has data on both sides.
    pub comparisons: Vec<MarkComparison>,
    /// The accounts that are flagged now.
    pub flags: Vec<Flag>,
    /// What came of each new file, and of each that has left the window.
    pub files: Vec<(FileName, FileFate)>,
}

/// What came of a file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileFate {
    /// It is in the memory.
    Read,
    /// All of it is older than the window, so the memory no longer holds it.
    Expired,
    /// It cannot be read, for this cause.
    Refused(String),
}

/// One point of a title's history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TitleDay")]
pub struct Day {
    /// In UTC.
    pub date: NaiveDate,
    /// By metric: those that the data supports.
    #[serde(flatten)]
    pub figures: BTreeMap<String, Quantity>,
}

/// A figure of one day.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Quantity {
    /// It was counted.
    Exact(#[schemars(with = "f64")] serde_json::Number),
    /// It was estimated.
    Estimated(Interval),
}

impl Quantity {
    /// The count, or the best estimate.
    pub fn value(&self) -> f64 {
        match self {
            Self::Exact(number) => number.as_f64().unwrap_or_default(),
            Self::Estimated(interval) => interval.estimate,
        }
    }

    /// The interval's ends, if it was estimated.
    pub fn ends(&self) -> Option<[f64; 2]> {
        match self {
            Self::Exact(_) => None,
            Self::Estimated(interval) => Some([interval.low, interval.high]),
        }
    }
}

/// A figure and its 95% interval. A share is a fraction of 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Interval {
    /// The best estimate.
    pub estimate: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

/// A reason for an alert.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Signal {
    /// The figure concerned, or `data`, `files`, `run` or `verdict`.
    pub metric: String,
    /// The first day concerned.
    pub since: NaiveDate,
    /// The newest day of the data when it was first seen.
    pub seen: NaiveDate,
    /// What happened.
    #[serde(flatten)]
    pub kind: SignalKind,
}

/// What an alert is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SignalKind {
    /// A figure got worse by more than chance and weekdays explain.
    Moved {
        /// The figure on like days before, and since.
        change: Change,
        /// The part of the data that it is confined to. With none, it is in all of it.
        segment: Option<Segment>,
    },
    /// A figure is on the wrong side of its limit.
    Limit {
        /// The figure lately.
        value: Quantity,
        /// Its limit.
        limit: f64,
    },
    /// Far less data came than is usual for the weekday.
    Collapsed {
        /// In the last day.
        count: u64,
        /// On like days before.
        usual: u64,
    },
    /// A scheduled run found nothing new.
    Stopped,
    /// Some files cannot be read, and are left out.
    Unreadable {
        /// How many.
        files: usize,
        /// Why the newest of them cannot.
        cause: String,
    },
    /// The title's run gave no report to rely on.
    Failed {
        /// Why.
        cause: String,
    },
    /// The report's verdict got worse.
    Verdict {
        /// The last report's.
        was: String,
        /// This report's.
        now: String,
    },
}

/// The matches with one value of a field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "AlertSegment")]
pub struct Segment {
    /// Such as `region`.
    pub field: String,
    /// Such as `eu`.
    pub value: String,
}

/// One figure before and after a date.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TitleChange")]
pub struct Change {
    /// Before it.
    pub before: Interval,
    /// From it on.
    pub after: Interval,
    /// After less before.
    pub difference: Interval,
}

/// The days before a mark beside those from it on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MarkComparison {
    /// The mark's date.
    pub date: NaiveDate,
    /// The first and the last day compared.
    pub span: [NaiveDate; 2],
    /// By metric: those that the data supports.
    pub metrics: BTreeMap<String, Change>,
}

/// An account that a pack suspects.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Flag {
    /// As the log names it.
    pub account: String,
    /// What it is suspected of, such as `smurf`.
    pub kind: String,
    /// That the suspicion is right, where the pack can say.
    pub probability: Option<f64>,
}
