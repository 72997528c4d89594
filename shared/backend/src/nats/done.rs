//! Telling a router that a step is over. The store already says so and the sweeper looks there, so these messages are not stored.

use std::sync::Arc;
use std::time::Duration;

use async_nats::{Client, HeaderMap, Message, jetstream};
use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::BoxStream;
use questline_core::message::{DoneMessage, encode};
use questline_core::port::{Delivery, PortResult};

use super::error::failed;
use super::{queue, topology};

pub(super) async fn send(client: Client, message: &DoneMessage) -> PortResult<()> {
    let mut headers = HeaderMap::new();
    headers.insert(topology::TRACEPARENT, message.traceparent.as_str());
    let body = encode(message).into();
    client.publish_with_headers(topology::DONE_SUBJECT, headers, body).await.map_err(failed)
}

/// Each message goes to one of the routers that listen.
pub(super) async fn listen(
    jetstream: jetstream::Context,
) -> PortResult<BoxStream<'static, Box<dyn Delivery>>> {
    let group = "routers".to_owned();
    let messages =
        jetstream.client().queue_subscribe(topology::DONE_SUBJECT, group).await.map_err(failed)?;
    let jetstream = Arc::new(jetstream);
    let deliver = move |message| {
        Box::new(DoneDelivery { jetstream: jetstream.clone(), message }) as Box<dyn Delivery>
    };
    Ok(messages.map(deliver).boxed())
}

struct DoneDelivery {
    jetstream: Arc<jetstream::Context>,
    message: Message,
}

#[async_trait]
impl Delivery for DoneDelivery {
    fn payload(&self) -> &[u8] {
        &self.message.payload
    }

    async fn ack(&self) {}

    async fn nak(&self, delay: Duration) {
        let client = self.jetstream.client();
        let Message { subject, headers, payload, .. } = self.message.clone();
        tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            client.publish_with_headers(subject, headers.unwrap_or_default(), payload).await
        });
    }

    async fn keep(&self) {}

    async fn park(&self, reason: &str) {
        queue::park(&self.jetstream, &self.message, reason).await;
    }
}
