//! Files coming in and going out.

use std::time::Duration;

use bytes::Bytes;
use futures::{StreamExt, stream};
use questline_core::id::{BlobRef, ContentHash, RunId};
use questline_core::outcome::{Stored, StoredOutput};
use questline_core::port::{ByteStream, PortError};
use tokio::io::{AsyncSeekExt, AsyncWriteExt, BufWriter};
use tokio_util::io::ReaderStream;

use crate::{Router, RouterError};

const BUFFER: usize = 256 * 1024;
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

impl Router {
    /// Spools the bytes to disk, since their name is their hash, and then stores them.
    pub async fn upload(&self, mut content: ByteStream) -> Result<BlobRef, RouterError> {
        let no_spool = |error| PortError::new("the router's temporary folder", error);
        let mut spool = BufWriter::with_capacity(
            BUFFER,
            tokio::fs::File::from_std(tempfile::tempfile().map_err(no_spool)?),
        );
        let (mut hasher, mut size) = (blake3::Hasher::new(), 0);
        let broke_off = |problem: &dyn std::fmt::Display| {
            RouterError::Invalid(format!("the upload broke off: {problem}"))
        };
        while let Some(chunk) = tokio::time::timeout(LONGEST_SILENCE, content.next())
            .await
            .map_err(|e| broke_off(&e))?
        {
            let chunk = chunk.map_err(|error| broke_off(&error))?;
            size += chunk.len() as u64;
            self.check_upload_size(size)?;
            hasher.update(&chunk);
            spool.write_all(&chunk).await.map_err(no_spool)?;
        }
        let blob = BlobRef { hash: hasher.finalize().into(), size };
        if self.held_input(&blob.hash).await?.is_none() {
            spool.rewind().await.map_err(no_spool)?;
            self.ports
                .inputs
                .put(&blob, ReaderStream::with_capacity(spool.into_inner(), BUFFER).boxed())
                .await?;
        }
        Ok(blob)
    }

    pub(crate) fn check_upload_size(&self, size: u64) -> Result<(), RouterError> {
        match self.settings.max_upload_bytes {
            limit if size > limit => {
                Err(RouterError::TooLarge(format!("an upload may have {limit} bytes at most")))
            }
            _ => Ok(()),
        }
    }

    pub(crate) async fn held_input(
        &self,
        hash: &ContentHash,
    ) -> Result<Option<BlobRef>, RouterError> {
        Ok(self
            .ports
            .inputs
            .fresh_size(hash)
            .await?
            .map(|size| BlobRef { hash: hash.clone(), size }))
    }

    /// One of the run's `files`, and its size.
    pub async fn file(&self, id: &RunId, name: &str) -> Result<(u64, ByteStream), RouterError> {
        let run = self.load(id).await?.run;
        let lists_it = |files: &[String]| files.iter().any(|file| file == name);
        let step = run
            .state
            .steps
            .iter()
            .rposition(|step| step.summary().is_some_and(|step| lists_it(&step.files)));
        let step =
            step.ok_or_else(|| RouterError::NotFound(format!("run {id} has no file {name:?}")))?;
        let gone = || {
            RouterError::NotFound(format!("{name} of run {id} is no longer stored; run it again"))
        };
        let mut output: StoredOutput =
            serde_json::from_slice(&self.ports.runs.output(id, step).await?.ok_or_else(gone)?)?;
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
