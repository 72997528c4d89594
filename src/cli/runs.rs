//! `questline runs`.

use std::time::Duration;

use clap::Subcommand;
use questline_api::RunView;
use questline_core::id::{ContentHash, RunId};
use questline_core::port::RunFilter;

use super::exit::Exit;
use super::output;
use crate::client::{Api, Remote};
use crate::{Answer, Error, Settings};

#[derive(Subcommand)]
pub(super) enum Runs {
    /// List runs, newest first
    List {
        /// Only dead letters: runs in which a step failed for good
        #[arg(long)]
        dead: bool,
        /// Up to 1,000
        #[arg(long, default_value_t = 50)]
        limit: usize,
        /// Only runs created before this time, in Unix milliseconds
        #[arg(long, value_name = "TIME")]
        before: Option<u64>,
        /// Only runs listed after this one, for the next page
        #[arg(long, value_name = "ID")]
        after: Option<RunId>,
        /// Print one JSON object a line
        #[arg(long)]
        json: bool,
    },
    /// Print a run as JSON
    Show {
        id: RunId,
        /// Also save its files here
        #[arg(long, value_name = "DIR")]
        out: Option<std::path::PathBuf>,
        /// It is always JSON
        #[arg(long, hide = true)]
        json: bool,
    },
    /// Stop a run, and its work in progress
    Cancel { id: RunId },
    /// Run a dead letter or a cancelled run again, from the step that failed
    Retry { id: RunId },
    /// Delete a run, with its reports
    Delete {
        id: RunId,
        /// Also delete the files that were uploaded for it. This needs an admin of every title
        #[arg(long)]
        inputs: bool,
    },
    /// Delete an uploaded file
    DeleteInput {
        /// The BLAKE3 hash of its content, as `b3sum` prints it
        hash: ContentHash,
    },
}

impl Runs {
    pub(super) async fn execute(self, settings: &Settings) -> Result<Exit, Error> {
        let router = Remote::connect(settings).await?;
        match self {
            Self::List { dead, limit, before, after, json } => {
                let filter = RunFilter { dead_only: dead, before, limit };
                for run in router.list(filter, after.as_ref()).await? {
                    output::record(json, &run, one_line(&run))?;
                }
            }
            Self::Show { id, out, .. } => {
                let run = router.view(&id, Duration::ZERO).await?;
                output::print(&output::pretty(&run)?)?;
                if let Some(out) = out {
                    let mut answer = Answer { run, files: Default::default() };
                    for name in &answer.run.files {
                        answer.files.insert(name.clone(), router.file(&id, name).await?);
                    }
                    answer.save(out)?;
                }
            }
            Self::Delete { id, inputs } => {
                if inputs {
                    for file in router.request_of(&id).await?.files {
                        router.delete("inputs", file.blob.hash.as_str()).await?;
                    }
                }
                router.delete("runs", id.as_str()).await?;
            }
            Self::DeleteInput { hash } => router.delete("inputs", hash.as_str()).await?,
            Self::Cancel { id } => drop(output::line(one_line(&router.cancel(&id).await?))?),
            Self::Retry { id } => drop(output::line(one_line(&router.retry(&id).await?))?),
        }
        Ok(Exit::Ok)
    }
}

fn one_line(run: &RunView) -> String {
    let created =
        chrono::DateTime::from_timestamp_millis(run.created_at as i64).unwrap_or_default();
    let failure = run.error.as_ref().or(run.steps.iter().find_map(|step| step.error.as_ref()));
    let result = failure.map(ToString::to_string).or(run.verdict.clone()).unwrap_or_default();
    let name: String = run.title.as_deref().unwrap_or(&run.query).chars().take(40).collect();
    format!(
        "{}  {}  {:11}  {name:40}  {result}",
        run.run_id,
        created.format("%F %T"),
        run.status.to_string()
    )
}
