//! Core analysis's findings as later steps read them, and where each stands in its output.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::abuse::AbuseFindings;
use crate::quality::QualityFindings;
use crate::queue::QueueFindings;
use crate::rating::RatingFindings;
use crate::verdict::Decision;

pub(crate) const RATING: &str = "/rating_system/findings";
pub(crate) const QUALITY: &str = "/match_quality/findings";
pub(crate) const QUEUE: &str = "/queue_tuning/findings";
pub(crate) const ABUSE: &str = "/smurf_detection/findings";

/// Only `object` is there when core analysis failed.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Findings {
    pub object: String,
    rating_system: Option<Component<RatingFindings>>,
    match_quality: Option<Component<QualityFindings>>,
    queue_tuning: Option<Component<QueueFindings>>,
    smurf_detection: Option<Component<AbuseFindings>>,
    pub decision: Option<Decision>,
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

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{T}Component")]
pub(crate) struct Component<T> {
    pub status: Status,
    findings: Option<T>,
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
