//! Files coming in and going out.

use std::time::Duration;

use bytes::Bytes;
use futures::{StreamExt, stream};
use questline_core::id::{BlobRef, ContentHash, RunId};
use questline_core::outcome::{Stored, StoredOutput};
use questline_core::port::{ByteStream, PortError};
use questline_core::state::StepState;
use tokio::io::{AsyncSeekExt, AsyncWriteExt, BufWriter};
use tokio::time::timeout;
use tokio_util::io::ReaderStream;

use crate::{Router, RouterError};

const BUFFER: usize = 256 * 1024;
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

fn broke_off(problem: impl std::fmt::Display) -> RouterError {
    RouterError::Invalid(format!("the upload broke off: {problem}"))
}

fn no_spool(error: std::io::Error) -> PortError {
    PortError::of_disk("the router's temporary folder", &error, &error)
}

fn new_spool() -> Result<BufWriter<tokio::fs::File>, PortError> {
    let file = tempfile::tempfile().map_err(no_spool)?;
    Ok(BufWriter::with_capacity(BUFFER, tokio::fs::File::from_std(file)))
}

/// An upload on the router's disk, where it has been hashed.
pub(crate) struct Spooled {
    pub blob: BlobRef,
    /// The cause, if there was no room for it.
    file: Result<BufWriter<tokio::fs::File>, PortError>,
}

impl Spooled {
    pub(crate) async fn into_content(self) -> Result<ByteStream, PortError> {
        let mut file = self.file?;
        file.flush().await.map_err(no_spool)?;
        file.rewind().await.map_err(no_spool)?;
        Ok(ReaderStream::with_capacity(file.into_inner(), BUFFER).boxed())
    }
}

impl Router {
    /// Stores a file among the inputs, under its hash.
    pub async fn upload(&self, content: ByteStream) -> Result<BlobRef, RouterError> {
        self.store_input(self.spool(content).await?).await
    }

    /// Writes the bytes to disk, since their name is their hash.
    pub(crate) async fn spool(&self, mut content: ByteStream) -> Result<Spooled, RouterError> {
        // A refused upload is still read to its end, or its client would see a broken connection and not the cause.
        let mut spool = self.storage.check().and_then(|()| new_spool());
        let mut hasher = blake3::Hasher::new();
        let mut size = 0;
        while let Some(chunk) = timeout(LONGEST_SILENCE, content.next()).await.map_err(broke_off)? {
            let chunk = chunk.map_err(broke_off)?;
            size += chunk.len() as u64;
            self.check_upload_size(size)?;
            hasher.update(&chunk);
            if let Ok(file) = &mut spool
                && let Err(error) = file.write_all(&chunk).await
            {
                spool = Err(no_spool(error));
            }
        }
        Ok(Spooled { blob: BlobRef { hash: hasher.finalize().into(), size }, file: spool })
    }

    pub(crate) async fn store_input(&self, spooled: Spooled) -> Result<BlobRef, RouterError> {
        let blob = spooled.blob.clone();
        let _turn = self.storing.take(&blob.hash).await;
        if self.held_input(&blob.hash).await?.is_none() {
            self.check_that_it_can_fit(blob.size).await?;
            let content = spooled.into_content().await?;
            self.reserve_input_bytes(blob.size).await?;
            self.ports.inputs.put(&blob, content).await?;
        }
        Ok(blob)
    }

    /// No deletion would make room for such a file, so its client must not wait for one.
    async fn check_that_it_can_fit(&self, size: u64) -> Result<(), RouterError> {
        let quota = self.settings.max_stored_input_bytes;
        if quota > 0 && size > quota {
            return Err(RouterError::TooLarge(format!(
                "the file has {size} bytes, and router.max_stored_input_bytes allows {quota} in all"
            )));
        }
        if let Some(room) = self.ports.inputs.room().await?
            && let Some(usable) = room.usable_bytes().filter(|&usable| size > usable)
        {
            return Err(RouterError::TooLarge(format!(
                "the file has {size} bytes, and all uploads together may have {usable}; give the store ({}) a higher limit",
                room.store
            )));
        }
        Ok(())
    }

    pub(crate) fn check_upload_size(&self, size: u64) -> Result<(), RouterError> {
        let limit = self.settings.max_upload_bytes;
        if size > limit {
            return Err(RouterError::TooLarge(format!("an upload may have {limit} bytes at most")));
        }
        Ok(())
    }

    pub(crate) async fn held_input(
        &self,
        hash: &ContentHash,
    ) -> Result<Option<BlobRef>, RouterError> {
        let size = self.ports.inputs.fresh_size(hash).await?;
        Ok(size.map(|size| BlobRef { hash: hash.clone(), size }))
    }

    /// One of the run's `files`, and its size.
    pub async fn file(&self, id: &RunId, name: &str) -> Result<(u64, ByteStream), RouterError> {
        let run = self.load(id).await?.run;
        let made_it = |step: &StepState| {
            step.summary().is_some_and(|summary| summary.files.iter().any(|file| file == name))
        };
        let step = run.state.steps.iter().rposition(made_it);
        let step =
            step.ok_or_else(|| RouterError::NotFound(format!("run {id} has no file {name:?}")))?;
        let gone = || {
            RouterError::NotFound(format!("{name} of run {id} is no longer stored; run it again"))
        };
        let stored = self.ports.runs.output(id, step).await?.ok_or_else(gone)?;
        let mut output: StoredOutput = serde_json::from_slice(&stored)?;
        match output.files.remove(name).ok_or_else(gone)? {
            Stored::Inline(text) => {
                Ok((text.len() as u64, stream::iter([Ok(Bytes::from(text))]).boxed()))
            }
            Stored::Blob(blob) => {
                Ok((blob.size, self.ports.outputs.get(&blob.hash).await?.ok_or_else(gone)?))
            }
        }
    }
}
