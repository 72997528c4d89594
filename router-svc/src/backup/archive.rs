//! Receives a backup, checks it, and reads its entries.

use std::collections::HashMap;
use std::io::{self, Read, SeekFrom};
use std::sync::atomic::{AtomicUsize, Ordering};

use futures::StreamExt;
use questline_core::id::{BlobRef, ContentHash};
use questline_core::message::decode;
use questline_core::port::{Blobs, ByteStream, KeptFiles, PortError};
use tempfile::NamedTempFile;
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio_util::io::{ReaderStream, StreamReader};

use super::format::{CHECKSUM, END, OPENING, Opening};
use crate::RouterError;

/// Larger than any record that a router writes.
const MAX_RECORD_BYTES: u64 = 1 << 30;

/// A backup on the router's disk, whose entries have been checked.
pub(super) struct Archive {
    file: NamedTempFile,
    /// In the archive's order.
    pub(super) names: Vec<String>,
    /// Each entry's start and size.
    places: HashMap<String, (u64, u64)>,
    /// How many of its files a store lacked, and was given.
    files_added: AtomicUsize,
}

pub(super) fn unusable(problem: impl std::fmt::Display) -> RouterError {
    RouterError::Invalid(format!("the backup cannot be used: {problem}"))
}

fn no_spool(error: io::Error) -> RouterError {
    PortError::of_disk("the router's temporary folder", &error, &error).into()
}

fn hash_of(content: impl Read) -> io::Result<ContentHash> {
    Ok(blake3::Hasher::new().update_reader(content)?.finalize().into())
}

impl Archive {
    pub(super) async fn receive(content: ByteStream) -> Result<Self, RouterError> {
        let file = NamedTempFile::new().map_err(no_spool)?;
        let mut copy = tokio::fs::File::from_std(file.reopen().map_err(no_spool)?);
        tokio::io::copy_buf(&mut StreamReader::new(content), &mut copy).await.map_err(no_spool)?;
        copy.flush().await.map_err(no_spool)?;
        let checked =
            tokio::task::spawn_blocking(move || Self::check(file)).await.map_err(unusable)?;
        let archive = checked
            .map_err(|error| unusable(format_args!("it is damaged, or is no backup ({error})")))?;
        decode::<Opening>(&archive.bytes(OPENING).await?).map_err(unusable)?;
        archive.bytes(END).await.map_err(|_| unusable("it was cut short"))?;
        Ok(archive)
    }

    /// Lists the entries, and makes sure that nothing has changed since the backup was made.
    fn check(file: NamedTempFile) -> io::Result<Self> {
        let mut names = Vec::new();
        let mut places = HashMap::new();
        for entry in tar::Archive::new(io::BufReader::new(file.reopen()?)).entries()? {
            // The library's error would quote the file's raw bytes.
            let entry =
                entry.map_err(|_| io::Error::other("it is no whole, uncompressed tar archive"))?;
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            places.insert(name.clone(), (entry.raw_file_position(), entry.size()));
            if name == CHECKSUM {
                let before = file.reopen()?.take(entry.raw_header_position());
                if hash_of(before)? != serde_json::from_reader::<_, ContentHash>(entry)? {
                    return Err(io::Error::other("its checksum does not match"));
                }
            } else if let Some(named) =
                name.rsplit('/').next().and_then(|last| last.parse::<ContentHash>().ok())
                && hash_of(entry)? != named
            {
                return Err(io::Error::other(format!("{name} was cut short or changed")));
            }
            names.push(name);
        }
        Ok(Self { file, names, places, files_added: AtomicUsize::default() })
    }

    async fn open(
        &self,
        name: &str,
    ) -> Result<Option<tokio::io::Take<tokio::fs::File>>, RouterError> {
        let Some(&(start, size)) = self.places.get(name) else { return Ok(None) };
        let mut file = tokio::fs::File::open(self.file.path()).await.map_err(no_spool)?;
        file.seek(SeekFrom::Start(start)).await.map_err(no_spool)?;
        Ok(Some(file.take(size)))
    }

    pub(super) async fn bytes(&self, name: &str) -> Result<Vec<u8>, RouterError> {
        let entry = self.open(name).await?.filter(|entry| entry.limit() <= MAX_RECORD_BYTES);
        let mut bytes = Vec::new();
        let mut entry = entry.ok_or_else(|| unusable(format_args!("it has no {name}")))?;
        entry.read_to_end(&mut bytes).await.map_err(no_spool)?;
        Ok(bytes)
    }

    pub(super) async fn json<T: serde::de::DeserializeOwned>(
        &self,
        name: &str,
    ) -> Result<T, RouterError> {
        serde_json::from_slice(&self.bytes(name).await?)
            .map_err(|error| unusable(format_args!("{name}: {error}")))
    }

    /// `None` when the blob was gone when the backup was made.
    async fn blob(&self, folder: &str, blob: &BlobRef) -> Result<Option<ByteStream>, RouterError> {
        let entry = self.open(&format!("{folder}/{}", blob.hash)).await?;
        let entry = entry.filter(|entry| entry.limit() == blob.size);
        Ok(entry.map(|entry| ReaderStream::with_capacity(entry, 256 * 1024).boxed()))
    }

    pub(super) async fn copy_blob(
        &self,
        folder: &str,
        blob: &BlobRef,
        store: &dyn Blobs,
    ) -> Result<(), RouterError> {
        if let Some(content) = self.blob(folder, blob).await?
            && store.fresh_size(&blob.hash).await?.is_none()
        {
            store.put(blob, content).await?;
            self.files_added.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    }

    pub(super) async fn copy_kept(
        &self,
        owner: &ContentHash,
        blob: &BlobRef,
        store: &dyn KeptFiles,
    ) -> Result<(), RouterError> {
        if let Some(content) = self.blob(&format!("kept/{owner}"), blob).await?
            && store.open(owner, &blob.hash).await?.is_none()
        {
            store.keep(owner, blob, content).await?;
            self.files_added.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    }

    pub(super) fn files_added(&self) -> usize {
        self.files_added.load(Ordering::Relaxed)
    }
}
