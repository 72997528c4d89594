//! Pulling from a durable consumer.

use std::time::Duration;

use async_nats::Message;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::publish::PublishAck;
use async_nats::jetstream::{self, AckKind};
use async_trait::async_trait;
use futures::stream::BoxStream;
use futures::{StreamExt, future};
use questline_core::id::SkillId;
use questline_core::port::{Delivery, PortResult, Queue};

use super::error::failed;
use super::topology;

const PULL_LENGTH: Duration = Duration::from_secs(1);

/// Up to `count` messages as they arrive.
pub(super) async fn pull(
    consumer: &PullConsumer,
    count: usize,
) -> PortResult<BoxStream<'static, jetstream::Message>> {
    let batch = consumer
        .batch()
        .max_messages(count)
        .expires(PULL_LENGTH)
        .messages()
        .await
        .map_err(failed)?;
    // A server that restarted never ends the pull. One that refuses it must not be asked again at once.
    let unanswered = tokio::time::sleep(2 * PULL_LENGTH);
    let messages = batch.filter_map(|message| async {
        if let Err(error) = &message {
            tracing::debug!(%error, "a pull was refused");
            tokio::time::sleep(PULL_LENGTH / 4).await;
        }
        message.ok()
    });
    Ok(messages.take_until(unanswered).boxed())
}

pub(super) struct NatsQueue {
    jetstream: jetstream::Context,
    name: String,
    consumer: Option<PullConsumer>,
}

impl NatsQueue {
    pub(super) fn new(jetstream: jetstream::Context, skill: &SkillId) -> Self {
        Self { jetstream, name: topology::consumer_name(skill), consumer: None }
    }
}

#[async_trait]
impl Queue for NatsQueue {
    async fn pull(&mut self, count: usize) -> PortResult<BoxStream<'static, Box<dyn Delivery>>> {
        // Pulls made while disconnected would all reach the server later, and fetch more than there are slots.
        if self.jetstream.client().connection_state() != async_nats::connection::State::Connected {
            return Err(failed("not connected"));
        }
        let consumer = match &mut self.consumer {
            Some(consumer) => consumer,
            unknown => {
                let name = &self.name;
                let found = self.jetstream.get_consumer_from_stream(name, topology::STEPS).await;
                unknown.insert(found.map_err(|error| {
                    failed(format!("no queue {name} yet; a router makes it ({error})"))
                })?)
            }
        };
        let deliver = |message| future::ready(Box::new(NatsDelivery(message)) as Box<dyn Delivery>);
        Ok(pull(consumer, count).await?.then(deliver).boxed())
    }
}

struct NatsDelivery(jetstream::Message);

impl NatsDelivery {
    async fn answer(&self, kind: AckKind) {
        if let Err(error) = self.0.ack_with(kind).await {
            tracing::debug!(%error, "an ack was not sent, so the message will come again");
        }
    }
}

#[async_trait]
impl Delivery for NatsDelivery {
    fn payload(&self) -> &[u8] {
        &self.0.payload
    }

    async fn ack(&self) {
        self.answer(AckKind::Ack).await;
    }

    async fn nak(&self, delay: Duration) {
        self.answer(AckKind::Nak(Some(delay).filter(|delay| !delay.is_zero()))).await;
    }

    async fn keep(&self) {
        self.answer(AckKind::Progress).await;
    }

    async fn park(&self, reason: &str) {
        if park(&self.0.context, &self.0, reason).await {
            self.ack().await;
        }
    }
}

/// Copies a message that cannot be read to the parked stream, and says whether that worked.
pub(super) async fn park(jetstream: &jetstream::Context, message: &Message, reason: &str) -> bool {
    let copy = PublishMessage::build()
        .payload(message.payload.clone())
        .header("Questline-Subject", message.subject.as_str());
    let parked = async { jetstream.send_publish(topology::PARKED_SUBJECT, copy).await?.await };
    match parked.await {
        Ok(PublishAck { stream, sequence, .. }) => {
            tracing::error!(reason, stream, sequence, "parked a message");
            true
        }
        Err(error) => {
            tracing::error!(reason, %error, "could not park a message");
            false
        }
    }
}
