//! One message: claim its step, hold the lease while it runs, store the outcome, tell the router, ack.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use questline_core::message::{DecodeError, DoneMessage, StepMessage, decode, encode};
use questline_core::outcome::{Cause, Failure, Outcome};
use questline_core::port::{Claim, Delivery, Lease, PortResult};
use questline_core::state::Run;
use questline_core::{FORMAT, trace};
use tokio::time::{Instant, sleep};
use tracing::Instrument;

use crate::execute::Finished;
use crate::watch::Watch;
use crate::{AFTER_A_FAULT, Worker};

/// Also how soon a cancelled step hears of it.
const LONGEST_HEARTBEAT: Duration = Duration::from_millis(500);
/// How long a message from a newer release waits for a newer worker.
const FOR_A_NEWER_RELEASE: Duration = Duration::from_secs(5);
const FOR_ANOTHER_WORKER: Duration = Duration::from_millis(100);

enum Settlement {
    /// Tell the router, even of a duplicate: whoever had it first may have died before telling.
    Over,
    Later(Duration),
}

fn process_span(message: &StepMessage) -> tracing::Span {
    questline_core::span!(
        format_args!("process {}", message.subject()),
        otel.kind = "consumer",
        otel.status_code = tracing::field::Empty,
        error.type = tracing::field::Empty,
        messaging.system = "nats",
        messaging.operation.name = "process",
        messaging.operation.type = "process",
        messaging.destination.name = message.subject(),
        messaging.message.id = message.id(),
        questline.run_id = message.run_id.as_str(),
        questline.dispatch = message.dispatch,
    )
}

impl Worker {
    pub(crate) async fn handle(self: Arc<Self>, delivery: Box<dyn Delivery>) {
        let message = match decode::<StepMessage>(delivery.payload()) {
            Ok(message) => message,
            Err(error @ DecodeError::Newer(_)) => {
                tracing::warn!(%error, "left a step for a newer worker");
                return delivery.nak(FOR_A_NEWER_RELEASE).await;
            }
            Err(error) => return delivery.park(&error.to_string()).await,
        };
        trace::pause(
            "queue wait",
            &message.traceparent,
            message.skill.as_str(),
            [message.sent_at, questline_core::now()],
        );
        let span = trace::under(&message.traceparent, process_span(&message));
        let traceparent = trace::traceparent(&span).unwrap_or_else(|| message.traceparent.clone());
        let settlement = tokio::select! {
            biased;
            settlement = self.attempt(&message).instrument(span) => settlement,
            never = self.keep(delivery.as_ref()) => match never {},
        };
        let done = DoneMessage { format: FORMAT, run_id: message.run_id, traceparent };
        match settlement {
            Ok(Settlement::Over) if self.ports.bus.send_done(&done).await.is_ok() => {
                delivery.ack().await
            }
            Ok(Settlement::Over) => delivery.nak(AFTER_A_FAULT).await,
            Ok(Settlement::Later(delay)) => delivery.nak(delay).await,
            Err(error) => {
                tracing::warn!(run_id = %done.run_id, trace_id = done.traceparent.trace_id(), skill = %message.skill, %error, "handed a step back");
                delivery.nak(AFTER_A_FAULT).await;
            }
        }
    }

    async fn attempt(self: &Arc<Self>, message: &StepMessage) -> PortResult<Settlement> {
        let Some(Some(_pass)) =
            self.draining.run_until_cancelled(self.admission.admit(message)).await
        else {
            return Ok(Settlement::Later(FOR_ANOTHER_WORKER));
        };
        let (leases, lease) = (
            &self.ports.leases,
            Lease::on(message, rand::random(), self.settings.lease_seconds.duration()),
        );
        let (spec, state, outputs) =
            match self.persist(|| leases.claim(&lease, &message.needs)).await? {
                Claim::Granted { spec, state, outputs } => (spec, state, outputs),
                Claim::Held(left) => return Ok(Settlement::Later(left)),
                // The router reports a missing run.
                Claim::Over | Claim::NoSuchRun => return Ok(Settlement::Over),
            };
        let (started, watch) = (Instant::now(), Arc::new(Watch::default()));
        let finished = match (decode(&spec), serde_json::from_slice(&state)) {
            (Ok(spec), Ok(state)) => {
                let run = Run { id: message.run_id.clone(), spec, state };
                let deadline = self.settings.step_deadline_seconds;
                let _calls_off_the_thread = watch.guard(self);
                tokio::select! {
                    biased;
                    finished = self.execute(message, run, outputs, &watch) => finished,
                    () = self.hold(&lease, &watch) => return Ok(Settlement::Over),
                    () = sleep(deadline.duration()) => {
                        Failure::new(Cause::StepDeadline, format!("it ran past its deadline of {deadline}")).into()
                    }
                    () = self.evicting.cancelled() => {
                        return leases.release(&lease).await.map(|()| Settlement::Later(Duration::ZERO));
                    }
                }
            }
            (Err(DecodeError::Newer(_)), _) => {
                return leases
                    .release(&lease)
                    .await
                    .map(|()| Settlement::Later(FOR_A_NEWER_RELEASE));
            }
            _ => Failure::new(Cause::Permanent, "the stored run cannot be read").into(),
        };
        self.complete(&lease, message, finished, started).await.map(|()| Settlement::Over)
    }

    async fn complete(
        &self,
        lease: &Lease,
        message: &StepMessage,
        finished: Finished,
        started: Instant,
    ) -> PortResult<()> {
        let outcome = encode(&finished.outcome);
        let is_accepted = self
            .persist(|| self.ports.leases.complete(lease, &outcome, finished.output.as_deref()))
            .await?;
        let result = match finished.outcome {
            _ if !is_accepted => "fenced",
            Outcome::Succeeded { .. } => "succeeded",
            _ => "failed",
        };
        if result != "succeeded" {
            tracing::Span::current()
                .record("otel.status_code", "ERROR")
                .record("error.type", result);
        }
        tracing::debug!(run_id = %lease.run_id, trace_id = message.traceparent.trace_id(), skill = %message.skill, result, "attempted a step");
        self.metrics.observe(&message.skill, result, started.elapsed());
        Ok(())
    }

    fn heartbeat(&self) -> Duration {
        (self.settings.lease_seconds.duration() / 4).min(LONGEST_HEARTBEAT)
    }

    async fn keep(&self, delivery: &dyn Delivery) -> Infallible {
        loop {
            sleep(self.heartbeat()).await;
            delivery.keep().await;
        }
    }

    /// Returns when the store says that the lease is gone. An outage says nothing, so the work goes on.
    async fn hold(&self, lease: &Lease, watch: &Watch) {
        loop {
            sleep(self.heartbeat()).await;
            if self.ports.leases.renew(lease, &watch.progress()).await == Ok(false) {
                return;
            }
        }
    }

    /// Repeats an idempotent call through a short outage.
    pub(crate) async fn persist<T, Call: Future<Output = PortResult<T>>>(
        &self,
        call: impl Fn() -> Call,
    ) -> PortResult<T> {
        let give_up = Instant::now() + 2 * self.settings.lease_seconds.duration();
        loop {
            match call().await {
                Err(_) if Instant::now() < give_up && !self.evicting.is_cancelled() => {
                    sleep(self.heartbeat()).await
                }
                result => return result,
            }
        }
    }
}
