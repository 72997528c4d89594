//! What a batch keeps of one job.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use questline_core::id::RunId;
use questline_core::manifest::PackManifest;
use questline_core::request::Language;
use questline_report::{AnswerStatus, Headline, ReportAnswer};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::{Answer, Error};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Row {
    pub id: String,
    pub title: Option<String>,
    pub pack: Option<String>,
    pub status: Status,
    pub language: Option<Language>,
    pub verdict: Option<String>,
    /// The verdict and the headline's names, in the report's language.
    pub labels: BTreeMap<String, String>,
    /// `None` for a pack that gives none.
    pub answer: Option<ReportAnswer>,
    pub degradation_level: Option<u8>,
    pub headline: Vec<Headline>,
    pub concern: Option<f64>,
    /// A step came from the cache.
    pub cached: bool,
    pub run_id: Option<RunId>,
    pub error: Option<String>,
}

/// Worst first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Status {
    BadInput,
    #[default]
    Failed,
    /// It has a report, with no verdict to rely on.
    NotOk,
    Ok,
}

impl Status {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::BadInput => "bad-input",
            Self::Failed => "failed",
            Self::NotOk => "not-ok",
            Self::Ok => "ok",
        }
    }
}

impl Row {
    pub(super) fn of_answer(id: &str, answer: &Answer) -> Self {
        let run = answer.run();
        let report = answer.report_of::<IgnoredAny>().ok();
        let failure = run
            .steps
            .iter()
            .find_map(|step| Some(format!("{}: {}", step.skill, step.error.as_ref()?)));
        Self {
            id: id.to_owned(),
            title: run.title.clone(),
            pack: Some(run.decision.pack.clone()),
            status: if run.ok { Status::Ok } else { Status::NotOk },
            language: Some(run.decision.language),
            verdict: run.verdict.clone(),
            labels: report.as_ref().map(|report| report.labels.clone()).unwrap_or_default(),
            answer: report.as_ref().and_then(|report| report.answer.clone()),
            degradation_level: Some(run.degradation.level.into()),
            concern: report.as_ref().and_then(|report| report.concern),
            headline: report.map(|report| report.headline).unwrap_or_default(),
            cached: run.steps.iter().any(|step| step.cached),
            run_id: Some(run.run_id.clone()),
            error: failure,
        }
    }

    pub(super) fn of_error(id: &str, title: Option<String>, error: &Error) -> Self {
        let status =
            if matches!(error, Error::Invalid(_)) { Status::BadInput } else { Status::Failed };
        Self { id: id.to_owned(), title, status, error: Some(error.to_string()), ..Self::default() }
    }

    pub(super) fn has_report(&self) -> bool {
        matches!(self.status, Status::Ok | Status::NotOk)
    }

    /// Why its question has no answer. Its verdict and figures are then about something else.
    pub(super) fn why_unanswered(&self) -> Option<&str> {
        let answer = self.answer.as_ref()?;
        (answer.status == AnswerStatus::Cannot).then_some(&answer.text)
    }

    pub(super) fn figure(&self, name: &str) -> Option<&serde_json::Number> {
        self.headline.iter().find(|headline| headline.name == name)?.value.as_ref()
    }

    /// The verdict, or what there is in its place.
    pub(super) fn outcome(&self) -> &str {
        self.verdict.as_deref().filter(|_| self.status == Status::Ok).unwrap_or(self.status.name())
    }

    pub(super) fn worst_first(&self, other: &Self, packs: &[PackManifest]) -> Ordering {
        let rank = |row: &Self| {
            let pack = packs.iter().position(|pack| Some(pack.name) == row.pack.as_deref());
            let is_it = |verdict: &&str| Some(*verdict) == row.verdict.as_deref();
            (row.status, pack, pack.and_then(|pack| packs[pack].verdicts.iter().position(is_it)))
        };
        let concern = |row: &Self| row.concern.unwrap_or(f64::NEG_INFINITY);
        rank(self)
            .cmp(&rank(other))
            .then(concern(other).total_cmp(&concern(self)))
            .then_with(|| self.id.cmp(&other.id))
    }
}
