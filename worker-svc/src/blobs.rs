//! Fetching what a step works on, and storing what it makes.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::time::Duration;

use bytes::Bytes;
use futures::{StreamExt, stream};
use questline_core::id::{BlobRef, ContentHash};
use questline_core::monitor::Monitor;
use questline_core::outcome::{Cause, Failure};
use questline_core::port::{Blobs, PortError, PortResult};
use questline_core::request::InputFile;
use tokio::io::{AsyncWrite, AsyncWriteExt};

const LONGEST_SILENCE: Duration = Duration::from_secs(10);
const HASHED_AT_ONCE: u64 = 16 << 20;

fn download_failed(error: impl std::fmt::Display) -> PortError {
    PortError::new("blob download", error)
}

/// False when the blob is not held.
async fn download(
    blobs: &dyn Blobs,
    hash: &ContentHash,
    to: &mut (impl AsyncWrite + Unpin),
) -> PortResult<bool> {
    let Some(mut content) = blobs.get(hash).await? else { return Ok(false) };
    while let Some(chunk) =
        tokio::time::timeout(LONGEST_SILENCE, content.next()).await.map_err(download_failed)?
    {
        to.write_all(&chunk.map_err(download_failed)?).await.map_err(download_failed)?;
    }
    to.flush().await.map_err(download_failed)?;
    Ok(true)
}

/// The blob's bytes, if it is held.
pub(crate) async fn read(blobs: &dyn Blobs, hash: &ContentHash) -> PortResult<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let is_held = download(blobs, hash, &mut bytes).await?;
    Ok(is_held.then_some(bytes))
}

/// The blob as a file: its own, or a temporary copy that goes when it is closed.
pub(crate) async fn open(blobs: &dyn Blobs, hash: &ContentHash) -> PortResult<Option<File>> {
    if let Some(path) = blobs.local_path(hash) {
        return Ok(File::open(path).ok());
    }
    let mut copy = tokio::fs::File::from_std(tempfile::tempfile().map_err(download_failed)?);
    Ok(if download(blobs, hash, &mut copy).await? { Some(copy.into_std().await) } else { None })
}

/// Results are cached by the input's hash, so the bytes must be the ones named. Leaves the file at its start.
pub(crate) fn verify(
    input: &InputFile,
    mut file: &File,
    monitor: &dyn Monitor,
) -> Result<(), Failure> {
    let unreadable =
        |error: io::Error| Failure::new(Cause::Transient, format!("{}: {error}", input.name));
    let mut hasher = blake3::Hasher::new();
    file.rewind().map_err(unreadable)?;
    while hasher.count() <= input.blob.size {
        monitor.advance("checking the input", hasher.count(), input.blob.size)?;
        let before = hasher.count();
        hasher.update_reader(file.take(HASHED_AT_ONCE)).map_err(unreadable)?;
        if hasher.count() == before {
            break;
        }
    }
    if ContentHash::from(hasher.finalize()) != input.blob.hash {
        return Err(Failure::new(
            Cause::Transient,
            format!("{} changed after it was submitted", input.name),
        ));
    }
    file.rewind().map_err(unreadable)
}

pub(crate) async fn store(blobs: &dyn Blobs, blob: &BlobRef, content: &Bytes) -> PortResult<()> {
    blobs.put(blob, stream::iter([Ok(content.clone())]).boxed()).await
}
