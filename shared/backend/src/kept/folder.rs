//! Kept files on disk, with a folder for each owner.

use std::io;
use std::path::PathBuf;

use async_trait::async_trait;
use futures::StreamExt;
use questline_core::id::{BlobRef, ContentHash};
use questline_core::port::{ByteStream, KeptFiles, PortError, PortResult};
use tokio::fs;
use tokio::io::AsyncWriteExt;
use tokio_util::io::{ReaderStream, StreamReader};

use crate::missing::if_found;

const READ_BUFFER: usize = 128 * 1024;

pub(crate) struct KeptFolder(pub(crate) PathBuf);

impl KeptFolder {
    fn path(&self, owner: &ContentHash, hash: &ContentHash) -> PathBuf {
        self.0.join(owner.as_str()).join(hash.as_str())
    }

    fn if_found<T>(&self, result: io::Result<T>) -> PortResult<Option<T>> {
        if_found(result).map_err(|error| self.failed(error))
    }

    fn failed(&self, error: io::Error) -> PortError {
        PortError::of_disk(
            "the folder of kept files",
            &error,
            format!("{}: {error}", self.0.display()),
        )
    }

    async fn write(
        &self,
        owner: &ContentHash,
        hash: &ContentHash,
        content: ByteStream,
    ) -> io::Result<()> {
        let folder = self.0.join(owner.as_str());
        fs::create_dir_all(&folder).await?;
        let (file, draft) = tempfile::NamedTempFile::new_in(&folder)?.into_parts();
        let mut file = fs::File::from_std(file);
        tokio::io::copy_buf(&mut StreamReader::new(content), &mut file).await?;
        file.flush().await?;
        file.sync_data().await?;
        Ok(draft.persist(self.path(owner, hash))?)
    }
}

#[async_trait]
impl KeptFiles for KeptFolder {
    async fn keep(
        &self,
        owner: &ContentHash,
        blob: &BlobRef,
        content: ByteStream,
    ) -> PortResult<()> {
        self.write(owner, &blob.hash, content).await.map_err(|error| self.failed(error))
    }

    async fn open(
        &self,
        owner: &ContentHash,
        hash: &ContentHash,
    ) -> PortResult<Option<ByteStream>> {
        let file = self.if_found(fs::File::open(self.path(owner, hash)).await)?;
        Ok(file.map(|file| ReaderStream::with_capacity(file, READ_BUFFER).boxed()))
    }

    async fn remove(&self, owner: &ContentHash, hash: &ContentHash) -> PortResult<()> {
        self.if_found(fs::remove_file(self.path(owner, hash)).await).map(drop)
    }

    async fn clear(&self, owner: &ContentHash) -> PortResult<()> {
        self.if_found(fs::remove_dir_all(self.0.join(owner.as_str())).await).map(drop)
    }
}
