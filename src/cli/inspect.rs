//! `questline inspect`.

use std::path::PathBuf;

use clap::Args;

use super::exit::Exit;
use super::job_flags::ReadFlags;
use super::output;
use crate::assembly::Assembly;
use crate::{Error, Job, Questline};

const EXAMPLES: &str = "\
Examples:
  questline inspect matches.csv
  questline inspect games.csv --map team_a=p1 --map team_b=p2 --map a_won=result
  questline inspect game/dialogue --pack lore";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Inspect {
    /// A match log or a game's text: a file, a folder, a pattern or an s3:// prefix
    #[arg(value_name = "PATH", required_unless_present = "file")]
    paths: Vec<PathBuf>,
    /// Read it as this pack does [default: the first that can]
    #[arg(long)]
    pack: Option<String>,
    /// The game's name, for a token that is limited to titles
    #[arg(long)]
    title: Option<String>,
    /// Print the details as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadFlags,
}

impl Inspect {
    pub(super) async fn execute(self, assembly: Assembly) -> Result<Exit, Error> {
        let job = self.read.add_to(Job { pack: self.pack, title: self.title, ..Job::default() })?;
        let found = Questline::on(assembly).await?.inspect(&self.paths, job).await?;
        let shown = if self.json { output::pretty(&found.details)? } else { found.text.into() };
        output::print(&shown).map(|_| Exit::Ok)
    }
}
