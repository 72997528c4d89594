//! What a user may set, and the kinds of question that reorder a dossier.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::retrieval::EMBEDDED_MEGABYTES;

pub(crate) const CIPHER: &str = "cipher";
pub(crate) const TIMELINE: &str = "timeline";
pub(crate) const ENTITIES: &str = "entities";

/// The lore pack's settings.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "LoreSettings")]
pub(crate) struct Settings {
    /// Adds the models, which decide paraphrased theories and give short answers. They are downloaded on first use.
    pub semantic: bool,
    /// With more text than this, the models read only the passages that a question's words find.
    pub embedded_megabytes: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { semantic: false, embedded_megabytes: EMBEDDED_MEGABYTES }
    }
}
