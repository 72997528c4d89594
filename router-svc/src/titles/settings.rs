//! What an operator allows titles to do.

use std::collections::BTreeMap;

use questline_core::seconds::Seconds;
use questline_core::secret::Secret;
use serde::{Deserialize, Deserializer, Serialize};

/// The `titles` section of the settings.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TitleSettings {
    /// The folders and `s3://` prefixes that a title may pull from. `{title}` stands for the title's name.
    #[serde(deserialize_with = "list_or_joined")]
    pub sources: Vec<String>,
    /// Where alerts go, unless a title names others.
    pub webhook: Option<Secret>,
    /// Further webhooks, by the names that titles use.
    pub webhooks: BTreeMap<String, Secret>,
    /// The console's address, for the links in alerts.
    pub public_url: Option<String>,
    /// How many titles one router checks at once.
    pub at_once: usize,
    /// A scheduled run starts up to this long after its time, and within a quarter of its period.
    pub spread_seconds: u32,
    /// How long a router that has gone silent keeps a title from the others.
    pub lease_seconds: Seconds,
    /// The most bytes of pushed files that one title may hold.
    pub max_bytes: u64,
}

impl Default for TitleSettings {
    fn default() -> Self {
        Self {
            sources: Vec::new(),
            webhook: None,
            webhooks: BTreeMap::new(),
            public_url: None,
            at_once: 16,
            spread_seconds: 3600,
            lease_seconds: Seconds::new(30),
            max_bytes: 16 << 30,
        }
    }
}

/// A variable gives a list as one text, joined by commas.
fn list_or_joined<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a list of folders and s3:// prefixes")]
    enum Given {
        List(Vec<String>),
        Joined(String),
    }
    let mut list = match Given::deserialize(given)? {
        Given::List(list) => list,
        Given::Joined(text) => text.split(',').map(|part| part.trim().to_owned()).collect(),
    };
    list.retain(|entry| !entry.is_empty());
    Ok(list)
}
