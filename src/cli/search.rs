//! `questline search`.

use std::fs::File;

use clap::Args;
use questline_core::monitor::Unwatched;
use questline_core::outcome::{Cause, Failure};
use questline_lore::Searcher;
use serde_json::json;

use super::exit::Exit;
use super::{input, output};
use crate::Error;
use crate::assembly::Assembly;

use crate::declarations::Declarations;

#[derive(Args)]
#[command(
    after_help = "Example:\n  questline search --corpus examples/mystery/canon \"Who owned the Petrel?\""
)]
pub(super) struct Search {
    /// With none, each line of stdin is a query
    query: Option<String>,
    /// A file or folder of the game's text
    #[arg(long, value_name = "[TIER=]PATH", required = true)]
    corpus: Vec<String>,
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    /// Add an embedding model and a reranker. They are downloaded on first use
    #[arg(long)]
    semantic: bool,
    /// Print one JSON object for each query
    #[arg(long)]
    json: bool,
}

fn error_of(failure: Failure) -> Error {
    if failure.cause == Cause::BadInput { Error::invalid(failure) } else { Error::failed(failure) }
}

impl Search {
    pub(super) async fn execute(self, assembly: &Assembly) -> Result<Exit, Error> {
        let declarations = Declarations::of(&assembly.registry);
        let opened = assembly.local_files();
        let mut files = Vec::new();
        for corpus in &self.corpus {
            let given = declarations.file("corpus", corpus)?;
            let local = opened.open(&given.path).await?;
            let file = File::open(local.bytes_path())
                .map_err(|error| Error::in_file(&given.path, error))?;
            files.push((given.role, local.name.clone(), file, local.blob.hash.clone()));
        }
        assembly.indexes.open(&assembly.local_ports());
        let resources = assembly.lore.clone();
        let search = move || {
            self.answer(
                &Searcher::open(files, self.semantic, &resources, &Unwatched).map_err(error_of)?,
            )
        };
        tokio::task::spawn_blocking(search).await.map_err(Error::failed)?
    }

    fn answer(&self, searcher: &Searcher) -> Result<Exit, Error> {
        for skipped in searcher.skipped() {
            output::note(format_args!("Skipped {}: {}", skipped.name, skipped.reason));
        }
        let from_stdin = self.query.is_none().then(input::lines).into_iter().flatten();
        let mut exit = Exit::Ok;
        for query in self.query.clone().map(Ok).into_iter().chain(from_stdin) {
            let hits = match query
                .and_then(|query| searcher.search(&query, self.limit).map_err(error_of))
            {
                // Its line of output stays, so that answers still pair with queries.
                Err(error @ Error::Invalid(_)) => {
                    output::note(format_args!("error: {error}"));
                    exit = Exit::BadInput;
                    Vec::new()
                }
                found => found?,
            };
            if self.json {
                output::json_line(&json!({"hits": hits}))?;
                continue;
            }
            for hit in &hits {
                output::line(format_args!("{}, {}: {}", hit.source, hit.location, hit.quote))?;
            }
            if hits.is_empty() {
                output::note("No passage matches.");
            }
        }
        Ok(exit)
    }
}
