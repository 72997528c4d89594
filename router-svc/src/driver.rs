//! Moves a run: load, apply the state machine, commit, then publish.

use std::sync::atomic::Ordering;

use questline_core::event::{Event, EventKind};
use questline_core::id::{ContentHash, RunId};
use questline_core::message::{decode, encode};
use questline_core::port::{Card, Change};
use questline_core::state::{Run, StepStatus};
use questline_core::{Timestamp, now};

use crate::machine::{self, Actions, Input, Rules};
use crate::publish::{Publication, Receipt};
use crate::{Router, RouterError};

/// Why a run is being moved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    StepDone,
    Sweep,
    Cancel,
    Retry,
}

/// A run as the store holds it.
pub(crate) struct Loaded {
    pub(crate) run: Run,
    pub(crate) version: u64,
    pub(crate) receipt: Receipt,
    /// What workers have stored, and the state machine has not yet taken in.
    pub(crate) outcomes: Vec<Input>,
}

impl Router {
    pub(crate) async fn load(&self, id: &RunId) -> Result<Loaded, RouterError> {
        let stored =
            self.ports.runs.load(id).await?.ok_or_else(|| RouterError::NoSuchRun(id.clone()))?;
        let run = Run {
            id: id.clone(),
            spec: decode(&stored.spec)?,
            state: serde_json::from_slice(&stored.state)?,
        };
        let mut outcomes = Vec::new();
        for (step, outcome) in &stored.outcomes {
            outcomes.push(Input::Outcome(*step, serde_json::from_slice(outcome)?));
        }
        let receipt = Receipt::read(stored.receipt.as_deref(), stored.version);
        Ok(Loaded { run, version: stored.version, receipt, outcomes })
    }

    /// Safe to repeat: with nothing new it only publishes whatever is not known to be published.
    pub(crate) async fn advance(&self, id: &RunId, occasion: Occasion) -> Result<Run, RouterError> {
        let _lock = self.run_locks.lock(id).await;
        loop {
            let Loaded { mut run, version, receipt, outcomes: mut inputs } = self.load(id).await?;
            match occasion {
                Occasion::Sweep if inputs.is_empty() => {
                    inputs = self.inspect(&run, &receipt).await?
                }
                Occasion::StepDone | Occasion::Sweep => {}
                Occasion::Cancel => inputs.push(Input::Cancel),
                Occasion::Retry => inputs.push(Input::Retry),
            }
            let before = run.state.clone();
            let now = now();
            let actions = machine::apply(&mut run, inputs, now, self.rules());
            if run.state == before {
                let is_sweep = occasion == Occasion::Sweep;
                let repeat = Publication { version, new_events: None, earlier: receipt, is_sweep };
                self.publish(&run, repeat).await?;
                return Ok(run);
            }
            let is_revived = before.end.is_some() && run.state.end.is_none();
            let card = (is_revived || run.state.end.is_some()).then(|| Card::of(&run));
            let change = Change { is_revived, card, ..self.change(&run, &actions, now) };
            if !self.ports.runs.commit(id, version, &change).await? {
                // Another router changed the run first.
                continue;
            }
            if before.end.is_none() && run.state.end.is_some() {
                let one_fewer = |active: usize| active.checked_sub(1);
                let _ = self.active.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_fewer);
            }
            self.metrics.observe(&run, &actions.events);
            trace_retries(&run, &actions.events, now);
            self.gaps.pass_on(&*self.ports.key_values, &run, &actions.events).await;
            self.publish(&run, Publication::of_commit(version + 1, actions.events, receipt))
                .await?;
            return Ok(run);
        }
    }

    pub(crate) fn rules(&self) -> Rules<'_> {
        Rules { settings: &self.settings, hooks: &self.hooks }
    }

    pub(crate) fn change(&self, run: &Run, actions: &Actions, now: Timestamp) -> Change {
        Change {
            state: encode(&run.state),
            events: encode(&actions.events),
            slots: actions.slots.clone(),
            due: machine::next_due(run, now, &self.settings),
            batch: run.spec.request.batch.as_ref().map(|batch| ContentHash::of(batch.as_bytes())),
            has_ended: run.state.end.is_some(),
            is_dead: run.is_dead_letter(),
            is_revived: false,
            card: None,
        }
    }

    /// What the sweeper finds: messages that are gone, and inputs that are back.
    async fn inspect(&self, run: &Run, receipt: &Receipt) -> Result<Vec<Input>, RouterError> {
        let mut findings = Vec::new();
        for (step, state) in run.state.steps.iter().enumerate() {
            if let StepStatus::NeedsInput { blob, .. } = &state.status
                && self.ports.inputs.fresh_size(&blob.hash).await?.is_some()
            {
                findings.push(Input::Uploaded(step));
            }
            let Some(message) = self.message_for(run, step) else { continue };
            let Some(sequence) = receipt.sequence_of(&message) else { continue };
            let is_held = receipt.is_of(self.epoch())
                && self.ports.bus.holds_step(&message, sequence).await?;
            if !is_held {
                self.metrics.resends.inc();
                findings.push(Input::MessageLost(step));
            }
        }
        Ok(findings)
    }
}

/// A span for each pause before another attempt.
fn trace_retries(run: &Run, events: &[Event], now: Timestamp) {
    for event in events {
        if matches!(event.kind, EventKind::Error { will_retry: true, .. })
            && let Some((skill, state)) = machine::step_of(run, event)
        {
            let end = if let StepStatus::BackingOff { until } = state.status { until } else { now };
            questline_core::trace::pause("retry", &run.spec.traceparent, skill, [now, end]);
        }
    }
}
