//! Following the event stream without gaps, across restarts and a lost disk.

use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, DeliverPolicy, PullConsumer, pull};
use async_nats::jetstream::{self};
use bytes::Bytes;
use futures::channel::mpsc;
use futures::stream::BoxStream;
use futures::{SinkExt, StreamExt};
use questline_core::port::{EventFilter, PortResult};

use super::error::failed;
use super::{queue, topology};

const BATCH: usize = 1024;
const RECONNECT_PAUSE: Duration = Duration::from_millis(250);

/// The last event passed on. A sequence means nothing in a stream made at another time.
#[derive(Clone, Copy)]
struct Position {
    stream_created: i128,
    sequence: u64,
}

struct Follower {
    jetstream: jetstream::Context,
    subject: String,
    position: Position,
    sink: mpsc::Sender<Bytes>,
}

pub(super) async fn follow(
    jetstream: jetstream::Context,
    filter: EventFilter,
) -> PortResult<BoxStream<'static, Bytes>> {
    let stream = jetstream.get_stream(topology::EVENTS).await;
    let stream = stream
        .map_err(|error| failed(format!("no event stream yet; a router makes it ({error})")))?;
    let info = stream.cached_info();
    let sequence = if filter.replay { 0 } else { info.state.last_sequence };
    let position = Position { stream_created: info.created.unix_timestamp_nanos(), sequence };
    let subject = topology::event_subject(filter.kind, filter.run.as_ref());
    let (sink, events) = mpsc::channel(BATCH);
    let mut follower = Follower { jetstream, subject, position, sink };
    tokio::spawn(async move {
        while !follower.sink.is_closed() {
            if let Err(error) = follower.relay().await {
                tracing::debug!(%error, "following events again");
                tokio::time::sleep(RECONNECT_PAUSE).await;
            }
        }
    });
    Ok(events.boxed())
}

impl Follower {
    async fn attach(&mut self) -> PortResult<PullConsumer> {
        let stream = self.jetstream.get_stream(topology::EVENTS).await.map_err(failed)?;
        let stream_created = stream.cached_info().created.unix_timestamp_nanos();
        if stream_created != self.position.stream_created {
            self.position = Position { stream_created, sequence: 0 };
        }
        let config = pull::Config {
            filter_subject: self.subject.clone(),
            deliver_policy: DeliverPolicy::ByStartSequence {
                start_sequence: self.position.sequence + 1,
            },
            ack_policy: AckPolicy::None,
            memory_storage: true,
            num_replicas: 1,
            inactive_threshold: Duration::from_secs(30),
            ..Default::default()
        };
        stream.create_consumer(config).await.map_err(failed)
    }

    /// Passes events on until one goes astray or nobody listens.
    async fn relay(&mut self) -> PortResult<()> {
        let mut consumer = self.attach().await?;
        let mut received = 0;
        while !self.sink.is_closed() {
            let mut batch = queue::pull(&consumer, BATCH).await?;
            while let Some(message) = batch.next().await {
                let info = message.info().map_err(failed)?;
                received += 1;
                if info.consumer_sequence != received {
                    return Err(failed("an event was lost on the way"));
                }
                self.position.sequence = info.stream_sequence;
                self.sink.send(message.payload.clone()).await.map_err(failed)?;
            }
            if consumer.info().await.map_err(failed)?.delivered.consumer_sequence != received {
                return Err(failed("an event was lost on the way"));
            }
        }
        Ok(())
    }
}
