//! The queues, as operators see them.

use futures::future::try_join_all;
use questline_core::id::SkillId;
use questline_core::port::{Backlog, PortResult};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Router;
use crate::metrics::Metrics;

#[derive(Serialize, JsonSchema)]
pub(crate) struct QueueView {
    skill: SkillId,
    #[serde(flatten)]
    backlog: Backlog,
}

impl Router {
    pub(crate) async fn queues(&self) -> PortResult<Vec<QueueView>> {
        let view = |skill| async move {
            Ok(QueueView { backlog: self.ports.bus.backlog(&skill).await?, skill })
        };
        try_join_all(self.skills().into_iter().map(view)).await
    }

    /// While NATS is away the queues' series are left out, not left stale.
    pub(crate) async fn metrics_text(&self) -> String {
        let queues = self.queues().await.unwrap_or_default();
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
