//! Publishing what a committed state calls for, and noting that it was done.

use std::sync::atomic::Ordering;

use futures::future::try_join_all;
use questline_core::event::Event;
use questline_core::id::{RunId, SkillId};
use questline_core::message::{StepMessage, encode};
use questline_core::port::{Bus, Epoch, PortError};
use questline_core::state::{Ending, Run, StepStatus};
use questline_core::{FORMAT, trace};
use serde::{Deserialize, Serialize};
use tracing::Instrument;

use crate::{Router, RouterError};

/// What the bus has stored for a run. An old or missing receipt only causes duplicates.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Receipt {
    epoch: Epoch,
    /// The events of every version up to this one.
    version: u64,
    steps: Vec<SentStep>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct SentStep {
    step: usize,
    dispatch: u32,
    resends: u32,
    sequence: u64,
}

impl Receipt {
    /// A receipt from beyond the stored version belongs to writes that Redis lost.
    pub(crate) fn read(stored: Option<&[u8]>, version: u64) -> Self {
        let receipt = stored.and_then(|stored| serde_json::from_slice::<Self>(stored).ok());
        receipt.filter(|receipt| receipt.version <= version).unwrap_or_default()
    }

    /// For a restored run that has ended, whose events were sent long ago.
    pub(crate) fn of_all_events(epoch: Epoch, version: u64) -> Self {
        Self { epoch, version, steps: Vec::new() }
    }

    pub(crate) fn is_of(&self, epoch: Epoch) -> bool {
        self.epoch == epoch
    }

    pub(crate) fn sequence_of(&self, message: &StepMessage) -> Option<u64> {
        let wanted = (message.step, message.dispatch, message.resends);
        self.steps
            .iter()
            .find(|sent| (sent.step, sent.dispatch, sent.resends) == wanted)
            .map(|sent| sent.sequence)
    }
}

/// What to publish for one committed version of a run.
pub(crate) struct Publication {
    pub(crate) version: u64,
    /// The events of `version`, when the caller has them. All others are read from the store.
    pub(crate) new_events: Option<Vec<Event>>,
    /// What the bus is known to have stored already.
    pub(crate) earlier: Receipt,
    /// The sweeper visits only runs that are not retired, so it retires an ended run even when nothing is new.
    pub(crate) is_sweep: bool,
}

impl Publication {
    /// For a version that this router has just committed.
    pub(crate) fn of_commit(version: u64, events: Vec<Event>, earlier: Receipt) -> Self {
        Self { version, new_events: Some(events), earlier, is_sweep: false }
    }
}

/// Sends a step's message, unless the receipt shows that the bus has it.
async fn send_step(
    bus: &dyn Bus,
    message: StepMessage,
    earlier: &Receipt,
) -> Result<SentStep, PortError> {
    let StepMessage { step, dispatch, resends, .. } = message;
    let sequence = match earlier.sequence_of(&message) {
        Some(sequence) => sequence,
        None => send_traced(bus, message).await?,
    };
    Ok(SentStep { step, dispatch, resends, sequence })
}

/// Takes the messages of a run that was cut short off their queues, where they would count as waiting work.
async fn withdraw_steps(bus: &dyn Bus, id: &RunId, sent: &Receipt) {
    for SentStep { step, dispatch, resends, sequence } in &sent.steps {
        // As in `StepMessage::id`.
        let message_id = format!("{id}-{step}-{dispatch}-{resends}");
        if let Err(error) = bus.withdraw_step(&message_id, *sequence).await {
            tracing::debug!(run_id = %id, %error, "left a message for a worker to drop");
        }
    }
}

async fn send_traced(bus: &dyn Bus, mut message: StepMessage) -> Result<u64, PortError> {
    let span = questline_core::span!(
        format_args!("send {}", message.subject()),
        otel.kind = "producer",
        messaging.system = "nats",
        messaging.operation.name = "send",
        messaging.operation.type = "send",
        messaging.destination.name = message.subject(),
        messaging.message.id = message.id(),
    );
    let span = trace::under(&message.traceparent, span);
    message.traceparent = trace::traceparent(&span).unwrap_or(message.traceparent);
    bus.send_step(&message).instrument(span).await
}

impl Router {
    pub(crate) fn epoch(&self) -> Epoch {
        self.epoch.load(Ordering::Relaxed)
    }

    /// The message that should be on the bus for a step, if any.
    pub(crate) fn message_for(&self, run: &Run, step: usize) -> Option<StepMessage> {
        let spec = &run.spec;
        let state = &run.state.steps[step];
        let StepStatus::Dispatched { resends } = state.status else { return None };
        let files = spec.request.files.iter().filter(|_| spec.steps[step].reads_files);
        Some(StepMessage {
            format: FORMAT,
            run_id: run.id.clone(),
            skill: SkillId::new(&spec.decision.pack, &spec.steps[step].skill).ok()?,
            step,
            dispatch: state.dispatch,
            resends,
            needs: spec.ancestors(step),
            input_bytes: files.map(|file| file.blob.size).sum(),
            alone: state.alone,
            sent_at: questline_core::now(),
            traceparent: spec.traceparent.clone(),
        })
    }

    /// Sends every event and step that the earlier receipt does not list, and stores a new receipt.
    pub(crate) async fn publish(
        &self,
        run: &Run,
        publication: Publication,
    ) -> Result<(), RouterError> {
        let Publication { version, new_events, earlier, is_sweep } = publication;
        let bus = &*self.ports.bus;
        let store = &self.ports.runs;
        let epoch = self.epoch();
        let earlier = if earlier.is_of(epoch) { earlier } else { Receipt::default() };

        if run.state.end.as_ref().is_some_and(|end| end.how != Ending::Reported) {
            withdraw_steps(bus, &run.id, &earlier).await;
        }
        if run.state.end.is_some() && earlier.version < version {
            self.note_output_uses(run).await?;
        }
        let last_to_read = if new_events.is_some() { version - 1 } else { version };
        let mut events = self.stored_events(&run.id, earlier.version, last_to_read).await?;
        events.extend(new_events.unwrap_or_default());
        let messages = (0..run.state.steps.len()).filter_map(|step| self.message_for(run, step));
        let (_, steps) = futures::try_join!(
            try_join_all(events.iter().map(|event| bus.send_event(event, &run.spec.traceparent))),
            try_join_all(messages.map(|message| send_step(bus, message, &earlier))),
        )?;

        let receipt = Receipt { epoch, version, steps };
        if run.state.end.is_some() && (receipt != earlier || is_sweep) {
            let retention = self.pinned.retention.duration();
            store.retire(&run.id, version, &encode(&receipt), retention).await?;
        } else if receipt != earlier {
            store.note_receipt(&run.id, &encode(&receipt)).await?;
        }
        Ok(())
    }

    /// The events of the versions after `after`, up to and including `through`.
    pub(crate) async fn stored_events(
        &self,
        id: &RunId,
        after: u64,
        through: u64,
    ) -> Result<Vec<Event>, RouterError> {
        let mut events = Vec::new();
        for stored in self.ports.runs.events(id, after, through).await? {
            events.append(&mut serde_json::from_slice(&stored)?);
        }
        Ok(events)
    }
}
