//! Space that is set aside for running work, and how full NATS is.
//!
//! A server does not tell clients its own `max_file_store`. So one stream holds filler, which is deleted when any write
//! is refused. Running work then has that space, and NATS counts as full until the filler can be written again.

use std::time::{Duration, Instant};

use async_nats::jetstream::context::PublishErrorKind;
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::{self, stream};
use bytes::Bytes;
use questline_core::port::{PortResult, Room};
use tokio::sync::Mutex;

use super::error::{FULL, failed};
use super::topology::{EVENTS, INPUTS, RESERVE, STEPS};

pub(super) const FILLER_SUBJECT: &str = "questline.reserve.filler";
pub(super) const PROBE_SUBJECT: &str = "questline.reserve.probe";
/// The stream's limit, where streams must have one.
pub(super) const MAX_BYTES: u64 = 6 << 20;
const PIECE_BYTES: usize = 128 * 1024;
const PIECES: u64 = 32;
/// These must fit as well, or NATS would be full again at the next write.
const SPARE_PIECES: u64 = 8;
const PAUSE_BETWEEN_REFILLS: Duration = Duration::from_secs(2);

pub(super) struct Reserve {
    jetstream: jetstream::Context,
    /// When the filler last did not fit.
    refused_at: Mutex<Option<Instant>>,
}

impl Reserve {
    pub(super) fn new(jetstream: jetstream::Context) -> Self {
        Self { jetstream, refused_at: Mutex::default() }
    }

    /// Stores a message and gives its sequence. A refusal for want of room frees the reserve.
    pub(super) async fn publish(
        &self,
        subject: String,
        message: PublishMessage,
    ) -> PortResult<u64> {
        let stored = async { self.jetstream.send_publish(subject, message).await?.await };
        let stored = stored.await.map(|ack| ack.sequence).map_err(failed);
        if stored.as_ref().is_err_and(|error| error.is_full) {
            self.release().await?;
        }
        stored
    }

    async fn release(&self) -> PortResult<()> {
        let stream = self.jetstream.get_stream_no_info(RESERVE).await.map_err(failed)?;
        stream.purge().filter(FILLER_SUBJECT).await.map(drop).map_err(failed)
    }

    /// Whether a write is taken.
    pub(super) async fn probe(&self) -> PortResult<()> {
        let message = PublishMessage::build().header("Nats-Rollup", "sub");
        match async { self.jetstream.send_publish(PROBE_SUBJECT, message).await?.await }.await {
            // Routers of an earlier release make no such stream.
            Err(error) if error.kind() == PublishErrorKind::StreamNotFound => Ok(()),
            stored => stored.map(drop).map_err(failed),
        }
    }

    /// The fullest of the account and the streams that work needs.
    pub(super) async fn room(&self) -> PortResult<Room> {
        let account = self.jetstream.query_account().await.map_err(failed)?;
        let tiers = account.tiers.values().map(|tier| (tier.storage, tier.limits));
        let mut rooms = Vec::new();
        for name in [STEPS, EVENTS, INPUTS] {
            // A stream that no router has made yet holds nothing.
            let Ok(stream) = self.jetstream.get_stream(name).await else { continue };
            rooms.push(room_of_stream(stream.cached_info()));
        }
        // Last, so that the whole account is shown when nothing has a limit.
        for (used, limits) in tiers.chain([(account.storage, account.limits)]) {
            let limit = limits.max_storage.and_then(limit);
            rooms.push(Room::under("NATS", used, limit, "the account's storage limit"));
        }
        let fullest = rooms.into_iter().max_by(|a, b| a.share().total_cmp(&b.share()));
        let mut room = fullest.ok_or_else(|| failed("it reports no storage"))?;
        if room.shortage.is_none() && !self.refill().await? {
            room.shortage = Some(FULL.to_owned());
        }
        Ok(room)
    }

    /// Whether the filler is there, or could be written again.
    pub(super) async fn refill(&self) -> PortResult<bool> {
        let mut refused_at = self.refused_at.lock().await;
        if refused_at.is_some_and(|at| at.elapsed() < PAUSE_BETWEEN_REFILLS) {
            return Ok(false);
        }
        let Ok(stream) = self.jetstream.get_stream(RESERVE).await else { return Ok(true) };
        let is_whole = stream.cached_info().state.bytes >= PIECES * PIECE_BYTES as u64;
        // Another router may be in the middle of an attempt that will fail, so after a refusal only a write convinces.
        if is_whole && refused_at.is_none() {
            return Ok(true);
        }
        if is_whole {
            self.release().await?;
        }
        let fits = match self.write_filler().await {
            Err(error) if error.is_full => false,
            written => {
                written?;
                stream.purge().filter(FILLER_SUBJECT).keep(PIECES).await.map_err(failed)?;
                true
            }
        };
        *refused_at = (!fits).then(Instant::now);
        Ok(fits)
    }

    async fn write_filler(&self) -> PortResult<()> {
        let piece = Bytes::from(vec![0; PIECE_BYTES]);
        for _ in 0..PIECES + SPARE_PIECES {
            let message = PublishMessage::build().payload(piece.clone());
            self.publish(FILLER_SUBJECT.to_owned(), message).await?;
        }
        Ok(())
    }
}

pub(super) fn room_of_stream(stream::Info { state, config, .. }: &stream::Info) -> Room {
    let setting = format!("nats.max_bytes, of which this is the share of {}", config.name);
    Room::under("NATS", state.bytes, limit(config.max_bytes), &setting)
}

/// NATS writes "no limit" as zero or below.
fn limit(bytes: i64) -> Option<u64> {
    u64::try_from(bytes).ok().filter(|&bytes| bytes > 0)
}
