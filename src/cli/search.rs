//! `questline search`.

use clap::Args;
use questline_lore::Searcher;
use serde_json::json;

use super::corpus_flags::CorpusFlags;
use super::exit::Exit;
use super::{input, output};
use crate::Error;
use crate::assembly::Assembly;
use crate::corpus::{error_of, is_always_semantic};

#[derive(Args)]
#[command(
    after_help = "Example:\n  questline search --corpus examples/mystery/canon \"Who owned the Petrel?\""
)]
pub(super) struct Search {
    /// With none, each line of stdin is a query
    query: Option<String>,
    #[command(flatten)]
    corpus: CorpusFlags,
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    /// Add an embedding model and a reranker. They are downloaded on first use
    #[arg(long)]
    semantic: bool,
    /// Print one JSON object for each query
    #[arg(long)]
    json: bool,
}

impl Search {
    pub(super) async fn execute(self, assembly: &Assembly) -> Result<Exit, Error> {
        let semantic = self.semantic || is_always_semantic(assembly);
        let searcher = self.corpus.clone().open(semantic, assembly).await?;
        tokio::task::spawn_blocking(move || self.answer(&searcher)).await.map_err(Error::failed)?
    }

    fn answer(&self, searcher: &Searcher) -> Result<Exit, Error> {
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
