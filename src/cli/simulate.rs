//! `questline simulate`.

use std::fs::File;
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use questline_matchmaking::simulate::{Ladder, Simulated, write_log, write_truth};

use super::exit::Exit;
use crate::Error;

const EXAMPLES: &str = "\
Examples:
  questline simulate --newcomers 400 --smurfs 25 --out ladder.csv --truth truth.csv
  questline simulate --matches 1000000 --players 100000 --team-size 5 --out large.csv

Skills, gaps and bonuses are in Elo points.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Simulate {
    /// Write the log here [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write each player's true skill and role here
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    #[command(flatten)]
    ladder: Ladder,
}

impl Simulate {
    pub(super) fn execute(self) -> Result<Exit, Error> {
        let simulated = self.ladder.simulate().map_err(Error::invalid)?;
        save(self.out.as_deref(), &simulated, |simulated, out| write_log(simulated, out))?;
        if let Some(path) = &self.truth {
            save(Some(path), &simulated, |simulated, out| write_truth(simulated, out))?;
        }
        Ok(Exit::Ok)
    }
}

fn save(
    path: Option<&Path>,
    simulated: &Simulated,
    write: fn(&Simulated, &mut dyn Write) -> std::io::Result<()>,
) -> Result<(), Error> {
    let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(match path {
        Some(path) => Box::new(File::create(path).map_err(|error| Error::in_file(path, error))?),
        None => Box::new(std::io::stdout()),
    });
    match write(simulated, &mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::writing(path.unwrap_or(Path::new("stdout")), error))
        }
        _ => Ok(()),
    }
}
