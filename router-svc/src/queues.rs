//! The queues, as operators see them.

use std::time::Duration;

use futures::future::try_join_all;
use questline_core::id::SkillId;
use questline_core::manifest::MAX_STEPS;
use questline_core::message::StepMessage;
use questline_core::port::{Backlog, PortResult};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::timeout;

use crate::Router;
use crate::metrics::Metrics;

/// Only this many of a skill's oldest taken steps are looked up. If no worker holds any of them, none holds the rest.
const MOST_STEPS_CHECKED: usize = 64;
/// A step younger than this may be on its way to a worker.
const SECONDS_TO_CLAIM: f64 = 1.0;
/// Under Prometheus's usual timeout, so that a silent server is reported and does not fail the scrape.
pub(crate) const LONGEST_SCRAPE: Duration = Duration::from_secs(4);

#[derive(Serialize, JsonSchema)]
pub(crate) struct QueueView {
    skill: SkillId,
    #[serde(flatten)]
    backlog: Backlog,
}

impl Router {
    pub(crate) async fn queues(&self) -> PortResult<Vec<QueueView>> {
        let view =
            |skill| async move { Ok(QueueView { backlog: self.backlog(&skill).await?, skill }) };
        try_join_all(self.skills().into_iter().map(view)).await
    }

    /// The bus counts a dead worker's steps as in progress until another worker asks for them. Their leases know better.
    async fn backlog(&self, skill: &SkillId) -> PortResult<Backlog> {
        let mut backlog = self.ports.bus.backlog(skill).await?;
        if backlog.in_progress == 0 {
            return Ok(backlog);
        }
        let taken = self.ports.bus.taken_steps(skill, MOST_STEPS_CHECKED).await?;
        // While the store is away, the bus's own count stands.
        let Ok(waits) = try_join_all(taken.iter().map(|step| self.unheld_for(step))).await else {
            return Ok(backlog);
        };
        let waits: Vec<f64> = waits.into_iter().flatten().collect();
        let unheld = match waits.len() {
            MOST_STEPS_CHECKED => backlog.in_progress,
            count => backlog.in_progress.min(count as u64),
        };
        backlog.in_progress -= unheld;
        backlog.waiting += unheld;
        backlog.oldest_seconds = waits.into_iter().fold(backlog.oldest_seconds, f64::max);
        Ok(backlog)
    }

    /// The seconds since the step was queued, if no worker holds its lease.
    async fn unheld_for(&self, message: &StepMessage) -> PortResult<Option<f64>> {
        let seconds = questline_core::now().saturating_sub(message.sent_at) as f64 / 1e3;
        if seconds < SECONDS_TO_CLAIM || message.step >= MAX_STEPS {
            return Ok(None);
        }
        let mut leases = self.ports.runs.progress(&message.run_id, message.step + 1).await?;
        Ok(leases.pop().flatten().is_none().then_some(seconds))
    }

    /// While NATS is away the queues' series are left out, not left stale.
    pub(crate) async fn metrics_text(&self) -> String {
        let (queues, checked, quota) = tokio::join!(
            timeout(LONGEST_SCRAPE, self.queues()),
            timeout(LONGEST_SCRAPE, self.ports.check()),
            timeout(LONGEST_SCRAPE, self.quota_room())
        );
        let queues = queues.ok().and_then(Result::ok).unwrap_or_default();
        self.metrics.writable.set(matches!(checked, Ok(Ok(()))).into());
        let mut rooms = self.storage.rooms();
        rooms.extend(quota.ok().flatten());
        self.metrics.show_storage(&rooms);
        let Metrics { registry, queue_waiting, queue_in_progress, queue_age, .. } = &self.metrics;
        queue_waiting.clear();
        queue_in_progress.clear();
        queue_age.clear();
        for QueueView { skill, backlog } in queues {
            let labels = [("pack", skill.pack().to_owned()), ("skill", skill.skill().to_owned())];
            queue_waiting.get_or_create(&labels).set(backlog.waiting as f64);
            queue_in_progress.get_or_create(&labels).set(backlog.in_progress as f64);
            queue_age.get_or_create(&labels).set(backlog.oldest_seconds);
        }
        questline_core::metrics::text(registry)
    }
}
