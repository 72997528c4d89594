//! `questline crawler`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use questline_crawler::{Crawler, CrawlerParts};
use questline_knowledge::crawl::SourceStatus;

use super::exit::Exit;
use super::{output, services};
use crate::assembly::Assembly;
use crate::{Error, text_file};

const MAX_SOURCES_BYTES: u64 = 4 << 20;

#[derive(Args)]
#[command(
    after_help = "It fills a cluster's knowledge with --redis-url, and otherwise the data folder's.\n\nExample:\n  questline crawler --sources config/sources.yaml --once"
)]
pub(super) struct CrawlerFlags {
    /// A YAML file with a list under `sources:`
    #[arg(long, value_name = "FILE")]
    sources: PathBuf,
    /// Crawl every source now, whatever its schedule, and exit
    #[arg(long)]
    once: bool,
    /// Show how each source's last crawl went, and crawl nothing
    #[arg(long, conflicts_with = "once")]
    status: bool,
    /// Print each source's status as a JSON line
    #[arg(long)]
    json: bool,
    /// Serve /healthz, /readyz and /metrics here
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
}

impl CrawlerFlags {
    pub(super) async fn execute(self, assembly: &Assembly) -> Result<Exit, Error> {
        let crawler = Crawler::new(CrawlerParts {
            sources: &text_file::read(&self.sources, MAX_SOURCES_BYTES)?,
            packs: assembly.registry.packs(),
            knowledge_base: assembly.services.knowledge_base.clone(),
            key_values: assembly.open_key_values().await?,
            web: assembly.settings.web.clone(),
            corpora: assembly.settings.data_folder().join("corpora"),
        });
        let crawler = Arc::new(crawler.map_err(|problem| Error::in_file(&self.sources, problem))?);
        let stop = services::stop_token()?;
        if let Some(address) = &self.listen {
            services::serve_probes(address, crawler.clone()).await?;
        }
        let statuses = match (self.once, self.status) {
            (true, _) => crawler.once(&stop).await?,
            (_, true) => crawler.statuses().await?,
            _ => {
                crawler.run(&stop).await;
                return Ok(Exit::Ok);
            }
        };
        for status in &statuses {
            output::record(self.json, status, one_line(status))?;
        }
        Ok(if stop.is_cancelled() {
            Exit::Interrupted
        } else {
            Exit::ok_if(statuses.iter().all(|status| status.error.is_none()))
        })
    }
}

fn one_line(
    SourceStatus { name, added, known, left_out, error, last_attempt, .. }: &SourceStatus,
) -> String {
    match (error, last_attempt) {
        (Some(error), _) => format!("{name}: failed: {error}"),
        (None, None) => format!("{name}: not crawled yet"),
        (None, Some(_)) => format!("{name}: {added} added, {known} known, {left_out} left out"),
    }
}

#[async_trait::async_trait]
impl services::Probed for Crawler {
    async fn readiness(&self) -> Result<(), String> {
        self.statuses().await.map(drop).map_err(|error| error.to_string())
    }

    async fn metrics(&self) -> Result<String, String> {
        Crawler::metrics(self).await.map_err(|error| error.to_string())
    }
}
