//! Opens archives and compressed files, within limits, and hands each text to its reader.

use std::fs::File;
use std::io::{BufReader, Read, Seek};

use questline_core::monitor::Monitor;
use questline_input::archive::{Archive, Budget};
use questline_input::text;

use super::collector::{Collector, Keeps};
use super::contents::{Spool, text_of};
use super::error::{CorpusError, ReadError};
use super::file_name::{FileName, is_hidden};
use super::format::{self, Format};
use super::options::{ReadOptions, Rules};
use super::passage::Corpus;
use super::skip::SkipReason;
use super::strings::bethesda;
use super::{wiki, word};

const MAX_FILE_MIB: u64 = 1024;
const MAX_TOTAL_MIB: u64 = 4096;
const MAX_FILES: u64 = 500_000;
/// A folder may hold an archive, but that archive may not hold another.
const MAX_ARCHIVE_DEPTH: usize = 2;
/// A corpus with more text has its passages counted before any is kept.
const COUNTED_FIRST_BYTES: u64 = 256 << 20;
const CHUNK_BYTES: u64 = 1 << 20;
const REASONS_SHOWN: usize = 3;
/// An inspection reads this many passages, and this much of a file that can be read in part.
const START_PASSAGES: usize = 5_000;
const START_BYTES: usize = 4 << 20;

/// Reads one file, or a folder packed as a tar archive whose `name` ends in a slash.
/// A corpus without a single passage is an error.
pub(crate) fn read(
    file: File,
    name: &str,
    options: &ReadOptions,
    monitor: &dyn Monitor,
) -> Result<Corpus, CorpusError> {
    let rules = Rules::new(options)?;
    let pass = |keeps| {
        let mut collector = Collector::new(&rules, monitor, keeps);
        let outcome = walk(&mut collector, &file, name);
        (collector, outcome)
    };
    // The passes that keep no text refuse a corpus past a limit before it fills the memory.
    let (Collector { bytes_read, .. }, outcome) = pass(Keeps::Nothing);
    came_to_end(outcome, name)?;
    if bytes_read > COUNTED_FIRST_BYTES {
        came_to_end(pass(Keeps::Count).1, name)?;
    }
    let (collector, outcome) = pass(Keeps::Passages);
    came_to_end(outcome, name)?;
    with_passages(collector.finish(), name)
}

/// As [`read`], but of several files, and it stops early. It also says whether it came to the end.
pub(super) fn read_start(
    uploads: Vec<(String, File)>,
    options: &ReadOptions,
    monitor: &dyn Monitor,
) -> Result<(Corpus, bool), CorpusError> {
    let rules = Rules::new(options)?;
    let mut collector = Collector::new(&rules, monitor, Keeps::Passages);
    collector.enough_passages = Some(START_PASSAGES);
    let mut names = Vec::new();
    for (name, file) in uploads {
        if !came_to_end(walk(&mut collector, &file, &name), &name)? {
            return Ok((collector.finish(), false));
        }
        names.push(name);
    }
    Ok((with_passages(collector.finish(), &names.join(", "))?, true))
}

/// Reads the file from its start.
fn walk(collector: &mut Collector, mut file: &File, name: &str) -> Result<(), ReadError> {
    file.rewind()?;
    let mut bytes = BufReader::new(file);
    let budget = Budget::new(MAX_FILES, MAX_TOTAL_MIB << 20);
    let mut walk = Walk { out: collector, budget: &budget, depth: 0 };
    let is_folder = name.ends_with('/');
    if is_folder { walk.archive(Archive::Tar, &mut bytes, "") } else { walk.file(&mut bytes, name) }
}

fn came_to_end(outcome: Result<(), ReadError>, name: &str) -> Result<bool, CorpusError> {
    match outcome {
        Ok(()) => Ok(true),
        Err(ReadError::Enough) => Ok(false),
        Err(ReadError::Skip(reason)) => Err(CorpusError::BadInput(format!("{name}: {reason}"))),
        Err(ReadError::Fatal(error)) => Err(error),
    }
}

fn with_passages(corpus: Corpus, name: &str) -> Result<Corpus, CorpusError> {
    if !corpus.passages.is_empty() {
        return Ok(corpus);
    }
    let mut message = format!("{name}: no text could be read");
    for skipped in corpus.skipped.iter().take(REASONS_SHOWN) {
        message += &format!("; {}: {}", skipped.name, skipped.reason);
    }
    Err(CorpusError::BadInput(message))
}

struct Walk<'a, 'b> {
    out: &'a mut Collector<'b>,
    budget: &'a Budget,
    /// How many archives are open.
    depth: usize,
}

/// What could be read of a file.
struct Contents {
    bytes: Vec<u8>,
    /// Why the rest was not.
    cut: Option<ReadError>,
}

impl Walk<'_, '_> {
    fn file(&mut self, bytes: &mut dyn Read, path: &str) -> Result<(), ReadError> {
        let name = FileName::of(path);
        let budget = self.budget;
        match name.compression {
            // An archive counts its own bytes.
            Some(compression) if name.extension == "tar" => {
                self.unpacked(&mut compression.unpack(bytes), &name)
            }
            Some(compression) => self.unpacked(&mut budget.meter(compression.unpack(bytes)), &name),
            None => self.unpacked(bytes, &name),
        }
    }

    fn unpacked(&mut self, bytes: &mut dyn Read, name: &FileName) -> Result<(), ReadError> {
        match name.extension.as_str() {
            "tar" => return self.archive(Archive::Tar, bytes, &format!("{}/", name.path)),
            "zip" => return self.archive(Archive::Zip, bytes, &format!("{}/", name.path)),
            "docx" => return self.word_document(bytes, name),
            extension => format::needs_conversion(extension).map_or(Ok(()), Err)?,
        }
        // A file that the user named is tried whatever its name.
        if self.depth > 0 {
            name.check_in_folder()?;
        }
        let Contents { mut bytes, cut } = self.contents(bytes, name)?;
        if self.out.keeps == Keeps::Nothing {
            return Ok(());
        }
        if name.may_be_binary() && bethesda::is_table(&bytes) {
            let read = |out: &mut Collector| bethesda::read(&bytes, &name.extension, out);
            return self.out.file(name.path, "bethesda-strings", read);
        }
        if cut.is_some() {
            bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').unwrap_or(0));
        }
        let text = match text_of(bytes) {
            Ok(text) => text,
            Err(reason) => return Err(cut.unwrap_or(reason.into())),
        };
        self.text(&text, name, cut)
    }

    fn text(
        &mut self,
        text: &str,
        name: &FileName,
        cut: Option<ReadError>,
    ) -> Result<(), ReadError> {
        let is_as_named = Format::is_borne_out(&name.extension, text);
        if self.depth > 0 && !is_as_named {
            return Err(SkipReason::Unsupported { extension: name.extension.clone() }.into());
        }
        let named = name.format().filter(|_| is_as_named);
        let format = match Format::of_text(named, text) {
            Format::Plain if named.is_none() && !name.extension.is_empty() => Format::Unknown,
            format => format,
        };
        if let Some(namespace) = name.unread_namespace(format) {
            return Err(SkipReason::NotAnArticle { namespace }.into());
        }
        // Only a dump is worth reading when its end is lost.
        if format != Format::WikiDump && matches!(cut, Some(ReadError::Skip(_))) {
            return cut.map_or(Ok(()), Err);
        }
        self.out.file(name.path, format.name(), |out| format.read(text, &name.title(), out))?;
        match cut {
            Some(ReadError::Skip(reason)) => self.out.skip_file(name.path, reason),
            Some(stop) => return Err(stop),
            None => {}
        }
        Ok(())
    }

    fn archive(
        &mut self,
        kind: Archive,
        bytes: &mut dyn Read,
        prefix: &str,
    ) -> Result<(), ReadError> {
        if self.depth == MAX_ARCHIVE_DEPTH {
            return Err(SkipReason::NestedArchive.into());
        }
        self.depth += 1;
        let budget = self.budget;
        let outcome = kind.walk(bytes, budget, &mut |inner: &str, entry: &mut dyn Read| {
            self.out.check()?;
            let path = format!("{prefix}{inner}");
            let outcome = if is_hidden(inner) {
                Err(SkipReason::Hidden.into())
            } else {
                self.file(entry, &path)
            };
            if let Err(ReadError::Skip(reason)) = outcome {
                self.out.skip_file(&path, reason);
                return Ok(());
            }
            outcome
        });
        self.depth -= 1;
        outcome
    }

    fn word_document(&mut self, bytes: &mut dyn Read, name: &FileName) -> Result<(), ReadError> {
        let mut parts = word::Parts::default();
        Archive::Zip.walk(bytes, self.budget, &mut |inner: &str, entry: &mut dyn Read| {
            if word::PARTS.contains(&inner) {
                let contents = self.contents(entry, name)?;
                contents.cut.map_or(Ok(()), Err)?;
                parts.insert(inner.to_owned(), text_of(contents.bytes)?);
            }
            Ok::<(), ReadError>(())
        })?;
        if self.out.keeps == Keeps::Nothing {
            return Ok(());
        }
        if !parts.contains_key(word::BODY) {
            return Err(SkipReason::Damaged { cause: format!("it has no {}", word::BODY) }.into());
        }
        self.out.file(name.path, "docx", |out| word::read(&parts, &name.title(), out))
    }

    fn contents(&mut self, stream: &mut dyn Read, name: &FileName) -> Result<Contents, ReadError> {
        let mut spool = Spool::default();
        let mut chunk = Vec::new();
        let mut size = 0;
        let cut = loop {
            self.out.check()?;
            chunk.clear();
            let outcome = stream.take(CHUNK_BYTES).read_to_end(&mut chunk).map_err(ReadError::from);
            size += chunk.len();
            if self.out.keeps != Keeps::Nothing {
                spool.push(&chunk)?;
            }
            match outcome {
                Ok(0) => break None,
                Ok(_) => {}
                Err(damage @ ReadError::Skip(_)) => break Some(damage),
                Err(stop) => return Err(stop),
            }
            if size as u64 > MAX_FILE_MIB << 20 {
                return Err(SkipReason::TooLarge { mebibytes: MAX_FILE_MIB }.into());
            }
            // No text, even in UTF-16, has four zero bytes in a row.
            if !name.may_be_binary() && chunk.windows(4).take(4096).any(|run| run == [0; 4]) {
                return Err(SkipReason::Binary.into());
            }
            if self.out.enough_passages.is_some()
                && size == START_BYTES
                && reads_in_part(name, spool.start())
            {
                break Some(ReadError::Enough);
            }
        };
        self.out.bytes_read += size as u64;
        Ok(Contents { bytes: spool.into_bytes()?, cut })
    }
}

/// Whether the start of a file reads as it does in the whole.
fn reads_in_part(name: &FileName, start: &[u8]) -> bool {
    let is_utf8 = !start.contains(&0);
    is_utf8
        && (name.format() == Some(Format::JsonLines)
            || wiki::is_dump(&text::decode_lossy(start, None)))
}
