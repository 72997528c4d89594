//! Makes the request for a title's run, and a copy of each of its files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Days};
use futures::StreamExt;
use questline_api::{FileStatus, PackView};
use questline_core::id::{BlobRef, ContentHash};
use questline_core::intake::FileRole;
use questline_core::message::encode;
use questline_core::request::{InputFile, RunRequest};
use questline_core::watch::{BRIEF_ROLE, Brief, FileName, MEMORY_ROLE, Revision, Spell};
use serde::Serialize;
use tokio::io::AsyncWriteExt;
use tokio_util::io::{ReaderStream, StreamReader};

use super::ledger::is_remembered;
use super::record::{Entry, Title};
use super::scan::{Scan, hash_file, no_room};
use super::service::Titles;
use crate::RouterError;

/// The input by which a pack takes dates to mark in its plots.
const MARK_INPUT: &str = "mark";

/// Inputs are stored by their hash, and a brief is deleted after its run. Two titles must therefore never have the same.
#[derive(Serialize)]
struct OwnBrief<'a> {
    title: &'a ContentHash,
    #[serde(flatten)]
    brief: Brief,
}

/// A run that is ready to be submitted.
pub(super) struct Staged {
    pub request: RunRequest,
    /// Where each of the request's files is.
    pub paths: Vec<PathBuf>,
    /// The title's files that the run is given, as they were.
    pub given: Vec<(FileName, BlobRef)>,
    /// The files to be read whose content is gone.
    pub missing: Vec<FileName>,
    /// The new version, among the request's files, when the run checks one.
    pub version: Option<usize>,
}

/// How a title's pack checks versions, unless the title asks a question or names a draft of its own.
pub(super) fn revision<'a>(title: &Title, pack: &'a PackView) -> Option<&'a Revision> {
    let revision = pack.intake.watching.revision.as_ref()?;
    let has_draft = title.files.iter().any(|entry| entry.shown.file.role == revision.role);
    (title.spec.query.is_none() && !has_draft).then_some(revision)
}

impl Staged {
    async fn add(&mut self, role: &str, name: &str, path: PathBuf) -> Result<(), RouterError> {
        let blob = hash_file(path.clone()).await?;
        self.request.files.push(InputFile { role: role.to_owned(), name: name.to_owned(), blob });
        self.paths.push(path);
        Ok(())
    }
}

impl Titles {
    pub(super) async fn stage(
        &self,
        title: &Title,
        scan: &mut Scan,
    ) -> Result<Staged, RouterError> {
        let pack = self.pack(title.pack())?;
        let mut staged = Staged {
            request: request(title, pack),
            paths: Vec::new(),
            given: Vec::new(),
            missing: Vec::new(),
            version: None,
        };
        for role in &pack.intake.files {
            self.stage_role(title, pack, role, scan, &mut staged).await?;
        }
        let memory = match &title.memory {
            Some(memory) => self.copy_kept(title, &memory.hash, scan).await?,
            None => None,
        };
        if let Some(revision) = revision(title, pack) {
            as_revision(&mut staged, revision, &pack.intake.files[0].name, memory).await?;
        } else if !pack.intake.watching.remembers.is_empty() {
            if let Some(memory) = memory {
                staged.add(MEMORY_ROLE, MEMORY_ROLE, memory).await?;
            }
            let path = scan.new_path();
            let brief = encode(&OwnBrief { title: &title.id, brief: brief(title, pack, &staged) });
            tokio::fs::write(&path, brief).await.map_err(no_room)?;
            staged.add(BRIEF_ROLE, BRIEF_ROLE, path).await?;
        }
        Ok(staged)
    }

    /// Adds a role's files: the unread ones if the pack remembers the others, and else all.
    async fn stage_role(
        &self,
        title: &Title,
        pack: &PackView,
        role: &FileRole,
        scan: &mut Scan,
        staged: &mut Staged,
    ) -> Result<(), RouterError> {
        let remembers = pack.intake.watching.remembers.contains(&role.name);
        let mut entries: Vec<_> = title.files.iter().collect();
        entries
            .retain(|entry| entry.shown.file.role == role.name && (entry.is_unread || !remembers));
        if !role.many && !role.folders {
            entries.drain(..entries.len().saturating_sub(1));
        }
        let mut members = Vec::new();
        for entry in entries {
            let file = &entry.shown.file;
            match self.copy_of(title, entry, scan).await? {
                Some(path) => {
                    members.push((file.name.clone(), path));
                    staged.given.push((file.clone(), entry.shown.blob.clone()));
                }
                None => staged.missing.push(file.clone()),
            }
        }
        // A remembering pack is always given its main folder, so that the run is seen to have data.
        let is_main = remembers && role.name == pack.intake.files[0].name;
        if role.folders && (is_main || !members.is_empty()) {
            let path = scan.new_path();
            members.sort();
            let archive = path.clone();
            let packed = tokio::task::spawn_blocking(move || write_archive(&archive, &members));
            packed.await.map_err(no_room)?.map_err(no_room)?;
            return staged.add(&role.name, &format!("{}/", role.name), path).await;
        }
        for (name, path) in members {
            staged.add(&role.name, &name, path).await?;
        }
        Ok(())
    }

    /// `None` when the content is neither kept nor in a source any more.
    async fn copy_of(
        &self,
        title: &Title,
        entry: &Entry,
        scan: &mut Scan,
    ) -> Result<Option<PathBuf>, RouterError> {
        let file = &entry.shown.file;
        if entry.shown.pushed {
            return self.copy_kept(title, &entry.shown.blob.hash, scan).await;
        }
        if let Some(copy) = scan.copies.get(file) {
            return Ok(Some(copy.clone()));
        }
        let Some(found) = scan.listed.get(file).cloned() else { return Ok(None) };
        self.fetch(scan, file, &found).await.map(Some)
    }

    async fn copy_kept(
        &self,
        title: &Title,
        hash: &ContentHash,
        scan: &Scan,
    ) -> Result<Option<PathBuf>, RouterError> {
        let Some(content) = self.ports().kept.open(&title.id, hash).await? else { return Ok(None) };
        let path = scan.new_path();
        let mut copy = tokio::fs::File::create(&path).await.map_err(no_room)?;
        tokio::io::copy_buf(&mut StreamReader::new(content), &mut copy).await.map_err(no_room)?;
        copy.flush().await.map_err(no_room)?;
        Ok(Some(path))
    }

    /// Hands the run's files to the router, as a client would.
    pub(super) async fn upload(&self, staged: &Staged) -> Result<(), RouterError> {
        for path in &staged.paths {
            self.router.upload(read_file(path).await?).await?;
        }
        Ok(())
    }
}

pub(super) async fn read_file(
    path: &Path,
) -> Result<questline_core::port::ByteStream, RouterError> {
    let file = tokio::fs::File::open(path).await.map_err(no_room)?;
    Ok(ReaderStream::with_capacity(file, 256 * 1024).boxed())
}

fn request(title: &Title, pack: &PackView) -> RunRequest {
    let spec = &title.spec;
    let usual = pack.intake.files.first().and_then(|role| role.question.as_deref());
    let query = spec.query.as_deref().or(usual).unwrap_or(&pack.description);
    let mut inputs = spec.inputs.clone();
    if pack.intake.inputs.iter().any(|input| input.name == MARK_INPUT) && !title.marks.is_empty() {
        let marks = title.marks.iter().map(|mark| format!("{}={}", mark.date, mark.label));
        inputs.insert(MARK_INPUT.to_owned(), marks.collect());
    }
    RunRequest {
        query: query.to_owned(),
        title: Some(title.name.clone()),
        pack: Some(pack.name.clone()),
        language: Some(spec.language),
        map: spec.map.clone(),
        inputs,
        settings: spec.settings.clone(),
        ..RunRequest::default()
    }
}

/// Makes the main folder the draft, and puts the last version in its place. A first version stands in for its own last.
async fn as_revision(
    staged: &mut Staged,
    revision: &Revision,
    main_role: &str,
    last: Option<PathBuf>,
) -> Result<(), RouterError> {
    let files = &mut staged.request.files;
    let Some(new) = files.iter().position(|file| file.role == main_role) else {
        return Err(RouterError::Invalid(format!("the title has no file in the role {main_role}")));
    };
    files[new].role = revision.role.to_string();
    let name = files[new].name.clone();
    let last = last.unwrap_or_else(|| staged.paths[new].clone());
    staged.add(main_role, &name, last).await?;
    staged.request.query = revision.question.to_string();
    staged.request.inputs.insert(revision.input.to_string(), true.into());
    staged.version = Some(new);
    Ok(())
}

fn brief(title: &Title, pack: &PackView, staged: &Staged) -> Brief {
    let missing: std::collections::HashSet<_> = staged.missing.iter().collect();
    let is_used = |entry: &&Entry| {
        let file = &entry.shown.file;
        let is_given = entry.is_unread && !missing.contains(file);
        is_remembered(&pack.intake.watching, file)
            && (is_given || entry.has_earlier || entry.shown.status == FileStatus::Read)
    };
    let window = Days::new(title.spec.window_days.into());
    let oldest = title.newest_day().and_then(|newest| newest.checked_sub_days(window));
    let lately =
        title.alerts.iter().filter(|alert| alert.ended_at.is_none() || alert.until >= oldest);
    // An outdated alert's days are the usual ones now, so they may stand as a baseline.
    let spells = lately.filter(|alert| !alert.outdated);
    let progress = &title.progress;
    Brief {
        now: DateTime::from_timestamp_millis(progress.started_at.unwrap_or_default() as i64)
            .unwrap_or_default(),
        window_days: title.spec.window_days,
        files: title.files.iter().filter(is_used).map(|entry| entry.shown.file.clone()).collect(),
        history: title
            .history
            .first()
            .zip(title.newest_day())
            .map(|(first, last)| [first.date, last]),
        remeasure: progress.reconfigured > progress.analysed,
        marks: title.marks.iter().map(|mark| mark.date).collect(),
        limits: title.spec.alerts.limits.clone(),
        spells: spells
            .map(|alert| Spell { signal: alert.signal.clone(), until: alert.until })
            .collect(),
    }
}

/// The archive holds names and content only, so that the same files always make the same one.
fn write_archive(path: &Path, members: &[(String, PathBuf)]) -> io::Result<()> {
    let mut archive = tar::Builder::new(BufWriter::new(File::create(path)?));
    for (name, path) in members {
        let file = File::open(path)?;
        let mut header = tar::Header::new_gnu();
        header.set_size(file.metadata()?.len());
        header.set_mode(0o644);
        archive.append_data(&mut header, name, file)?;
    }
    archive.into_inner()?.flush()
}
