//! Many jobs, one folder of results. One bad job never stops the rest.

mod jobs;
mod journal;
mod row;
mod summary;

use std::path::{Path, PathBuf};

use futures::{StreamExt, TryStreamExt, stream};
use questline_core::id::{ContentHash, RunId};
use questline_core::message::encode;

use self::jobs::Entry;
use self::journal::Journal;
use self::row::{Row, Status};
use self::summary::Record;
use crate::local_file::LocalFiles;
use crate::{Error, Job, Questline, answer};

const SUMMARY: &str = "summary.csv";
const INDEX: &str = "index.html";
const RECORD: &str = "batch.json";

pub(crate) struct Batch {
    entries: Vec<Entry>,
    out: PathBuf,
    journal: Journal,
    earlier: Option<Record>,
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
    pub(crate) fn open(
        source: &Path,
        defaults: &Job,
        out: &Path,
        since: Option<&Path>,
    ) -> Result<Self, Error> {
        let entries = jobs::read(source, defaults)?;
        let earlier = since
            .or(Some(out).filter(|out| out.join(RECORD).exists()))
            .map(Record::read)
            .transpose()?;
        std::fs::create_dir_all(out).map_err(|error| Error::in_file(out, error))?;
        Ok(Self { entries, out: out.to_owned(), journal: Journal::open(out)?, earlier })
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Stops, ready to resume, only when the servers stay away or refuse the token, or the results cannot be written.
    pub(crate) async fn run(
        self,
        engine: &Questline,
        on_end: &dyn Fn(Ended),
    ) -> Result<Tally, Error> {
        let files = LocalFiles::default();
        let attempts = stream::iter(&self.entries).map(async |entry| {
            let (row, is_resumed) = self.attempt(engine, entry, &files).await?;
            on_end(Ended { id: &row.id, error: row.error.as_deref(), is_resumed });
            Ok::<_, Error>(row)
        });
        let mut rows: Vec<_> =
            attempts.buffer_unordered(engine.api.info().batch_window.max(1)).try_collect().await?;
        rows.sort_by(|a, b| a.worst_first(b, engine.assembly.registry.packs()));
        let count = |status| rows.iter().filter(|row| row.status == status).count();
        let (ok, bad_input) = (count(Status::Ok), count(Status::BadInput));
        let tally = Tally { ok, bad_input, not_ok: rows.len() - ok - bad_input };
        Record::new(self.journal.batch.clone(), rows).write(&self.out, self.earlier.as_ref())?;
        self.journal.close().map(|()| tally)
    }

    async fn attempt(
        &self,
        engine: &Questline,
        entry: &Entry,
        files: &LocalFiles,
    ) -> Result<(Row, bool), Error> {
        let (id, folder) = (&entry.id, self.out.join(&entry.id));
        let fail = |error: Error| {
            if entry.owns_folder {
                answer::remove_saved(&folder)?;
            }
            let title = entry.job.as_ref().ok().and_then(|job| job.title.clone());
            Ok((Row::of_error(id, title, &error), false))
        };
        let mut job = match async { engine.prepare(entry.job.clone()?, files).await }.await {
            Ok(job) => job,
            Err(error) => return fail(error),
        };
        job.request.batch = Some(self.journal.batch.clone());
        let fingerprint = ContentHash::of(&encode(&(id, &job.request)));
        if let Some(row) =
            self.journal.recall(id, &fingerprint).filter(|_| answer::is_saved(&folder))
        {
            return Ok((row.clone(), true));
        }
        let answer = match engine.carry_out(job, Some(fingerprint.to_string()), None).await {
            Ok(answer) => answer,
            Err(error @ (Error::Unavailable(_) | Error::Unauthorized(_))) => return Err(error),
            Err(error) => {
                // Its run has another id if it had to be submitted afresh.
                let run_id = Some(RunId::for_key(fingerprint.as_str(), Some(&self.journal.batch)))
                    .filter(|id| error.to_string().contains(id.as_str()));
                return fail(error).map(|(row, is_resumed)| (Row { run_id, ..row }, is_resumed));
            }
        };
        let row = Row::of_answer(id, &answer);
        if let Err(error) = answer.save(&folder) {
            return Ok((Row::of_error(id, row.title, &error), false));
        }
        self.journal.note(fingerprint, &row).map(|()| (row, false))
    }
}
