//! One look at a title: find what is new, run the pack on it, and record what came of it.

use std::collections::BTreeMap;
use std::time::Duration;

use futures::TryStreamExt;
use questline_api::{Check, RunStatus, RunView, Submission};
use questline_core::id::{BlobRef, ContentHash, RunId};
use questline_core::message::encode;
use questline_core::outcome::{Cause, Failure};
use questline_core::port::PortError;
use questline_core::request::InputFile;
use questline_core::watch::{self, MEMORY_FILE, READING_FILE};
use questline_core::{Timestamp, now};
use serde::de::DeserializeOwned;

use super::alerts::Alerting;
use super::findings::Findings;
use super::record::Title;
use super::scan::Scan;
use super::schedule::Schedule;
use super::service::{Titles, no_such_title};
use super::staging::{Staged, read_file};
use crate::RouterError;

const KEPT_CHECKS: usize = 5;
const KEPT_REPORT_FILES: [&str; 3] = ["report.html", "report.json", "report.md"];
const WAIT: Duration = Duration::from_secs(10);
const PAUSE_FOR_INPUT: Duration = Duration::from_secs(1);

/// How a check ended.
enum Ending {
    NothingNew,
    Analysed(Box<Findings>),
    Failed(Failure, Option<RunId>),
}

impl Titles {
    /// It fails only when a server does. Any fault of the title's own is recorded, and raises an alert.
    pub(super) async fn check(&self, seen: &Title, is_scheduled: bool) -> Result<(), RouterError> {
        let (title, ending) = match self.look(seen).await {
            Ok(looked) => looked,
            Err(error @ (RouterError::Invalid(_) | RouterError::TooLarge(_))) => {
                (seen.clone(), Ending::Failed(Failure::new(Cause::BadInput, error), None))
            }
            Err(error) => return Err(error),
        };
        let recorded = self.edit(&seen.name, |latest| {
            if latest.id == seen.id && latest.progress.checks == seen.progress.checks {
                latest.progress.answered = seen.progress.tickets;
                self.record(latest, &title, &ending, is_scheduled)?;
            }
            Ok(())
        });
        match recorded.await {
            Ok((latest, ())) if latest.id == seen.id => {}
            // It was removed while its run went on, and this check has kept files since.
            Ok(_) | Err(RouterError::NotFound(_)) => self.ports().kept.clear(&seen.id).await?,
            Err(error) => return Err(error),
        }
        self.metrics.count_check(match ending {
            Ending::NothingNew => "nothing_new",
            Ending::Analysed(_) => "analysed",
            Ending::Failed(..) => "failed",
        });
        Ok(())
    }

    /// The title as its run saw it, and what came of that.
    async fn look(&self, seen: &Title) -> Result<(Title, Ending), RouterError> {
        let watching = &self.pack(seen.pack())?.intake.watching;
        let mut scan = self.scan(seen).await?;
        let started_at = now();
        let entered = self.edit(&seen.name, |title| {
            if title.id != seen.id {
                return Err(no_such_title(&seen.name));
            }
            scan.enter(title, watching, started_at)?;
            if title.progress.revision > title.progress.analysed {
                title.progress.started_at.get_or_insert(started_at);
            }
            Ok(())
        });
        let (mut title, ()) = entered.await?;
        let has_nothing = title.files.is_empty() && title.latest.is_none();
        if has_nothing || title.progress.revision == title.progress.analysed {
            return Ok((title, Ending::NothingNew));
        }
        let mut ending = self.analyse(&title, &mut scan).await?;
        if matches!(&ending, Ending::Failed(failure, _) if failure.cause == Cause::InputLost) {
            let forget = |title: &mut Title| {
                title.forget_what_was_read();
                Ok(())
            };
            (title, ()) = self.edit(&seen.name, forget).await?;
            ending = self.analyse(&title, &mut scan).await?;
        }
        Ok((title, ending))
    }

    async fn analyse(&self, title: &Title, scan: &mut Scan) -> Result<Ending, RouterError> {
        let staged = self.stage(title, scan).await?;
        let run = self.run_to_end(title, &staged).await?;
        let ending = match failure_of(&run) {
            Some(failure) => Ending::Failed(failure, Some(run.run_id.clone())),
            None => Ending::Analysed(Box::new(self.gather(title, &staged, &run).await?)),
        };
        if !self.router.keeps_runs {
            self.router.delete_run(&run.run_id).await?;
        }
        // A failed run keeps its files, so that an operator can retry it.
        let stays = |file: &InputFile| {
            self.router.keeps_runs && !(run.ok && watch::is_own_role(&file.role))
        };
        let (kept, spent): (Vec<_>, Vec<_>) = staged.request.files.into_iter().partition(stays);
        for file in spent {
            self.ports().inputs.remove(&file.blob.hash).await?;
        }
        self.router.note_input_uses(Some(&title.name), &kept).await;
        Ok(ending)
    }

    async fn run_to_end(&self, title: &Title, staged: &Staged) -> Result<RunView, RouterError> {
        let identity = (&title.id, title.progress.checks, &staged.request);
        let submission = Submission {
            request: staged.request.clone(),
            idempotency_key: Some(ContentHash::of(&encode(&identity)).to_string()),
            traceparent: None,
        };
        self.upload(staged).await?;
        let mut run = self.router.submit(submission).await?;
        while !run.status.has_ended() {
            if run.status == RunStatus::NeedsInput {
                self.upload(staged).await?;
                tokio::time::sleep(PAUSE_FOR_INPUT).await;
            }
            run = self.router.run_view(&run.run_id, WAIT).await?;
        }
        Ok(run)
    }

    /// Reads a finished run's findings, and keeps its report and the pack's memory.
    async fn gather(
        &self,
        title: &Title,
        staged: &Staged,
        run: &RunView,
    ) -> Result<Findings, RouterError> {
        let has = |name: &str| run.files.iter().any(|file| file == name);
        let mut report_files = BTreeMap::new();
        for name in KEPT_REPORT_FILES.into_iter().filter(|name| has(name)) {
            report_files.insert(name.to_owned(), self.keep_output(title, &run.run_id, name).await?);
        }
        let memory = match staged.version {
            Some(version) => {
                let blob = &staged.request.files[version].blob;
                self.ports()
                    .kept
                    .keep(&title.id, blob, read_file(&staged.paths[version]).await?)
                    .await?;
                Some(blob.clone())
            }
            None if has(MEMORY_FILE) => {
                Some(self.keep_output(title, &run.run_id, MEMORY_FILE).await?)
            }
            None => None,
        };
        Ok(Findings {
            run_id: run.run_id.clone(),
            verdict: run.verdict.clone().unwrap_or_default(),
            report: self.read_output(run, "report.json").await?.unwrap_or_default(),
            reading: self.read_output(run, READING_FILE).await?,
            report_files,
            memory,
            given: staged.given.iter().cloned().collect(),
            missing: staged.missing.clone(),
        })
    }

    async fn read_output<T: DeserializeOwned>(
        &self,
        run: &RunView,
        name: &str,
    ) -> Result<Option<T>, RouterError> {
        if !run.files.iter().any(|file| file == name) {
            return Ok(None);
        }
        let (_, content) = self.router.file(&run.run_id, name).await?;
        let chunks: Vec<_> = content.try_collect().await.map_err(cut_off)?;
        Ok(Some(serde_json::from_slice(&chunks.concat())?))
    }

    /// The file is read twice, since it is named by its hash and may be too large to hold.
    async fn keep_output(
        &self,
        title: &Title,
        run: &RunId,
        name: &str,
    ) -> Result<BlobRef, RouterError> {
        let (size, mut content) = self.router.file(run, name).await?;
        let mut hasher = blake3::Hasher::new();
        while let Some(chunk) = content.try_next().await.map_err(cut_off)? {
            hasher.update(&chunk);
        }
        let blob = BlobRef { hash: hasher.finalize().into(), size };
        self.ports().kept.keep(&title.id, &blob, self.router.file(run, name).await?.1).await?;
        Ok(blob)
    }

    /// `seen` is the title as the run saw it. Files may have been pushed to `title` since.
    fn record(
        &self,
        title: &mut Title,
        seen: &Title,
        ending: &Ending,
        is_scheduled: bool,
    ) -> Result<(), RouterError> {
        let at = now();
        let pack = self.pack(title.pack())?;
        let first_new_alert = title.next_alert_id();
        let mut check =
            Check { ticket: title.progress.answered, done: true, at, ..Check::default() };
        check.new_files = seen.files.iter().filter(|entry| entry.is_unread).count();
        let alerting = Alerting { titles: self, pack, at };
        match ending {
            Ending::NothingNew => {
                // A file that was refused may have been taken away.
                alerting.note_files(title, &[]);
                alerting.note_success(title);
            }
            Ending::Analysed(findings) => {
                check.run_id = Some(findings.run_id.clone());
                findings.enter(title, &alerting);
                title.progress.analysed = seen.progress.revision;
                alerting.note_success(title);
            }
            Ending::Failed(failure, run_id) => {
                check.run_id.clone_from(run_id);
                check.error = Some(failure.message.clone());
                check.bad_input = failure.cause == Cause::BadInput;
                alerting.note_failure(title, &failure.message);
            }
        }
        self.note_supply(title, is_scheduled, at);
        alerting.note_supply(title, check.error.is_none());
        title.tidy_alerts();
        check.alerts =
            title.alerts.iter().filter(|alert| alert.id >= first_new_alert).cloned().collect();
        check.ended =
            title.alerts.iter().filter(|alert| alert.ended_at == Some(at)).cloned().collect();
        title.checks.push(check);
        title.checks.drain(..title.checks.len().saturating_sub(KEPT_CHECKS));
        title.progress.checks += 1;
        title.progress.started_at = None;
        Ok(())
    }

    /// Counts the scheduled runs in a row that found nothing new, and sets the next.
    fn note_supply(&self, title: &mut Title, is_scheduled: bool, at: Timestamp) {
        let schedule = title.spec.schedule.as_deref().and_then(|line| Schedule::parse(line).ok());
        let period = schedule.and_then(|schedule| schedule.period(at)).unwrap_or_default();
        let progress = &mut title.progress;
        // Someone may have run the title by hand just before its schedule, and so have taken in the day's file.
        let was_fed = progress.fed_at > progress.scheduled_at.max(at.saturating_sub(period / 2));
        let has_new_files =
            title.checks.last().is_none_or(|last| progress.fed_at > last.at) && progress.fed_at > 0;
        if has_new_files || (is_scheduled && was_fed) {
            progress.empty_runs = 0;
        } else if is_scheduled {
            progress.empty_runs += 1;
        }
        if is_scheduled {
            progress.scheduled_at = at;
        }
        if progress.next_run.is_some_and(|next| next <= at) {
            progress.next_run = self.next_run(&title.name, &title.spec, at);
        }
    }
}

fn cut_off(error: std::io::Error) -> RouterError {
    PortError::new("blob download", error).into()
}

/// Why a run that has ended gave no report to rely on.
fn failure_of(run: &RunView) -> Option<Failure> {
    if run.ok {
        return None;
    }
    let of_step = || run.steps.iter().find_map(|step| step.error.clone());
    let unexplained = || Failure::new(Cause::Permanent, format!("the run was {}", run.status));
    Some(run.error.clone().or_else(of_step).unwrap_or_else(unexplained))
}
