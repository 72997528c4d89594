//! Watched titles, as clients define them and see them. Routers store several of these types as they are.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use questline_core::Timestamp;
use questline_core::id::{BlobRef, RunId};
use questline_core::request::{Language, Values};
use questline_core::watch::{Day, FileName, Flag, MarkComparison, Metric, Signal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a user says of a title.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TitleSpec {
    /// The pack that analyses it. By default it is the one that reads its sources, or else the first.
    pub pack: Option<String>,
    /// The question of its reports. By default it is the pack's usual one.
    pub query: Option<String>,
    /// The language of its reports and alerts.
    pub language: Language,
    /// Where files are pulled from. With none, they are pushed.
    pub sources: Vec<TitleSource>,
    /// Which column holds which field.
    pub map: BTreeMap<String, String>,
    /// The pack's inputs.
    pub inputs: Values,
    /// The pack's settings.
    pub settings: Values,
    /// How many days, up to the newest match, each run analyses.
    pub window_days: u32,
    /// A cron line, in UTC. With none, it runs only when asked.
    pub schedule: Option<String>,
    /// Which alerts it raises, and where they go.
    pub alerts: AlertRules,
}

impl Default for TitleSpec {
    fn default() -> Self {
        Self {
            pack: None,
            query: None,
            language: Language::default(),
            sources: Vec::new(),
            map: BTreeMap::new(),
            inputs: Values::new(),
            settings: Values::new(),
            window_days: 90,
            schedule: None,
            alerts: AlertRules::default(),
        }
    }
}

/// A place that a title's files are pulled from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TitleSource {
    /// What its files are to the pack, such as `matches`.
    pub role: String,
    /// A file, a folder, a pattern or an `s3://` prefix, within the router's `titles.sources`.
    pub path: String,
}

/// A title's own rules for alerts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AlertRules {
    /// By metric: a limit in place of the pack's own.
    pub limits: BTreeMap<String, f64>,
    /// The metrics that raise no alert. `data`, `files`, `run` and `verdict` are metrics too.
    pub mute: Vec<String>,
    /// Data has stopped when this many scheduled runs in a row find nothing new. 0 is never.
    /// By default it is 1 for logs, and never for texts.
    pub stopped_after: Option<u32>,
    /// Names from the router's `titles.webhooks`. With none, alerts go to `titles.webhook`.
    pub notify: Vec<String>,
}

/// A date that matters, such as a patch's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    /// The first day of the change, in UTC.
    pub date: NaiveDate,
    /// What happened.
    #[serde(default)]
    pub label: String,
}

/// A mark, with the days before and after it side by side.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MarkView {
    /// The first day of the change, in UTC.
    pub date: NaiveDate,
    /// What happened.
    pub label: String,
    /// Null until a run has had matches on both sides of it.
    pub comparison: Option<MarkComparison>,
}

/// Something about a title that needs a look.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alert {
    /// Counts the title's alerts from 1.
    pub id: u64,
    /// What raised it.
    #[serde(flatten)]
    pub signal: Signal,
    /// The same, in words.
    pub text: String,
    /// The run whose report bears on it: the one that raised it, or else the last.
    pub run_id: Option<RunId>,
    /// The API's path to that report, while it is kept.
    pub report: Option<String>,
    /// When it was raised, in Unix milliseconds.
    pub raised_at: Timestamp,
    /// When it ended. Null while it is open.
    pub ended_at: Option<Timestamp>,
    /// The newest day of the data when it ended.
    pub until: Option<NaiveDate>,
    /// It ended without recovering, since the days before it have left the window.
    #[serde(default)]
    pub outdated: bool,
    /// Why a webhook has not had it.
    #[serde(default)]
    pub undelivered: Option<String>,
}

/// One look at a title: for new files, and with any, a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TitleCheck")]
pub struct Check {
    /// Counts the requests for a run. This check answers all up to this one.
    pub ticket: u64,
    /// False while it is still going. Ask again with its ticket.
    pub done: bool,
    /// When it ended, in Unix milliseconds.
    pub at: Timestamp,
    /// Null when nothing was new, so that nothing was analysed.
    pub run_id: Option<RunId>,
    /// How many files were new or changed.
    pub new_files: usize,
    /// Why it gave no report to rely on.
    pub error: Option<String>,
    /// That error is in the title's files or settings.
    pub bad_input: bool,
    /// The alerts that it raised.
    pub alerts: Vec<Alert>,
    /// The alerts that it ended.
    pub ended: Vec<Alert>,
}

/// What has become of one of a title's files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FileStatus {
    /// No run has read it yet.
    Waiting,
    /// It is in use.
    Read,
    /// Another of the title's files has the same content.
    Copy,
    /// All of it is older than the window.
    Expired,
    /// It cannot be read, and is left out.
    Refused,
}

/// One of a title's files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TitleFile {
    /// Its role and its name.
    #[serde(flatten)]
    pub file: FileName,
    /// Its content.
    pub blob: BlobRef,
    /// What has become of it.
    pub status: FileStatus,
    /// Why it is refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// It was pushed, so the title holds a copy.
    pub pushed: bool,
    /// When it came, in Unix milliseconds.
    pub arrived_at: Timestamp,
}

/// What a person decided about a flagged account.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FlagState")]
pub enum Decision {
    /// Nobody has decided.
    #[default]
    Open,
    /// The suspicion is right.
    Confirmed,
    /// The suspicion is wrong.
    Cleared,
}

/// A decision on every flag of one account.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FlagDecision {
    /// As the title's flags name it.
    pub account: String,
    /// `open` takes an earlier one back.
    pub decision: Decision,
}

/// An account that was flagged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FlagView {
    /// The account, and what it is suspected of.
    #[serde(flatten)]
    pub flag: Flag,
    /// What a person decided.
    pub decision: Decision,
    /// The newest day of the data when it was last flagged.
    pub last_flagged: NaiveDate,
    /// The latest run flagged it for the first time, and nobody has decided.
    pub new: bool,
}

/// One metric's history, drawn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TitlePlot")]
pub struct Plot {
    /// The metric's name.
    pub metric: String,
    /// What readers call it.
    pub label: String,
    /// The picture. It needs the styles of `/console/chart.css`.
    pub html: String,
}

/// All that is known of a title.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TitleView {
    /// Its name.
    pub name: String,
    /// What its user said of it.
    pub definition: TitleSpec,
    /// The latest report's verdict, in English.
    pub verdict: Option<String>,
    /// The latest report's answer.
    pub answer: Option<String>,
    /// What the latest report says that it lacks or left out.
    pub limitations: Vec<String>,
    /// The run of the latest report.
    pub run_id: Option<RunId>,
    /// The runs whose reports are kept: the latest, and those of alerts.
    pub reports: Vec<RunId>,
    /// The first and the last day of that report.
    pub window: Option<[NaiveDate; 2]>,
    /// When its schedule next runs it, in Unix milliseconds.
    pub next_run: Option<Timestamp>,
    /// The last look at it.
    pub last_check: Option<Check>,
    /// The figures of its history, most important first.
    pub metrics: Vec<Metric>,
    /// By metric: the limits in force.
    pub limits: BTreeMap<String, f64>,
    /// One point for each day with data, oldest first.
    pub history: Vec<Day>,
    /// In order of date.
    pub marks: Vec<MarkView>,
    /// The open alerts, oldest first.
    pub alerts: Vec<Alert>,
    /// The latest alerts that have ended, oldest first.
    pub past_alerts: Vec<Alert>,
    /// New ones first.
    pub flags: Vec<FlagView>,
    /// In the order of arrival.
    pub files: Vec<TitleFile>,
    /// The size of its pushed files, its parsed files and its reports.
    pub stored_bytes: u64,
    /// Only when they are asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plots: Vec<Plot>,
}

/// A title at a glance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TitleCard {
    /// Its name.
    pub name: String,
    /// The pack that analyses it.
    pub pack: String,
    /// The latest report's verdict, in English.
    pub verdict: Option<String>,
    /// That verdict, in the title's language.
    pub verdict_label: Option<String>,
    /// The open alerts, oldest first.
    pub alerts: Vec<Alert>,
    /// Its most important figure.
    pub metric: Option<Metric>,
    /// That figure on each of its last 30 days with data.
    pub recent: Vec<(NaiveDate, f64)>,
    /// That figure's mean over the last 3 of those days.
    pub value: Option<f64>,
    /// That mean, less the mean of the others. It is not tested against chance.
    pub change: Option<f64>,
    /// How many accounts the latest run flagged for the first time.
    pub new_flags: usize,
    /// When its schedule next runs it, in Unix milliseconds.
    pub next_run: Option<Timestamp>,
    /// `recent` as a small SVG, when plots are asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sparkline: Option<String>,
}

/// One page of titles, worst and most changed first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Portfolio {
    /// How many titles match the search.
    pub total: usize,
    /// How many of those have an open alert.
    pub with_alerts: usize,
    /// Those of this page.
    pub titles: Vec<TitleCard>,
}
