//! Prometheus metrics. Labels come from manifests and enums, never from users.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use questline_core::event::{Event, EventKind};
use questline_core::manifest::PackManifest;
use questline_core::metrics::{self, add};
use questline_core::port::Room;
use questline_core::state::Run;

type Counters = Family<[(&'static str, String); 2], Counter>;

type Gauges = Family<[(&'static str, String); 2], Gauge<f64, std::sync::atomic::AtomicU64>>;

type StoreGauges =
    Family<[(&'static str, &'static str); 1], Gauge<f64, std::sync::atomic::AtomicU64>>;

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
    degraded: Counters,
    pub(crate) queue_waiting: Gauges,
    pub(crate) queue_in_progress: Gauges,
    pub(crate) queue_age: Gauges,
    pub(crate) writable: Gauge,
    storage_bytes: StoreGauges,
    storage_ratio: StoreGauges,
    storage_full: StoreGauges,
}

impl Default for Metrics {
    fn default() -> Self {
        let mut registry = metrics::registry();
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
            degraded: add(&mut registry, "degraded_runs", "Runs that ended degraded, by level"),
            queue_waiting: add(&mut registry, "queue_depth", "Steps that wait for a worker"),
            queue_in_progress: add(&mut registry, "queue_in_progress", "Steps that workers hold"),
            queue_age: add(
                &mut registry,
                "queue_age_seconds",
                "How long the first waiting step has waited",
            ),
            writable: add(&mut registry, "writable", "1 while every store takes writes"),
            storage_bytes: add(&mut registry, "storage_used_bytes", "What a store holds"),
            storage_ratio: add(&mut registry, "storage_used_ratio", "Its share of a known limit"),
            storage_full: add(&mut registry, "storage_full", "1 while it takes no new work"),
            registry,
        }
    }
}

impl Metrics {
    /// Prometheus sees no increase in a series' first sample, so each starts at zero.
    pub(crate) fn declare(&self, pack: &PackManifest) {
        let skills: Vec<_> = pack.steps.iter().map(|step| step.skill).collect();
        let gates: Vec<_> = pack.gates.iter().map(|gate| gate.id).collect();
        let families: [(_, _, &[&str]); 5] = [
            (&self.ended, "status", &["finished", "failed", "cancelled"]),
            (&self.degraded, "level", &["1", "2", "3", "4"]),
            (&self.retries, "skill", &skills),
            (&self.cache_hits, "skill", &skills),
            (&self.gate_failures, "gate", &gates),
        ];
        for (family, label, values) in families {
            for value in values {
                counter(family, pack.name, label, value);
            }
        }
    }

    /// A store that did not answer is left out, not left stale.
    pub(crate) fn show_storage(&self, rooms: &[Room]) {
        let families = [&self.storage_bytes, &self.storage_ratio, &self.storage_full];
        families.iter().for_each(|family| family.clear());
        for room in rooms {
            let values = [room.used_bytes as f64, room.share(), room.shortage.is_some().into()];
            for (family, value) in families.iter().zip(values) {
                family.get_or_create(&[("store", room.store)]).set(value);
            }
        }
    }

    /// Counts events that have just been committed.
    pub(crate) fn observe(&self, run: &Run, events: &[Event]) {
        let pack = &run.spec.decision.pack;
        let count = |family, label, value: &str| counter(family, pack, label, value).inc();
        for event in events {
            let skill = event.skill.as_deref().unwrap_or_default();
            match &event.kind {
                EventKind::RunStart { .. } => self.accepted.inc(),
                EventKind::RunEnd { status, .. } => {
                    self.dead_letters.inc_by(run.is_dead_letter().into());
                    if let level @ 1.. = u8::from(run.degradation().level) {
                        count(&self.degraded, "level", &level.to_string());
                    }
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

/// One series of a family. Asking for it makes it, at zero.
fn counter(family: &Counters, pack: &str, label: &'static str, value: &str) -> Counter {
    family.get_or_create(&[("pack", pack.to_owned()), (label, value.to_owned())]).clone()
}
