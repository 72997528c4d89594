//! Publishing what a committed state calls for, and noting that it was done.

use std::sync::atomic::Ordering;

use futures::future::try_join_all;
use questline_core::event::Event;
use questline_core::id::SkillId;
use questline_core::message::{StepMessage, encode};
use questline_core::port::{Bus, Epoch, PortError};
use questline_core::state::{Run, StepStatus};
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
        let (spec, state) = (&run.spec, &run.state.steps[step]);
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

    /// Sends every event and step that `earlier` does not vouch for. `fresh` are the events of `version`, if at hand.
    pub(crate) async fn publish(
        &self,
        run: &Run,
        version: u64,
        fresh: Option<Vec<Event>>,
        earlier: Receipt,
        is_sweep: bool,
    ) -> Result<(), RouterError> {
        let (bus, store, epoch) = (&self.ports.bus, &self.ports.runs, self.epoch());
        let earlier = if earlier.is_of(epoch) { earlier } else { Receipt::default() };
        let mut events = Vec::new();
        for stored in
            store.events(&run.id, earlier.version, version - u64::from(fresh.is_some())).await?
        {
            events.append(&mut serde_json::from_slice::<Vec<Event>>(&stored)?);
        }
        events.extend(fresh.into_iter().flatten());

        let send_step = |message: StepMessage| {
            let known = earlier.sequence_of(&message);
            async move {
                let sequence = if let Some(sequence) = known {
                    sequence
                } else {
                    send_traced(&**bus, message.clone()).await?
                };
                let StepMessage { step, dispatch, resends, .. } = message;
                Ok::<_, PortError>(SentStep { step, dispatch, resends, sequence })
            }
        };
        let (_, steps) = futures::try_join!(
            try_join_all(events.iter().map(|event| bus.send_event(event, &run.spec.traceparent))),
            try_join_all(
                (0..run.state.steps.len())
                    .filter_map(|step| self.message_for(run, step))
                    .map(send_step)
            ),
        )?;

        let receipt = Receipt { epoch, version, steps };
        if run.state.end.is_some() && (receipt != earlier || is_sweep) {
            store
                .retire(&run.id, version, &encode(&receipt), self.pinned.retention.duration())
                .await?;
        } else if receipt != earlier {
            store.note_receipt(&run.id, &encode(&receipt)).await?;
        }
        Ok(())
    }
}
