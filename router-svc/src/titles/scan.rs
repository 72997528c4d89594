//! Looks in a title's sources for files that are new or changed.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use questline_api::{FileStatus, TitleSource};
use questline_core::Timestamp;
use questline_core::id::BlobRef;
use questline_core::port::PortError;
use questline_core::watch::{FileName, Watching};
use tempfile::TempDir;

use super::definition::{Authority, not_allowed};
use super::ledger::{Arrival, MAX_FILES, is_remembered, too_many_files};
use super::record::Title;
use super::service::Titles;
use crate::RouterError::{self, Invalid};

/// A file in a folder or under an S3 prefix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceFile {
    /// Its path below the source.
    pub name: String,
    /// What [`Sources::fetch`] takes.
    pub address: String,
    /// In bytes.
    pub size: u64,
    /// When it last changed, in Unix nanoseconds.
    pub changed_at: u128,
}

/// Opens the places that titles pull from.
#[async_trait]
pub trait Sources: Send + Sync {
    /// Whether a path is written as one within these folders and prefixes. It opens nothing.
    fn allows(&self, path: &str, roots: &[String]) -> bool;
    /// The files at a path. With `roots`, it fails if a link leads out of them.
    async fn list(&self, path: &str, roots: Option<&[String]>) -> io::Result<Vec<SourceFile>>;
    /// Copies a file that was listed.
    async fn fetch(&self, file: &SourceFile, to: &Path) -> io::Result<()>;
}

/// What a title's sources hold now.
pub(super) struct Scan {
    pub listed: BTreeMap<FileName, SourceFile>,
    /// The files whose stamp has changed, oldest first.
    arrivals: Vec<Arrival>,
    /// The copies made so far. They go with `folder`.
    pub copies: HashMap<FileName, PathBuf>,
    pub folder: TempDir,
}

pub(super) fn no_room(error: impl std::fmt::Display) -> RouterError {
    PortError::new("the router's temporary folder", error).into()
}

pub(super) async fn hash_file(path: PathBuf) -> Result<BlobRef, RouterError> {
    let hash = move || {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(std::fs::File::open(path)?)?;
        io::Result::Ok(BlobRef { hash: hasher.finalize().into(), size: hasher.count() })
    };
    tokio::task::spawn_blocking(hash).await.map_err(no_room)?.map_err(no_room)
}

impl SourceFile {
    /// Differs whenever the file has changed.
    pub fn stamp(&self) -> String {
        format!("{}-{}", self.size, self.changed_at)
    }

    /// Its name within a title that has these sources. Two sources of one role may each have a file of one name.
    pub fn name_in_title(&self, source: &TitleSource, sources: &[TitleSource]) -> String {
        let first_of_role = sources.iter().find(|other| other.role == source.role);
        if first_of_role == Some(source) {
            return self.name.clone();
        }
        let hash = blake3::hash(source.path.as_bytes()).to_hex();
        format!("{}/{}", &hash[..6], self.name)
    }
}

impl Titles {
    pub(super) async fn scan(&self, title: &Title) -> Result<Scan, RouterError> {
        let mut scan = Scan {
            listed: self.list_sources(title).await?,
            arrivals: Vec::new(),
            copies: HashMap::new(),
            folder: tempfile::tempdir().map_err(no_room)?,
        };
        let stamps: HashMap<_, _> =
            title.files.iter().map(|entry| (&entry.shown.file, entry.stamp.as_ref())).collect();
        let mut changed: Vec<_> = scan.listed.clone().into_iter().collect();
        changed.retain(|(file, found)| stamps.get(file) != Some(&Some(&found.stamp())));
        changed.sort_by_key(|(_, found)| found.changed_at);
        for (file, found) in changed {
            let copy = self.fetch(&mut scan, &file, &found).await?;
            let blob = hash_file(copy).await?;
            scan.arrivals.push(Arrival { file, blob, stamp: Some(found.stamp()) });
        }
        Ok(scan)
    }

    pub(super) async fn list_sources(
        &self,
        title: &Title,
    ) -> Result<BTreeMap<FileName, SourceFile>, RouterError> {
        let all_roots = self.roots(&title.name, Authority::AllTitles);
        let mut listed = BTreeMap::new();
        for source in &title.spec.sources {
            let path = &source.path;
            let roots = (!title.trusted.contains(path)).then_some(&all_roots[..]);
            if let Some(roots) = roots.filter(|roots| !self.sources.allows(path, roots)) {
                return Err(Invalid(not_allowed(path, roots)));
            }
            let files = self.sources.list(path, roots).await;
            let files = files.map_err(|error| Invalid(format!("{path}: {error}")))?;
            for found in files {
                let name = found.name_in_title(source, &title.spec.sources);
                listed.insert(FileName { role: source.role.clone(), name }, found);
            }
            if listed.len() > MAX_FILES {
                return Err(too_many_files());
            }
        }
        Ok(listed)
    }

    /// Copies a listed file, so that it cannot change between its hash and its run.
    pub(super) async fn fetch(
        &self,
        scan: &mut Scan,
        file: &FileName,
        found: &SourceFile,
    ) -> Result<PathBuf, RouterError> {
        self.router.check_upload_size(found.size)?;
        let copy = scan.new_path();
        match self.sources.fetch(found, &copy).await {
            Err(error) if error.kind() == io::ErrorKind::StorageFull => return Err(no_room(error)),
            fetched => fetched.map_err(|error| Invalid(format!("{}: {error}", found.address)))?,
        }
        scan.copies.insert(file.clone(), copy.clone());
        Ok(copy)
    }
}

impl Scan {
    pub(super) fn new_path(&self) -> PathBuf {
        self.folder.path().join(rand::random::<u64>().to_string())
    }

    /// Enters what was found in the title's ledger.
    pub(super) fn enter(
        &self,
        title: &mut Title,
        watching: &Watching,
        now: Timestamp,
    ) -> Result<(), RouterError> {
        let mut gone = Vec::new();
        title.files.retain_mut(|entry| {
            let shown = &mut entry.shown;
            if entry.stamp.is_none() || shown.pushed || self.listed.contains_key(&shown.file) {
                return true;
            }
            if !is_remembered(watching, &shown.file) {
                gone.push(shown.file.clone());
                return true;
            }
            if std::mem::take(&mut entry.has_earlier) {
                (shown.status, shown.cause) = (FileStatus::Read, None);
                entry.is_unread = false;
            }
            // Logs are rotated. The matches of a file that was read stay until they leave the window.
            shown.status == FileStatus::Read
        });
        for file in &gone {
            title.drop_file(file, watching);
        }
        for arrival in &self.arrivals {
            title.receive(arrival, watching, now)?;
        }
        Ok(())
    }
}
