//! Pushing this machine's files to a title.
//!
//! The paths to push from are noted here, and never taken from the server, which could otherwise ask for any file.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use questline_api::{ErrorCode, TitleFile, TitleSource};
use questline_core::id::ContentHash;
use questline_core::message::encode;
use questline_messages::language::composed;
use questline_router::{SourceFile, Sources};
use reqwest::Body;
use serde::{Deserialize, Serialize};
use tokio_util::io::ReaderStream;

use super::client::TitleClient;
use crate::{Error, text_file};

/// What this machine pushes to one title of one server.
#[derive(Default, Serialize, Deserialize)]
struct Note {
    sources: Vec<TitleSource>,
    /// By role and name: the size and the time of each file when it was last pushed.
    sent: BTreeMap<String, BTreeMap<String, String>>,
}

impl TitleClient {
    fn note_path(&self, name: &str) -> PathBuf {
        let identity = encode(&(self.service.server.address(), composed(name)));
        self.notes.join(format!("{}.json", ContentHash::of(&identity)))
    }

    fn read_note(&self, name: &str) -> Result<Note, Error> {
        let path = self.note_path(name);
        match std::fs::read(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Note::default())
            }
            read => {
                let content = read.map_err(|error| Error::in_file(&path, error))?;
                serde_json::from_slice(&content).map_err(|error| Error::in_file(&path, error))
            }
        }
    }

    fn write_note(&self, name: &str, note: &Note) -> Result<(), Error> {
        std::fs::create_dir_all(&self.notes).map_err(|error| Error::writing(&self.notes, error))?;
        text_file::replace(&self.note_path(name), &encode(note))
    }

    /// With no sources, the note goes.
    pub(super) fn note_sources(&self, name: &str, sources: Vec<TitleSource>) -> Result<(), Error> {
        let path = self.note_path(name);
        if !sources.is_empty() {
            return self.write_note(name, &Note { sources, ..self.read_note(name)? });
        }
        if path.exists() {
            std::fs::remove_file(&path).map_err(|error| Error::writing(&path, error))
        } else {
            Ok(())
        }
    }

    /// Oldest first, so that a correction comes after what it corrects.
    async fn files_at(&self, path: &str) -> Result<Vec<SourceFile>, Error> {
        let listed = self.sources.list(path, None).await;
        let mut files = listed.map_err(|error| Error::in_file(Path::new(path), error))?;
        files.sort_by_key(|file| file.changed_at);
        Ok(files)
    }

    /// Pushes each file of some files, folders, patterns and S3 prefixes.
    pub(crate) async fn push(
        &self,
        name: &str,
        role: Option<&str>,
        paths: &[String],
    ) -> Result<Vec<TitleFile>, Error> {
        let mut files = Vec::new();
        for path in paths {
            let at_path = self.files_at(path).await?;
            if at_path.is_empty() {
                return Err(Error::in_file(Path::new(path), "it holds no data"));
            }
            files.extend(at_path);
        }
        let mut addresses = BTreeMap::new();
        for SourceFile { name, address, .. } in &files {
            if let Some(other) = addresses.insert(name, address).filter(|other| *other != address) {
                return Err(Error::Invalid(format!(
                    "{address} would replace {other}, which has the same name; push the folder that holds both"
                )));
            }
        }
        let mut pushed = Vec::new();
        for file in &files {
            pushed.push(self.push_file(name, role, file).await?);
        }
        Ok(pushed)
    }

    async fn push_file(
        &self,
        name: &str,
        role: Option<&str>,
        file: &SourceFile,
    ) -> Result<TitleFile, Error> {
        let unreadable = |error| Error::in_file(Path::new(&file.address), error);
        let copy = tempfile::NamedTempFile::new().map_err(unreadable)?;
        self.sources.fetch(file, copy.path()).await.map_err(unreadable)?;
        let content = tokio::fs::File::open(copy.path()).await.map_err(unreadable)?;
        let body = Body::wrap_stream(ReaderStream::with_capacity(content, 256 * 1024));
        Ok(self.put_file(name, role, &file.name, body).await?)
    }

    /// Pushes what has changed in the sources that the router may not read itself.
    pub(super) async fn push_own_sources(&self, name: &str) -> Result<(), Error> {
        let Note { sources, mut sent } = self.read_note(name)?;
        if sources.is_empty() {
            return Ok(());
        }
        let mut listed = BTreeMap::<_, BTreeMap<_, _>>::new();
        for source in &sources {
            let of_role = listed.entry(source.role.clone()).or_default();
            for mut file in self.files_at(&source.path).await? {
                file.name = file.name_in_title(source, &sources);
                let stamp = file.stamp();
                let last = sent.get_mut(&source.role).and_then(|files| files.remove(&file.name));
                if last.as_ref() != Some(&stamp) {
                    self.push_file(name, Some(&source.role), &file).await?;
                }
                of_role.insert(file.name, stamp);
            }
        }
        // What is left was deleted here. A log's matches stay, as when a router pulls them, but a text's files do not.
        let is_remembered = |role: &String| {
            let mut packs = self.declarations.packs().iter();
            packs.any(|pack| pack.intake.watching.remembers.iter().any(|own| own == role))
        };
        for (role, files) in sent.iter().filter(|(role, _)| !is_remembered(role)) {
            for file in files.keys() {
                match self.drop_file(name, Some(role), file).await {
                    // Someone has dropped it already.
                    Err(problem) if problem.code == ErrorCode::Invalid => {}
                    dropped => dropped?,
                }
            }
        }
        self.write_note(name, &Note { sources, sent: listed })
    }
}
