//! The tables inside an upload: its folders, archives, sheets and databases, unpacked to one temporary file.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};

use questline_core::monitor::Monitor;

use super::fault::Fault;
use super::sqlite::{Database, TableInfo};
use super::workbook::{self, Workbook};
use crate::archive::{self, Archive, Budget};
use crate::{Compression, FileRange};

const MAX_ENTRIES: u64 = 1_000_000;
const MAX_UNPACKED_BYTES: u64 = 16 << 30;
/// Enough for a folder that holds a compressed tar of workbooks.
const MAX_DEPTH: usize = 4;
/// What Spark, Delta and macOS leave beside the data.
const BOOKKEEPING: [&str; 9] = [
    "_SUCCESS",
    "_metadata",
    "_common_metadata",
    "_delta_log",
    "_temporary",
    "_started_",
    "_committed_",
    "__MACOSX",
    "~$",
];

/// What a part's bytes are, or were made from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PartKind {
    /// CSV, JSON, PGN, or something unknown.
    Text,
    /// A Parquet file.
    Parquet,
    /// A workbook's sheet, as CSV.
    Sheet,
    /// The result of a query on a database, as CSV.
    Query,
}

/// One file, sheet or query result.
#[derive(Debug, Clone)]
pub struct Part {
    /// The upload's name, and then the path inside it.
    pub name: String,
    /// What the bytes are.
    pub kind: PartKind,
    /// The bytes, which only text may still have compressed.
    pub bytes: FileRange,
    /// How they are compressed.
    pub compression: Option<Compression>,
    /// Whether it was found inside something else, and not named by the user.
    pub is_inner: bool,
}

/// Given a database's tables, the query to read it by.
pub type ChooseQuery<'a> = &'a dyn Fn(&[TableInfo]) -> Result<String, String>;

/// Collects the parts of one or more uploads, within one budget.
pub struct Unpacker<'a> {
    sheet: Option<&'a str>,
    choose_query: ChooseQuery<'a>,
    monitor: &'a dyn Monitor,
    max_parts: usize,
    max_query_rows: u64,
    spool: Option<FileRange>,
    parts: Vec<Part>,
}

/// What a file's first bytes, once unpacked, say that it is.
enum Content {
    Text,
    Parquet,
    Database,
    OldWorkbook,
    Archive(Archive),
}

impl Content {
    fn of(name: &str, opening: &[u8], is_inner: bool) -> Self {
        // Other old Office files share a workbook's container, and may lie in a folder.
        let may_be_workbook = !is_inner || name.to_lowercase().contains(".xl");
        match Archive::of_opening(opening) {
            _ if name.ends_with('/') => Self::Archive(Archive::Tar),
            Some(archive) => Self::Archive(archive),
            None if opening.starts_with(b"PAR1") => Self::Parquet,
            None if opening.starts_with(b"SQLite format 3\0") => Self::Database,
            None if opening.starts_with(b"\xd0\xcf\x11\xe0") && may_be_workbook => {
                Self::OldWorkbook
            }
            None => Self::Text,
        }
    }
}

/// Why the walk through an archive ended early.
enum Stop {
    HasEnough,
    Fault(Fault),
}

impl<E: Into<Fault>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Fault(error.into())
    }
}

impl<'a> Unpacker<'a> {
    /// Of a workbook it takes the named `sheet`, or else every sheet.
    pub fn new(
        sheet: Option<&'a str>,
        choose_query: ChooseQuery<'a>,
        monitor: &'a dyn Monitor,
    ) -> Self {
        Self {
            sheet,
            choose_query,
            monitor,
            max_parts: usize::MAX,
            max_query_rows: u64::MAX,
            spool: None,
            parts: Vec::new(),
        }
    }

    /// Stops early, for a quick look.
    pub fn at_most(self, max_parts: usize, max_query_rows: u64) -> Self {
        Self { max_parts, max_query_rows, ..self }
    }

    /// The parts of each upload in turn. A name that ends in a slash is that of a folder, sent as a tar archive.
    pub fn unpack(mut self, uploads: Vec<(String, File)>) -> Result<Vec<Part>, Fault> {
        let budget = Budget::new(MAX_ENTRIES, MAX_UNPACKED_BYTES);
        for (name, file) in uploads {
            let first = self.parts.len();
            let outcome = self.add(&name, FileRange::new(file)?, 0, &budget);
            // Archives list their files in any order, and ties in time are settled by the order of rows.
            if self.parts[first..].iter().all(|part| part.kind != PartKind::Sheet) {
                self.parts[first..].sort_by_cached_key(|part| natural_order(&part.name));
            }
            match outcome {
                Ok(()) => {}
                Err(Stop::HasEnough) => break,
                Err(Stop::Fault(fault)) => return Err(fault.in_file(&name)),
            }
        }
        Ok(self.parts)
    }

    fn add(
        &mut self,
        name: &str,
        bytes: FileRange,
        depth: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let compression = Compression::of_opening(&opening(bytes.clone())?);
        let is_inner = depth > 0;
        let part = |kind| Part {
            name: name.to_owned(),
            kind,
            bytes: bytes.clone(),
            compression,
            is_inner,
        };
        match Content::of(name, &opening(unpacked(&bytes, compression))?, is_inner) {
            Content::Text => self.parts.push(part(PartKind::Text)),
            Content::Parquet if compression.is_none() => self.parts.push(part(PartKind::Parquet)),
            _ if depth >= MAX_DEPTH => {
                return Err(format!(
                    "archives nest deeper than the limit of {MAX_DEPTH}; unpack them"
                )
                .into());
            }
            Content::Archive(Archive::Tar) => {
                let mut add = |path: &str, entry: &mut dyn Read| {
                    self.add_entry(name, path, entry, depth, budget)
                };
                Archive::Tar.walk(&mut unpacked(&bytes, compression), budget, &mut add)?;
            }
            Content::Database if compression.is_none() => {
                self.add_query(name, &Database::open(bytes)?, depth, budget)?
            }
            Content::OldWorkbook if compression.is_none() => {
                self.add_sheets(name, Workbook::open_xls(bytes)?, budget)?
            }
            Content::Archive(Archive::Zip) if compression.is_none() => {
                self.add_zip(name, bytes, depth, budget)?
            }
            // The rest are not read as streams, so they are unpacked first.
            _ => {
                let mut stream = budget.meter(unpacked(&bytes, compression));
                let plain = self.spooled(|out| Ok(io::copy(&mut stream, out).map(drop)?))?;
                self.add(name, plain, depth, budget)?;
            }
        }
        Ok(())
    }

    fn add_zip(
        &mut self,
        name: &str,
        bytes: FileRange,
        depth: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if workbook::is_zipped_workbook(bytes.clone()) {
            return Ok(self.add_sheets(name, Workbook::open_zipped(bytes)?, budget)?);
        }
        archive::walk_zip(bytes, budget, &mut |path, entry| {
            self.add_entry(name, path, entry, depth, budget)
        })
    }

    fn add_entry(
        &mut self,
        archive: &str,
        path: &str,
        entry: &mut dyn Read,
        depth: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.monitor.check()?;
        if self.parts.len() >= self.max_parts {
            return Err(Stop::HasEnough);
        }
        if path.split('/').any(is_bookkeeping) {
            return Ok(());
        }
        let name = format!("{}/{path}", archive.trim_end_matches('/'));
        let bytes = self.spooled(|out| Ok(io::copy(entry, out).map(drop)?))?;
        self.add(&name, bytes, depth + 1, budget).map_err(|stop| match stop {
            Stop::Fault(fault) => Stop::Fault(fault.in_file(&name)),
            Stop::HasEnough => stop,
        })
    }

    fn add_sheets(
        &mut self,
        name: &str,
        mut workbook: Workbook,
        budget: &Budget,
    ) -> Result<(), Fault> {
        let all = workbook.sheet_names();
        let is_wanted = |sheet: &&String| {
            self.sheet.is_none_or(|wanted| wanted.to_lowercase() == sheet.trim().to_lowercase())
        };
        let wanted: Vec<_> = all.iter().filter(is_wanted).collect();
        if wanted.is_empty() {
            return Err(
                format!("there is no such sheet. The sheets are: {}", all.join(", ")).into()
            );
        }
        for sheet in wanted {
            self.monitor.check()?;
            let bytes =
                self.spooled(|out| workbook.write_csv(sheet, &mut Spending { out, budget }))?;
            if bytes.size() > 0 {
                let name = format!("{name}/{sheet}");
                self.parts.push(Part {
                    name,
                    kind: PartKind::Sheet,
                    bytes,
                    compression: None,
                    is_inner: true,
                });
            }
        }
        Ok(())
    }

    fn add_query(
        &mut self,
        name: &str,
        database: &Database,
        depth: usize,
        budget: &Budget,
    ) -> Result<(), Fault> {
        let query = (self.choose_query)(&database.tables()?)?;
        let max_rows = self.max_query_rows;
        let monitor = self.monitor;
        let bytes = self.spooled(|out| {
            database.write_csv(&query, max_rows, &mut Spending { out, budget }, monitor)
        })?;
        self.parts.push(Part {
            name: name.to_owned(),
            kind: PartKind::Query,
            bytes,
            compression: None,
            is_inner: depth > 0,
        });
        Ok(())
    }

    /// The bytes that `write` writes, kept at the end of the temporary file.
    fn spooled(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Fault>,
    ) -> Result<FileRange, Fault> {
        let spool = match self.spool.take() {
            Some(spool) => spool,
            None => FileRange::new(tempfile::tempfile()?)?,
        };
        let spool = self.spool.insert(spool);
        let start = spool.size();
        let mut out = BufWriter::with_capacity(1 << 16, Appending(spool));
        write(&mut out)?;
        out.flush()?;
        drop(out);
        Ok(spool.slice(start, u64::MAX))
    }
}

struct Appending<'a>(&'a mut FileRange);

impl Write for Appending<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.append(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Spends from the budget what is written.
struct Spending<'a> {
    out: &'a mut dyn Write,
    budget: &'a Budget,
}

impl Write for Spending<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.spend_bytes(bytes.len() as u64)?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn unpacked(bytes: &FileRange, compression: Option<Compression>) -> Box<dyn Read> {
    match compression {
        Some(compression) => compression.unpack(bytes.clone()),
        None => Box::new(bytes.clone()),
    }
}

fn opening(bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut opening = Vec::new();
    bytes.take(512).read_to_end(&mut opening)?;
    Ok(opening)
}

/// Whether a file or a folder of this name is hidden, or is left beside the data by a program.
pub fn is_bookkeeping(name: &str) -> bool {
    let is_hidden = name.starts_with('.') && name != "..";
    is_hidden
        || name == "Thumbs.db"
        || name == "desktop.ini"
        || BOOKKEEPING.iter().any(|start| name.starts_with(start))
}

/// A key that puts `day-2` before `day-10`.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
}
