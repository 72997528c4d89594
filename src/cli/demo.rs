//! `questline demo`.

use std::path::PathBuf;

use clap::Args;

use super::exit::Exit;
use super::output;
use crate::assembly::Assembly;
use crate::{Error, Job, Questline, embedded};

#[derive(Args)]
pub(super) struct Demo {
    /// The folder to write
    #[arg(long, value_name = "DIR", default_value = "questline-demo")]
    out: PathBuf,
}

impl Demo {
    pub(super) async fn execute(self, assembly: Assembly) -> Result<Exit, Error> {
        for (name, content) in embedded::examples() {
            let path = self.out.join(name);
            // A file that is there may hold someone's edits.
            if path.exists() {
                continue;
            }
            let written = std::fs::create_dir_all(path.parent().unwrap_or(&self.out))
                .and_then(|()| std::fs::write(&path, content));
            written.map_err(|error| Error::in_file(&path, error))?;
        }
        let mut dossier = Job::new("Who put out the lamp?").title("The bundled mystery");
        for tier in ["canon", "datamined", "community"] {
            dossier = dossier.file(tier, self.out.join("mystery").join(tier));
        }
        let audit = Job::new("Is our matchmaking fair?")
            .title("Simulated ladder")
            .matches(self.out.join("ladder.csv"));
        let engine = Questline::on(assembly).await?;
        let mut is_ok = true;
        for (name, job) in [("dossier", dossier), ("audit", audit)] {
            let answer = engine.run(job).await?;
            let folder = self.out.join(name);
            answer.save(&folder)?;
            is_ok &= answer.run().ok;
            output::line(format_args!(
                "{}: {}",
                answer.run().verdict.as_deref().unwrap_or_default(),
                folder.join("report.html").display()
            ))?;
        }
        Ok(Exit::ok_if(is_ok))
    }
}
