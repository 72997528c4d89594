//! Prometheus metrics. Labels come from manifests and enums, never from users.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::{Metric, Registry};
use questline_core::event::{Event, EventKind};
use questline_core::state::Run;

type Counters = Family<[(&'static str, String); 2], Counter>;

pub(crate) struct Metrics {
    pub(crate) registry: Registry,
    pub(crate) active_runs: Gauge,
    pub(crate) resends: Counter,
    pub(crate) missing_runs: Counter,
    accepted: Counter,
    dead_letters: Counter,
    ended: Counters,
    retries: Counters,
    cache_hits: Counters,
    gate_failures: Counters,
}

impl Default for Metrics {
    fn default() -> Self {
        fn add<M: Metric + Default + Clone>(registry: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("questline");
        Self {
            active_runs: add(&mut registry, "active_runs", "Unfinished runs, over all routers"),
            resends: add(
                &mut registry,
                "step_resends",
                "Step messages that were lost and sent again",
            ),
            missing_runs: add(
                &mut registry,
                "missing_runs",
                "Messages and sweeps that found no run state",
            ),
            accepted: add(&mut registry, "runs_started", "Runs accepted or retried"),
            dead_letters: add(
                &mut registry,
                "dead_letters",
                "Runs that ended with a step failed for good",
            ),
            ended: add(&mut registry, "runs_ended", "Runs ended"),
            retries: add(
                &mut registry,
                "step_retries",
                "Attempts that failed and will be made again",
            ),
            cache_hits: add(&mut registry, "step_cache_hits", "Steps answered from the cache"),
            gate_failures: add(
                &mut registry,
                "gate_failures",
                "Gates that failed after their fixes",
            ),
            registry,
        }
    }
}

impl Metrics {
    /// Counts events that have just been committed.
    pub(crate) fn observe(&self, run: &Run, events: &[Event]) {
        let count = |counters: &Counters, label, value: &str| {
            counters
                .get_or_create(&[
                    ("pack", run.spec.decision.pack.clone()),
                    (label, value.to_owned()),
                ])
                .inc()
        };
        for event in events {
            let skill = event.skill.as_deref().unwrap_or_default();
            match &event.kind {
                EventKind::RunStart { .. } => self.accepted.inc(),
                EventKind::RunEnd { status, .. } => {
                    self.dead_letters.inc_by(run.is_dead_letter().into());
                    count(&self.ended, "status", status)
                }
                EventKind::Error { will_retry: true, .. } => count(&self.retries, "skill", skill),
                EventKind::StepPost { cached: true, .. } => count(&self.cache_hits, "skill", skill),
                EventKind::GatePost { gate, passed: false, .. } => {
                    count(&self.gate_failures, "gate", gate)
                }
                _ => continue,
            };
        }
    }
}
