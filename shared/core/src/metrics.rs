//! What every service's `/metrics` has in common.

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::registry::{Metric, Registry};

/// The content type of [`text`].
pub const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

#[derive(Debug)]
struct DroppedSpans;

impl Collector for DroppedSpans {
    fn encode(&self, mut encoder: DescriptorEncoder) -> std::fmt::Result {
        let encoder = encoder.encode_descriptor(
            "dropped_spans",
            "Spans that did not reach the collector",
            None,
            MetricType::Counter,
        )?;
        ConstCounter::new(crate::trace::count_dropped(0)).encode(encoder)
    }
}

/// A registry with Questline's prefix and the count of dropped spans.
pub fn registry() -> Registry {
    let mut registry = Registry::with_prefix("questline");
    registry.register_collector(Box::new(DroppedSpans));
    registry
}

/// Registers a new metric, and gives a handle to it.
pub fn add<M: Metric + Default + Clone>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

/// The registry as `/metrics` serves it.
pub fn text(registry: &Registry) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = prometheus_client::encoding::text::encode(&mut text, registry);
    text
}

/// How busy a service is.
#[derive(Debug, Clone, Copy)]
pub struct Load {
    /// Runs or steps that it is working on.
    pub in_hand: usize,
    /// Step messages that it has handled since it started.
    pub steps: u64,
}
