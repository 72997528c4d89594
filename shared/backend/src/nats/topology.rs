//! Streams, consumers and subjects. Operators and autoscalers rely on these names.

use std::time::Duration;

use async_nats::HeaderName;
use async_nats::jetstream::consumer::{AckPolicy, pull};
use async_nats::jetstream::stream::{self, DiscardPolicy, RetentionPolicy};
use async_nats::jetstream::{self};
use futures::TryStreamExt;
use questline_core::id::{RunId, SkillId};
use questline_core::port::{Epoch, PortError, PortResult};
use tokio::sync::Mutex;

use super::error::failed;
use super::reserve;
use crate::Cluster;

pub(super) const STEPS: &str = "QUESTLINE_STEPS";
pub(super) const EVENTS: &str = "QUESTLINE_EVENTS";
const PARKED: &str = "QUESTLINE_PARKED";
pub(super) const RESERVE: &str = "QUESTLINE_RESERVE";
pub(super) const INPUTS_BUCKET: &str = "questline-inputs";
/// The stream behind that bucket.
pub(super) const INPUTS: &str = "OBJ_questline-inputs";
pub(super) const DONE_SUBJECT: &str = "questline.done";
pub(super) const PARKED_SUBJECT: &str = "questline.parked";
pub(super) const TRACEPARENT: HeaderName = HeaderName::from_static("traceparent");

/// Long enough to absorb a repeated publish. Nothing relies on it.
const DUPLICATE_WINDOW: Duration = Duration::from_secs(10);
const MAX_ACK_PENDING: i64 = 100_000;
/// Each worker keeps one pull open on each of its skills.
const MAX_WAITING_PULLS: i64 = 16_384;
/// How `nats.max_bytes` is divided, in per cent, after the reserve's part.
const SHARES: [(&str, u64); 4] = [(INPUTS, 50), (EVENTS, 40), (STEPS, 9), (PARKED, 1)];
const LEAST_MAX_BYTES: u64 = 16 << 20;

pub(super) fn event_subject(kind: Option<&str>, run: Option<&RunId>) -> String {
    format!("questline.event.{}.{}", kind.unwrap_or("*"), run.map_or("*", RunId::as_str))
}

pub(super) fn consumer_name(skill: &SkillId) -> String {
    format!("{}_{}", skill.pack(), skill.skill())
}

pub(super) struct Topology {
    replicas: usize,
    max_bytes: Option<u64>,
    ack_wait: Duration,
    event_retention: Duration,
    pub(super) blob_retention: Duration,
    /// The epoch for which this process has applied its settings.
    applied: Mutex<Option<Epoch>>,
}

impl Topology {
    pub(super) fn new(cluster: Cluster) -> Result<Self, String> {
        let max_bytes = Some(cluster.nats.max_bytes).filter(|&bytes| bytes > 0);
        if max_bytes.is_some_and(|bytes| bytes < LEAST_MAX_BYTES) {
            return Err(format!("nats.max_bytes must be {LEAST_MAX_BYTES} or more"));
        }
        Ok(Self {
            replicas: cluster.nats.replicas,
            max_bytes,
            ack_wait: cluster.ack_wait.duration(),
            event_retention: cluster.retention.events_seconds.duration(),
            blob_retention: cluster.retention.blobs_seconds.duration(),
            applied: Mutex::default(),
        })
    }

    /// Applies the settings at first, and again whenever anything is missing.
    pub(super) async fn ensure(
        &self,
        jetstream: &jetstream::Context,
        skills: &[SkillId],
    ) -> PortResult<Epoch> {
        let mut applied = self.applied.lock().await;
        if let Some(epoch) = *applied
            && self.inspect(jetstream, skills).await == Ok(Some(epoch))
        {
            return Ok(epoch);
        }
        for config in self.streams() {
            jetstream.create_or_update_stream(config).await.map_err(stream_refused)?;
        }
        for skill in skills {
            add_consumer(jetstream, self.consumer(skill)).await?;
        }
        *applied = self.inspect(jetstream, skills).await?;
        applied.ok_or_else(|| failed("a consumer went missing as it was made"))
    }

    /// The epoch, when every stream and consumer is there. It is made of the streams' creation times, so it changes when they are lost.
    async fn inspect(
        &self,
        jetstream: &jetstream::Context,
        skills: &[SkillId],
    ) -> PortResult<Option<Epoch>> {
        let mut epoch: Epoch = 0;
        for config in self.streams() {
            let stream = jetstream.get_stream(&config.name).await.map_err(failed)?;
            if matches!(config.name.as_str(), STEPS | EVENTS) {
                epoch = epoch
                    .wrapping_add(stream.cached_info().created.unix_timestamp_nanos() as Epoch);
            }
            if config.name == STEPS {
                let present: Vec<String> =
                    stream.consumer_names().try_collect().await.map_err(failed)?;
                if skills.iter().any(|skill| !present.contains(&consumer_name(skill))) {
                    return Ok(None);
                }
            }
        }
        Ok(Some(epoch))
    }

    /// A stream's part of `nats.max_bytes`. NATS takes -1 for no limit.
    fn max_bytes_of(&self, stream: &str) -> i64 {
        let Some(total) = self.max_bytes else { return -1 };
        let bytes = match SHARES.iter().find(|(name, _)| *name == stream) {
            Some((_, percent)) => (total - reserve::MAX_BYTES) / 100 * percent,
            None => reserve::MAX_BYTES,
        };
        i64::try_from(bytes).unwrap_or(i64::MAX)
    }

    fn streams(&self) -> [stream::Config; 5] {
        let stream = |name: &str, subjects: &[&str], max_age: Duration| stream::Config {
            name: name.to_owned(),
            subjects: subjects.iter().map(|&subject| subject.to_owned()).collect(),
            max_age,
            max_bytes: self.max_bytes_of(name),
            duplicate_window: if max_age.is_zero() {
                DUPLICATE_WINDOW
            } else {
                DUPLICATE_WINDOW.min(max_age)
            },
            num_replicas: self.replicas,
            discard: DiscardPolicy::New,
            ..Default::default()
        };
        let steps = stream::Config {
            retention: RetentionPolicy::WorkQueue,
            ..stream(STEPS, &["questline.step.>"], Duration::ZERO)
        };
        // An object store, declared as its stream so that it can be updated.
        let objects = [format!("$O.{INPUTS_BUCKET}.C.>"), format!("$O.{INPUTS_BUCKET}.M.>")];
        let inputs = stream(INPUTS, &[&objects[0], &objects[1]], self.blob_retention);
        let reserve =
            stream(RESERVE, &[reserve::FILLER_SUBJECT, reserve::PROBE_SUBJECT], Duration::ZERO);
        [
            steps,
            stream(EVENTS, &["questline.event.>"], self.event_retention),
            stream(PARKED, &[PARKED_SUBJECT], Duration::ZERO),
            stream::Config { allow_rollup: true, allow_direct: true, ..inputs },
            stream::Config { allow_rollup: true, discard: DiscardPolicy::Old, ..reserve },
        ]
    }

    /// Attempts are counted in Redis, so deliveries are unlimited. A `backoff` would replace `ack_wait`.
    fn consumer(&self, skill: &SkillId) -> pull::Config {
        pull::Config {
            durable_name: Some(consumer_name(skill)),
            filter_subject: skill.subject(),
            ack_policy: AckPolicy::Explicit,
            ack_wait: self.ack_wait,
            max_deliver: -1,
            max_ack_pending: MAX_ACK_PENDING,
            max_waiting: MAX_WAITING_PULLS,
            ..Default::default()
        }
    }
}

/// Names the setting that mends an account's or a server's refusal of a stream's size.
fn stream_refused(error: impl std::fmt::Display) -> PortError {
    let problem = error.to_string();
    let has_code = |code| problem.contains(&format!("error code {code}"));
    if has_code(10113) {
        return failed(format!(
            "the account needs streams to have limits; set nats.max_bytes ({problem})"
        ));
    }
    if has_code(10047) || has_code(10122) {
        return failed(format!(
            "it cannot set so much storage aside; lower nats.max_bytes ({problem})"
        ));
    }
    failed(problem)
}

/// An account or a server may allow fewer unacked messages. A server tells its limit only as it refuses.
async fn add_consumer(jetstream: &jetstream::Context, config: pull::Config) -> PortResult<()> {
    let mut max_ack_pending = config.max_ack_pending;
    loop {
        let config = pull::Config { max_ack_pending, ..config.clone() };
        let Err(error) = jetstream.create_consumer_on_stream(config, STEPS).await else {
            return Ok(());
        };
        let lower = ack_limit_in(&error.to_string()).filter(|&limit| limit < max_ack_pending);
        max_ack_pending = lower.ok_or_else(|| failed(error))?;
    }
}

fn ack_limit_in(refusal: &str) -> Option<i64> {
    let (_, rest) = refusal.split_once("max ack pending exceeds system limit of ")?;
    rest.split(' ').next()?.parse().ok()
}
