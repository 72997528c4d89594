//! The titles' Prometheus metrics. They carry no title's name, since `/metrics` needs no token.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use questline_core::metrics::{self, add};
use questline_core::now;

use super::alerts::OWN_METRICS;
use super::scheduler::{REMINDERS, Reminder};
use super::service::Titles;

type Label = [(&'static str, String); 1];

pub(super) struct TitleMetrics {
    registry: Registry,
    titles: Gauge,
    alerts: Family<Label, Gauge>,
    overdue: Gauge,
    checks: Family<Label, Counter>,
    pub(super) failed_notices: Counter,
}

impl Default for TitleMetrics {
    fn default() -> Self {
        let mut registry = Registry::with_prefix("questline");
        let metrics = Self {
            titles: add(&mut registry, "titles", "Watched titles, over all routers"),
            alerts: add(&mut registry, "title_alerts", "Open alerts by metric, over all routers"),
            overdue: add(
                &mut registry,
                "titles_overdue_seconds",
                "How long the first due title has waited",
            ),
            checks: add(&mut registry, "title_checks", "Checks of titles, by how they ended"),
            failed_notices: add(
                &mut registry,
                "alert_send_failures",
                "Attempts to send an alert that failed",
            ),
            registry,
        };
        for result in ["analysed", "nothing_new", "failed"] {
            drop(metrics.checks.get_or_create(&[("result", result.to_owned())]));
        }
        metrics
    }
}

impl TitleMetrics {
    pub(super) fn count_check(&self, result: &str) {
        self.checks.get_or_create(&[("result", result.to_owned())]).inc();
    }
}

impl Titles {
    /// In the OpenMetrics format. While the store is away, the gauges keep their last values.
    pub(crate) async fn metrics_text(&self) -> String {
        let TitleMetrics { registry, titles, alerts, overdue, .. } = &self.metrics;
        if let Ok(reminders) = self.ports().tables.read_all::<Reminder>(REMINDERS).await {
            let declared =
                self.router.pack_views().iter().flat_map(|pack| &pack.intake.watching.metrics);
            let known: Vec<_> = declared.map(|metric| &*metric.name).chain(OWN_METRICS).collect();
            let gauge =
                |metric: &str| alerts.get_or_create(&[("metric", metric.to_owned())]).clone();
            for metric in known.iter().chain(&["other"]) {
                gauge(metric).set(0);
            }
            for metric in reminders.iter().flat_map(|(_, reminder)| &reminder.alerts) {
                gauge(if known.contains(&metric.as_str()) { metric } else { "other" }).inc();
            }
            // A request is due at zero, and has no time of its own.
            let due =
                reminders.iter().filter_map(|(_, reminder)| reminder.due_at.filter(|&at| at > 0));
            overdue.set(due.min().map_or(0, |first| now().saturating_sub(first) / 1000) as i64);
            titles.set(reminders.len() as i64);
        }
        metrics::text(registry)
    }
}
