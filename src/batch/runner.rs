//! Runs the jobs of a batch, and saves each result.

use std::path::{Path, PathBuf};

use futures::{StreamExt, TryStreamExt, stream};
use questline_api::{BatchRecord, BatchRow, ErrorCode};
use questline_core::id::ContentHash;
use questline_core::message::encode;
use questline_core::request::Language;

use super::entry::{Entry, Source};
use super::file_names::RECORD;
use super::index::shared_language;
use super::journal::Journal;
use super::row::{Row, Status};
use super::summary::Record;
use super::{folder, jobs_file};
use crate::client::RunError;
use crate::files::{FileName, LocalFiles};
use crate::{Error, Questline, answer};

/// A job is given up when the process has died this often during it: once among others, and then alone.
const MAX_DEATHS: u32 = 3;

pub(crate) struct Batch {
    entries: Vec<Entry>,
    out: PathBuf,
    journal: Journal,
    earlier: Option<Record>,
    /// That batch is the one in `out`, and was not named.
    may_be_rerun: bool,
    /// The name of the jobs file or folder.
    source: String,
    /// The one asked for on the command line.
    language: Option<Language>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tally {
    pub ok: usize,
    pub not_ok: usize,
    pub bad_input: usize,
}

/// A job that has just ended.
pub(crate) struct Ended<'a> {
    pub id: &'a str,
    pub error: Option<&'a str>,
    /// It was done before an interruption.
    pub is_resumed: bool,
}

impl Batch {
    /// Without `since`, it compares with the batch that `out` already holds.
    pub(crate) fn open(source: &Source, out: &Path, since: Option<&Path>) -> Result<Self, Error> {
        let entries =
            if source.path.is_dir() { folder::read(source)? } else { jobs_file::read(source)? };
        let earlier = match since {
            Some(folder) => Some(Record::read(folder)?),
            None if out.join(RECORD).exists() => Some(Record::read(out)?),
            None => None,
        };
        std::fs::create_dir_all(out).map_err(|error| Error::in_file(out, error))?;
        Ok(Self {
            entries,
            out: out.to_owned(),
            journal: Journal::open(out)?,
            earlier,
            may_be_rerun: since.is_none(),
            source: FileName::of(source.path).whole,
            language: source.defaults.language,
        })
    }

    /// As its runs give it.
    pub(crate) fn name(&self) -> &str {
        &self.journal.batch
    }

    /// The results do not depend on a server's console, and an older server keeps no batches.
    async fn tell_router(&self, engine: &Questline, (columns, rows): (Vec<String>, Vec<BatchRow>)) {
        let record = BatchRecord { source: self.source.clone(), jobs: self.len(), columns, rows };
        match engine.api.note_batch(self.name(), &record).await {
            Err(problem) if problem.code != ErrorCode::NotFound => {
                tracing::warn!(%problem, "the router's console will not show this batch whole");
            }
            _ => {}
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Stops, ready to resume, only when the servers stay away or refuse the token, or a disk is full.
    pub(crate) async fn run(
        mut self,
        engine: &Questline,
        files: &LocalFiles,
        on_end: &dyn Fn(Ended),
    ) -> Result<Tally, Error> {
        self.tell_router(engine, Default::default()).await;
        let mut rows = self.run_jobs(engine, files, on_end).await?;
        rows.sort_by(|a, b| a.worst_first(b, engine.assembly.registry.packs()));
        let count = |status| rows.iter().filter(|row| row.status == status).count();
        let ok = count(Status::Ok);
        let bad_input = count(Status::BadInput);
        let tally = Tally { ok, bad_input, not_ok: rows.len() - ok - bad_input };
        let asked = self.language.or(engine.assembly.settings.language);
        let language = shared_language(&rows).or(asked).unwrap_or_default();
        let mut record = Record::new(self.journal.batch.clone(), rows);
        if let Some(earlier) = self.earlier.take() {
            record = record.following(earlier, self.may_be_rerun);
        }
        record.write(&self.out, language)?;
        self.tell_router(engine, record.for_router()).await;
        self.journal.close().map(|()| tally)
    }

    /// A job that was running when the process died may be the cause, so it runs last and alone.
    async fn run_jobs(
        &self,
        engine: &Questline,
        files: &LocalFiles,
        on_end: &dyn Fn(Ended),
    ) -> Result<Vec<Row>, Error> {
        let run_job = async |entry: &Entry| {
            let (row, is_resumed) = self.attempt(engine, entry, files).await?;
            on_end(Ended { id: &row.id, error: row.error.as_deref(), is_resumed });
            Ok::<_, Error>(row)
        };
        let deaths = |entry: &&Entry| self.journal.deaths(&entry.id);
        let (together, mut alone): (Vec<_>, Vec<_>) =
            self.entries.iter().partition(|entry| deaths(entry) == 0);
        let window = engine.api.info().batch_window.max(1);
        let attempts = stream::iter(together).map(|entry| run_job(entry));
        let mut rows: Vec<_> = attempts.buffer_unordered(window).try_collect().await?;
        alone.sort_by_key(deaths);
        for entry in alone {
            tracing::warn!(job = entry.id, "the process died during this job, so it runs alone");
            rows.push(run_job(entry).await?);
        }
        Ok(rows)
    }

    /// The job's row, and whether it was done before an interruption.
    async fn attempt(
        &self,
        engine: &Questline,
        entry: &Entry,
        files: &LocalFiles,
    ) -> Result<(Row, bool), Error> {
        let id = &entry.id;
        let folder = self.out.join(id);
        let prepared = match entry.job.clone() {
            Ok(job) => engine.prepare(job, files).await,
            Err(error) => Err(error),
        };
        let mut job = match prepared {
            Ok(job) => job,
            Err(error) => return Ok((self.give_up(entry, &error)?, false)),
        };
        job.request.batch = Some(self.journal.batch.clone());
        let fingerprint = ContentHash::of(&encode(&(id, &job.request)));
        if let Some(row) = self.journal.recall(id, &fingerprint)
            && answer::is_saved(&folder)
        {
            return Ok((row.clone(), true));
        }
        // On a server, a job cannot be what killed this process.
        let runs_here = engine.assembly.settings.server.is_none();
        if runs_here
            && self.journal.deaths(id) >= MAX_DEATHS
            && self.journal.died_in(id, &fingerprint)
        {
            let cause = format!(
                "the process died {MAX_DEATHS} times during this job, most likely for lack of memory"
            );
            return Ok((self.give_up(entry, &Error::failed(cause))?, false));
        }
        let _running = runs_here.then(|| self.journal.enter(id, &fingerprint)).transpose()?;
        let answer = match engine.run_prepared(job, Some(fingerprint.to_string()), None).await {
            Ok(answer) => answer,
            Err(RunError {
                error: error @ (Error::Unavailable(_) | Error::Unauthorized(_)),
                ..
            }) => return Err(error),
            Err(RunError { error, run_id }) => {
                return Ok((Row { run_id, ..self.give_up(entry, &error)? }, false));
            }
        };
        let row = Row::of_answer(id, &answer);
        match answer.try_save(&folder) {
            Ok(()) => {}
            Err(error) if error.is_disk_full() => return Err(error.into()),
            Err(error) => return Ok((Row::of_error(id, row.title, &error.into()), false)),
        }
        if let Err(error) = self.journal.note(fingerprint, &row) {
            // The job will not count as done, so its files must not look as if it did.
            answer::remove_saved(&folder)?;
            let _ = std::fs::remove_dir(&folder);
            return Err(error);
        }
        Ok((row, false))
    }

    /// Removes the job's older report, and gives a row with the cause.
    fn give_up(&self, entry: &Entry, error: &Error) -> Result<Row, Error> {
        if entry.owns_folder {
            answer::remove_saved(&self.out.join(&entry.id))?;
        }
        let title = entry.job.as_ref().ok().and_then(|job| job.title.clone());
        Ok(Row::of_error(&entry.id, title, error))
    }
}
