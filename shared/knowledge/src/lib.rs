//! The knowledge base: sources with their tiers, and domain notes in each language.
//!
//! [`KnowledgeBase`] stores additions, and gives out [`Knowledge`]: one version, which never changes and can be searched.
//! A report cites a [`Source`], and quotes a [`Note`].
//!
//! ```
//! let entry = r#"{"id":"a","tier":1,"pack":"p","year":2020,"title":"Queues","doi_or_url":""}"#;
//! let knowledge = questline_knowledge::Knowledge::parse(&[("sources.jsonl", entry)])?;
//! assert_eq!(knowledge.search(&["queue"], None, 5).citations.len(), 1);
//! # Ok::<(), questline_knowledge::KnowledgeError>(())
//! ```

#![warn(missing_docs)]

mod base;
pub mod crawl;
mod entry;
mod identity;
mod index;
mod search;
mod transfer;
mod version;

pub use self::base::{Added, KnowledgeBase, KnowledgeBaseError};
pub use self::entry::{Kind, Note, Provenance, Source, Tier};
pub use self::search::{Coverage, Found, Hit};
pub use self::transfer::StoredAddition;
pub use self::version::{Knowledge, KnowledgeError};
