//! `questline batch`.

use std::cell::Cell;
use std::convert::Infallible;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::exit::Exit;
use super::job_flags::JobFlags;
use super::{output, services};
use crate::assembly::Assembly;
use crate::batch::{self, Ended, Source};
use crate::files::LocalFiles;
use crate::{Error, Job, Questline};

/// How often progress is written when stderr is not a terminal.
const LINE_PAUSE: Duration = Duration::from_secs(5);

/// With no job ended for this long, the rate says nothing of the time left.
const LONG_QUIET: Duration = Duration::from_secs(30);

const EXAMPLES: &str = r#"Examples:
  questline batch logs --out nightly
  questline batch jobs.jsonl --out tuesday --since monday --server http://127.0.0.1:8080

A job is one line: {"id":"eu","query":"Audit the ladder","matches":"eu.csv"}
Flags fill in what a job leaves out. After Ctrl-C, the same command resumes."#;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Batch {
    /// A JSON Lines file of jobs, or a folder in which each file makes a job
    #[arg(value_name = "JOBS.jsonl|FOLDER")]
    source: PathBuf,
    /// Write a folder for each job, summary.csv and index.html here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Show changes since the batch in this folder [default: the one in --out]
    #[arg(long, value_name = "DIR")]
    since: Option<PathBuf>,
    /// The question for jobs that have none
    #[arg(long)]
    query: Option<String>,
    /// The game's name for jobs that have none [default in FOLDER: each file's name]
    #[arg(long)]
    title: Option<String>,
    /// The role of each file in FOLDER [default: chosen from its name's ending]
    #[arg(long)]
    role: Option<String>,
    #[command(flatten)]
    flags: JobFlags,
}

impl Batch {
    pub(super) async fn execute(self, declared: Job, assembly: Assembly) -> Result<Exit, Error> {
        let query = self.query.unwrap_or_default();
        let defaults = self.flags.add_to(Job { query, title: self.title, ..declared })?;
        let engine = Questline::on(assembly).await?;
        let files = engine.assembly.local_files();
        check_flags(&defaults, &engine, &files).await?;
        let source = Source {
            path: &self.source,
            role: self.role.as_deref(),
            defaults: &defaults,
            declarations: &engine.declarations,
        };
        let batch = batch::Batch::open(&source, &self.out, self.since.as_deref())?;
        let jobs = batch.len();
        if engine.assembly.settings.server.is_some() {
            output::note(format_args!("On the server, this is batch {}.", batch.name()));
        }
        let progress = Progress::new(jobs);
        let count = |job: Ended| progress.count(&job);
        let tally = tokio::select! {
            tally = batch.run(&engine, &files, &count) => Some(tally),
            () = services::stop_signal()? => None,
            never = progress.keep_reporting() => match never {},
        };
        let done = progress.bar.position();
        progress.bar.finish_and_clear();
        if !matches!(tally, Some(Ok(_))) {
            output::note(format_args!(
                "Stopped after {done} of {jobs} jobs. The same command resumes."
            ));
        }
        let Some(tally) = tally.transpose()? else { return Ok(Exit::Interrupted) };
        if progress.resumed.get() > 0 {
            output::note(format_args!(
                "Resumed: {} jobs were already done.",
                progress.resumed.get()
            ));
        }
        output::line(format_args!(
            "{} ok, {} not ok, {} with bad input: {}",
            tally.ok,
            tally.not_ok,
            tally.bad_input,
            self.out.join("index.html").display()
        ))?;
        Ok(if tally.bad_input > 0 { Exit::BadInput } else { Exit::ok_if(tally.not_ok == 0) })
    }
}

/// A mistake in a flag would fail every job, and so remove every earlier report.
async fn check_flags(flags: &Job, engine: &Questline, files: &LocalFiles) -> Result<(), Error> {
    let declarations = &engine.declarations;

    for file in &flags.files {
        declarations.role(&file.role)?;
        files.open(&file.path).await?;
    }
    let packs = match &flags.pack {
        Some(name) => std::slice::from_ref(declarations.pack(name)?),
        None => declarations.packs(),
    };
    let mut refusals = Vec::new();
    for pack in packs {
        // A pack that only the cluster has is checked there.
        let Ok(manifest) = engine.assembly.pack(&pack.name) else { return Ok(()) };
        match manifest.check_settings(&flags.settings) {
            Ok(()) => return Ok(()),
            Err(refusal) => refusals.push(refusal.to_string()),
        }
    }
    Err(Error::Invalid(format!("--set: {}", refusals.join("; "))))
}

struct Progress {
    bar: ProgressBar,
    last_end: Cell<Instant>,
    resumed: Cell<usize>,
}

impl Progress {
    fn new(jobs: usize) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} jobs, {msg}");
        let bar = ProgressBar::new(jobs as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.tick();
        Self { bar, last_end: Cell::new(Instant::now()), resumed: Cell::new(0) }
    }

    fn count(&self, job: &Ended) {
        self.bar.inc(1);
        self.last_end.set(Instant::now());
        self.resumed.set(self.resumed.get() + usize::from(job.is_resumed));
        if let Some(error) = job.error {
            self.bar.suspend(|| output::note(format_args!("{}: {error}", job.id)));
        }
        self.bar.set_message(self.speed());
    }

    async fn keep_reporting(&self) -> Infallible {
        loop {
            tokio::time::sleep(LINE_PAUSE).await;
            let bar = &self.bar;
            let speed = self.speed();
            if bar.is_hidden() {
                let total = bar.length().unwrap_or_default();
                output::note(format_args!("{}/{total} jobs, {speed}", bar.position()));
            }
            bar.set_message(speed);
        }
    }

    fn speed(&self) -> String {
        let done = self.bar.position();
        let total = self.bar.length().unwrap_or_default();
        let rate = (done - self.resumed.get() as u64) as f64 / self.bar.elapsed().as_secs_f64();
        let quiet = self.last_end.get().elapsed();
        match Duration::try_from_secs_f64((total - done) as f64 / rate) {
            Ok(left) if quiet < LONG_QUIET => {
                format!("{rate:.1} a second, {} left", HumanDuration(left))
            }
            _ => format!("none has ended for {}", HumanDuration(quiet)),
        }
    }
}
