//! Uploaded inputs in a NATS object store.
//!
//! The client library's `put` leaves its chunks behind when it fails or another writer wins, so objects are written here,
//! in the same layout.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::object_store::{GetErrorKind, ObjectInfo};
use async_nats::jetstream::stream::{LastRawMessageErrorKind, Stream};
use async_nats::jetstream::{self};
use async_trait::async_trait;
use base64::Engine;
use futures::{StreamExt, TryStreamExt};
use questline_core::id::{BlobRef, ContentHash};
use questline_core::message::encode;
use questline_core::port::{Blobs, ByteStream, PortError, PortResult, Room};
use tokio::io::AsyncReadExt;
use tokio_util::io::{ReaderStream, StreamReader};

use super::error::{FULL, failed};
use super::reserve::{Reserve, room_of_stream};
use super::topology::{INPUTS, INPUTS_BUCKET};
use crate::settings::input_offered_for;

const CHUNK: u64 = 128 * 1024;
/// An upload that has stored no chunk for this long is abandoned.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

/// An object's age cannot be reset, so an old one is reported as not held, and its client sends it again.
#[derive(Clone)]
pub(crate) struct NatsBlobs {
    pub(super) jetstream: jetstream::Context,
    pub(super) reserve: Arc<Reserve>,
    pub(super) retention: Duration,
}

/// The message that describes an object.
struct Described {
    info: ObjectInfo,
    sequence: u64,
    age: Duration,
}

fn chunks_subject(upload: &str) -> String {
    format!("$O.{INPUTS_BUCKET}.C.{upload}")
}

fn info_subject(hash: &ContentHash) -> String {
    let name = base64::engine::general_purpose::URL_SAFE.encode(hash.as_str());
    format!("$O.{INPUTS_BUCKET}.M.{name}")
}

fn age(message: &StreamMessage) -> Duration {
    SystemTime::from(message.time).elapsed().unwrap_or_default()
}

impl NatsBlobs {
    async fn stream(&self) -> PortResult<Stream<()>> {
        self.jetstream.get_stream_no_info(INPUTS).await.map_err(failed)
    }

    async fn purge(&self, subject: String) -> PortResult<()> {
        self.stream().await?.purge().filter(subject).await.map(drop).map_err(failed)
    }

    async fn last_on(&self, subject: &str) -> PortResult<Option<StreamMessage>> {
        match self.stream().await?.get_last_raw_message_by_subject(subject).await {
            Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => Ok(None),
            message => message.map(Some).map_err(failed),
        }
    }

    async fn described(&self, subject: &str) -> PortResult<Option<Described>> {
        let Some(message) = self.last_on(subject).await? else { return Ok(None) };
        let info = serde_json::from_slice(&message.payload).map_err(failed)?;
        Ok(Some(Described { info, sequence: message.sequence, age: age(&message) }))
    }

    fn is_fresh(&self, object: &Described) -> bool {
        !object.info.deleted && object.age < input_offered_for(self.retention)
    }

    async fn subjects(&self, kind: char) -> PortResult<Vec<String>> {
        let filter = format!("$O.{INPUTS_BUCKET}.{kind}.>");
        let subjects = self.stream().await?.info_with_subjects(filter).await.map_err(failed)?;
        subjects.map_ok(|(subject, _)| subject).try_collect().await.map_err(failed)
    }

    async fn write(&self, blob: &BlobRef, upload: &str, content: ByteStream) -> PortResult<()> {
        let subject = info_subject(&blob.hash);
        let earlier = self.described(&subject).await?;
        if earlier.as_ref().is_some_and(|earlier| self.is_fresh(earlier)) {
            return Ok(());
        }
        let mut content = StreamReader::new(content);
        let chunks = blob.size.div_ceil(CHUNK);
        for index in 0..chunks {
            let mut chunk = vec![0; CHUNK.min(blob.size - index * CHUNK) as usize];
            content.read_exact(&mut chunk).await.map_err(failed)?;
            let message = PublishMessage::build().payload(chunk.into());
            self.reserve.publish(chunks_subject(upload), message).await?;
        }
        // The reserve may have been freed meanwhile, and it is not for uploads.
        if !self.reserve.refill().await? {
            return Err(PortError::full("NATS", FULL));
        }
        let info = serde_json::json!({
            "name": blob.hash, "bucket": INPUTS_BUCKET, "nuid": upload, "size": blob.size, "chunks": chunks,
        });
        let message = PublishMessage::build()
            .payload(encode(&info).into())
            .header("Nats-Rollup", "sub")
            .expected_last_subject_sequence(earlier.as_ref().map_or(0, |earlier| earlier.sequence));
        if let Err(error) = self.reserve.publish(subject, message).await {
            // Another upload of the same file may have ended first.
            return self.fresh_size(&blob.hash).await?.map(drop).ok_or(error);
        }
        match earlier {
            Some(earlier) => self.purge(chunks_subject(&earlier.info.nuid)).await,
            None => Ok(()),
        }
    }

    /// Deletes an upload's chunks, unless they became the object.
    async fn clear_up(&self, hash: &ContentHash, upload: &str) -> PortResult<()> {
        match self.described(&info_subject(hash)).await? {
            Some(object) if object.info.nuid == upload => Ok(()),
            _ => self.purge(chunks_subject(upload)).await,
        }
    }
}

#[async_trait]
impl Blobs for NatsBlobs {
    async fn put(&self, blob: &BlobRef, content: ByteStream) -> PortResult<()> {
        let (blobs, blob) = (self.clone(), blob.clone());
        let upload = format!("{:032x}", rand::random::<u128>());
        let abandoned = tokio_util::sync::CancellationToken::new();
        let _on_drop = abandoned.clone().drop_guard();
        // A task of its own clears up even when the caller is dropped.
        let task = tokio::spawn(async move {
            let written = abandoned.run_until_cancelled(blobs.write(&blob, &upload, content)).await;
            if let Err(error) = blobs.clear_up(&blob.hash, &upload).await {
                tracing::debug!(%error, "left an upload's chunks for the sweep");
            }
            written.unwrap_or_else(|| Err(failed("the upload was abandoned")))
        });
        task.await.map_err(failed)?
    }

    async fn get(&self, hash: &ContentHash) -> PortResult<Option<ByteStream>> {
        let bucket = self.jetstream.get_object_store(INPUTS_BUCKET).await.map_err(failed)?;
        let object = match bucket.get(hash.as_str()).await {
            Err(error) if error.kind() == GetErrorKind::NotFound => return Ok(None),
            object => object.map_err(failed)?,
        };
        // An empty object has no chunk, and its reader would wait for one.
        if object.info().size == 0 {
            return Ok(Some(futures::stream::empty().boxed()));
        }
        // Chunks expire one by one, before the message that describes them.
        let chunks = chunks_subject(&object.info().nuid);
        let mut held = self.stream().await?.info_with_subjects(chunks).await.map_err(failed)?;
        let count = held.try_next().await.map_err(failed)?.map_or(0, |(_, count)| count);
        let is_whole = count >= object.info().chunks;
        Ok(is_whole.then(|| ReaderStream::with_capacity(object, CHUNK as usize).boxed()))
    }

    async fn fresh_size(&self, hash: &ContentHash) -> PortResult<Option<u64>> {
        let object = self.described(&info_subject(hash)).await?;
        Ok(object.filter(|object| self.is_fresh(object)).map(|object| object.info.size as u64))
    }

    /// The stream's age limit removes old objects. This removes the chunks that a killed router left.
    async fn sweep(&self) -> PortResult<()> {
        let started = std::time::Instant::now();
        let uploads = self.subjects('C').await?;
        let mut in_use = HashSet::new();
        for subject in self.subjects('M').await? {
            let object = self.described(&subject).await?;
            in_use.extend(object.map(|object| chunks_subject(&object.info.nuid)));
        }
        let silence = LONGEST_SILENCE.min(self.retention / 4);
        for subject in uploads.into_iter().filter(|subject| !in_use.contains(subject)) {
            let last = self.last_on(&subject).await?;
            if last.is_some_and(|last| age(&last) > silence + started.elapsed()) {
                self.purge(subject).await?;
            }
        }
        Ok(())
    }

    /// It only purges, which a full server allows.
    async fn remove(&self, hash: &ContentHash) -> PortResult<()> {
        let subject = info_subject(hash);
        let Some(object) = self.described(&subject).await? else { return Ok(()) };
        self.purge(subject).await?;
        self.purge(chunks_subject(&object.info.nuid)).await
    }

    async fn room(&self) -> PortResult<Option<Room>> {
        Ok(Some(room_of_stream(&self.stream().await?.get_info().await.map_err(failed)?)))
    }

    async fn held_bytes(&self) -> PortResult<u64> {
        Ok(self.stream().await?.get_info().await.map_err(failed)?.state.bytes)
    }
}
