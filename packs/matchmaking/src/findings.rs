//! Core analysis's output, and the part of it that later steps compute with.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::abuse::AbuseFindings;
use crate::comparison::Comparison;
use crate::competition::Competition;
use crate::log::ReadSummary;
use crate::lookups::Lookups;
use crate::player::PlayerPage;
use crate::quality::QualityFindings;
use crate::question::Understanding;
use crate::queue::QueueFindings;
use crate::rating::RatingFindings;
use crate::stated::RulesOfThumb;
use crate::verdict::{Decision, Scenarios};
use crate::watch::Worsened;

/// All that core analysis found. Every figure in a report is a place in it.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Analysis {
    pub object: String,
    pub rating_system: Component<RatingFindings>,
    pub match_quality: Component<QualityFindings>,
    pub queue_tuning: Component<QueueFindings>,
    pub smurf_detection: Component<AbuseFindings>,
    /// The two sets of matches that the user asked to compare.
    pub comparison: Option<Comparison>,
    /// The player that the user asked about.
    pub player: Option<PlayerPage>,
    /// `None` without a log.
    pub lookups: Option<Lookups>,
    /// How the question and the flags were understood.
    pub question: Understanding,
    /// Set when the log is a scheduled competition, and not a queue.
    pub competition: Option<Competition>,
    /// For a watched title: the days that the log was cut to.
    pub window_days: Option<u32>,
    /// For a watched title: the figures that have an open alert for getting worse.
    pub worsened: Vec<Worsened>,
    pub scenarios: Scenarios,
    /// The verdict's rule, applied to the figures above.
    pub decision: Decision,
    pub log: Option<FileRead>,
    pub tickets: Option<FileRead>,
    /// From `--input` values. Not measured.
    pub rules_of_thumb: RulesOfThumb,
}

/// How one file was read.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct FileRead {
    pub name: String,
    pub reading: ReadSummary,
    pub dropped_rows: u64,
    /// The reading's warnings, in English.
    pub messages: Vec<String>,
    /// The first and the last match, in Unix seconds.
    pub period: Option<[i64; 2]>,
}

/// The input of the steps after core analysis. Only `object` is there when that failed.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Findings {
    pub object: String,
    rating_system: Option<Component<RatingFindings>>,
    match_quality: Option<Component<QualityFindings>>,
    queue_tuning: Option<Component<QueueFindings>>,
    smurf_detection: Option<Component<AbuseFindings>>,
    pub decision: Option<Decision>,
    pub competition: Option<Competition>,
}

impl Findings {
    pub(crate) fn rating(&self) -> Option<&RatingFindings> {
        self.rating_system.as_ref()?.findings.as_ref()
    }

    pub(crate) fn quality(&self) -> Option<&QualityFindings> {
        self.match_quality.as_ref()?.findings.as_ref()
    }

    pub(crate) fn queue(&self) -> Option<&QueueFindings> {
        self.queue_tuning.as_ref()?.findings.as_ref()
    }

    pub(crate) fn abuse(&self) -> Option<&AbuseFindings> {
        self.smurf_detection.as_ref()?.findings.as_ref()
    }
}

/// One part of the analysis, or the mark that the input does not allow it.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{T}Component")]
pub(crate) struct Component<T> {
    pub status: Status,
    pub findings: Option<T>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum Status {
    #[serde(rename = "analysed")]
    Analysed,
    #[serde(rename = "DATA UNAVAILABLE")]
    Unavailable,
}

impl<T> From<Option<T>> for Component<T> {
    fn from(findings: Option<T>) -> Self {
        let status = if findings.is_some() { Status::Analysed } else { Status::Unavailable };
        Self { status, findings }
    }
}
