//! What a router keeps for its users beside runs and titles: data sets, batches, and the log of changes.

use std::collections::BTreeMap;

use questline_core::Timestamp;
use questline_core::id::RunId;
use questline_core::request::{InputFile, Values};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Uploaded files that are kept until they are deleted, with how to read them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Dataset {
    /// The router makes it from the title and the files, so saving the same files again changes the same data set.
    pub id: String,
    /// What people call it.
    pub name: String,
    /// The game's name, as its runs give it.
    pub title: Option<String>,
    /// The pack that reads it.
    pub pack: String,
    /// The last question that was asked of it.
    pub query: Option<String>,
    /// As a run's request names them.
    pub files: Vec<InputFile>,
    /// Which column holds which field.
    pub map: BTreeMap<String, String>,
    /// The pack's inputs.
    pub inputs: Values,
    /// The pack's settings.
    pub settings: Values,
    /// When it was last saved, in Unix milliseconds.
    pub saved_at: Timestamp,
}

/// Example data that comes with the router.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SampleView {
    /// Its name in a path.
    pub id: String,
    /// The game's name.
    pub title: String,
    /// The pack that reads it.
    pub pack: String,
    /// A question that suits it.
    pub query: String,
}

/// A batch at a glance.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BatchSummary {
    /// As its runs give it, and as `questline batch` prints it.
    pub name: String,
    /// The name of its jobs file or folder.
    pub source: String,
    /// How many jobs it has, those that started no run included.
    pub jobs: usize,
    /// How many of them are not `ok`. Null until it has finished.
    pub not_ok: Option<usize>,
    /// In Unix milliseconds.
    pub started_at: Timestamp,
    /// Null until it has finished.
    pub finished_at: Option<Timestamp>,
    /// The name of the token that sent it.
    pub owner: String,
}

/// One job of a finished batch, as `summary.csv` has it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BatchRow {
    /// The job's id.
    pub id: String,
    /// The game's name.
    pub title: Option<String>,
    /// `ok`, `not-ok`, `failed` or `bad-input`.
    pub status: String,
    /// In English.
    pub verdict: Option<String>,
    /// Why it is not `ok`.
    pub error: Option<String>,
    /// Null when it started no run.
    pub run_id: Option<RunId>,
    /// The headline figures, by name.
    pub figures: BTreeMap<String, f64>,
    /// How it differs from the batch before.
    pub change: Option<String>,
}

/// What a client tells a router of a batch: once as it starts, and with its rows once it has finished.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BatchRecord {
    /// The name of its jobs file or folder.
    pub source: String,
    /// How many jobs it has.
    pub jobs: usize,
    /// The names of the figures, in the order of `summary.csv`.
    pub columns: Vec<String>,
    /// Worst first.
    pub rows: Vec<BatchRow>,
}

/// One page of a batch's rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BatchPage {
    /// The batch.
    pub batch: BatchSummary,
    /// The names of the figures.
    pub columns: Vec<String>,
    /// How many rows match the search.
    pub total: usize,
    /// Those of this page.
    pub rows: Vec<BatchRow>,
}

/// One page of a list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{T}List")]
pub struct Paged<T> {
    /// How many items match the search.
    pub total: usize,
    /// Those of this page.
    pub items: Vec<T>,
}

/// What a token may do. Each role may do all that those before it may.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "TokenRole")]
pub enum Role {
    /// Look at runs, reports, titles and knowledge.
    Read,
    /// Upload, start, cancel and retry runs. Push to, run and mark titles.
    Submit,
    /// Define titles, add knowledge, delete, back up and restore.
    Admin,
}

/// Who a router takes a caller for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Identity {
    /// The token's name.
    pub name: String,
    /// What it may do.
    pub role: Role,
    /// The only titles that it may see and change. Null is all.
    pub titles: Option<Vec<String>>,
    /// False when the router asks for no token.
    pub has_token: bool,
}

/// One line of the log of who changed what.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LoggedChange {
    /// In Unix milliseconds.
    pub at: Timestamp,
    /// The token's name.
    pub who: String,
    /// The request's method and address.
    pub what: String,
    /// What the request made or decided, where its address does not say.
    pub detail: Option<String>,
    /// The answer's HTTP status.
    pub status: u16,
}

/// What a backup holds, or what a restore added.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BackupCounts {
    /// Runs, with their reports.
    pub runs: usize,
    /// Entries of the knowledge base, beyond the built-in ones.
    pub knowledge: usize,
    /// Titles, with their history, marks and files.
    pub titles: usize,
    /// Data sets, batches and lines of the log of changes.
    pub records: usize,
    /// The files of runs and records.
    pub files: usize,
    /// What was there already, and was left as it is.
    pub left_alone: usize,
    /// The files of runs and records that the backup lacks, since its store did not hold them.
    pub missing_files: usize,
    /// The runs that the backup lacks, since its store could not read them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub damaged_runs: Vec<RunId>,
    /// The titles that were not restored, since another of the same name has data of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub titles_in_the_way: Vec<String>,
}
