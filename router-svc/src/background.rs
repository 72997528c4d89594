//! The router's background work: listen to workers, sweep, watch the servers and tidy up.

use std::sync::atomic::Ordering;
use std::time::Duration;

use futures::{FutureExt, StreamExt, stream};
use questline_core::id::RunId;
use questline_core::message::{DecodeError, DoneMessage, decode};
use questline_core::port::{Delivery, PortResult};
use questline_core::seconds::Seconds;
use questline_core::{now, trace};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::driver::Occasion;
use crate::{Router, RouterError};

const CONCURRENT_RUNS: usize = 256;
const SWEEP_TICK: Duration = Duration::from_millis(200);
const MAX_SWEPT_PER_SHARD: usize = 64;
const WATCH_TICK: Duration = Duration::from_secs(1);
const TIDY_TICK: Duration = Duration::from_secs(600);
const PAUSE_AFTER_FAULT: Duration = Duration::from_millis(500);
/// How long a message from a newer release waits for a newer router.
const WAIT_FOR_NEWER_RELEASE: Duration = Duration::from_secs(5);
/// When NATS loses its disk, runs that ended this lately send their events again.
const EVENT_REPLAY: Seconds = Seconds::new(600);

impl Router {
    /// Moves runs until `stop`, then finishes the messages in hand.
    pub async fn run(&self, stop: CancellationToken) {
        let tidy_tick = self.pinned.retention.duration().clamp(WATCH_TICK, TIDY_TICK);
        let chores = async {
            tokio::join!(
                self.wake_waiters(),
                every(SWEEP_TICK, "sweep", || self.sweep()),
                every(WATCH_TICK, "check the servers", || self.watch_servers()),
                every(WATCH_TICK, "take new work", || self.measure_storage()),
                every(tidy_tick, "index older runs", || self.ports.runs.complete_index()),
                every(tidy_tick, "tidy up", || self.tidy()),
            )
        };
        tokio::select! {
            () = self.hear_workers(&stop) => {}
            _ = chores => {}
        }
    }

    async fn hear_workers(&self, stop: &CancellationToken) {
        while !stop.is_cancelled() {
            let Ok(deliveries) = self.ports.bus.hear_done().await else {
                sleep(PAUSE_AFTER_FAULT).await;
                continue;
            };
            // Boxed, or the compiler cannot show that this future is `Send`.
            deliveries
                .take_until(stop.cancelled())
                .for_each_concurrent(CONCURRENT_RUNS, |delivery| self.hear(delivery))
                .boxed()
                .await;
        }
    }

    async fn hear(&self, delivery: Box<dyn Delivery>) {
        self.steps_heard.fetch_add(1, Ordering::Relaxed);
        let DoneMessage { run_id: id, traceparent, .. } = match decode(delivery.payload()) {
            Ok(message) => message,
            Err(DecodeError::Newer(_)) => return delivery.nak(WAIT_FOR_NEWER_RELEASE).await,
            Err(error) => return delivery.park(&error.to_string()).await,
        };
        let span = questline_core::span!(
            "process questline.done",
            otel.kind = "consumer",
            messaging.system = "nats",
            messaging.operation.name = "process",
            messaging.operation.type = "process",
            messaging.destination.name = "questline.done",
        );
        let span = trace::under(&traceparent, span);
        match self.advance(&id, Occasion::StepDone).instrument(span).await {
            Ok(_) => delivery.ack().await,
            Err(RouterError::NoSuchRun(_)) => {
                self.report_missing(&id).await;
                delivery.ack().await;
            }
            Err(RouterError::Unreadable(DecodeError::Newer(_))) => {
                delivery.nak(WAIT_FOR_NEWER_RELEASE).await
            }
            Err(RouterError::Unreadable(error)) => delivery.park(&error.to_string()).await,
            Err(error) => {
                tracing::debug!(run_id = %id, %error, "will hear of this step again");
                delivery.nak(PAUSE_AFTER_FAULT).await;
            }
        }
    }

    async fn report_missing(&self, id: &RunId) {
        if self.was_deleted(id).await {
            return;
        }
        self.metrics.missing_runs.inc();
        tracing::error!(run_id = %id, "a run's state is missing; check that Redis has AOF on and evicts nothing");
    }

    /// Looks at each run that is due: its timers, and whether its messages still exist.
    async fn sweep(&self) -> PortResult<()> {
        let now = now();
        let next_visit = self.settings.sweep_seconds.after(now);
        let due = self.ports.runs.take_due(now, next_visit, MAX_SWEPT_PER_SHARD).await?;
        let visit = |id| async move {
            match self.advance(&id, Occasion::Sweep).await {
                Ok(_) => {}
                Err(RouterError::NoSuchRun(_)) => {
                    self.report_missing(&id).await;
                    // If this fails, the run comes due again.
                    let _ = self.ports.runs.forget(&id).await;
                }
                Err(RouterError::Unavailable(error)) => {
                    tracing::debug!(run_id = %id, %error, "will sweep it again")
                }
                Err(error) => tracing::warn!(run_id = %id, %error, "cannot sweep a run"),
            }
        };
        stream::iter(due).for_each_concurrent(CONCURRENT_RUNS, visit).await;
        Ok(())
    }

    /// Makes the queues again if NATS lost them, and then has every run checked.
    pub(crate) async fn watch_servers(&self) -> PortResult<()> {
        let epoch = self.ports.bus.prepare(&self.skills()).await?;
        let before = self.epoch.swap(epoch, Ordering::Relaxed);
        if before != epoch && before != 0 {
            tracing::warn!(
                "NATS lost its streams; they are made again, and runs will be published again"
            );
        }
        self.ports.runs.recover(epoch, EVENT_REPLAY.before(now())).await?;
        self.count_active().await.map(drop)
    }

    pub(crate) async fn count_active(&self) -> PortResult<usize> {
        let active = self.ports.runs.active().await?;
        self.active.store(active, Ordering::Relaxed);
        self.metrics.active_runs.set(active as i64);
        Ok(active)
    }

    /// Removes the runs and blobs that have expired.
    async fn tidy(&self) -> PortResult<()> {
        self.ports.runs.trim(self.pinned.retention.before(now())).await?;
        let (inputs, outputs) = tokio::join!(self.ports.inputs.sweep(), self.ports.outputs.sweep());
        inputs.and(outputs)
    }

    async fn wake_waiters(&self) {
        loop {
            if let Ok(ends) = self.ports.bus.run_ends().await {
                ends.for_each(|id| async move { self.waiters.wake(&id) }).await;
            }
            sleep(PAUSE_AFTER_FAULT).await;
        }
    }
}

/// Repeats a chore for ever. An outage is logged when it starts and when it ends.
async fn every<Chore: Future<Output = PortResult<()>>>(
    pause: Duration,
    what: &str,
    chore: impl Fn() -> Chore,
) {
    let mut was_failing = false;
    loop {
        let result = chore().await;
        match &result {
            Err(error) if !was_failing => tracing::warn!(%error, "cannot {what}; trying on"),
            Ok(()) if was_failing => tracing::info!("can {what} again"),
            _ => {}
        }
        was_failing = result.is_err();
        sleep(pause).await;
    }
}
