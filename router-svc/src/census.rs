//! The queues, as operators see them.

use futures::future::try_join_all;
use questline_core::id::SkillId;
use questline_core::port::{Backlog, PortResult};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Router;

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
        let (queues, metrics) = (self.queues().await.unwrap_or_default(), &self.metrics);
        let gauges = [&metrics.queue_waiting, &metrics.queue_in_progress, &metrics.queue_age];
        gauges.iter().for_each(|gauge| gauge.clear());
        for QueueView { skill, backlog } in queues {
            let labels = [("pack", skill.pack().to_owned()), ("skill", skill.skill().to_owned())];
            for (gauge, value) in gauges.iter().zip([
                backlog.waiting as f64,
                backlog.in_progress as f64,
                backlog.oldest_seconds,
            ]) {
                gauge.get_or_create(&labels).set(value);
            }
        }
        questline_core::metrics::text(&metrics.registry)
    }
}
