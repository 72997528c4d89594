//! A model from the hub: its files, its tokenizer, and the head on its encoder.

use std::path::Path;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use tokenizers::{EncodeInput, Tokenizer, TruncationParams};

use super::config::{Architecture, Config};
use super::encoder::{Dense, Encoder};
use super::hub::{self, Error};
use crate::semantic::models::Extract;

/// The longest answer, in tokens.
const LONGEST_EXTRACT: usize = 30;

pub(super) struct Checkpoint {
    pub name: &'static str,
    /// Longer inputs are cut.
    pub most_tokens: usize,
}

pub(super) struct Model {
    config: Config,
    tokenizer: Tokenizer,
    encoder: Encoder,
    head: Head,
}

enum Head {
    /// An embedding model has none.
    None,
    Classifier {
        pooler: Dense,
        labels: Dense,
    },
    /// Scores each token as an answer's first and last. `mean_word` is the mean of the encoder's table of tokens.
    Extractor {
        ends: Dense,
        mean_word: Tensor,
    },
}

impl Checkpoint {
    /// Downloads only the files that `folder` lacks.
    pub(super) fn load(&self, folder: &Path) -> Result<Model, Error> {
        let fetch = |file| hub::fetch(folder, self.name, file);
        let config: Config = serde_json::from_slice(&std::fs::read(fetch("config.json")?)?)?;
        let mut tokenizer = Tokenizer::from_file(fetch("tokenizer.json")?)?;
        let truncation =
            TruncationParams { max_length: self.most_tokens, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation))?;
        let tensors = candle_core::safetensors::load(fetch("model.safetensors")?, &Device::Cpu)?;
        let weights = VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);

        let has_classifier = weights.contains_tensor("classifier.weight");
        let (body, pooler) = match config.model_type {
            Architecture::Deberta => (weights.pp("deberta"), "pooler.dense"),
            Architecture::Roberta => (weights.pp("roberta"), ""),
            Architecture::Bert if has_classifier => (weights.pp("bert"), "bert.pooler.dense"),
            Architecture::Bert => (weights.clone(), ""),
        };
        let encoder = Encoder::load(&body, &config)?;
        let dense = |name| Dense::load(&weights.pp(name));
        let head = if has_classifier {
            Head::Classifier { pooler: dense(pooler)?, labels: dense("classifier")? }
        } else if weights.contains_tensor("qa_outputs.weight") {
            Head::Extractor { ends: dense("qa_outputs")?, mean_word: mean_row(&encoder.words)? }
        } else {
            Head::None
        };
        Ok(Model { config, tokenizer, encoder, head })
    }
}

/// As a matrix product, which is far quicker than candle's sum down the columns.
fn mean_row(table: &Tensor) -> candle_core::Result<Tensor> {
    let rows = table.dim(0)?;
    Tensor::new(vec![1.0 / rows as f32; rows], &Device::Cpu)?.unsqueeze(0)?.matmul(table)
}

fn unit_sum(rows: &Tensor) -> Result<Vec<f32>, Error> {
    let sum = rows.sum(0)?.to_vec1::<f32>()?;
    let length = sum.iter().map(|part| part * part).sum::<f32>().sqrt();
    Ok(sum.into_iter().map(|part| part / length).collect())
}

impl Model {
    fn encode(&self, input: EncodeInput) -> Result<Tensor, Error> {
        let tokens = self.tokenizer.encode(input, true)?;
        Ok(self.encoder.forward(tokens.get_ids(), tokens.get_type_ids())?)
    }

    /// The mean of the tokens' vectors, at unit length.
    pub(super) fn embed(&self, input: EncodeInput) -> Result<Vec<f32>, Error> {
        unit_sum(&self.encode(input)?)
    }

    /// A word's vector from the table of tokens alone, which takes no time.
    pub(super) fn embed_word(&self, word: &str) -> Result<Vec<f32>, Error> {
        let Head::Extractor { mean_word, .. } = &self.head else {
            return Err("it is not an extractor".into());
        };
        // The space makes it a word inside a sentence.
        let tokens = self.tokenizer.encode(format!(" {word}"), false)?;
        let rows =
            self.encoder.words.index_select(&Tensor::new(tokens.get_ids(), &Device::Cpu)?, 0)?;
        unit_sum(&rows.broadcast_sub(mean_word)?)
    }

    /// The best answer in the second text of a pair.
    pub(super) fn extract(&self, input: EncodeInput) -> Result<Extract, Error> {
        let Head::Extractor { ends, .. } = &self.head else {
            return Err("it is not an extractor".into());
        };
        let tokens = self.tokenizer.encode(input, true)?;
        let state = self.encoder.forward(tokens.get_ids(), tokens.get_type_ids())?;
        let scores = ends.forward(&state)?.to_vec2::<f32>()?;
        // The model points at the opening token to say that there is no answer.
        let no_answer = scores[0][0] + scores[0][1];
        let sequences = tokens.get_sequence_ids();
        let in_text: Vec<_> = (0..scores.len()).filter(|&at| sequences[at] == Some(1)).collect();
        let offsets = tokens.get_offsets();
        let mut best = Extract { range: 0..0, margin: f32::MIN };
        for (skipped, &first) in in_text.iter().enumerate() {
            for &last in in_text[skipped..].iter().take(LONGEST_EXTRACT) {
                let margin = scores[first][0] + scores[last][1] - no_answer;
                if margin > best.margin {
                    best = Extract { range: offsets[first].0..offsets[last].1, margin };
                }
            }
        }
        Ok(best)
    }

    /// A logit for each label.
    pub(super) fn classify(&self, input: EncodeInput) -> Result<Vec<f32>, Error> {
        let Head::Classifier { pooler, labels } = &self.head else {
            return Err("it is not a classifier".into());
        };
        let pooled = pooler.forward(&self.encode(input)?.narrow(0, 0, 1)?)?;
        let pooled = if self.config.model_type == Architecture::Deberta {
            pooled.gelu_erf()?
        } else {
            pooled.tanh()?
        };
        Ok(labels.forward(&pooled)?.flatten_all()?.to_vec1()?)
    }

    pub(super) fn label(&self, name: &str) -> Option<usize> {
        self.config.label2id.get(name).copied()
    }
}
