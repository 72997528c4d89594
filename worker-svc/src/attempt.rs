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
use crate::leftovers::Leftovers;
use crate::skill_thread::SkillThread;
use crate::worker::{PAUSE_AFTER_FAULT, Worker};

/// Leases are renewed at least this often. A step learns of its cancellation at a renewal.
const LONGEST_HEARTBEAT: Duration = Duration::from_millis(500);
/// How long a message from a newer release waits for a newer worker.
const WAIT_FOR_NEWER_RELEASE: Duration = Duration::from_secs(5);
const WAIT_FOR_ANOTHER_WORKER: Duration = Duration::from_millis(100);
const WAIT_FOR_FREE_WORKER: Duration = Duration::from_millis(250);

/// What to do with the message after an attempt.
enum Settlement {
    /// Tell the router, even of a duplicate: whoever had it first may have died before telling.
    Over,
    /// Have it delivered again after this long.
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
                return delivery.nak(WAIT_FOR_NEWER_RELEASE).await;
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
            never = self.keep_message(delivery.as_ref()) => match never {},
        };
        let done = DoneMessage { format: FORMAT, run_id: message.run_id, traceparent };
        match settlement {
            Ok(Settlement::Over) if self.ports.bus.send_done(&done).await.is_ok() => {
                delivery.ack().await
            }
            Ok(Settlement::Over) => delivery.nak(PAUSE_AFTER_FAULT).await,
            Ok(Settlement::Later(delay)) => delivery.nak(delay).await,
            Err(error) => {
                tracing::warn!(run_id = %done.run_id, trace_id = done.traceparent.trace_id(), skill = %message.skill, %error, "handed a step back");
                delivery.nak(PAUSE_AFTER_FAULT).await;
            }
        }
    }

    async fn attempt(self: &Arc<Self>, message: &StepMessage) -> PortResult<Settlement> {
        let Some(Some(mut permit)) =
            self.draining.run_until_cancelled(self.admission.admit(message)).await
        else {
            let pause = if message.alone { WAIT_FOR_FREE_WORKER } else { WAIT_FOR_ANOTHER_WORKER };
            return Ok(Settlement::Later(pause));
        };
        let leases = &self.ports.leases;
        let lease = Lease::on(message, rand::random(), self.settings.lease_seconds.duration());
        let claim = self.with_retries(|| leases.claim(&lease, &message.needs)).await?;
        let (spec, state, outputs) = match claim {
            Claim::Granted { spec, state, outputs } => (spec, state, outputs),
            Claim::Held(left) => return Ok(Settlement::Later(left)),
            // The router reports a missing run.
            Claim::Over | Claim::NoSuchRun => return Ok(Settlement::Over),
        };
        let started = Instant::now();
        let thread = Arc::new(SkillThread::default());
        let mut leftovers = Leftovers::default();
        let finished = match (decode(&spec), serde_json::from_slice(&state)) {
            (Ok(spec), Ok(state)) => {
                let run = Run { id: message.run_id.clone(), spec, state };
                let deadline = self.settings.step_deadline_seconds;
                let _cancels_the_thread = thread.cancel_on_drop(self);
                tokio::select! {
                    biased;
                    finished = self.execute(message, run, outputs, &mut permit, &thread, &mut leftovers) => finished,
                    () = self.renew_until_lost(&lease, &thread) => {
                        self.remove_leftovers(&lease, leftovers).await?;
                        return Ok(Settlement::Over);
                    }
                    () = sleep(deadline.duration()) => {
                        let problem = format!("it ran past its deadline of {deadline}");
                        Failure::new(Cause::StepDeadline, problem).into()
                    }
                    () = self.evicting.cancelled() => {
                        return self.hand_back(&lease, Duration::ZERO).await;
                    }
                }
            }
            (Err(DecodeError::Newer(_)), _) => {
                return self.hand_back(&lease, WAIT_FOR_NEWER_RELEASE).await;
            }
            _ => Failure::new(Cause::Permanent, "the stored run cannot be read").into(),
        };
        let is_accepted = self.complete(&lease, message, finished, started).await?;
        if !is_accepted {
            self.remove_leftovers(&lease, leftovers).await?;
        }
        Ok(Settlement::Over)
    }

    /// Gives up the lease, so that another worker can take the step at no cost in attempts.
    async fn hand_back(&self, lease: &Lease, delay: Duration) -> PortResult<Settlement> {
        self.ports.leases.release(lease).await?;
        Ok(Settlement::Later(delay))
    }

    /// Says whether the store accepted the outcome.
    async fn complete(
        &self,
        lease: &Lease,
        message: &StepMessage,
        finished: Finished,
        started: Instant,
    ) -> PortResult<bool> {
        let outcome = encode(&finished.outcome);
        let output = finished.output.as_deref();
        let is_accepted =
            self.with_retries(|| self.ports.leases.complete(lease, &outcome, output)).await?;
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
        Ok(is_accepted)
    }

    fn heartbeat(&self) -> Duration {
        (self.settings.lease_seconds.duration() / 4).min(LONGEST_HEARTBEAT)
    }

    /// Tells the bus that the message is still being worked on, so that it is not delivered again.
    async fn keep_message(&self, delivery: &dyn Delivery) -> Infallible {
        loop {
            sleep(self.heartbeat()).await;
            delivery.keep().await;
        }
    }

    /// Returns when the store says that the lease is gone. An outage says nothing, so the work goes on.
    async fn renew_until_lost(&self, lease: &Lease, thread: &SkillThread) {
        loop {
            sleep(self.heartbeat()).await;
            if self.ports.leases.renew(lease, &thread.progress()).await == Ok(false) {
                return;
            }
        }
    }

    /// Repeats an idempotent call through a short outage.
    pub(crate) async fn with_retries<T, Call: Future<Output = PortResult<T>>>(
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
