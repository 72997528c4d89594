//! A job's files, named by their content so that they can be handed to the router.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use questline_core::id::BlobRef;
use tempfile::{NamedTempFile, TempPath};
use tokio::sync::{Mutex, OnceCell};

use crate::Error;
use crate::job::JobFile;

const VERSION_CONTROL: [&str; 3] = [".git", ".hg", ".svn"];

pub(crate) struct LocalFile {
    /// As the user gave it.
    pub(crate) path: PathBuf,
    /// As reports show it. A folder travels as a tar archive, and its name ends in a slash.
    pub(crate) name: String,
    pub(crate) blob: BlobRef,
    /// Set once the router has had it.
    pub(crate) offered: OnceCell<()>,
    /// The bytes of a folder or a pipe.
    copy: Option<TempPath>,
}

impl LocalFile {
    pub(crate) fn bytes_path(&self) -> &Path {
        self.copy.as_deref().unwrap_or(&self.path)
    }

    fn open(path: &Path) -> io::Result<Self> {
        let kind = path.metadata()?.file_type();
        let mut name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let copy = if kind.is_dir() {
            name.push('/');
            Some(spool(|copy| archive(path, copy))?)
        } else if kind.is_file() {
            None
        } else {
            Some(spool(|copy| io::copy(&mut File::open(path)?, copy).map(drop))?)
        };
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(File::open(copy.as_deref().unwrap_or(path))?)?;
        let blob = BlobRef { hash: hasher.finalize().into(), size: hasher.count() };
        Ok(Self { path: path.to_owned(), name, blob, offered: OnceCell::new(), copy })
    }
}

fn spool(write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<TempPath> {
    let (file, path) = NamedTempFile::new()?.into_parts();
    let mut file = BufWriter::new(file);
    write(&mut file)?;
    file.flush().map(|()| path)
}

/// The archive holds names and content only, so an unchanged folder always has the same hash.
fn archive(folder: &Path, out: impl Write) -> io::Result<()> {
    let mut archive = tar::Builder::new(out);
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in
        walk.filter_entry(|entry| !VERSION_CONTROL.iter().any(|name| entry.file_name() == *name))
    {
        let entry = entry.map_err(io::Error::other)?;
        if !entry.file_type().is_file() {
            continue;
        }
        let name = entry.path().strip_prefix(folder).map_err(io::Error::other)?;
        let named = |error: io::Error| io::Error::other(format!("{}: {error}", name.display()));
        let file = File::open(entry.path()).map_err(named)?;
        let mut header = tar::Header::new_gnu();
        header.set_size(file.metadata()?.len());
        header.set_mode(0o644);
        archive.append_data(&mut header, name, file).map_err(named)?;
    }
    archive.finish()
}

type Opened = Arc<OnceCell<Result<Arc<LocalFile>, Error>>>;

/// Hashes each path once, however many jobs name it.
#[derive(Default)]
pub(crate) struct LocalFiles {
    by_path: Mutex<HashMap<PathBuf, Opened>>,
}

impl LocalFiles {
    pub(crate) async fn open(&self, file: &JobFile) -> Result<Arc<LocalFile>, Error> {
        let path = file.path.clone();
        if path.is_dir() && !file.may_be_folder() {
            return Err(Error::in_file(
                &path,
                "it is a folder; name one file, or use `questline batch`",
            ));
        }
        let opened = self.by_path.lock().await.entry(path.clone()).or_default().clone();
        let open = move || {
            LocalFile::open(&path).map(Arc::new).map_err(|error| Error::in_file(&path, error))
        };
        opened
            .get_or_init(async || tokio::task::spawn_blocking(open).await.map_err(Error::failed)?)
            .await
            .clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_named_by_its_content_alone() {
        let hash_of = |files: &[(&str, &str)]| {
            let folder = tempfile::tempdir().unwrap();
            for (name, text) in files {
                let path = folder.path().join(name);
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, text).unwrap();
            }
            LocalFile::open(folder.path()).unwrap().blob.hash
        };
        let hash = hash_of(&[("a.txt", "one"), ("deep/b.txt", "two")]);
        assert_eq!(hash, hash_of(&[("deep/b.txt", "two"), (".git/HEAD", "x"), ("a.txt", "one")]));
        assert_ne!(hash, hash_of(&[("a.txt", "one"), ("deep/b.txt", "too")]));
    }
}
