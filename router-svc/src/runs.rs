//! Looking at runs, and cancelling and retrying them.

use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use questline_core::event::Event;
use questline_core::id::RunId;
use questline_core::port::RunFilter;
use tokio::time::Instant;

use crate::driver::Occasion;
use crate::{Router, RouterError, RunStatus, RunView, StepPhase};

/// The hint that a run ended can be missed, so a wait also looks this often.
const WAIT_POLL: Duration = Duration::from_secs(1);

impl Router {
    /// The run as soon as it is no longer running, or as it stands after `wait`.
    pub async fn run_view(&self, id: &RunId, wait: Duration) -> Result<RunView, RouterError> {
        let (give_up, mut end) = (Instant::now() + wait, self.waiters.watch(id));
        let mut view = RunView::of(&self.load(id).await?.run);
        while view.status == RunStatus::Running && Instant::now() < give_up {
            end.until(give_up.min(Instant::now() + WAIT_POLL)).await;
            view = RunView::of(&self.load(id).await?.run);
        }
        if view.status == RunStatus::Running {
            let progress = self.ports.runs.progress(id, view.steps.len()).await?;
            for (step, progress) in view.steps.iter_mut().zip(progress) {
                if step.status == StepPhase::Queued && progress.is_some() {
                    (step.status, step.progress) =
                        (StepPhase::Running, progress.filter(|progress| progress.total > 0));
                }
            }
        }
        Ok(view)
    }

    /// Newest first.
    pub async fn list(&self, filter: RunFilter) -> Result<Vec<RunView>, RouterError> {
        let view = |id| async move {
            match self.run_view(&id, Duration::ZERO).await {
                // It expired, and the index has not been trimmed yet.
                Err(RouterError::NoSuchRun(_)) => Ok(None),
                other => other.map(Some),
            }
        };
        let views = stream::iter(self.ports.runs.list(filter).await?).map(view).buffered(64);
        Ok(views.try_collect::<Vec<_>>().await?.into_iter().flatten().collect())
    }

    /// Every event committed so far.
    pub async fn events(&self, id: &RunId) -> Result<Vec<Event>, RouterError> {
        let mut events = Vec::new();
        for stored in self.ports.runs.events(id, 0, self.load(id).await?.version).await? {
            events.append(&mut serde_json::from_slice(&stored)?);
        }
        Ok(events)
    }

    pub async fn cancel(&self, id: &RunId) -> Result<RunView, RouterError> {
        match RunView::of(&self.advance(id, Occasion::Cancel).await?) {
            view if view.status == RunStatus::Cancelled => Ok(view),
            view => Err(RouterError::Conflict(format!("run {id} has already {}", view.status))),
        }
    }

    pub async fn retry(&self, id: &RunId) -> Result<RunView, RouterError> {
        if !self.load(id).await?.run.can_retry() {
            let problem = format!(
                "run {id} is neither a dead letter nor cancelled, so a retry would change nothing"
            );
            return Err(RouterError::Conflict(problem));
        }
        Ok(RunView::of(&self.advance(id, Occasion::Retry).await?))
    }
}
