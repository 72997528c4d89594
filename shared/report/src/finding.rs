//! The findings of a continuity check, as report.json holds them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A place where new text contradicts canon.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReportFinding")]
pub struct Finding {
    /// The id of the new text's passage.
    pub draft_id: String,
    /// `number`, `date`, `family`, `deed`, `place`, `alive` or `fact`.
    pub kind: String,
    /// The new text's sentence.
    pub quote: String,
    /// What canon says.
    pub evidence: Vec<FindingQuote>,
}

/// Canon's words against a sentence of the new text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FindingQuote {
    /// The passage's id.
    pub id: String,
    /// Verbatim from the passage.
    pub quote: String,
}

/// What differs between two versions of a text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PassageChanges")]
pub struct Changes {
    /// Passages that only the new version has.
    pub added: Vec<Change>,
    /// Passages that only the old version has.
    pub cut: Vec<Change>,
    /// Passages whose text differs.
    pub changed: Vec<Change>,
}

/// A passage that differs between two versions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PassageChange")]
pub struct Change {
    /// The passage's id in the new version or, if it was cut, in the old.
    pub id: String,
    /// Null for an added passage.
    pub old_text: Option<String>,
    /// Null for a cut passage.
    pub new_text: Option<String>,
    /// The new text contradicts the old version, and has a finding.
    pub contradicts: bool,
}
