//! One file of a watched title, read once and then joined with the others on every run.

use std::io::{BufReader, BufWriter};

use questline_core::monitor::Monitor;
use questline_input::table::Fault;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::log::assembly;
use crate::log::error::ReadError;
use crate::log::joining::{Joiner, SameId};
use crate::log::raw_log::RawLog;
use crate::log::read::{read_one_log, read_one_of_tickets};
use crate::log::source::upload::Upload;
use crate::log::summary::{ReadSummary, as_json};
use crate::match_log::MatchLog;
use crate::tickets::Tickets;

const NO_TIMES: &str = "its rows have no times, which a title's history needs; name their column with --map played_at=COLUMN";

/// A file's matches or tickets as they were parsed, compressed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Piece {
    /// The Unix seconds of its first and its last match or ticket.
    pub span: [i64; 2],
    packed: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct ReadTickets {
    tickets: Tickets,
    #[serde(with = "as_json")]
    summary: ReadSummary,
}

impl Piece {
    pub(crate) fn of_log(upload: Upload<'_>, monitor: &dyn Monitor) -> Result<Self, ReadError> {
        let name = upload.name();
        let read = || {
            let raw = read_one_log(upload, monitor)?;
            let starts = raw.matches.iter().filter_map(|game| Some(game.times?.0.div_euclid(1000)));
            let span = starts.clone().min().zip(starts.max());
            let (first, last) = span.ok_or_else(|| NO_TIMES.to_owned())?;
            let piece = Self::pack([first, last], &raw)?;
            // A file that cannot be a log by itself must not spoil the others.
            assembly::assemble(raw, monitor)?;
            Ok(piece)
        };
        read().map_err(|fault| ReadError::new(fault, &name))
    }

    pub(crate) fn of_tickets(upload: Upload<'_>, monitor: &dyn Monitor) -> Result<Self, ReadError> {
        let name = upload.name();
        let read = || {
            let (tickets, summary) = read_one_of_tickets(upload, monitor)?;
            let ends = [tickets.enqueued_at.first(), tickets.enqueued_at.last()];
            let span = ends.map(|time| time.copied().unwrap_or_default() as i64);
            Self::pack(span, &ReadTickets { tickets, summary })
        };
        read().map_err(|fault| ReadError::new(fault, &name))
    }

    fn pack(span: [i64; 2], content: &impl Serialize) -> Result<Self, Fault> {
        let encoder = BufWriter::new(zstd::Encoder::new(Vec::new(), 0)?);
        let encoder = postcard::to_io(content, encoder).map_err(std::io::Error::other)?;
        let packed = encoder.into_inner().map_err(|error| error.into_error())?.finish()?;
        Ok(Self { span, packed })
    }

    fn unpack<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        let bytes = zstd::decode_all(BufReader::new(&self.packed[..]))?;
        Ok(postcard::from_bytes(&bytes).map_err(std::io::Error::other)?)
    }
}

/// One log from pieces in their order of arrival. Of two matches with one id, the later piece's stands.
pub(crate) fn join_logs(
    pieces: &[&Piece],
    name: &str,
    monitor: &dyn Monitor,
) -> Result<(MatchLog, ReadSummary), ReadError> {
    let join = || {
        let mut joiner = Joiner::new(SameId::Correction);
        let mut parts = 0;
        for piece in pieces {
            monitor.check()?;
            let mut raw: RawLog = piece.unpack()?;
            // Each piece numbered its files from zero.
            let first_part = parts;
            for game in &mut raw.matches {
                game.part += first_part;
                parts = parts.max(game.part + 1);
            }
            joiner.add(raw)?;
        }
        assembly::assemble(joiner.finish(), monitor)
    };
    join().map_err(|fault| ReadError::new(fault, name))
}

/// One set of tickets from pieces.
pub(crate) fn join_tickets(
    pieces: &[&Piece],
    name: &str,
) -> Result<(Tickets, ReadSummary), ReadError> {
    let mut sets = Vec::new();
    let mut summary: Option<ReadSummary> = None;
    for piece in pieces {
        let read: ReadTickets = piece.unpack().map_err(|fault| ReadError::new(fault, name))?;
        sets.push(read.tickets);
        match &mut summary {
            Some(summary) => summary.absorb(read.summary),
            None => summary = Some(read.summary),
        }
    }
    Ok((Tickets::joined(&sets), summary.unwrap_or_default()))
}
