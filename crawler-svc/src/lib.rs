//! Keeps the knowledge base, and lore corpora, current.
//!
//! A [`Crawler`] reads the sources that a YAML file lists: paper indexes, feeds, Steam news and wikis.
//! It keeps what is on topic, and obeys each host's pace and robots.txt. Replicas share their state
//! through the key-value store, so only one at a time crawls a source or calls a host.
//!
//! ```no_run
//! # use questline_crawler::{Crawler, CrawlerParts};
//! # use tokio_util::sync::CancellationToken;
//! # async fn example(parts: CrawlerParts<'_>) -> Result<(), Box<dyn std::error::Error>> {
//! let crawler = Crawler::new(parts)?;
//! for status in crawler.once(&CancellationToken::new()).await? {
//!     println!("{}: {} added", status.name, status.added);
//! }
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

mod adapters;
mod crawl;
mod crawler;
mod error;
mod fetcher;
mod lease;
mod metrics;
mod relevance;
mod retry;
mod sources;

pub use crawler::{Crawler, CrawlerParts};
