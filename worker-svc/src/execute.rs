//! Running a claimed step: gather its inputs, call its skill, and pack the result.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::Arc;

use bytes::Bytes;
use questline_core::budget::estimate_tokens;
use questline_core::context::{Product, StepInputs};
use questline_core::event::EventKind;
use questline_core::id::BlobRef;
use questline_core::message::{StepMessage, encode};
use questline_core::outcome::{
    Cause, Failure, Outcome, StepSummary, Stored, StoredOutput, panic_text,
};
use questline_core::port::PortError;
use questline_core::state::Run;

use crate::skill_thread::SkillThread;
use crate::{Worker, blobs};

/// Anything larger goes by blob reference, so that runs stay small in the store.
const LARGEST_INLINE_OUTPUT: usize = 256 * 1024;
const LARGEST_INLINE_FILE: usize = 64 * 1024;

/// What goes back to the store.
pub(crate) struct Finished {
    pub(crate) outcome: Outcome,
    pub(crate) output: Option<Vec<u8>>,
}

impl From<Outcome> for Finished {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, output: None }
    }
}

impl From<Failure> for Finished {
    fn from(failure: Failure) -> Self {
        Outcome::Failed(failure).into()
    }
}

/// Why an attempt ends with no output.
struct NoOutput(Box<Outcome>);

impl From<Outcome> for NoOutput {
    fn from(outcome: Outcome) -> Self {
        Self(Box::new(outcome))
    }
}

impl From<Failure> for NoOutput {
    fn from(failure: Failure) -> Self {
        Outcome::Failed(failure).into()
    }
}

impl From<PortError> for NoOutput {
    fn from(error: PortError) -> Self {
        Failure::new(Cause::Transient, error).into()
    }
}

/// A step's result, ready to store.
struct Packed {
    summary: StepSummary,
    events: Vec<EventKind>,
    stored: StoredOutput,
    blobs: Vec<(BlobRef, Bytes)>,
}

/// Each earlier step's output as JSON, by the step's index.
pub(crate) type EarlierOutputs = BTreeMap<usize, Vec<u8>>;

fn permanent(problem: impl ToString) -> Failure {
    Failure::new(Cause::Permanent, problem)
}

impl Worker {
    pub(crate) async fn execute(
        &self,
        message: &StepMessage,
        run: Run,
        stored: Vec<Option<Vec<u8>>>,
        thread: &Arc<SkillThread>,
    ) -> Finished {
        match self.try_execute(message, run, stored, thread).await {
            Ok(finished) => finished,
            Err(NoOutput(outcome)) => (*outcome).into(),
        }
    }

    async fn try_execute(
        &self,
        message: &StepMessage,
        run: Run,
        stored: Vec<Option<Vec<u8>>>,
        thread: &Arc<SkillThread>,
    ) -> Result<Finished, NoOutput> {
        let step = self.registry.resolve(&message.skill).map_err(permanent)?;
        let earlier = self.earlier_outputs(&run, message.needs.iter().copied().zip(stored)).await?;
        let cache_key = if step.cacheable { self.cache_key(message, &run, &earlier) } else { None };
        if let Some(key) = &cache_key
            && let Some(finished) = self.recall(key).await
        {
            return Ok(finished);
        }
        let files = if step.reads_files { self.open_files(&run).await? } else { Vec::new() };
        let Packed { summary, events, stored, blobs } =
            self.call_skill(message, run, earlier, files, thread).await?;
        for (blob, content) in &blobs {
            self.with_retries(|| blobs::store(self.ports.outputs.as_ref(), blob, content)).await?;
        }
        if let Some(key) = &cache_key {
            self.remember(key, &summary, &stored).await;
        }
        Ok(Finished {
            outcome: Outcome::Succeeded { summary, events },
            output: Some(encode(&stored)),
        })
    }

    async fn earlier_outputs(
        &self,
        run: &Run,
        stored: impl Iterator<Item = (usize, Option<Vec<u8>>)>,
    ) -> Result<EarlierOutputs, NoOutput> {
        let mut outputs = BTreeMap::new();
        for (step, stored) in stored {
            if run.state.steps.get(step).is_none_or(|state| state.failure().is_some()) {
                continue;
            }
            let stored = stored.ok_or(Outcome::OutputLost(step))?;
            let stored: StoredOutput = serde_json::from_slice(&stored).map_err(permanent)?;
            let json = match stored.output {
                Stored::Inline(json) => Box::<str>::from(json).into_boxed_bytes().into_vec(),
                Stored::Blob(blob) => {
                    let fetch = || blobs::read(self.ports.outputs.as_ref(), &blob.hash);
                    self.with_retries(fetch).await?.ok_or(Outcome::OutputLost(step))?
                }
            };
            outputs.insert(step, json);
        }
        Ok(outputs)
    }

    async fn open_files(&self, run: &Run) -> Result<Vec<File>, NoOutput> {
        let mut files = Vec::new();
        for input in &run.spec.request.files {
            let file = self
                .with_retries(|| blobs::open(self.ports.inputs.as_ref(), &input.blob.hash))
                .await?;
            files.push(file.ok_or_else(|| Outcome::InputLost(input.blob.clone()))?);
        }
        Ok(files)
    }

    async fn call_skill(
        &self,
        message: &StepMessage,
        run: Run,
        earlier: EarlierOutputs,
        files: Vec<File>,
        thread: &Arc<SkillThread>,
    ) -> Result<Packed, Failure> {
        let registry = self.registry.clone();
        let skill = message.skill.clone();
        let span = tracing::Span::current();
        let called = thread.run(move |monitor| {
            let _in_the_step = span.enter();
            for (input, file) in run.spec.request.files.iter().zip(&files) {
                blobs::verify(input, file, monitor)?;
            }
            let mut outputs = BTreeMap::new();
            for (step, json) in earlier {
                outputs.insert(step, serde_json::from_slice(&json).map_err(permanent)?);
            }
            let inputs = StepInputs { run: &run, outputs: &outputs, files, monitor };
            pack(registry.execute(&skill, inputs)?)
        });
        called.await.map_err(|error| match error.try_into_panic() {
            Ok(panic) => Failure::new(Cause::Panic, panic_text(panic.as_ref())),
            Err(error) => Failure::new(Cause::Transient, error),
        })?
    }
}

/// Keeps small results inline, and sets large ones aside as blobs.
fn pack(product: Product) -> Result<Packed, Failure> {
    let Product { output, gate_problem, files, limitations, events, gaps } = product;
    let json = serde_json::value::to_raw_value(&output).map_err(permanent)?;
    let summary = StepSummary {
        tokens: estimate_tokens(json.get()),
        cached: false,
        verdict: output["verdict"].as_str().map(str::to_owned),
        files: files.keys().cloned().collect(),
        gate_problem,
        limitations,
        gaps,
    };
    let mut blobs = Vec::new();
    let mut set_aside = |text: String| {
        let blob = BlobRef::of(text.as_bytes());
        blobs.push((blob.clone(), Bytes::from(text)));
        blob
    };
    let output = match json.get() {
        text if text.len() > LARGEST_INLINE_OUTPUT => Stored::Blob(set_aside(text.to_owned())),
        _ => Stored::Inline(json),
    };
    let mut stored = StoredOutput { output, files: BTreeMap::new() };
    for (name, text) in files {
        let is_large = text.len() > LARGEST_INLINE_FILE;
        let file = if is_large { Stored::Blob(set_aside(text)) } else { Stored::Inline(text) };
        stored.files.insert(name, file);
    }
    Ok(Packed { summary, events, stored, blobs })
}
