//! Prometheus metrics.

use std::time::Duration;

use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use questline_core::id::SkillId;
use questline_core::metrics;

type Labels = [(&'static str, String); 3];

pub(crate) struct Metrics {
    registry: Registry,
    step_seconds: Family<Labels, Histogram, fn() -> Histogram>,
    pub(crate) hung_steps: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        let mut registry = metrics::registry();
        let new_histogram: fn() -> Histogram =
            || Histogram::new(exponential_buckets(0.001, 4.0, 11));
        let step_seconds = Family::new_with_constructor(new_histogram);
        registry.register("step_seconds", "Time from claim to outcome", step_seconds.clone());
        let hung_steps =
            metrics::add(&mut registry, "hung_steps", "Steps that ignore cancellation");
        Self { registry, step_seconds, hung_steps }
    }
}

impl Metrics {
    pub(crate) fn observe(&self, skill: &SkillId, result: &str, took: Duration) {
        let labels = [("pack", skill.pack()), ("skill", skill.skill()), ("result", result)];
        self.step_seconds
            .get_or_create(&labels.map(|(name, value)| (name, value.to_owned())))
            .observe(took.as_secs_f64());
    }

    pub(crate) fn text(&self) -> String {
        metrics::text(&self.registry)
    }
}
