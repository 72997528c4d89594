//! What the knowledge base holds: sources, and notes that rest on them.

use std::collections::BTreeMap;

use questline_core::request::Language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

questline_messages::messages!(mod text = "tiers");

/// How far a source can be trusted: 1 peer-reviewed, 2 official documentation or preprint, 3 industry talk or article, 4 community.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(into = "u8", try_from = "u8")]
pub enum Tier {
    /// Tier 1.
    PeerReviewed = 1,
    /// Tier 2.
    OfficialOrPreprint,
    /// Tier 3.
    Industry,
    /// Tier 4.
    Community,
}

impl Tier {
    /// As a list of sources words it.
    pub fn describe(self, language: Language) -> &'static str {
        let description = match self {
            Self::PeerReviewed => text::PEER_REVIEWED,
            Self::OfficialOrPreprint => text::OFFICIAL,
            Self::Industry => text::INDUSTRY,
            Self::Community => text::COMMUNITY,
        };
        description.get(language)
    }
}

impl From<Tier> for u8 {
    fn from(tier: Tier) -> u8 {
        tier as u8
    }
}

impl TryFrom<u8> for Tier {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        let tiers = [Self::PeerReviewed, Self::OfficialOrPreprint, Self::Industry, Self::Community];
        tiers.into_iter().find(|&tier| tier as u8 == number).ok_or("a tier is from 1 to 4")
    }
}

/// A work that a report may cite.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    /// Made from the work's identity when it is left out.
    #[serde(default)]
    pub id: String,
    /// A paper or news.
    #[serde(default)]
    pub kind: Kind,
    /// How far it can be trusted.
    pub tier: Tier,
    /// The pack that may cite it.
    pub pack: String,
    /// As the work lists them.
    #[serde(default)]
    pub authors: Vec<String>,
    /// When it was published.
    pub year: u16,
    /// As published.
    pub title: String,
    /// The journal, conference or site.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub venue: Option<String>,
    /// Where to find it.
    pub doi_or_url: String,
    /// What it is about, the main topic first.
    #[serde(default)]
    pub topics: Vec<String>,
    /// A built-in entry's is a model-written summary. A crawled entry's is the start of its own abstract or text.
    #[serde(rename = "key_finding", default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<String>,
    /// A narrower topic.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subcategory: Option<String>,
    /// How it bears on the pack.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub application: Option<String>,
    /// `YYYY-MM-DD`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub published: Option<String>,
    /// `arXiv:ID`, or a news item's id at its source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub external_id: Option<String>,
    /// A built-in entry has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found: Option<Provenance>,
}

/// What sort of work an entry is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A paper, a talk or documentation.
    #[default]
    Paper,
    /// News of one title.
    News,
}

/// Where and when an entry was found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Provenance {
    /// The crawler's source, or the tool that added it.
    pub source: String,
    /// RFC 3339.
    pub at: String,
}

impl Provenance {
    /// Found at this moment.
    pub fn now(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            at: chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true),
        }
    }
}

impl Source {
    /// Of the lowest tier, and of this year.
    pub fn new(pack: &str, title: &str, doi_or_url: &str) -> Self {
        Self {
            id: String::new(),
            kind: Kind::Paper,
            tier: Tier::Community,
            pack: pack.to_owned(),
            authors: Vec::new(),
            year: chrono::Datelike::year(&chrono::Utc::now()) as u16,
            title: title.to_owned(),
            venue: None,
            doi_or_url: doi_or_url.to_owned(),
            topics: Vec::new(),
            finding: None,
            subcategory: None,
            application: None,
            published: None,
            external_id: None,
            found: None,
        }
    }
}

/// A domain note as it is stored, with its wording under each language's code.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct StoredNote {
    pub(crate) id: String,
    pub(crate) pack: String,
    pub(crate) topics: Vec<String>,
    pub(crate) sources: Vec<String>,
    pub(crate) en: Wording,
    #[serde(flatten)]
    pub(crate) translations: BTreeMap<Language, Wording>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wording {
    pub(crate) title: String,
    pub(crate) text: String,
    pub(crate) advice: String,
}

/// A domain note in one language.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    /// Unique among the notes.
    pub id: String,
    /// What it is about, the main topic first.
    pub topics: Vec<String>,
    /// Its point, in a few words.
    pub title: String,
    /// What its sources found.
    pub text: String,
    /// What Questline suggests in their light.
    pub advice: String,
    /// The ids of its sources.
    pub sources: Vec<String>,
}

impl StoredNote {
    pub(crate) fn in_language(&self, language: Language) -> Note {
        let Wording { title, text, advice } =
            self.translations.get(&language).unwrap_or(&self.en).clone();
        Note {
            id: self.id.clone(),
            topics: self.topics.clone(),
            title,
            text,
            advice,
            sources: self.sources.clone(),
        }
    }
}
