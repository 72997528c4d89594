//! `questline demo`.

use std::path::PathBuf;

use clap::Args;

use super::{Exit, output};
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
        // A file that is there may hold someone's edits.
        for (name, content) in
            embedded::examples().into_iter().filter(|(name, _)| !self.out.join(name).exists())
        {
            let path = self.out.join(name);
            let written = std::fs::create_dir_all(path.parent().unwrap_or(&self.out))
                .and_then(|()| std::fs::write(&path, content));
            written.map_err(|error| Error::in_file(&path, error))?;
        }
        let theory = Job::new("Who put out the lamp?").title("The bundled mystery");
        let tiers = ["canon", "datamined", "community"].into_iter();
        let jobs = [
            (
                "dossier",
                tiers.fold(theory, |job, tier| job.file(tier, self.out.join("mystery").join(tier))),
            ),
            (
                "audit",
                Job::new("Is our matchmaking fair?")
                    .title("Simulated ladder")
                    .matches(self.out.join("ladder.csv")),
            ),
        ];
        let (engine, mut is_ok) = (Questline::on(assembly).await?, true);
        for (name, job) in jobs {
            let (answer, folder) = (engine.run(job).await?, self.out.join(name));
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
