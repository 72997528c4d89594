//! What the knowledge base holds: sources, and notes that rest on them.

use questline_core::request::Language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How far a source can be trusted: 1 peer-reviewed, 2 official documentation or preprint, 3 industry talk or article, 4 community.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(into = "u8", try_from = "u8")]
pub enum Tier {
    PeerReviewed = 1,
    OfficialOrPreprint,
    Industry,
    Community,
}

impl Tier {
    pub fn describe(self, language: Language) -> &'static str {
        let (english, vietnamese) = match self {
            Self::PeerReviewed => ("Tier 1: peer-reviewed", "Bậc 1: đã bình duyệt"),
            Self::OfficialOrPreprint => (
                "Tier 2: official documentation or preprint",
                "Bậc 2: tài liệu chính thức hoặc bản thảo",
            ),
            Self::Industry => {
                ("Tier 3: industry talk or article", "Bậc 3: bài nói hoặc bài viết trong ngành")
            }
            Self::Community => ("Tier 4: community", "Bậc 4: cộng đồng"),
        };
        language.pick(english, vietnamese)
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
    #[serde(default)]
    pub kind: Kind,
    pub tier: Tier,
    pub pack: String,
    #[serde(default)]
    pub authors: Vec<String>,
    pub year: u16,
    pub title: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub venue: Option<String>,
    pub doi_or_url: String,
    #[serde(default)]
    pub topics: Vec<String>,
    /// A built-in entry's is a model-written summary. A crawled entry's is the start of its own abstract or text.
    #[serde(rename = "key_finding", default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<String>,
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Paper,
    News,
}

/// Where and when an entry was found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Provenance {
    pub source: String,
    /// RFC 3339.
    pub at: String,
}

impl Provenance {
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

/// A domain note as it is stored, in both languages.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredNote {
    pub(crate) id: String,
    pub(crate) pack: String,
    pub(crate) topics: Vec<String>,
    pub(crate) sources: Vec<String>,
    pub(crate) en: Wording,
    pub(crate) vi: Wording,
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
    pub id: String,
    pub topics: Vec<String>,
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
        let Wording { title, text, advice } = language.pick(&self.en, &self.vi).clone();
        let (id, topics, sources) = (self.id.clone(), self.topics.clone(), self.sources.clone());
        Note { id, topics, title, text, advice, sources }
    }
}
