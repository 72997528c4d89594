//! The step cache. It only saves time, so any trouble with it is a miss.

use std::borrow::Cow;

use questline_core::degradation::Level;
use questline_core::id::ContentHash;
use questline_core::message::{StepMessage, encode};
use questline_core::outcome::{Outcome, StepSummary, StoredOutput};
use questline_core::port::encode_output;
use questline_core::request::RunRequest;
use questline_core::state::Run;
use serde::{Deserialize, Serialize};

use crate::Worker;
use crate::execute::{EarlierOutputs, Finished};

#[derive(Serialize, Deserialize)]
struct Entry<'a> {
    summary: Cow<'a, StepSummary>,
    stored: Cow<'a, StoredOutput>,
}

impl Worker {
    /// A hash of everything that the step can read. A degraded run has none.
    pub(crate) fn cache_key(
        &self,
        message: &StepMessage,
        run: &Run,
        earlier: &EarlierOutputs,
    ) -> Option<ContentHash> {
        let code_version = self.code_version.as_ref()?;
        if run.degradation().level != Level::Full {
            return None;
        }
        let spec = &run.spec;
        let request = RunRequest { batch: None, ..spec.request.clone() };
        let earlier: Vec<_> = earlier.values().map(|json| ContentHash::of(json)).collect();
        let pinned = (&spec.decision, &spec.settings, &spec.knowledge_version, run.state.mode);
        Some(ContentHash::of(&encode(&(code_version, &message.skill, request, pinned, earlier))))
    }

    /// A hit needs every blob that the entry refers to, and renews them.
    pub(crate) async fn recall(&self, key: &ContentHash) -> Option<Finished> {
        let cached = self.ports.cache.recall(key).await.ok()??;
        let Entry { summary, stored } = serde_json::from_slice(&cached).ok()?;
        for blob in stored.blobs() {
            self.ports.outputs.fresh_size(&blob.hash).await.ok()??;
        }
        let summary = StepSummary { cached: true, ..summary.into_owned() };
        Some(Finished {
            outcome: Outcome::Succeeded { summary, events: Vec::new() },
            output: Some(encode_output(&stored, Some(key))),
        })
    }

    pub(crate) async fn remember(
        &self,
        key: &ContentHash,
        summary: &StepSummary,
        stored: &StoredOutput,
    ) {
        if summary.gate_problem.is_some()
            || summary.limitations.iter().any(|limitation| limitation.level > Level::Full)
        {
            return;
        }
        let entry = Entry { summary: Cow::Borrowed(summary), stored: Cow::Borrowed(stored) };
        if let Err(error) = self.ports.cache.remember(key, &encode(&entry)).await {
            tracing::warn!(%error, "could not cache a step");
        }
    }
}
