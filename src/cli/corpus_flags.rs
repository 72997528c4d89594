//! The flags of the commands that read a game's text without a run.

use std::path::PathBuf;

use clap::Args;
use questline_lore::Searcher;

use super::output;
use crate::Error;
use crate::assembly::Assembly;
use crate::corpus::Corpus;

#[derive(Args, Clone)]
pub(super) struct CorpusFlags {
    /// A file or folder of the game's text
    #[arg(long, value_name = "[TIER=]PATH", required = true)]
    corpus: Vec<String>,
    /// A YAML file that describes the fields of an export
    #[arg(long, value_name = "FILE")]
    preset: Vec<PathBuf>,
    /// A jq expression that turns a JSON record into rows of text
    #[arg(long, value_name = "EXPRESSION")]
    jq: Option<String>,
}

impl CorpusFlags {
    /// It names the skipped files on stderr.
    pub(super) async fn open(self, semantic: bool, assembly: &Assembly) -> Result<Searcher, Error> {
        let corpus = Corpus { paths: self.corpus, presets: self.preset, jq: self.jq };
        let searcher = corpus.hash(assembly).await?.index(semantic, assembly).await?;
        for skipped in searcher.skipped() {
            output::note(format_args!("Skipped {}: {}", skipped.name, skipped.reason));
        }
        Ok(searcher)
    }
}
