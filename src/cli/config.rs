//! `questline config`.

use std::io::Write;
use std::path::Path;

use clap::Args;

use super::exit::Exit;
use super::output;
use crate::embedded::DEFAULT_SETTINGS;
use crate::settings::LOCAL_FILE;
use crate::{Error, Settings};

#[derive(Args)]
pub(super) struct Config {
    /// Write ./questline.yaml, with every setting at its default
    #[arg(long)]
    init: bool,
    /// Print JSON instead of YAML
    #[arg(long, conflicts_with = "init")]
    json: bool,
}

impl Config {
    /// Secrets print masked.
    pub(super) fn execute(self, settings: &Settings) -> Result<Exit, Error> {
        if self.init {
            let written = std::fs::File::create_new(LOCAL_FILE)
                .and_then(|mut file| file.write_all(DEFAULT_SETTINGS.as_bytes()));
            written.map_err(|error| Error::in_file(Path::new(LOCAL_FILE), error))?;
            return output::line(LOCAL_FILE).map(|_| Exit::Ok);
        }
        let settings = Settings { data_dir: Some(settings.data_folder()), ..settings.clone() };
        let text = match self.json {
            true => output::pretty(&settings)?,
            false => serde_saphyr::to_string(&settings).map_err(Error::failed)?.into_bytes(),
        };
        output::print(&text).map(|_| Exit::Ok)
    }
}
