//! Looking at runs, and cancelling and retrying them.

use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use questline_api::{RunStatus, RunView, StepPhase};
use questline_core::Timestamp;
use questline_core::event::Event;
use questline_core::id::RunId;
use questline_core::port::RunFilter;
use tokio::time::Instant;

use crate::driver::Occasion;
use crate::{Router, RouterError};

/// The hint that a run ended can be missed, so a wait also looks this often.
const WAIT_POLL: Duration = Duration::from_secs(1);

/// Paging reads past the runs that share a creation time. Routers accept far fewer than this in a millisecond.
const MOST_IN_A_MILLISECOND: usize = 1_000;

impl Router {
    /// The run as soon as it is no longer running, or as it stands after `wait`.
    pub async fn run_view(&self, id: &RunId, wait: Duration) -> Result<RunView, RouterError> {
        let give_up = Instant::now() + wait;
        let mut end = self.waiters.watch(id);
        let mut view = RunView::of(&self.load(id).await?.run);
        while view.status == RunStatus::Running && Instant::now() < give_up {
            end.until(give_up.min(Instant::now() + WAIT_POLL)).await;
            view = RunView::of(&self.load(id).await?.run);
        }
        if view.status == RunStatus::Running {
            let progress = self.ports.runs.progress(id, view.steps.len()).await?;
            for (step, progress) in view.steps.iter_mut().zip(progress) {
                if step.status == StepPhase::Queued && progress.is_some() {
                    step.status = StepPhase::Running;
                    step.progress = progress.filter(|progress| progress.total > 0);
                }
            }
        }
        Ok(view)
    }

    /// One page of runs, newest first. `after` is the last id of the page before.
    pub async fn list(
        &self,
        filter: RunFilter,
        after: Option<&RunId>,
    ) -> Result<Vec<RunView>, RouterError> {
        let ids = match after {
            Some(last) => self.ids_after(last, filter).await?,
            None => self.ports.runs.list(filter).await?,
        };
        self.views(ids).await
    }

    pub(crate) async fn views(&self, ids: Vec<RunId>) -> Result<Vec<RunView>, RouterError> {
        let view = |id| async move {
            match self.run_view(&id, Duration::ZERO).await {
                // It expired, and the index has not been trimmed yet.
                Err(RouterError::NoSuchRun(_)) => Ok(None),
                other => other.map(Some),
            }
        };
        let views = stream::iter(ids).map(view).buffered(64);
        Ok(views.try_collect::<Vec<_>>().await?.into_iter().flatten().collect())
    }

    async fn ids_after(&self, last: &RunId, filter: RunFilter) -> Result<Vec<RunId>, RouterError> {
        let created_at = self.load(last).await?.run.spec.created_at;
        let list = |time: Timestamp, limit| {
            let before = Some(filter.before.map_or(time, |before| before.min(time)));
            self.ports.runs.list(RunFilter { before, limit, ..filter })
        };
        let ids = list(created_at + 1, filter.limit + MOST_IN_A_MILLISECOND).await?;
        Ok(match ids.iter().position(|id| id == last) {
            Some(place) => ids.into_iter().skip(place + 1).take(filter.limit).collect(),
            None => list(created_at, filter.limit).await?,
        })
    }

    /// Every event committed so far.
    pub async fn events(&self, id: &RunId) -> Result<Vec<Event>, RouterError> {
        let version = self.load(id).await?.version;
        self.stored_events(id, 0, version).await
    }

    /// Ends a run that has not ended. Cancelling it again changes nothing.
    pub async fn cancel(&self, id: &RunId) -> Result<RunView, RouterError> {
        match RunView::of(&self.advance(id, Occasion::Cancel).await?) {
            view if view.status == RunStatus::Cancelled => Ok(view),
            view => Err(RouterError::Conflict(format!("run {id} has already {}", view.status))),
        }
    }

    /// Runs again the steps of a dead letter or a cancelled run that did not succeed.
    pub async fn retry(&self, id: &RunId) -> Result<RunView, RouterError> {
        if !self.load(id).await?.run.can_retry() {
            let problem = format!(
                "run {id} is neither a dead letter nor cancelled, so a retry would change nothing"
            );
            return Err(RouterError::Conflict(problem));
        }
        self.storage.check()?;
        Ok(RunView::of(&self.advance(id, Occasion::Retry).await?))
    }
}
