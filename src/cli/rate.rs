//! `questline rate`.

use std::fs::File;
use std::path::PathBuf;

use clap::Args;

use super::exit::Exit;
use super::job_flags::ReadFlags;
use super::output;
use crate::assembly::Assembly;
use crate::declarations::Declarations;
use crate::prepare::{Prepared, prepare};
use crate::{Error, Job, Language, presets, text_file};

const EXAMPLE: &str = "\
Example:
  questline rate --model audit/rating-model.json --matches matches.csv --out rated";
const MATCHES: &str = "matches";
const MAX_MODEL_BYTES: u64 = 16 << 20;

#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct Rate {
    /// The rating-model.json that an audit wrote
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    /// The match log
    #[arg(long, value_name = "PATH", required = true, help_heading = "Files")]
    matches: Vec<PathBuf>,
    /// Write predictions.csv and ratings.csv here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
}

impl Rate {
    pub(super) async fn execute(self, assembly: &Assembly) -> Result<Exit, Error> {
        let model = text_file::read(&self.model, MAX_MODEL_BYTES)?;
        let job = self.read.add_to(self.matches.into_iter().fold(Job::default(), Job::matches))?;
        refuse_unused(&job)?;
        let declarations = Declarations::of(&assembly.registry);
        let prepared = prepare(job, &assembly.local_files(), assembly, &declarations).await?;
        let logs = open(&prepared, MATCHES)?;
        let presets = open(&prepared, presets::ROLE)?;
        let language = prepared.request.language.unwrap_or(Language::En);
        let rated =
            questline_matchmaking::rate(&model, logs, presets, &prepared.request.map, language)
                .map_err(Error::invalid)?;

        for warning in &rated.warnings {
            output::note(format_args!("warning: {warning}"));
        }
        std::fs::create_dir_all(&self.out).map_err(|error| Error::in_file(&self.out, error))?;
        text_file::replace(&self.out.join("predictions.csv"), rated.predictions_csv.as_bytes())?;
        text_file::replace(&self.out.join("ratings.csv"), rated.ratings_csv.as_bytes())?;
        Ok(Exit::Ok)
    }
}

/// The flags that are shared with `run` can give more than a rating reads.
fn refuse_unused(job: &Job) -> Result<(), Error> {
    if let Some(key) = job.inputs.keys().next() {
        return Err(Error::Invalid(format!("rate takes no input, but {key} is given")));
    }
    match job.files.iter().find(|file| ![MATCHES, presets::ROLE].contains(&file.role.as_str())) {
        Some(file) => Err(Error::Invalid(format!("rate reads no file of {}", file.role))),
        None => Ok(()),
    }
}

/// The files of one role, with their names.
fn open(prepared: &Prepared, role: &str) -> Result<Vec<(String, File)>, Error> {
    let mut opened = Vec::new();
    for (input, local) in prepared.request.files.iter().zip(&prepared.files) {
        if input.role == role {
            let file = File::open(local.bytes_path());
            let file = file.map_err(|error| Error::in_file(&local.path, error))?;
            opened.push((input.name.clone(), file));
        }
    }
    Ok(opened)
}
