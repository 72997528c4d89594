//! A run's match log and tickets, from its files or from a watched title's.

use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;
use questline_messages::{Language, messages};
use questline_report::label_text;

use crate::findings::FileRead;
use crate::log::{ReadError, ReadSummary, Upload, WARNINGS, read_log, read_tickets, take_files};
use crate::match_log::{MatchLog, TimePrecision};
use crate::names::{MATCHES, PRESET, TICKETS};
use crate::tickets::Tickets;
use crate::watch::Watched;

messages!(mod text = "analysis");

/// Past this, the report opens with a limitation.
const MAX_UNUSABLE_SHARE: f64 = 0.25;

/// Each is `None` when the run has no such file.
pub(super) struct Files {
    pub log: Option<MatchLog>,
    pub log_read: Option<FileRead>,
    pub tickets: Option<Tickets>,
    pub tickets_read: Option<FileRead>,
    pub watched: Option<Watched>,
}

impl Files {
    pub(super) fn read(context: &mut StepContext) -> Result<Self, Failure> {
        let mut watched = Watched::open(context)?;
        let (log, tickets) = match &mut watched {
            Some(watched) => {
                let name = context.run().spec.request.title.clone().unwrap_or_default();
                let log = watched.log(context, &name)?;
                let tickets = watched.tickets(&name)?;
                let tickets = tickets.map(|tickets| described(context, name.clone(), tickets));
                (Some(described(context, name, log)), tickets)
            }
            None => (read(context, MATCHES, read_log)?, read(context, TICKETS, read_tickets)?),
        };
        let (log, mut log_read) = log.unzip();
        let (tickets, tickets_read) = tickets.unzip();
        if let Some(log_read) = &mut log_read {
            log_read.period = log.as_ref().and_then(period);
        }
        Ok(Self { log, log_read, tickets, tickets_read, watched })
    }
}

type Reader<T> = fn(Upload<'_>, &dyn Monitor) -> Result<(T, ReadSummary), ReadError>;

/// `None` when the run has no file in this role.
fn read<T>(
    context: &mut StepContext,
    role: &str,
    reader: Reader<T>,
) -> Result<Option<(T, FileRead)>, Failure> {
    let files = take_files(context, role);
    if files.is_empty() {
        return Ok(None);
    }
    let presets = take_files(context, PRESET);
    let upload = Upload { files, presets, map: &context.run().spec.request.map, row_limit: None };
    let name = upload.name();
    let content = reader(upload, context.monitor())?;
    Ok(Some(described(context, name, content)))
}

/// Says how the content was read, and limits the report when much of it was unusable.
fn described<T>(
    context: &mut StepContext,
    name: String,
    (content, reading): (T, ReadSummary),
) -> (T, FileRead) {
    let unusable = reading.unusable_rows();
    if unusable as f64 > MAX_UNUSABLE_SHARE * reading.rows as f64 {
        let limit = text::UnusableRows { unusable: &unusable, rows: &reading.rows, file: &name };
        context.limit(Level::Partial, limit.text(context.language()));
    }
    let in_english = |warning| label_text(WARNINGS, warning, Language::En);
    let read = FileRead {
        name,
        dropped_rows: reading.dropped.values().sum(),
        messages: reading.warnings.iter().map(in_english).collect(),
        reading,
        period: None,
    };
    (content, read)
}

fn period(log: &MatchLog) -> Option<[i64; 2]> {
    if log.time_precision == TimePrecision::None {
        return None;
    }
    Some([*log.played_at.first()?, *log.played_at.last()?])
}
