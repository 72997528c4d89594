//! What an operator asks of the bus: how long the queues are, and which workers are there.

use std::time::Duration;

use async_nats::jetstream;
use futures::StreamExt;
use questline_core::id::SkillId;
use questline_core::message::{StepMessage, decode, encode};
use questline_core::port::{Backlog, PortResult, WorkerCard};

use super::error::failed;
use super::topology;

const ROLL_CALL: &str = "questline-workers.roll-call";
const TIME_TO_ANSWER: Duration = Duration::from_millis(300);

pub(super) async fn backlog(
    jetstream: &jetstream::Context,
    skill: &SkillId,
) -> PortResult<Backlog> {
    let stream = jetstream.get_stream_no_info(topology::STEPS).await.map_err(failed)?;
    let info = stream.consumer_info(topology::consumer_name(skill)).await.map_err(failed)?;
    let mut backlog = Backlog {
        waiting: info.num_pending,
        in_progress: info.num_ack_pending as u64,
        oldest_seconds: 0.0,
    };
    if backlog.waiting > 0
        && let Ok(oldest) = stream
            .get_first_raw_message_by_subject(skill.subject(), info.delivered.stream_sequence + 1)
            .await
    {
        let now = questline_core::now() as f64 / 1e3;
        let sent_at = oldest.time.unix_timestamp_nanos() as f64 / 1e9;
        backlog.oldest_seconds = (now - sent_at).max(0.0);
    }
    Ok(backlog)
}

/// A work queue keeps a message until it is acked, so those at or before the last delivered one are taken.
pub(super) async fn taken_steps(
    jetstream: &jetstream::Context,
    skill: &SkillId,
    limit: usize,
) -> PortResult<Vec<StepMessage>> {
    let stream = jetstream.get_stream_no_info(topology::STEPS).await.map_err(failed)?;
    let info = stream.consumer_info(topology::consumer_name(skill)).await.map_err(failed)?;
    let mut steps = Vec::new();
    let mut from = 1;
    for _ in 0..limit.min(info.num_ack_pending) {
        match stream.get_first_raw_message_by_subject(skill.subject(), from).await {
            Ok(stored) if stored.sequence <= info.delivered.stream_sequence => {
                steps.extend(decode::<StepMessage>(&stored.payload).ok());
                from = stored.sequence + 1;
            }
            _ => break,
        }
    }
    Ok(steps)
}

pub(super) async fn attend(client: async_nats::Client, card: &WorkerCard) -> PortResult<()> {
    let mut calls = client.subscribe(ROLL_CALL).await.map_err(failed)?;
    while let Some(call) = calls.next().await {
        if let Some(inbox) = call.reply {
            client.publish(inbox, encode(card).into()).await.map_err(failed)?;
        }
    }
    Ok(())
}

pub(super) async fn roll_call(client: async_nats::Client) -> PortResult<Vec<WorkerCard>> {
    let inbox = client.new_inbox();
    let answers = client.subscribe(inbox.clone()).await.map_err(failed)?;
    client.publish_with_reply(ROLL_CALL, inbox, "".into()).await.map_err(failed)?;
    let cards = answers
        .filter_map(|answer| std::future::ready(serde_json::from_slice(&answer.payload).ok()));
    Ok(cards.take_until(tokio::time::sleep(TIME_TO_ANSWER)).collect().await)
}
