//! A model from the hub: its files, its tokenizer, and the head on its encoder.

use std::path::Path;

use safetensors::SafeTensors;
use tokenizers::{EncodeInput, Tokenizer, TruncationParams};

use super::config::{Architecture, Config};
use super::encoder::{Dense, Encoder};
use super::hub::{Error, Hub};
use super::kernels::{add, gelu};
use super::matrix::Matrix;
use super::weights::Weights;
use crate::semantic::models::Extract;

/// The longest answer, in tokens.
const LONGEST_EXTRACT: usize = 30;

pub(super) struct Checkpoint {
    pub name: &'static str,
    /// A name alone means the newest weights, which their owner can change.
    pub commit: &'static str,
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
        mean_word: Vec<f32>,
    },
}

impl Checkpoint {
    /// Downloads only the files that `folder` lacks.
    pub(super) fn load(&self, folder: &Path) -> Result<Model, Error> {
        let hub = Hub::new(|name| std::env::var(name).ok());
        let fetch = |file| hub.fetch(folder, self.name, self.commit, file);
        let config: Config = serde_json::from_slice(&std::fs::read(fetch("config.json")?)?)?;
        let mut tokenizer = Tokenizer::from_file(fetch("tokenizer.json")?)?;
        let truncation =
            TruncationParams { max_length: self.most_tokens, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation))?;
        let bytes = std::fs::read(fetch("model.safetensors")?)?;
        let file = SafeTensors::deserialize(&bytes)?;
        let weights = Weights::new(&file);

        let has_classifier = weights.has("classifier.weight");
        let (body, pooler) = match config.model_type {
            Architecture::Deberta => (weights.under("deberta"), "pooler.dense"),
            Architecture::Roberta => (weights.under("roberta"), ""),
            Architecture::Bert if has_classifier => (weights.under("bert"), "bert.pooler.dense"),
            Architecture::Bert => (weights.clone(), ""),
        };
        let encoder = Encoder::load(&body, &config)?;
        let dense = |name| Dense::load(&weights.under(name));
        let head = if has_classifier {
            Head::Classifier { pooler: dense(pooler)?, labels: dense("classifier")? }
        } else if weights.has("qa_outputs.weight") {
            Head::Extractor { ends: dense("qa_outputs")?, mean_word: encoder.words.mean_row() }
        } else {
            Head::None
        };
        Ok(Model { config, tokenizer, encoder, head })
    }
}

fn unit_sum(rows: &Matrix) -> Vec<f32> {
    let mut sum = vec![0.0; rows.width()];
    rows.rows().for_each(|row| add(&mut sum, row));
    let length = sum.iter().map(|part| part * part).sum::<f32>().sqrt();
    sum.into_iter().map(|part| part / length).collect()
}

impl Model {
    fn encode(&self, input: EncodeInput) -> Result<Matrix, Error> {
        let tokens = self.tokenizer.encode(input, true)?;
        Ok(self.encoder.forward(tokens.get_ids(), tokens.get_type_ids(), &self.config))
    }

    /// The mean of the tokens' vectors, at unit length.
    pub(super) fn embed(&self, input: EncodeInput) -> Result<Vec<f32>, Error> {
        Ok(unit_sum(&self.encode(input)?))
    }

    /// A word's vector from the table of tokens alone, which takes no time.
    pub(super) fn embed_word(&self, word: &str) -> Result<Vec<f32>, Error> {
        let Head::Extractor { mean_word, .. } = &self.head else {
            return Err("it is not an extractor".into());
        };
        // The space makes it a word inside a sentence.
        let tokens = self.tokenizer.encode(format!(" {word}"), false)?;
        let mut rows = self.encoder.words.look_up(tokens.get_ids().iter().map(|&id| id as usize));
        for row in rows.rows_mut() {
            row.iter_mut().zip(mean_word).for_each(|(value, mean)| *value -= mean);
        }
        Ok(unit_sum(&rows))
    }

    /// The best answer in the second text of a pair.
    pub(super) fn extract(&self, input: EncodeInput) -> Result<Extract, Error> {
        let Head::Extractor { ends, .. } = &self.head else {
            return Err("it is not an extractor".into());
        };
        let tokens = self.tokenizer.encode(input, true)?;
        let state = self.encoder.forward(tokens.get_ids(), tokens.get_type_ids(), &self.config);
        let scores = ends.forward(&state);
        let scores: Vec<_> = scores.rows().collect();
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
        let state = self.encode(input)?;
        let opening = state.part(0..1, 0..state.width());
        let is_deberta = self.config.model_type == Architecture::Deberta;
        let pooled = pooler.then(&opening, if is_deberta { gelu } else { libm::tanhf });
        Ok(labels.forward(&pooled).row(0).to_vec())
    }

    pub(super) fn label(&self, name: &str) -> Option<usize> {
        self.config.label2id.get(name).copied()
    }
}
