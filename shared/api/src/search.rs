//! Finding runs among all that are stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RunView;

/// Which runs to find. With no field set, it gives the newest.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RunQuery {
    /// Each must start a word of the title, question or batch, or be six or more digits of the id. Case and diacritics are ignored.
    pub q: Option<String>,
    /// Only runs in this state.
    pub state: Option<StateFilter>,
    /// Only this pack's runs.
    pub pack: Option<String>,
    /// Only this batch's runs.
    pub batch: Option<String>,
    /// Only runs with exactly this title. Inspections are found only with it.
    pub title: Option<String>,
    /// Newest first by default.
    pub sort: Option<RunSort>,
    /// How many runs come before the page.
    pub offset: Option<usize>,
    /// 50 by default, and up to 1,000.
    pub limit: Option<usize>,
    /// Only runs whose title is one of these. The router sets it for a token that is limited to titles.
    #[serde(skip)]
    pub titles: Option<Vec<String>>,
}

/// Each run is in exactly one of these states, and may also be `dead`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StateFilter {
    /// It has not ended.
    Running,
    /// It has a report whose verdict stands.
    Ok,
    /// It has a report, but a step that the verdict needs failed.
    NotOk,
    /// It ended with no report.
    Failed,
    /// A user called it off.
    Cancelled,
    /// A step failed for good, and a retry may mend it.
    Dead,
}

/// The order of a page. Ties go to the newest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RunSort {
    /// Newest first.
    Newest,
    /// Oldest first.
    Oldest,
    /// By title, ignoring case and diacritics, with untitled runs last.
    Title,
    /// Failed, not ok, running, cancelled, and then ok.
    State,
}

/// One page of the runs that a query finds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunPage {
    /// How many runs the query finds, over all pages.
    pub total: u64,
    /// What the query would find with each `state`.
    pub counts: RunCounts,
    /// The page.
    pub runs: Vec<RunView>,
}

/// How many runs are in each state.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RunCounts {
    /// Those that have not ended.
    pub running: u64,
    /// Those with a report whose verdict stands.
    pub ok: u64,
    /// Those with a report whose verdict does not.
    pub not_ok: u64,
    /// Those that ended with no report.
    pub failed: u64,
    /// Those that a user called off.
    pub cancelled: u64,
    /// Dead letters, each of which is also in one of the other counts.
    pub dead: u64,
}
