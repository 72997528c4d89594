//! An `s3://` object or prefix, fetched by the client with its own credentials.

use std::io;
use std::path::{Component, Path, PathBuf};

use questline_backend::{S3Settings, S3Source};
use tempfile::NamedTempFile;

use super::local::{LocalFile, last_name};
use super::members::Member;

const DOWNLOADS_AT_ONCE: usize = 8;

pub(super) fn is_address(path: &Path) -> bool {
    path.to_string_lossy().starts_with("s3://")
}

/// Joins a relative path to a folder. An `s3://` address stays as it is.
pub(crate) fn relative_to(folder: &Path, path: &Path) -> PathBuf {
    if is_address(path) { path.to_owned() } else { folder.join(path) }
}

/// A path as a router wants it: with each `.` and `..` resolved. An `s3://` address stays as it is.
pub(crate) fn without_dots(path: &Path) -> String {
    if is_address(path) {
        return path.to_string_lossy().into_owned();
    }
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            // A link's parent is that of its target.
            plain = plain.canonicalize().unwrap_or(plain);
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain.to_string_lossy().into_owned()
}

pub(super) async fn open(address: PathBuf, settings: &S3Settings) -> io::Result<LocalFile> {
    let source = S3Source::list(&address.to_string_lossy(), settings).await?;
    let name = last_name(&address);
    if source.is_one_object() {
        let copy = NamedTempFile::new()?.into_temp_path();
        source.download(&[copy.to_path_buf()], 1).await?;
        return tokio::task::spawn_blocking(move || LocalFile::hashed(&address, name, Some(copy)))
            .await?;
    }
    // Objects are saved under numbers, since a key may be no safe path.
    let folder = tempfile::tempdir()?;
    let mut members = Vec::new();
    for (number, name) in source.names().enumerate() {
        members.push(Member { name: name.into(), path: folder.path().join(number.to_string()) });
    }
    let paths: Vec<_> = members.iter().map(|member| member.path.clone()).collect();
    source.download(&paths, DOWNLOADS_AT_ONCE).await?;
    tokio::task::spawn_blocking(move || LocalFile::archive(&address, &name, &members)).await?
}
