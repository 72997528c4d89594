//! Running a claimed step: gather its material, call its skill, and pack the result.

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

use crate::watch::Watch;
use crate::{Worker, material};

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
struct Setback(Box<Outcome>);

impl From<Outcome> for Setback {
    fn from(outcome: Outcome) -> Self {
        Self(Box::new(outcome))
    }
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        Outcome::Failed(failure).into()
    }
}

impl From<PortError> for Setback {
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

/// By step: its output as JSON.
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
        watch: &Arc<Watch>,
    ) -> Finished {
        let result = async {
            let step = self.registry.resolve(&message.skill).map_err(permanent)?;
            let earlier =
                self.earlier_outputs(&run, message.needs.iter().copied().zip(stored)).await?;
            let cache_key =
                step.cacheable.then(|| self.cache_key(message, &run, &earlier)).flatten();
            if let Some(key) = &cache_key
                && let Some(finished) = self.recall(key).await
            {
                return Ok(finished);
            }
            let files = if step.reads_files { self.open_files(&run).await? } else { Vec::new() };
            let Packed { summary, events, stored, blobs } =
                self.call_skill(message, run, earlier, files, watch).await?;
            for (blob, content) in &blobs {
                self.persist(|| material::store(self.ports.outputs.as_ref(), blob, content))
                    .await?;
            }
            if let Some(key) = &cache_key {
                self.remember(key, &summary, &stored).await;
            }
            Ok(Finished {
                outcome: Outcome::Succeeded { summary, events },
                output: Some(encode(&stored)),
            })
        };
        result.await.unwrap_or_else(|Setback(outcome)| (*outcome).into())
    }

    async fn earlier_outputs(
        &self,
        run: &Run,
        stored: impl Iterator<Item = (usize, Option<Vec<u8>>)>,
    ) -> Result<EarlierOutputs, Setback> {
        let mut outputs = BTreeMap::new();
        for (step, stored) in stored {
            if run.state.steps.get(step).is_none_or(|state| state.failure().is_some()) {
                continue;
            }
            let stored = stored.ok_or(Outcome::OutputLost(step))?;
            let json = match serde_json::from_slice::<StoredOutput>(&stored)
                .map_err(permanent)?
                .output
            {
                Stored::Inline(json) => Box::<str>::from(json).into_boxed_bytes().into_vec(),
                Stored::Blob(blob) => {
                    let fetch = || async {
                        let mut json = Vec::new();
                        Ok(material::download(self.ports.outputs.as_ref(), &blob.hash, &mut json)
                            .await?
                            .then_some(json))
                    };
                    self.persist(fetch).await?.ok_or(Outcome::OutputLost(step))?
                }
            };
            outputs.insert(step, json);
        }
        Ok(outputs)
    }

    async fn open_files(&self, run: &Run) -> Result<Vec<File>, Setback> {
        let mut files = Vec::new();
        for input in &run.spec.request.files {
            let file = self
                .persist(|| material::open(self.ports.inputs.as_ref(), &input.blob.hash))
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
        watch: &Arc<Watch>,
    ) -> Result<Packed, Failure> {
        let (registry, skill) = (self.registry.clone(), message.skill.clone());
        let span = tracing::Span::current();
        let called = watch.on_thread(move |monitor| {
            let _in_the_step = span.enter();
            run.spec
                .request
                .files
                .iter()
                .zip(&files)
                .try_for_each(|(input, file)| material::verify(input, file, monitor))?;
            let parsed = earlier
                .into_iter()
                .map(|(step, json)| Ok((step, serde_json::from_slice(&json).map_err(permanent)?)));
            let outputs = parsed.collect::<Result<_, Failure>>()?;
            pack(
                registry
                    .execute(&skill, StepInputs { run: &run, outputs: &outputs, files, monitor })?,
            )
        });
        called.await.map_err(|error| match error.try_into_panic() {
            Ok(panic) => Failure::new(Cause::Panic, panic_text(panic.as_ref())),
            Err(error) => Failure::new(Cause::Transient, error),
        })?
    }
}

fn pack(
    Product { output, gate_problem, files, limitations, events, gaps }: Product,
) -> Result<Packed, Failure> {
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
    let files = files.into_iter().map(|(name, text)| {
        (
            name,
            if text.len() > LARGEST_INLINE_FILE {
                Stored::Blob(set_aside(text))
            } else {
                Stored::Inline(text)
            },
        )
    });
    let stored = StoredOutput { output, files: files.collect() };
    Ok(Packed { summary, events, stored, blobs })
}
