//! A job's file on this machine, named by its content so that it can be handed to the router.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use questline_core::id::BlobRef;
use tempfile::{NamedTempFile, TempPath};
use tokio::sync::OnceCell;

use super::members::{self, Member};

pub(crate) struct LocalFile {
    /// As the user gave it.
    pub(crate) path: PathBuf,
    /// As reports show it. Several files travel as a tar archive, whose name ends in a slash.
    pub(crate) name: String,
    pub(crate) blob: BlobRef,
    /// Set once the router has had it.
    pub(crate) offered: OnceCell<()>,
    /// The bytes of an archive, a download or a pipe.
    copy: Option<TempPath>,
}

impl LocalFile {
    pub(crate) fn bytes_path(&self) -> &Path {
        self.copy.as_deref().unwrap_or(&self.path)
    }

    /// Takes a file, a pipe, a folder or a pattern.
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        if members::is_pattern(path) {
            let (folder, members) = members::of_pattern(path)?;
            return Self::archive(path, &last_name(&folder), &members);
        }
        let kind = path.metadata()?.file_type();
        if kind.is_dir() {
            return Self::archive(path, &last_name(path), &members::of_folder(path)?);
        }
        let mut copy = None;
        if !kind.is_file() {
            copy = Some(write_temporary(|out| io::copy(&mut File::open(path)?, out).map(drop))?);
        }
        Self::hashed(path, last_name(path), copy)
    }

    /// The archive holds names and content only, so unchanged files always have the same hash.
    pub(super) fn archive(path: &Path, name: &str, members: &[Member]) -> io::Result<Self> {
        let copy = write_temporary(|out| {
            let mut archive = tar::Builder::new(out);
            for Member { name, path } in members {
                let named =
                    |error: io::Error| io::Error::other(format!("{}: {error}", name.display()));
                let file = File::open(path).map_err(named)?;
                let mut header = tar::Header::new_gnu();
                header.set_size(file.metadata()?.len());
                header.set_mode(0o644);
                archive.append_data(&mut header, name, file).map_err(named)?;
            }
            archive.finish()
        })?;
        Self::hashed(path, format!("{name}/"), Some(copy))
    }

    pub(super) fn hashed(path: &Path, name: String, copy: Option<TempPath>) -> io::Result<Self> {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(File::open(copy.as_deref().unwrap_or(path))?)?;
        let blob = BlobRef { hash: hasher.finalize().into(), size: hasher.count() };
        Ok(Self { path: path.to_owned(), name, blob, offered: OnceCell::new(), copy })
    }
}

pub(super) fn last_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn write_temporary(
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<TempPath> {
    let (file, path) = NamedTempFile::new()?.into_parts();
    let mut file = BufWriter::new(file);
    write(&mut file)?;
    file.flush().map(|()| path)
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
