//! The files that a title's earlier runs have read, so that none is parsed twice.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use base64::read::DecoderReader;
use questline_core::monitor::Monitor;
use questline_core::outcome::{Cause, Failure};
use questline_core::watch::{FileFate, FileName};
use questline_input::archive::{Archive, Budget};
use serde::{Deserialize, Serialize};

use super::window::date_of;
use crate::log::{NamedFile, Piece, ReadError, Upload};
use crate::names::MATCHES;

/// Raise it when the types in a piece change, or when files would now be read differently.
/// The router then sends every file again.
const LAYOUT: u8 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Memory {
    pub pieces: BTreeMap<FileName, Piece>,
}

/// What came of each file of a folder.
type Fates = Vec<(FileName, FileFate)>;

/// How new files are read.
pub(super) struct Intake<'a> {
    pub presets: &'a [NamedFile],
    pub map: &'a BTreeMap<String, String>,
    pub monitor: &'a dyn Monitor,
    /// In Unix seconds. Later times are mistakes.
    pub latest_time: i64,
}

/// The router answers this cause by sending every file again.
pub(super) fn lost(problem: impl std::fmt::Display) -> Failure {
    Failure::new(Cause::InputLost, format!("the memory of earlier files is unusable: {problem}"))
}

impl Memory {
    pub(super) fn read(file: File) -> Result<Self, Failure> {
        let mut bytes = Vec::new();
        let mut decoder = DecoderReader::new(BufReader::new(file), &BASE64_STANDARD);
        decoder.read_to_end(&mut bytes).map_err(lost)?;
        match bytes.split_first() {
            Some((&LAYOUT, content)) => postcard::from_bytes(content).map_err(lost),
            _ => Err(lost("another release wrote it")),
        }
    }

    /// A step can attach only text.
    pub(super) fn text(&self) -> Result<String, Failure> {
        let bytes = postcard::to_extend(self, vec![LAYOUT]);
        let bytes = bytes.map_err(|error| Failure::new(Cause::Permanent, error))?;
        Ok(BASE64_STANDARD.encode(bytes))
    }

    /// Reads each file of a folder by itself, so that a bad one costs only its own matches.
    /// Gives what came of each, and the times that the replaced files covered.
    pub(super) fn add_folder(
        &mut self,
        role: &str,
        folder: File,
        intake: &Intake,
    ) -> Result<(Fates, Vec<[i64; 2]>), Failure> {
        let mut fates = Vec::new();
        let mut replaced = Vec::new();
        let has_present = self.pieces.values().any(|piece| piece.span[0] <= intake.latest_time);
        let mut visit = |name: &str, content: &mut dyn Read| {
            let file = FileName { role: role.to_owned(), name: name.to_owned() };
            match intake.piece(&file, content) {
                Ok(piece) if piece.span[0] > intake.latest_time && has_present => {
                    let date = date_of(piece.span[0]);
                    let cause = format!("{name}: all of it is dated in the future, from {date} on");
                    fates.push((file, FileFate::Refused(cause)));
                }
                Ok(piece) => {
                    replaced.extend(self.pieces.insert(file.clone(), piece).map(|old| old.span));
                    fates.push((file, FileFate::Read));
                }
                Err(error @ ReadError::BadInput { .. }) => {
                    // An earlier version stays in use, so that a broken export erases nothing.
                    fates.push((file, FileFate::Refused(error.to_string())));
                }
                Err(error) => return Err(io::Error::other(error)),
            }
            Ok(())
        };
        // The router made this archive, within its own limits.
        let budget = Budget::new(u64::MAX, u64::MAX);
        let walked = Archive::Tar.walk(&mut BufReader::new(folder), &budget, &mut visit);
        walked.map_err(|error| Failure::new(Cause::Transient, error))?;
        Ok((fates, replaced))
    }
}

impl Intake<'_> {
    fn piece(&self, file: &FileName, content: &mut dyn Read) -> Result<Piece, ReadError> {
        let upload = self.upload(&file.name, content);
        let upload = upload.map_err(|source| ReadError::Io { file: file.name.clone(), source })?;
        if file.role == MATCHES {
            Piece::of_log(upload, self.monitor)
        } else {
            Piece::of_tickets(upload, self.monitor)
        }
    }

    fn upload(&self, name: &str, content: &mut dyn Read) -> io::Result<Upload<'_>> {
        let mut copy = tempfile::tempfile()?;
        io::copy(content, &mut copy)?;
        let mut presets = Vec::new();
        for (name, preset) in self.presets {
            let mut preset = preset.try_clone()?;
            preset.rewind()?;
            presets.push((name.clone(), preset));
        }
        Ok(Upload { files: vec![(name.to_owned(), copy)], presets, map: self.map, row_limit: None })
    }
}
