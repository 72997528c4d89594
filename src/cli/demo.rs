//! `questline demo`.

use std::path::PathBuf;

use clap::Args;

use super::exit::Exit;
use super::output;
use crate::assembly::Assembly;
use crate::samples::EXAMPLES;
use crate::titles::{TitleClient, demo, pages};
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
        let engine = Questline::on(assembly).await?;
        let mut is_ok = true;
        for example in &EXAMPLES {
            let add = |job: Job, &(role, path)| job.file(role, self.out.join::<&str>(path));
            let job = example.files.iter().fold(Job::new(example.query).title(example.title), add);
            let answer = engine.run(job).await?;
            let folder = self.out.join(example.id);
            answer.save(&folder)?;
            is_ok &= answer.run().ok;
            output::line(format_args!(
                "{}: {}",
                answer.run().verdict.as_deref().unwrap_or_default(),
                folder.join("report.html").display()
            ))?;
        }
        let client = TitleClient::open(&engine.assembly).await?;
        let names = demo::add(&client, &self.out.join("logs")).await?;
        let page =
            pages::write_portfolio(&client, &self.out.join("titles"), None, Some(&names)).await?;
        output::line(format_args!("{} watched titles: {}", names.len(), page.display()))?;
        output::note(
            "The titles stay, for `questline titles` and the console, until `questline titles remove`.",
        );
        Ok(Exit::ok_if(is_ok))
    }
}
