//! The part of a model's `config.json` that is needed to run it.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Config {
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub layer_norm_eps: f64,
    pub max_position_embeddings: usize,
    /// DeBERTa, which attends by distance and has no absolute positions.
    #[serde(default)]
    pub relative_attention: bool,
    #[serde(default)]
    pub position_buckets: usize,
    #[serde(default)]
    pub label2id: BTreeMap<String, usize>,
}
