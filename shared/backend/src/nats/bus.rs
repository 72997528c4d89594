//! Connecting to NATS, and the bus's operations on it.

use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::LastRawMessageErrorKind;
use async_nats::{ConnectErrorKind, ConnectOptions, ServerAddr, jetstream};
use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::BoxStream;
use percent_encoding::percent_decode_str;
use questline_core::event::Event;
use questline_core::id::{RunId, SkillId, Traceparent};
use questline_core::message::{DoneMessage, StepMessage, encode};
use questline_core::port::{
    Backlog, Bus, Delivery, Epoch, EventFilter, PortResult, Queue, Room, WorkerCard,
};

use super::error::failed;
use super::reserve::Reserve;
use super::topology::{self, TRACEPARENT, Topology};
use super::{blobs, done, events, queue, status};
use crate::settings::{Cluster, NatsSettings};
use crate::startup::ConnectError;

/// Older servers strand queued messages after a kill.
const OLDEST_SERVER: (i64, i64, i64) = (2, 10, 23);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(3);

pub(crate) struct NatsBus {
    jetstream: jetstream::Context,
    topology: Topology,
    reserve: Arc<Reserve>,
}

impl NatsBus {
    pub(crate) async fn connect(cluster: Cluster<'_>) -> Result<Self, ConnectError> {
        let url = &cluster.nats.url;
        let unusable = |problem: String| ConnectError::Unusable(failed(problem));
        let servers: Result<Vec<ServerAddr>, _> =
            url.expose().split(',').map(|url| url.trim().parse()).collect();
        let servers = servers
            .map_err(|_| unusable(format!("{url} is not a URL such as nats://HOST:4222")))?;
        let options = connect_options(cluster.nats, &servers)
            .await
            .map_err(|error| unusable(error.to_string()))?;
        let client = options.connect(servers).await.map_err(|error| {
            let problem = format!("cannot connect to {url}: {error}");
            match error.kind() {
                ConnectErrorKind::Authentication
                | ConnectErrorKind::AuthorizationViolation
                | ConnectErrorKind::Tls => unusable(problem),
                _ => ConnectError::Unreachable(failed(problem)),
            }
        })?;
        let (major, minor, patch) = OLDEST_SERVER;
        let server = client.server_info();
        if !client.is_server_compatible(major, minor, patch) {
            return Err(unusable(format!(
                "nats-server {} is too old; use {major}.{minor}.{patch} or newer",
                server.version
            )));
        }
        if !server.jetstream {
            return Err(unusable(format!("{url} has no JetStream; start nats-server with -js")));
        }
        let jetstream =
            jetstream::ContextBuilder::new().timeout(REQUEST_TIMEOUT).ack_timeout(REQUEST_TIMEOUT);
        let jetstream = jetstream.backpressure_on_inflight(true).build(client);
        Ok(Self {
            reserve: Arc::new(Reserve::new(jetstream.clone())),
            topology: Topology::new(cluster).map_err(unusable)?,
            jetstream,
        })
    }

    fn check_connection(&self) -> PortResult<()> {
        match self.jetstream.client().connection_state() {
            async_nats::connection::State::Connected => Ok(()),
            _ => Err(failed("not connected")),
        }
    }

    pub(crate) fn blobs(&self) -> blobs::NatsBlobs {
        blobs::NatsBlobs {
            jetstream: self.jetstream.clone(),
            reserve: self.reserve.clone(),
            retention: self.topology.blob_retention,
        }
    }

    async fn publish(
        &self,
        subject: String,
        message: PublishMessage,
        traceparent: &Traceparent,
    ) -> PortResult<u64> {
        self.reserve.publish(subject, message.header(TRACEPARENT, traceparent.as_str())).await
    }

    /// Whether the step at this sequence has this id. A sequence means nothing once the stream is made again.
    async fn is_at(&self, id: &str, sequence: u64) -> PortResult<bool> {
        let stream = self.jetstream.get_stream_no_info(topology::STEPS).await.map_err(failed)?;
        match stream.get_raw_message(sequence).await {
            Ok(stored) => {
                Ok(stored.headers.get("Nats-Msg-Id").is_some_and(|own| own.as_str() == id))
            }
            Err(error) if matches!(error.kind(), LastRawMessageErrorKind::NoMessageFound) => {
                Ok(false)
            }
            Err(error) => Err(failed(error)),
        }
    }
}

async fn connect_options(
    settings: &NatsSettings,
    servers: &[ServerAddr],
) -> std::io::Result<ConnectOptions> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut options = match servers.first().map(|server| (server.username(), server.password())) {
        Some((Some(user), Some(password))) => {
            ConnectOptions::with_user_and_password(decoded(user), decoded(password))
        }
        Some((Some(token), None)) => ConnectOptions::with_token(decoded(token)),
        _ => ConnectOptions::new(),
    };
    if let Some(path) = &settings.credentials_file {
        options = options.credentials_file(path).await?;
    }
    if let Some(path) = &settings.ca_file {
        options = options.add_root_certificates(path.clone()).require_tls(true);
    }
    let pause =
        |attempts: usize| Duration::from_millis(50 * attempts.saturating_sub(1).min(20) as u64);
    Ok(options
        .name("questline")
        .ping_interval(Duration::from_secs(5))
        .reconnect_delay_callback(pause))
}

fn json(body: Vec<u8>) -> PublishMessage {
    PublishMessage::build().payload(body.into())
}

#[async_trait]
impl Bus for NatsBus {
    async fn prepare(&self, skills: &[SkillId]) -> PortResult<Epoch> {
        self.topology.ensure(&self.jetstream, skills).await
    }

    async fn send_step(&self, message: &StepMessage) -> PortResult<u64> {
        let subject = message.subject();
        self.publish(subject, json(encode(message)).message_id(message.id()), &message.traceparent)
            .await
    }

    async fn holds_step(&self, message: &StepMessage, sequence: u64) -> PortResult<bool> {
        self.is_at(&message.id(), sequence).await
    }

    async fn withdraw_step(&self, id: &str, sequence: u64) -> PortResult<()> {
        if self.is_at(id, sequence).await? {
            let stream =
                self.jetstream.get_stream_no_info(topology::STEPS).await.map_err(failed)?;
            stream.delete_message(sequence).await.map_err(failed)?;
        }
        Ok(())
    }

    async fn send_done(&self, message: &DoneMessage) -> PortResult<()> {
        done::send(self.jetstream.client(), message).await
    }

    async fn hear_done(&self) -> PortResult<BoxStream<'static, Box<dyn Delivery>>> {
        done::listen(self.jetstream.clone()).await
    }

    async fn send_event(&self, event: &Event, traceparent: &Traceparent) -> PortResult<()> {
        let subject = topology::event_subject(Some(event.kind.name()), Some(&event.run_id));
        self.publish(subject, json(encode(event)).message_id(&event.id), traceparent)
            .await
            .map(drop)
    }

    async fn events(&self, filter: EventFilter) -> PortResult<BoxStream<'static, Bytes>> {
        events::follow(self.jetstream.clone(), filter).await
    }

    async fn run_ends(&self) -> PortResult<BoxStream<'static, RunId>> {
        let ends =
            self.jetstream.client().subscribe(topology::event_subject(Some("run_end"), None)).await;
        let id = |end: async_nats::Message| {
            std::future::ready(end.subject.rsplit('.').next().and_then(|id| id.parse().ok()))
        };
        Ok(ends.map_err(failed)?.filter_map(id).boxed())
    }

    fn queue(&self, skill: &SkillId) -> Box<dyn Queue> {
        Box::new(queue::NatsQueue::new(self.jetstream.clone(), skill))
    }

    async fn backlog(&self, skill: &SkillId) -> PortResult<Backlog> {
        status::backlog(&self.jetstream, skill).await
    }

    async fn taken_steps(&self, skill: &SkillId, limit: usize) -> PortResult<Vec<StepMessage>> {
        status::taken_steps(&self.jetstream, skill, limit).await
    }

    async fn attend(&self, card: &WorkerCard) -> PortResult<()> {
        status::attend(self.jetstream.client(), card).await
    }

    async fn roll_call(&self) -> PortResult<Vec<WorkerCard>> {
        status::roll_call(self.jetstream.client()).await
    }

    async fn room(&self) -> PortResult<Option<Room>> {
        self.check_connection()?;
        self.reserve.room().await.map(Some)
    }

    async fn check(&self) -> PortResult<()> {
        self.check_connection()?;
        self.jetstream.get_stream(topology::STEPS).await.map_err(failed)?;
        self.reserve.probe().await
    }
}
