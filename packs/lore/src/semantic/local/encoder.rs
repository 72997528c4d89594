//! The transformer encoder of BERT and of DeBERTa-v3, for one sequence at a time.

use candle_core::{Device, Result, Tensor};
use candle_nn::{LayerNorm, Module, VarBuilder};

use super::config::Config;
use super::kernels::{self, add, map_rows};
use super::relative::Relative;

pub(super) struct Dense {
    /// Inputs by outputs.
    weight: Tensor,
    bias: Vec<f32>,
}

impl Dense {
    pub(super) fn load(weights: &VarBuilder) -> Result<Self> {
        Ok(Self {
            weight: weights.get_unchecked("weight")?.t()?.contiguous()?,
            bias: weights.get_unchecked("bias")?.to_vec1()?,
        })
    }

    pub(super) fn forward(&self, input: &Tensor) -> Result<Tensor> {
        self.then(input, |value| value)
    }

    fn then(&self, input: &Tensor, activation: impl Fn(f32) -> f32) -> Result<Tensor> {
        map_rows(input.matmul(&self.weight)?, |_, row| {
            row.iter_mut()
                .zip(&self.bias)
                .for_each(|(value, bias)| *value = activation(*value + bias));
        })
    }
}

struct Layer {
    query: Dense,
    key: Dense,
    value: Dense,
    relative: Option<Relative>,
    mix: Dense,
    mix_norm: LayerNorm,
    widen: Dense,
    narrow: Dense,
    norm: LayerNorm,
}

pub(super) struct Encoder {
    words: Tensor,
    /// BERT's position and segment embeddings.
    absolute: Option<[Tensor; 2]>,
    norm: LayerNorm,
    layers: Vec<Layer>,
    heads: usize,
}

/// From tokens by width to heads by tokens by a head's width.
fn by_head(tensor: Tensor, heads: usize) -> Result<Tensor> {
    tensor.reshape((tensor.dim(0)?, heads, ()))?.transpose(0, 1)?.contiguous()
}

impl Encoder {
    pub(super) fn load(weights: &VarBuilder, config: &Config) -> Result<Self> {
        let norm = |weights: VarBuilder| -> Result<_> {
            let part = |name| weights.pp("LayerNorm").get_unchecked(name);
            Ok(LayerNorm::new(part("weight")?, part("bias")?, config.layer_norm_eps))
        };
        let table = |name: &str| weights.get_unchecked(&format!("{name}_embeddings.weight"));
        let heads = config.num_attention_heads;
        let is_relative = config.relative_attention;
        let distances = is_relative
            .then(|| norm(weights.pp("encoder"))?.forward(&table("encoder.rel")?))
            .transpose()?;
        let layer = |number: usize| {
            let layer = weights.pp("encoder.layer").pp(number);
            let dense = |name: &str| Dense::load(&layer.pp(name));
            let attention = |name| {
                dense(&format!("attention.self.{name}{}", if is_relative { "_proj" } else { "" }))
            };
            let query = attention("query")?;
            let key = attention("key")?;
            let relative = distances.as_ref().map(|distances| {
                Relative::new(
                    by_head(query.forward(distances)?, heads)?,
                    by_head(key.forward(distances)?, heads)?,
                    config,
                )
            });
            Ok(Layer {
                relative: relative.transpose()?,
                query,
                key,
                value: attention("value")?,
                mix: dense("attention.output.dense")?,
                mix_norm: norm(layer.pp("attention.output"))?,
                widen: dense("intermediate.dense")?,
                narrow: dense("output.dense")?,
                norm: norm(layer.pp("output"))?,
            })
        };
        Ok(Self {
            words: table("embeddings.word")?,
            absolute: match is_relative {
                true => None,
                false => Some([table("embeddings.position")?, table("embeddings.token_type")?]),
            },
            norm: norm(weights.pp("embeddings"))?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            heads,
        })
    }

    /// A vector for each token.
    pub(super) fn forward(&self, tokens: &[u32], segments: &[u32]) -> Result<Tensor> {
        let look_up =
            |table: &Tensor, rows: &[u32]| table.index_select(&Tensor::new(rows, &Device::Cpu)?, 0);
        let mut state = look_up(&self.words, tokens)?;
        if let Some([positions, kinds]) = &self.absolute {
            state = add(
                add(state, &positions.narrow(0, 0, tokens.len())?)?,
                &look_up(kinds, segments)?,
            )?;
        }
        self.layers
            .iter()
            .try_fold(self.norm.forward(&state)?, |state, layer| layer.forward(&state, self.heads))
    }
}

impl Layer {
    fn forward(&self, state: &Tensor, heads: usize) -> Result<Tensor> {
        let project = |dense: &Dense| by_head(dense.forward(state)?, heads);
        let queries = project(&self.query)?;
        let keys = project(&self.key)?;
        let mut scores = queries.matmul(&keys.t()?)?;
        let mut terms = 1;
        if let Some(relative) = &self.relative {
            scores = relative.add_to(scores, &queries, &keys)?;
            terms = 3;
        }
        let scale = 1.0 / ((queries.dim(2)? * terms) as f32).sqrt();
        let attention = map_rows(scores, |_, row| {
            row.iter_mut().for_each(|score| *score *= scale);
            kernels::softmax(row);
        })?;
        let gathered =
            attention.matmul(&project(&self.value)?)?.transpose(0, 1)?.flatten_from(1)?;
        let state = self.mix_norm.forward(&add(self.mix.forward(&gathered)?, state)?)?;
        let widened = self.widen.then(&state, kernels::gelu)?;
        self.norm.forward(&add(self.narrow.forward(&widened)?, &state)?)
    }
}
