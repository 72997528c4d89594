//! Which model does which task, and how each is given its input.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use questline_core::monitor::Monitor;
use questline_core::outcome::{Cause, Failure};
use rayon::prelude::*;
use tokenizers::EncodeInput;

use super::checkpoint::{Checkpoint, Model};
use super::hub::Error;
use super::kernels;
use crate::resources::Resources;
use crate::semantic::models::{Entailment, Extract, Models};

const EMBEDDER: Checkpoint = Checkpoint {
    name: "intfloat/e5-small-v2",
    commit: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    most_tokens: 320,
};
const RERANKER: Checkpoint = Checkpoint {
    name: "cross-encoder/ms-marco-MiniLM-L6-v2",
    commit: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    most_tokens: 320,
};
const ENTAILER: Checkpoint = Checkpoint {
    name: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    commit: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    most_tokens: 320,
};
const EXTRACTOR: Checkpoint = Checkpoint {
    name: "deepset/tinyroberta-squad2",
    commit: "12b287c9df677e28b07f0a023850dba68c997dbf",
    most_tokens: 384,
};
/// Far more than the models read. It spares the tokenizer a very long passage.
const MOST_BYTES: usize = 4_000;

pub(crate) fn models(resources: &Resources) -> Arc<dyn Models> {
    Arc::new(LocalModels::new(&resources.data_dir))
}

struct LocalModels {
    embedder: LazyModel,
    reranker: LazyModel,
    entailer: LazyModel,
    extractor: LazyModel,
}

/// A failure to load is not cached, so the next run tries again.
struct LazyModel {
    checkpoint: Checkpoint,
    folder: PathBuf,
    loaded: Mutex<Option<Arc<Model>>>,
}

impl LocalModels {
    fn new(data_dir: &Path) -> Self {
        let home = std::env::var_os("HF_HOME").filter(|home| !home.is_empty());
        let folder =
            home.map_or_else(|| data_dir.join("models"), |home| Path::new(&home).join("hub"));
        let lazy =
            |checkpoint| LazyModel { checkpoint, folder: folder.clone(), loaded: Mutex::default() };
        Self {
            embedder: lazy(EMBEDDER),
            reranker: lazy(RERANKER),
            entailer: lazy(ENTAILER),
            extractor: lazy(EXTRACTOR),
        }
    }
}

impl LazyModel {
    fn failure(&self, error: Error) -> Failure {
        Failure::new(Cause::Transient, format!("model {}: {error}", self.checkpoint.name))
    }

    fn get(&self) -> Result<Arc<Model>, Failure> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = &*loaded {
            return Ok(model.clone());
        }
        let model = self.checkpoint.load(&self.folder).map_err(|error| self.failure(error))?;
        Ok(loaded.insert(Arc::new(model)).clone())
    }

    /// Each input goes through alone, so its result does not depend on the others.
    fn each<T: Send>(
        &self,
        inputs: Vec<EncodeInput>,
        monitor: &dyn Monitor,
        read: impl Fn(&Model, EncodeInput) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Failure> {
        if inputs.is_empty() {
            return Ok(Vec::new());
        }
        let model = self.get()?;
        let one = |input| {
            monitor.check()?;
            read(&model, input).map_err(|error| self.failure(error))
        };
        inputs.into_par_iter().map(one).collect()
    }
}

fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(MOST_BYTES)]
}

impl Models for LocalModels {
    fn embedder(&self) -> &'static str {
        EMBEDDER.name
    }

    fn embed_query(&self, query: &str) -> Result<Vec<f32>, Failure> {
        let input = format!("query: {}", head(query)).into();
        self.embedder.get()?.embed(input).map_err(|error| self.embedder.failure(error))
    }

    fn embed_passages(
        &self,
        passages: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Vec<f32>>, Failure> {
        let inputs = passages.iter().map(|passage| format!("passage: {}", head(passage)).into());
        self.embedder.each(inputs.collect(), monitor, Model::embed)
    }

    fn relevance(
        &self,
        query: &str,
        passages: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<f32>, Failure> {
        let inputs = passages.iter().map(|passage| (head(query), head(passage)).into());
        self.reranker.each(inputs.collect(), monitor, |model, input| {
            Ok(*model.classify(input)?.first().ok_or("it gives no score")?)
        })
    }

    fn entailment(
        &self,
        statement: &str,
        texts: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Entailment>, Failure> {
        let inputs = texts.iter().map(|text| (head(text), head(statement)).into());
        self.entailer.each(inputs.collect(), monitor, |model, input| {
            let mut chances = model.classify(input)?;
            kernels::softmax(&mut chances, 1.0);
            let chance = |label| {
                model
                    .label(label)
                    .and_then(|at| chances.get(at).copied())
                    .ok_or("a label is missing")
            };
            Ok(Entailment { entails: chance("entailment")?, contradicts: chance("contradiction")? })
        })
    }

    fn extract(
        &self,
        question: &str,
        texts: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Extract>, Failure> {
        let inputs = texts.iter().map(|text| (head(question), head(text)).into());
        self.extractor.each(inputs.collect(), monitor, Model::extract)
    }

    /// The extractor's table of tokens tells related words apart better than the other models' tables do.
    fn embed_words(&self, words: &[String]) -> Result<Vec<Vec<f32>>, Failure> {
        let model = self.extractor.get()?;
        words
            .iter()
            .map(|word| model.embed_word(word).map_err(|error| self.extractor.failure(error)))
            .collect()
    }
}
