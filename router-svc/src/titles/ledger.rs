//! The list of a title's files: which are new, which replace others, and which are only copies.

use questline_api::{FileStatus, TitleFile};
use questline_core::Timestamp;
use questline_core::id::BlobRef;
use questline_core::watch::{FileName, Watching};

use super::record::{Entry, Title};
use crate::RouterError;

/// Past this, a title's record would be slow to change.
pub(super) const MAX_FILES: usize = 20_000;

/// A file as it was pushed, or found in a source.
pub(super) struct Arrival {
    pub file: FileName,
    pub blob: BlobRef,
    /// `None` when it was pushed.
    pub stamp: Option<String>,
}

pub(super) fn is_remembered(watching: &Watching, file: &FileName) -> bool {
    watching.remembers.iter().any(|role| *role == file.role)
}

pub(super) fn too_many_files() -> RouterError {
    RouterError::TooLarge(format!(
        "a title has {MAX_FILES} files at most; pack each day's files into one archive"
    ))
}

impl Title {
    /// Whether the file is news: it is neither as it was, nor a copy of another.
    pub(super) fn receive(
        &mut self,
        arrival: &Arrival,
        watching: &Watching,
        now: Timestamp,
    ) -> Result<bool, RouterError> {
        let Arrival { file, blob, stamp } = arrival;
        let place = self.files.iter().position(|entry| entry.shown.file == *file);
        if let Some(same) = place.filter(|&place| self.files[place].shown.blob == *blob) {
            let entry = &mut self.files[same];
            entry.stamp = stamp.clone().or(entry.stamp.take());
            return Ok(false);
        }
        let earlier = place.map(|place| self.files.remove(place));
        if self.files.len() >= MAX_FILES {
            return Err(too_many_files());
        }
        let is_twin = |entry: &Entry| {
            let shown = &entry.shown;
            shown.blob == *blob && shown.file.role == file.role && shown.status != FileStatus::Copy
        };
        let is_copy = is_remembered(watching, file) && self.files.iter().any(is_twin);
        let is_news = !is_copy || earlier.is_some();
        let shown = TitleFile {
            file: file.clone(),
            blob: blob.clone(),
            status: if is_copy { FileStatus::Copy } else { FileStatus::Waiting },
            cause: None,
            pushed: stamp.is_none() && !is_copy,
            arrived_at: now,
        };
        let was_in_use =
            |entry: &Entry| entry.has_earlier || entry.shown.status == FileStatus::Read;
        let has_earlier =
            !is_copy && is_remembered(watching, file) && earlier.as_ref().is_some_and(was_in_use);
        // A pushed file keeps the stamp of a pulled one that it replaces, or the next scan would undo it.
        let stamp = stamp.clone().or(earlier.and_then(|entry| entry.stamp));
        self.files.push(Entry { shown, stamp, is_unread: !is_copy, has_earlier });
        if is_news {
            self.progress.fed_at = now;
            self.note_change(file, watching);
        }
        Ok(is_news)
    }

    /// Takes a file out of the title. False when there is no such file.
    pub(super) fn drop_file(&mut self, file: &FileName, watching: &Watching) -> bool {
        let Some(place) = self.files.iter().position(|entry| entry.shown.file == *file) else {
            return false;
        };
        let dropped = self.files.remove(place).shown;
        // Its copies were never read. Without their entries, a scan finds them anew.
        self.files.retain(|entry| {
            entry.shown.status != FileStatus::Copy || entry.shown.blob != dropped.blob
        });
        self.note_change(file, watching);
        true
    }

    fn note_change(&mut self, file: &FileName, watching: &Watching) {
        self.progress.revision += 1;
        // A file that a remembering pack gets whole on every run, such as a preset, says how the others are read.
        if !watching.remembers.is_empty() && !is_remembered(watching, file) {
            self.read_all_again();
        }
    }

    pub(super) fn read_all_again(&mut self) {
        for entry in &mut self.files {
            entry.is_unread = entry.shown.status != FileStatus::Copy;
        }
    }

    /// After the pack has lost its memory.
    pub(super) fn forget_what_was_read(&mut self) {
        self.memory = None;
        self.files.iter_mut().for_each(|entry| entry.has_earlier = false);
        for entry in self.files.iter_mut().filter(|entry| entry.shown.status == FileStatus::Read) {
            entry.shown.status = FileStatus::Waiting;
            entry.is_unread = true;
        }
    }

    pub(super) fn pushed_bytes(&self) -> u64 {
        let pushed = self.files.iter().filter(|entry| entry.shown.pushed);
        pushed.map(|entry| entry.shown.blob.size).sum()
    }
}
