//! Running a claimed step: gather its inputs, call its skill, and pack the result.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::Arc;

use bytes::Bytes;
use questline_core::budget::estimate_tokens;
use questline_core::context::{Product, StepInputs};
use questline_core::event::EventKind;
use questline_core::id::BlobRef;
use questline_core::message::StepMessage;
use questline_core::outcome::{
    Cause, Failure, Outcome, StepSummary, Stored, StoredOutput, panic_text,
};
use questline_core::port::{PortError, encode_output};
use questline_core::state::Run;

use crate::admission::Permit;
use crate::leftovers::Leftovers;
use crate::skill_thread::SkillThread;
use crate::{Worker, blobs};

/// The most that a step keeps in the store of runs, in bytes. The rest goes by blob reference.
#[derive(Clone, Copy)]
struct InlineLimits {
    output: usize,
    file: usize,
    in_all: usize,
}

/// With a blob store. The step cache holds a second copy, and six steps must stay well under 50 KB.
const SMALL: InlineLimits = InlineLimits { output: 2560, file: 2560, in_all: 2560 };
/// Where blobs cost as much as runs do.
const LARGE: InlineLimits = InlineLimits { output: 256 << 10, file: 64 << 10, in_all: usize::MAX };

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
        permit: &mut Permit<'_>,
        thread: &Arc<SkillThread>,
        leftovers: &mut Leftovers,
    ) -> Finished {
        match self.try_execute(message, run, stored, permit, thread, leftovers).await {
            Ok(finished) => finished,
            Err(NoOutput(outcome)) => (*outcome).into(),
        }
    }

    async fn try_execute(
        &self,
        message: &StepMessage,
        run: Run,
        stored: Vec<Option<Vec<u8>>>,
        permit: &mut Permit<'_>,
        thread: &Arc<SkillThread>,
        leftovers: &mut Leftovers,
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
        let files = self.wait_for_memory(files, permit, thread).await?;
        let Packed { summary, events, stored, blobs } =
            self.call_skill(message, run, earlier, files, thread).await?;
        let outputs = self.ports.outputs.as_ref();
        for (blob, content) in &blobs {
            if self.with_retries(|| outputs.fresh_size(&blob.hash)).await?.is_none() {
                leftovers.blobs.push(blob.hash.clone());
                self.with_retries(|| blobs::store(outputs, blob, content)).await?;
            }
        }
        if let Some(key) = &cache_key {
            leftovers.cache_key = Some(key.clone());
            self.remember(key, &summary, &stored).await;
        }
        Ok(Finished {
            outcome: Outcome::Succeeded { summary, events },
            output: Some(encode_output(&stored, cache_key.as_ref())),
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

    /// A message gives only the files' packed size, which may be a thousandth of what the skill will read.
    async fn wait_for_memory(
        &self,
        files: Vec<File>,
        permit: &mut Permit<'_>,
        thread: &Arc<SkillThread>,
    ) -> Result<Vec<File>, Failure> {
        if files.is_empty() {
            return Ok(files);
        }
        let (unpacked_bytes, at_most) = (self.unpacked_bytes, self.settings.max_input_bytes);
        let measured = thread.run(move |_| {
            let add = |sum: u64, file| match at_most.checked_sub(sum) {
                None | Some(0) => sum,
                Some(left) => sum.saturating_add(unpacked_bytes(file, left)),
            };
            (files.iter().fold(0, add), files)
        });
        let (bytes, files) = measured.await.map_err(thread_failed)?;
        permit.grow_to(bytes).await;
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
        let limits = if self.ports.outputs.takes_small_outputs() { SMALL } else { LARGE };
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
            pack(registry.execute(&skill, inputs)?, limits)
        });
        called.await.map_err(thread_failed)?
    }
}

fn thread_failed(error: tokio::task::JoinError) -> Failure {
    match error.try_into_panic() {
        Ok(panic) => Failure::new(Cause::Panic, panic_text(panic.as_ref())),
        Err(error) => Failure::new(Cause::Transient, error),
    }
}

/// Keeps small results inline, and sets large ones aside as blobs.
fn pack(product: Product, limits: InlineLimits) -> Result<Packed, Failure> {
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
    let mut left = limits.in_all;
    let mut fits = |text: &str, limit: usize| {
        let fits = text.len() <= limit.min(left);
        left -= if fits { text.len() } else { 0 };
        fits
    };
    let output = match json.get() {
        text if !fits(text, limits.output) => Stored::Blob(set_aside(text.to_owned())),
        _ => Stored::Inline(json),
    };
    let mut stored = StoredOutput { output, files: BTreeMap::new() };
    for (name, text) in files {
        let is_large = !fits(&text, limits.file);
        let file = if is_large { Stored::Blob(set_aside(text)) } else { Stored::Inline(text) };
        stored.files.insert(name, file);
    }
    Ok(Packed { summary, events, stored, blobs })
}
