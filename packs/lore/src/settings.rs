//! What a user may set, and the kinds of question that reorder a dossier.

use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) const CIPHER: &str = "cipher";
pub(crate) const TIMELINE: &str = "timeline";
pub(crate) const ENTITIES: &str = "entities";

/// The lore pack's settings.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "LoreSettings")]
pub(crate) struct Settings {
    /// Adds embedding, reranking and entailment models, which are downloaded on first use.
    pub semantic: bool,
}
