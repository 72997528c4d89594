//! `questline run`.

use std::path::PathBuf;
use std::sync::OnceLock;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::exit::Exit;
use super::job_flags::JobFlags;
use super::{output, services};
use crate::assembly::Assembly;
use crate::job::JobFile;
use crate::local_file::LocalFiles;
use crate::{Error, Questline};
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
    /// A match log: CSV, TSV, JSON, JSON Lines or Parquet, gzipped or not
    #[arg(long, value_name = "FILE")]
    matches: Option<PathBuf>,
    /// Queue tickets
    #[arg(long, value_name = "FILE")]
    tickets: Option<PathBuf>,
    /// A file or folder of the game's text. Tiers: canon (default), developer, datamined, community
    #[arg(long, value_name = "[TIER=]PATH")]
    corpus: Vec<String>,
    #[command(flatten)]
    flags: JobFlags,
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
    pub(super) async fn execute(self, assembly: Assembly) -> Result<Exit, Error> {
        let mut job = self.flags.job(self.question)?;
        job.title = self.title;
        job.files.extend(self.matches.map(|path| JobFile::new("matches", path)));
        job.files.extend(self.tickets.map(|path| JobFile::new("tickets", path)));
        job.files.extend(self.corpus.iter().map(|corpus| JobFile::corpus(corpus)));
        let engine = Questline::on(assembly).await?;
        let job = engine.prepare(job, &LocalFiles::default()).await?;
        if let Some(out) = &self.out {
            std::fs::create_dir_all(out).map_err(|error| Error::in_file(out, error))?;
        }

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
        let Some(answer) = answer.transpose()? else {
            if let Some(id) = started.get() {
                engine.api.cancel(id).await?;
            }
            return Ok(Exit::Interrupted);
        };

        if let Some(out) = &self.out {
            answer.save(out)?;
        }
        output::print(
            answer.file(if self.json { "report.json" } else { "report.md" }).unwrap_or_default(),
        )?;
        if let Some(out) = &self.out {
            let verdict = answer.run().verdict.as_deref().unwrap_or("Done");
            output::note(format_args!("{verdict}: {}", out.join("report.html").display()));
        }
        Ok(Exit::ok_if(answer.run().ok))
    }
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
