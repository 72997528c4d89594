//! `questline run`.

use std::path::PathBuf;
use std::sync::OnceLock;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::exit::Exit;
use super::job_flags::JobFlags;
use super::{output, services};
use crate::assembly::Assembly;

use crate::prepare::Prepared;
use crate::{Answer, Error, Job, Questline};
use questline_api::{RunView, StepPhase};

const EXAMPLES: &str = "\
Examples:
  questline run \"Is our matchmaking fair?\" --matches matches.csv --out audit
  questline run \"Compare rating systems\" --matches games.csv --map team_a=p1 --map team_b=p2 --map a_won=result
  questline run \"Review our queue design\" --input players_per_minute=40 --input wait_seconds=90";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    /// In English or Vietnamese
    question: String,
    #[command(flatten)]
    flags: JobFlags,
    #[command(flatten)]
    report: ReportFlags,
}

/// What becomes of a run's report.
#[derive(Args)]
pub(super) struct ReportFlags {
    /// The game's name, for the report
    #[arg(long)]
    title: Option<String>,
    /// Write report.json, report.md, report.html and the tables here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print report.json instead of Markdown
    #[arg(long)]
    json: bool,
}

impl Run {
    /// `declared` holds what the packs' own flags gave.
    pub(super) async fn execute(self, declared: Job, assembly: Assembly) -> Result<Exit, Error> {
        let job = self.flags.add_to(Job { query: self.question, ..declared })?;
        Ok(match self.report.run(job, assembly).await? {
            Some(answer) => Exit::ok_if(answer.run().ok),
            None => Exit::Interrupted,
        })
    }
}

impl ReportFlags {
    /// Runs the job, and prints and saves its report. It gives `None` after Ctrl-C.
    pub(super) async fn run(
        self,
        mut job: Job,
        assembly: Assembly,
    ) -> Result<Option<Answer>, Error> {
        job.title = self.title;
        let engine = Questline::on(assembly).await?;
        let job = engine.prepare(job, &engine.assembly.local_files()).await?;
        if let Some(out) = &self.out {
            std::fs::create_dir_all(out).map_err(|error| Error::in_file(out, error))?;
        }
        let Some(answer) = run_with_progress(&engine, job).await? else { return Ok(None) };
        if let Some(out) = &self.out {
            answer.save(out)?;
        }
        let name = if self.json { "report.json" } else { "report.md" };
        output::print(answer.file(name).unwrap_or_default())?;
        if let Some(out) = &self.out {
            let verdict = answer.run().verdict.as_deref().unwrap_or("Done");
            output::note(format_args!("{verdict}: {}", out.join("report.html").display()));
        }
        Ok(Some(answer))
    }
}

/// At Ctrl-C it cancels the run, and gives `None`.
async fn run_with_progress(engine: &Questline, job: Prepared) -> Result<Option<Answer>, Error> {
    let bar = progress_bar();
    let started = OnceLock::new();
    let observe = |run: &RunView| {
        started.get_or_init(|| run.run_id.clone());
        show_progress(&bar, run);
    };
    let answer = tokio::select! {
        answer = engine.run_prepared(job, None, Some(&observe)) => Some(answer),
        () = services::stop_signal()? => None,
    };
    bar.finish_and_clear();
    if answer.is_none()
        && let Some(id) = started.get()
    {
        engine.api.cancel(id).await?;
    }
    Ok(answer.transpose()?)
}

fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{elapsed:>4} {bar:24} {wide_msg}");
    ProgressBar::new(1).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn show_progress(bar: &ProgressBar, run: &RunView) {
    let is_active =
        |phase| !matches!(phase, StepPhase::Succeeded | StepPhase::Failed | StepPhase::Waiting);
    let Some(step) = run.steps.iter().find(|step| is_active(step.status)) else { return };
    let progress = step.progress.clone().unwrap_or_default();
    bar.set_length(progress.total.max(1));
    bar.set_position(progress.done);
    bar.set_message(match step.status {
        StepPhase::Queued => format!("{}: waiting for a worker", step.skill),
        _ => format!("{}: {}", step.skill, progress.stage),
    });
}
