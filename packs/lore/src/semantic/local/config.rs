//! The part of a model's `config.json` that is needed to run it.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Config {
    pub model_type: Architecture,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub layer_norm_eps: f32,
    pub max_position_embeddings: usize,
    #[serde(default)]
    pub position_buckets: usize,
    #[serde(default)]
    pub label2id: BTreeMap<String, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Architecture {
    Bert,
    /// As BERT, but with one kind of segment, and positions that count from two.
    Roberta,
    /// It attends by distance, and has no absolute positions.
    #[serde(rename = "deberta-v2")]
    Deberta,
}
