//! Follows one run until its files are fetched, across outages and lost data.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures::future::try_join_all;
use questline_api::{ErrorCode, Problem, RunStatus, RunView, Submission};
use questline_core::id::{ContentHash, RunId};
use questline_core::outcome::Cause;
use tokio::time::{Instant, sleep};

use super::api::Api;
use crate::files::LocalFile;
use crate::{Answer, Error};

const QUIET_WAIT: Duration = Duration::from_secs(10);
const OBSERVED_WAIT: Duration = Duration::from_millis(200);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
/// What a full router's Retry-After asks for.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const BETWEEN_WARNINGS: Duration = Duration::from_secs(30);
/// How often a run may be submitted again because the servers lost it or its files.
const MAX_LOSSES: u32 = 8;

/// Gets the run's state a few times a second while it lasts.
pub(crate) type Observer<'a> = &'a (dyn Fn(&RunView) + Sync);

/// Why a job has no answer, with the run that failed if one was started.
#[derive(Debug)]
pub(crate) struct RunError {
    pub(crate) error: Error,
    pub(crate) run_id: Option<RunId>,
}

impl From<Problem> for RunError {
    fn from(problem: Problem) -> Self {
        Self { error: problem.into(), run_id: None }
    }
}

impl From<RunError> for Error {
    fn from(failed: RunError) -> Self {
        failed.error
    }
}

pub(crate) struct RunTracker<'a> {
    pub(crate) api: &'a dyn Api,
    pub(crate) files: &'a [Arc<LocalFile>],
    /// How long an outage may last.
    pub(crate) outage_limit: Duration,
    pub(crate) observer: Option<Observer<'a>>,
}

impl RunTracker<'_> {
    pub(crate) async fn run(&self, mut submission: Submission) -> Result<Answer, RunError> {
        for file in self.files {
            file.offered.get_or_try_init(|| self.with_retries(|| self.api.provide(file))).await?;
        }
        let mut losses = 0;
        loop {
            let problem = match self.wait_for_end(&submission).await {
                Ok(run) if run.status != RunStatus::Finished => {
                    return Err(RunError { error: self.failure(&run), run_id: Some(run.run_id) });
                }
                Ok(run) => match self.fetch(run).await {
                    Ok(answer) => return Ok(answer),
                    Err(problem) => {
                        // The old key would only lead back to the run whose files are gone.
                        submission.idempotency_key.get_or_insert_default().push('+');
                        problem
                    }
                },
                Err(problem) => problem,
            };
            losses += 1;
            let is_lost = matches!(problem.code, ErrorCode::NotFound | ErrorCode::MissingInput);
            if !is_lost || losses > MAX_LOSSES {
                return Err(problem.into());
            }
            tracing::warn!(%problem, "submitting a run again");
            self.provide(|_| true).await?;
        }
    }

    async fn wait_for_end(&self, submission: &Submission) -> Result<RunView, Problem> {
        let wait = if self.observer.is_some() { OBSERVED_WAIT } else { QUIET_WAIT };
        let mut run = self.with_retries(|| self.api.submit(submission, wait)).await?;
        while !run.status.has_ended() {
            if let Some(observe) = self.observer {
                observe(&run);
            }
            if run.status == RunStatus::NeedsInput {
                if let Some(file) = self.files.iter().find(|file| !file.bytes_path().exists()) {
                    return Err(Problem::invalid(format!(
                        "{}: it is no longer there",
                        file.path.display()
                    )));
                }
                self.provide(|hash| run.missing_inputs.contains(hash)).await?;
                sleep(LONGEST_PAUSE).await;
            }
            run = self.with_retries(|| self.api.view(&run.run_id, wait)).await?;
        }
        Ok(run)
    }

    async fn provide(&self, is_wanted: impl Fn(&ContentHash) -> bool) -> Result<(), Problem> {
        for file in self.files {
            if is_wanted(&file.blob.hash) {
                self.with_retries(|| self.api.provide(file)).await?;
            }
        }
        Ok(())
    }

    async fn fetch(&self, run: RunView) -> Result<Answer, Problem> {
        let contents = try_join_all(
            run.files.iter().map(|name| self.with_retries(|| self.api.file(&run.run_id, name))),
        )
        .await?;
        let files: BTreeMap<_, _> = run.files.iter().cloned().zip(contents).collect();
        Ok(Answer { run, files })
    }

    fn failure(&self, run: &RunView) -> Error {
        match &run.error {
            Some(failure) if failure.cause == Cause::BadInput => {
                Error::Invalid(self.with_path(&failure.message))
            }
            Some(failure) => Error::Failed(format!("run {} failed: {failure}", run.run_id)),
            None => Error::Failed(format!("run {} was {}", run.run_id, run.status)),
        }
    }

    /// Workers know a file only by its name, and the user knows it by its path.
    fn with_path(&self, message: &str) -> String {
        let mut named = self.files.iter().filter_map(|file| {
            let rest = message
                .strip_prefix(&file.name)
                .filter(|rest| rest.starts_with([':', ',', ' ']))?;
            Some(format!("{}{rest}", file.path.display()))
        });
        match (named.next(), named.next()) {
            (Some(only), None) => only,
            _ => message.to_owned(),
        }
    }

    /// The jobs of a batch wait together, so they share one warning.
    fn show_wait(&self, problem: &Problem) {
        static LAST_SHOWN: Mutex<Option<Instant>> = Mutex::new(None);
        let mut last_shown = LAST_SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if last_shown.is_none_or(|at| at.elapsed() >= BETWEEN_WARNINGS) {
            *last_shown = Some(Instant::now());
            tracing::warn!("{problem}; trying on for up to {} s", self.outage_limit.as_secs());
        }
    }

    /// A full router is waited for without limit: it is working, and will have room.
    async fn with_retries<T, Call: Future<Output = Result<T, Problem>>>(
        &self,
        call: impl Fn() -> Call,
    ) -> Result<T, Problem> {
        let mut outage_start = None;
        let mut pause = FIRST_PAUSE;
        loop {
            match call().await {
                Err(problem) if problem.code == ErrorCode::Full => {
                    outage_start = None;
                    pause = LONGEST_PAUSE;
                }
                Err(problem)
                    if matches!(problem.code, ErrorCode::Unavailable | ErrorCode::StorageFull)
                        && outage_start.get_or_insert_with(Instant::now).elapsed()
                            < self.outage_limit =>
                {
                    tracing::debug!(%problem, "waiting for the router");
                    // An outage that passes within a few attempts is not worth a warning.
                    if problem.code == ErrorCode::StorageFull || pause == LONGEST_PAUSE {
                        self.show_wait(&problem);
                    }
                }
                result => return result,
            }
            sleep(pause.mul_f64(rand::random_range(1.0..1.25))).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }
}
