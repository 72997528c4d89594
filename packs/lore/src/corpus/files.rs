//! Opens archives and compressed files, within limits, and hands each text to its reader.

use std::fs::File;
use std::io::{self, BufReader, Read};

use questline_core::monitor::Monitor;
use questline_input::Compression;
use questline_input::text::{self, TextError};

use super::collector::Collector;
use super::error::{CorpusError, ReadError};
use super::format::{self, Format};
use super::passage::Corpus;
use super::skip::SkipReason;

const MAX_FILE_MIB: u64 = 1024;
const MAX_TOTAL_MIB: u64 = 4096;
const MAX_FILES: usize = 500_000;
/// A folder may hold an archive, but that archive may not hold another.
const MAX_ARCHIVE_DEPTH: usize = 2;
const LICENCE_NAMES: [&str; 4] = ["license", "licence", "copying", "copyright"];

/// Reads one file, or a folder packed as a tar archive whose `name` ends in a slash.
/// A corpus without a single passage is an error.
pub(crate) fn read(file: File, name: &str, monitor: &dyn Monitor) -> Result<Corpus, CorpusError> {
    let mut collector = Collector::new(monitor);
    let mut bytes = BufReader::new(file);
    let mut walk =
        Walk { out: &mut collector, files: 0, bytes_left: MAX_TOTAL_MIB << 20, depth: 0 };
    let is_folder = name.ends_with('/');
    let outcome =
        if is_folder { walk.archive(&mut bytes, "") } else { walk.file(&mut bytes, name) };
    match outcome {
        Ok(()) => collector.finish(name),
        Err(ReadError::Skip(reason)) => Err(CorpusError::BadInput(format!("{name}: {reason}"))),
        Err(ReadError::Fatal(error)) => Err(error),
    }
}

struct Walk<'a, 'b> {
    out: &'a mut Collector<'b>,
    files: usize,
    bytes_left: u64,
    depth: usize,
}

impl Walk<'_, '_> {
    fn file(&mut self, bytes: &mut dyn Read, path: &str) -> Result<(), ReadError> {
        let (stem, extension) = stem_and_extension(path);
        match extension.as_str() {
            "tgz" => self.contents(&mut Compression::Gzip.unpack(bytes), path, stem, "tar"),
            "gz" => {
                let (stem, extension) = stem_and_extension(stem);
                self.contents(&mut Compression::Gzip.unpack(bytes), path, stem, &extension)
            }
            _ => self.contents(bytes, path, stem, &extension),
        }
    }

    fn contents(
        &mut self,
        bytes: &mut dyn Read,
        path: &str,
        stem: &str,
        extension: &str,
    ) -> Result<(), ReadError> {
        if extension == "tar" {
            return self.archive(bytes, &format!("{path}/"));
        }
        let named = Format::of_extension(extension);
        if let Some(reason) = format::needs_conversion(extension) {
            return Err(reason.into());
        }
        // A file that the user named is tried whatever its name.
        if self.depth > 0 {
            if named.is_none() && !extension.is_empty() {
                return Err(SkipReason::Unsupported { extension: extension.to_owned() }.into());
            }
            if LICENCE_NAMES.contains(&stem.to_lowercase().as_str()) {
                return Err(SkipReason::Licence.into());
            }
        }
        let text = self.text(bytes)?;
        let format = Format::of_text(named, &text);
        self.out.file(path, |out| format.read(&text, stem, out))
    }

    fn archive(&mut self, bytes: &mut dyn Read, prefix: &str) -> Result<(), ReadError> {
        if self.depth == MAX_ARCHIVE_DEPTH {
            return Err(SkipReason::NestedArchive.into());
        }
        self.depth += 1;
        let outcome = self.entries(bytes, prefix);
        self.depth -= 1;
        outcome
    }

    fn entries(&mut self, bytes: &mut dyn Read, prefix: &str) -> Result<(), ReadError> {
        let is_packed = !prefix.is_empty();
        let limit = if is_packed { MAX_TOTAL_MIB << 20 } else { u64::MAX };
        let mut archive = tar::Archive::new(bytes.take(limit));
        for entry in archive.entries().map_err(damaged)? {
            self.out.check()?;
            let mut entry = entry.map_err(damaged)?;
            self.files += 1;
            if self.files > MAX_FILES {
                return Err(too_large(&format!("{MAX_FILES} files")));
            }
            if is_packed {
                // A skipped entry is unpacked too, to reach the next.
                self.count_bytes(entry.size())?;
            }
            if !entry.header().entry_type().is_file() {
                continue;
            }
            let inner = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let path = format!("{prefix}{}", inner.trim_start_matches("./"));
            let outcome = if inner.split('/').any(is_hidden) {
                Err(SkipReason::Hidden.into())
            } else {
                self.file(&mut entry, &path)
            };
            match outcome {
                Err(ReadError::Skip(reason)) => self.out.skip_file(&path, reason),
                other => other?,
            }
        }
        Ok(())
    }

    fn text(&mut self, bytes: &mut dyn Read) -> Result<String, ReadError> {
        let mut raw = Vec::new();
        loop {
            self.out.check()?;
            let read = bytes.take(1 << 20).read_to_end(&mut raw).map_err(damaged)?;
            self.count_bytes(read as u64)?;
            if read == 0 {
                break;
            }
            if raw.len() as u64 > MAX_FILE_MIB << 20 {
                return Err(SkipReason::TooLarge { mebibytes: MAX_FILE_MIB }.into());
            }
            // No text, even in UTF-16, has four zero bytes in a row.
            if raw[raw.len() - read..].windows(4).take(4096).any(|bytes| bytes == [0; 4]) {
                return Err(SkipReason::Binary.into());
            }
        }
        let text = text::decode(&raw).map_err(not_text)?;
        Ok(if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into_owned()
        })
    }

    fn count_bytes(&mut self, bytes: u64) -> Result<(), ReadError> {
        let left = self.bytes_left.checked_sub(bytes);
        self.bytes_left = left.ok_or_else(|| too_large(&format!("{MAX_TOTAL_MIB} MiB")))?;
        Ok(())
    }
}

fn stem_and_extension(path: &str) -> (&str, String) {
    let name = path.rsplit('/').next().unwrap_or(path);
    match name.rsplit_once('.') {
        // "Dr. Vale" has no extension.
        Some((stem, extension)) if !extension.contains(' ') => (stem, extension.to_lowercase()),
        _ => (name, String::new()),
    }
}

fn is_hidden(name: &str) -> bool {
    name == "__MACOSX" || (name.starts_with('.') && name != "." && name != "..")
}

fn not_text(error: TextError) -> SkipReason {
    match error {
        TextError::NotText { line } => SkipReason::NotUtf8 { line },
        other => SkipReason::Damaged { cause: other.to_string() },
    }
}

fn damaged(error: io::Error) -> ReadError {
    SkipReason::Damaged { cause: error.to_string() }.into()
}

fn too_large(limit: &str) -> ReadError {
    let message = format!("the corpus unpacks to more than {limit}; give a part of it");
    ReadError::Fatal(CorpusError::BadInput(message))
}
