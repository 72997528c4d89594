//! A model from the hub: its files, its tokenizer, and the head on its encoder.

use std::path::Path;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use tokenizers::{EncodeInput, Tokenizer, TruncationParams};

use super::config::Config;
use super::encoder::{Dense, Encoder};
use super::hub::{self, Error};

pub(super) struct Checkpoint {
    pub name: &'static str,
    /// Longer inputs are cut.
    pub most_tokens: usize,
}

pub(super) struct Model {
    config: Config,
    tokenizer: Tokenizer,
    encoder: Encoder,
    /// The pooler and the classifier. An embedding model has none.
    head: Option<[Dense; 2]>,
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

        let has_head = weights.contains_tensor("classifier.weight");
        let (body, pooler) = match (config.relative_attention, has_head) {
            (true, _) => (weights.pp("deberta"), "pooler.dense"),
            (false, true) => (weights.pp("bert"), "bert.pooler.dense"),
            (false, false) => (weights.clone(), ""),
        };
        let dense = |name| Dense::load(&weights.pp(name));
        let head = if has_head { Some([dense(pooler)?, dense("classifier")?]) } else { None };
        Ok(Model { encoder: Encoder::load(&body, &config)?, config, tokenizer, head })
    }
}

impl Model {
    fn encode(&self, input: EncodeInput) -> Result<Tensor, Error> {
        let tokens = self.tokenizer.encode(input, true)?;
        Ok(self.encoder.forward(tokens.get_ids(), tokens.get_type_ids())?)
    }

    /// The mean of the tokens' vectors, at unit length.
    pub(super) fn embed(&self, input: EncodeInput) -> Result<Vec<f32>, Error> {
        let sum = self.encode(input)?.sum(0)?.to_vec1::<f32>()?;
        let length = sum.iter().map(|part| part * part).sum::<f32>().sqrt();
        Ok(sum.into_iter().map(|part| part / length).collect())
    }

    /// A logit for each label.
    pub(super) fn classify(&self, input: EncodeInput) -> Result<Vec<f32>, Error> {
        let [pooler, classifier] = self.head.as_ref().ok_or("it is not a classifier")?;
        let pooled = pooler.forward(&self.encode(input)?.narrow(0, 0, 1)?)?;
        let pooled =
            if self.config.relative_attention { pooled.gelu_erf()? } else { pooled.tanh()? };
        Ok(classifier.forward(&pooled)?.flatten_all()?.to_vec1()?)
    }

    pub(super) fn label(&self, name: &str) -> Option<usize> {
        self.config.label2id.get(name).copied()
    }
}
