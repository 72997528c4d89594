//! Prometheus metrics. The sources file bounds the labels.

use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use questline_core::metrics;
use questline_core::port::PortResult;

use crate::Crawler;

type Gauges = Family<[(&'static str, String); 1], Gauge>;

impl Crawler {
    /// In the OpenMetrics text format. Every replica gives the same figures.
    pub async fn metrics(&self) -> PortResult<String> {
        let mut registry = metrics::registry();
        let succeeded: Gauges = metrics::add(
            &mut registry,
            "crawl_last_success_timestamp_seconds",
            "When a source was last crawled well",
        );
        let failing: Gauges =
            metrics::add(&mut registry, "crawl_failing", "1 when a source's last crawl failed");
        for status in self.statuses().await? {
            // The encoder does not escape a label's value.
            let source = [("source", status.name.replace(['"', '\\', '\n'], "_"))];
            failing.get_or_create(&source).set(status.error.is_some().into());
            if let Some(time) = status.last_success {
                succeeded.get_or_create(&source).set((time / 1000) as i64);
            }
        }
        Ok(metrics::text(&registry))
    }
}
