//! The transformer encoder of BERT, RoBERTa and DeBERTa-v3, for one sequence at a time.

use super::config::{Architecture, Config};
use super::hub::Error;
use super::kernels::{add, gelu, softmax, sum_of, vectorised};
use super::matrix::Matrix;
use super::product::Packed;
use super::relative::{self, Relative};
use super::weights::{Table, Weights};

pub(super) struct Dense {
    weight: Packed,
    bias: Vec<f32>,
}

impl Dense {
    pub(super) fn load(weights: &Weights) -> Result<Self, Error> {
        Ok(Self { weight: Packed::new(&weights.matrix("weight")?), bias: weights.vector("bias")? })
    }

    pub(super) fn forward(&self, input: &Matrix) -> Matrix {
        self.then(input, |value| value)
    }

    pub(super) fn then(&self, input: &Matrix, activation: impl Fn(f32) -> f32) -> Matrix {
        let mut output = self.weight.times(input);
        vectorised(
            #[inline(always)]
            || {
                for row in output.rows_mut() {
                    for (value, bias) in row.iter_mut().zip(&self.bias) {
                        *value = activation(*value + bias);
                    }
                }
            },
        );
        output
    }
}

struct LayerNorm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    fn load(weights: &Weights, config: &Config) -> Result<Self, Error> {
        Ok(Self {
            weight: weights.vector("LayerNorm.weight")?,
            bias: weights.vector("LayerNorm.bias")?,
            epsilon: config.layer_norm_eps,
        })
    }

    fn forward(&self, mut state: Matrix) -> Matrix {
        let width = state.width() as f32;
        vectorised(
            #[inline(always)]
            || {
                for row in state.rows_mut() {
                    let mean = sum_of(row, |value| value) / width;
                    let variance = sum_of(row, |value| (value - mean) * (value - mean)) / width;
                    let scale = 1.0 / (variance + self.epsilon).sqrt();
                    for ((value, weight), bias) in row.iter_mut().zip(&self.weight).zip(&self.bias)
                    {
                        *value = (*value - mean) * scale * weight + bias;
                    }
                }
            },
        );
        state
    }
}

fn plus(mut matrix: Matrix, other: &Matrix) -> Matrix {
    matrix.rows_mut().zip(other.rows()).for_each(|(row, addends)| add(row, addends));
    matrix
}

pub(super) struct Encoder {
    /// A row for each token of the vocabulary.
    pub words: Table,
    /// BERT's position and segment embeddings.
    absolute: Option<[Table; 2]>,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Encoder {
    pub(super) fn load(weights: &Weights, config: &Config) -> Result<Self, Error> {
        let table = |name: &str| weights.table(&format!("embeddings.{name}_embeddings.weight"));
        let encoder = weights.under("encoder");
        let mut distances = None;
        let mut absolute = None;
        if config.model_type == Architecture::Deberta {
            let norm = LayerNorm::load(&encoder, config)?;
            distances = Some(norm.forward(encoder.matrix("rel_embeddings.weight")?));
        } else {
            absolute = Some([table("position")?, table("token_type")?]);
        }
        let layer = |number: usize| {
            Layer::load(&encoder.under(&format!("layer.{number}")), distances.as_ref(), config)
        };
        Ok(Self {
            words: table("word")?,
            absolute,
            norm: LayerNorm::load(&weights.under("embeddings"), config)?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_, _>>()?,
        })
    }

    /// A vector for each token.
    pub(super) fn forward(&self, tokens: &[u32], segments: &[u32], config: &Config) -> Matrix {
        let mut state = self.words.look_up(tokens.iter().map(|&token| token as usize));
        let mut buckets = Vec::new();
        if let Some([positions, kinds]) = &self.absolute {
            let is_roberta = config.model_type == Architecture::Roberta;
            let first = if is_roberta { 2 } else { 0 };
            let kind = |&segment: &u32| if is_roberta { 0 } else { segment as usize };
            state = plus(state, &positions.look_up(first..first + tokens.len()));
            state = plus(state, &kinds.look_up(segments.iter().map(kind)));
        } else {
            buckets = relative::buckets(tokens.len(), config);
        }
        let next = |state, layer: &Layer| layer.forward(&state, &buckets);
        self.layers.iter().fold(self.norm.forward(state), next)
    }
}

struct Layer {
    heads: usize,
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

impl Layer {
    /// `distances` are DeBERTa's embeddings of how far apart two tokens stand.
    fn load(weights: &Weights, distances: Option<&Matrix>, config: &Config) -> Result<Self, Error> {
        let dense = |name: &str| Dense::load(&weights.under(name));
        let suffix = if distances.is_some() { "_proj" } else { "" };
        let query = dense(&format!("attention.self.query{suffix}"))?;
        let key = dense(&format!("attention.self.key{suffix}"))?;
        let relative =
            distances.map(|own| Relative { queries: query.forward(own), keys: key.forward(own) });
        Ok(Self {
            heads: config.num_attention_heads,
            relative,
            query,
            key,
            value: dense(&format!("attention.self.value{suffix}"))?,
            mix: dense("attention.output.dense")?,
            mix_norm: LayerNorm::load(&weights.under("attention.output"), config)?,
            widen: dense("intermediate.dense")?,
            narrow: dense("output.dense")?,
            norm: LayerNorm::load(&weights.under("output"), config)?,
        })
    }

    fn forward(&self, state: &Matrix, buckets: &[usize]) -> Matrix {
        let gathered = self.attend(state, buckets);
        let state = self.mix_norm.forward(plus(self.mix.forward(&gathered), state));
        let widened = self.widen.then(&state, gelu);
        self.norm.forward(plus(self.narrow.forward(&widened), &state))
    }

    fn attend(&self, state: &Matrix, buckets: &[usize]) -> Matrix {
        let length = state.height();
        let width = state.width() / self.heads;
        let terms = if self.relative.is_some() { 3 } else { 1 };
        let scale = 1.0 / ((width * terms) as f32).sqrt();
        let projected = [&self.query, &self.key, &self.value].map(|dense| dense.forward(state));
        let mut gathered = Matrix::zeros(length, state.width());
        for head in 0..self.heads {
            let columns = head * width..(head + 1) * width;
            let [queries, keys, values] =
                projected.each_ref().map(|all| all.part(0..length, columns.clone()));
            let mut scores = Packed::new(&keys).times(&queries);
            if let Some(relative) = &self.relative {
                relative.add_to(&mut scores, [&queries, &keys], &columns, buckets);
            }
            vectorised(
                #[inline(always)]
                || {
                    for row in scores.rows_mut() {
                        softmax(row, scale);
                    }
                },
            );
            let own = Packed::new(&values.transposed()).times(&scores);
            for (row, own) in gathered.rows_mut().zip(own.rows()) {
                row[columns.clone()].copy_from_slice(own);
            }
        }
        gathered
    }
}
