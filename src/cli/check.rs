//! `questline check`.

use std::path::PathBuf;

use clap::Args;
use questline_report::AnswerStatus;

use super::exit::Exit;
use super::job_flags::JobFlags;
use super::output;
use super::run::ReportFlags;
use crate::assembly::Assembly;
use crate::corpus::PACK;
use crate::declarations::Declarations;
use crate::{Error, Job, Report};

const QUESTION: &str = "Check the draft against canon";
const EXAMPLES: &str = "\
Examples:
  questline check chapter-9.md --corpus story --semantic --fail-on-findings
  questline check story-1.1 --corpus story-1.0 --revision";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Check {
    /// The new text: a file, a folder or a pattern
    #[arg(value_name = "DRAFT", required = true)]
    drafts: Vec<PathBuf>,
    /// A file or folder of the game's text
    #[arg(long, value_name = "[TIER=]PATH", required = true)]
    corpus: Vec<String>,
    /// The draft is a new version of the corpus: also list what was added, cut and changed
    #[arg(long)]
    revision: bool,
    /// Exit with 1 when there is a finding, or when nothing could be checked
    #[arg(long)]
    fail_on_findings: bool,
    #[command(flatten)]
    flags: JobFlags,
    #[command(flatten)]
    report: ReportFlags,
}

impl Check {
    pub(super) async fn execute(self, assembly: Assembly) -> Result<Exit, Error> {
        let declarations = Declarations::of(&assembly.registry);
        let mut job = Job::new(QUESTION);
        for text in &self.corpus {
            job.files.push(declarations.file("corpus", text)?);
        }
        for draft in self.drafts {
            job = job.file("draft", draft);
        }
        if self.revision {
            job = job.input("revision", true);
        }
        let mut job = self.flags.add_to(job)?;
        job.pack.get_or_insert_with(|| PACK.to_owned());
        let Some(answer) = self.report.run(job, assembly).await? else {
            return Ok(Exit::Interrupted);
        };
        if self.fail_on_findings
            && let Some(problem) = problem(&answer.report()?)
        {
            output::note(problem);
            return Ok(Exit::NotOk);
        }
        Ok(Exit::ok_if(answer.run().ok))
    }
}

/// A check that could not be made must not pass a build.
fn problem(report: &Report) -> Option<String> {
    let count = report.findings.as_ref().map_or(0, Vec::len);
    if count > 0 {
        return Some(format!("Conflicts with canon: {count}."));
    }
    let unanswered = report.answer.as_ref().filter(|own| own.status == AnswerStatus::Cannot);
    unanswered.map(|answer| answer.text.clone())
}
