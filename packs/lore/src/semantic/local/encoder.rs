//! The transformer encoder of BERT, RoBERTa and DeBERTa-v3, for one sequence at a time.

use candle_core::{Device, IndexOp, Result, Tensor};
use candle_nn::{LayerNorm, Module, VarBuilder};

use super::config::{Architecture, Config};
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
    /// A row for each token of the vocabulary.
    pub words: Tensor,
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

fn layer_norm(weights: &VarBuilder, config: &Config) -> Result<LayerNorm> {
    let part = |name| weights.pp("LayerNorm").get_unchecked(name);
    Ok(LayerNorm::new(part("weight")?, part("bias")?, config.layer_norm_eps))
}

impl Encoder {
    pub(super) fn load(weights: &VarBuilder, config: &Config) -> Result<Self> {
        let norm = |weights| layer_norm(&weights, config);
        let table = |name: &str| weights.get_unchecked(&format!("{name}_embeddings.weight"));
        let heads = config.num_attention_heads;
        let is_relative = config.model_type == Architecture::Deberta;
        let distances = is_relative
            .then(|| norm(weights.pp("encoder"))?.forward(&table("encoder.rel")?))
            .transpose()?;
        let layer = |number: usize| {
            Layer::load(&weights.pp("encoder.layer").pp(number), distances.as_ref(), config)
        };
        Ok(Self {
            words: table("embeddings.word")?,
            absolute: match config.model_type {
                Architecture::Bert => {
                    Some([table("embeddings.position")?, table("embeddings.token_type")?])
                }
                Architecture::Roberta => Some([
                    table("embeddings.position")?.i(2..)?,
                    table("embeddings.token_type")?.repeat((2, 1))?,
                ]),
                Architecture::Deberta => None,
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
    /// `distances` are DeBERTa's embeddings of how far apart two tokens stand.
    fn load(weights: &VarBuilder, distances: Option<&Tensor>, config: &Config) -> Result<Self> {
        let dense = |name: &str| Dense::load(&weights.pp(name));
        let suffix = if distances.is_some() { "_proj" } else { "" };
        let query = dense(&format!("attention.self.query{suffix}"))?;
        let key = dense(&format!("attention.self.key{suffix}"))?;
        let relative = distances.map(|distances| {
            let project =
                |dense: &Dense| by_head(dense.forward(distances)?, config.num_attention_heads);
            Relative::new(project(&query)?, project(&key)?, config)
        });
        Ok(Self {
            relative: relative.transpose()?,
            query,
            key,
            value: dense(&format!("attention.self.value{suffix}"))?,
            mix: dense("attention.output.dense")?,
            mix_norm: layer_norm(&weights.pp("attention.output"), config)?,
            widen: dense("intermediate.dense")?,
            narrow: dense("output.dense")?,
            norm: layer_norm(&weights.pp("output"), config)?,
        })
    }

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
