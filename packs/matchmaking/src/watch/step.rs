//! A title's part of core analysis: before the audit it joins the files, and after it, it attaches the reading.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::BufReader;
use std::ops::Range;

use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::outcome::{Cause, Failure};
use questline_core::request::RunRequest;
use questline_core::watch::{
    BRIEF_ROLE, Brief, FileFate, FileName, MEMORY_FILE, MEMORY_ROLE, READING_FILE, Reading,
};
use questline_messages::messages;

use super::memory::{Intake, Memory, lost};
use super::metric::Metric;
use super::scope::Scope;
use super::stays::Stays;
use super::window::{self, DAY, date_of, indexes_within, start_of};
use super::worsened::Worsened;
use super::{history, marks, signals};
use crate::abuse::Abuse;
use crate::comparison::Side;
use crate::log::{Piece, ReadSummary, join_logs, join_tickets, take_files};
use crate::match_log::MatchLog;
use crate::names::{MATCHES, PRESET, TICKETS};
use crate::quality::Yardstick;
use crate::question::{Asked, WHERE};
use crate::rating;
use crate::thresholds::Thresholds;
use crate::tickets::Tickets;

messages!(mod text = "watch_notes");

/// Later matches still sharpen the figures of this many days, so each run measures them again.
const UNSETTLED_DAYS: i64 = 14;

/// A title's files, joined.
pub(crate) struct Watched {
    brief: Brief,
    memory: Memory,
    fates: Vec<(FileName, FileFate)>,
    /// The times that new, replaced and dropped files of matches cover.
    changed: Vec<[i64; 2]>,
    window: Range<i64>,
    /// Every match up to the window's end, when some are older than the window and not yet in the history.
    longer_log: Option<MatchLog>,
}

/// What the audit of a title's window has worked out.
pub(crate) struct Audited<'a> {
    pub log: &'a MatchLog,
    pub tickets: Option<&'a Tickets>,
    pub yardstick: &'a Yardstick,
    pub abuse: &'a Abuse,
    pub thresholds: &'a Thresholds,
}

impl Watched {
    /// Reads the new files into the memory. `None` when the run is not a title's.
    pub(crate) fn open(context: &mut StepContext) -> Result<Option<Self>, Failure> {
        let Some((_, brief)) = context.take_file(BRIEF_ROLE) else { return Ok(None) };
        let brief: Brief = serde_json::from_reader(BufReader::new(brief))
            .map_err(|error| Failure::new(Cause::Permanent, error))?;
        let memory = context.take_file(MEMORY_ROLE).map(|(_, file)| Memory::read(file));
        let mut memory = memory.transpose()?.unwrap_or_default();
        let wanted: HashSet<_> = brief.files.iter().collect();
        let dropped = memory.pieces.extract_if(.., |name, _| !wanted.contains(name));
        let mut changed: Vec<_> = dropped.map(|(_, piece)| piece.span).collect();

        let presets = take_files(context, PRESET);
        let map = &context.run().spec.request.map;
        let latest_time = brief.now.timestamp() + window::LEAD;
        let intake = Intake { presets: &presets, map, monitor: context.monitor(), latest_time };
        let mut fates = Vec::new();
        for role in [MATCHES, TICKETS] {
            if let Some((_, folder)) = context.take_file(role) {
                let (of_role, replaced) = memory.add_folder(role, folder, &intake)?;
                fates.extend(of_role);
                changed.extend(replaced);
            }
        }
        changed.extend(fates.iter().filter_map(|(name, _)| Some(memory.pieces.get(name)?.span)));
        let given: HashSet<_> = fates.iter().map(|(name, _)| name).collect();
        let is_missing =
            |name: &&FileName| !memory.pieces.contains_key(name) && !given.contains(name);
        if let Some(missing) = brief.files.iter().find(is_missing) {
            return Err(lost(format_args!("it lacks {}", missing.name)));
        }
        Ok(Some(Self { brief, memory, fates, changed, window: 0..0, longer_log: None }))
    }

    pub(crate) fn window_days(&self) -> u32 {
        self.brief.window_days
    }

    /// In the order of arrival.
    fn pieces(&self, role: &str) -> Vec<&Piece> {
        let names = self.brief.files.iter().filter(|file| file.role == role);
        names.filter_map(|name| self.memory.pieces.get(name)).collect()
    }

    /// The matches of the window, and how they were read.
    pub(crate) fn log(
        &mut self,
        context: &mut StepContext,
        name: &str,
    ) -> Result<(MatchLog, ReadSummary), Failure> {
        let pieces = self.pieces(MATCHES);
        if pieces.is_empty() {
            return Err(Failure::new(Cause::BadInput, self.why_no_matches()));
        }
        let (whole, mut summary) = join_logs(&pieces, name, context.monitor())?;
        self.window = window::of(&whole, self.brief.window_days, self.brief.now.timestamp());
        let up_to =
            |start| indexes_within(&whole.played_at, |&time| time, &(start..self.window.end));
        let not_ahead = up_to(i64::MIN);
        let ahead = whole.match_count() - not_ahead.len();
        if ahead > 0 {
            let note = text::FutureMatches { matches: &ahead };
            context.limit(Level::Partial, note.text(context.language()));
        }
        let has_older = whole.played_at[0] < self.window.start;
        let mut older = whole.played_at.iter().take_while(|&&time| time < self.window.start);
        let known =
            self.brief.history.map_or(0..0, |[first, last]| start_of(first)..start_of(last) + DAY);
        let is_changed =
            |time| self.changed.iter().any(|&[first, last]| (first..=last).contains(time));
        if older.any(|time| !known.contains(time) || is_changed(time)) {
            self.longer_log = Some(whole.select(&not_ahead));
        }
        let log =
            if has_older || ahead > 0 { whole.select(&up_to(self.window.start)) } else { whole };
        summary.matches = log.match_count() as u64;
        summary.players = log.players.len() as u64;
        Ok((log, summary))
    }

    fn why_no_matches(&self) -> String {
        let refusal = self.fates.iter().find_map(|(file, fate)| match fate {
            FileFate::Refused(cause) if file.role == MATCHES => Some(cause.clone()),
            _ => None,
        });
        refusal.unwrap_or_else(|| "the title has no file of matches that can be read".to_owned())
    }

    /// The tickets of the window. Call it after [`Self::log`].
    pub(crate) fn tickets(&self, name: &str) -> Result<Option<(Tickets, ReadSummary)>, Failure> {
        let (all, summary) = join_tickets(&self.pieces(TICKETS), name)?;
        let within = indexes_within(&all.enqueued_at, |&time| time as i64, &self.window);
        Ok((!within.is_empty()).then(|| (all.select(&within), summary)))
    }

    /// Attaches the reading, and the memory for the next run. Gives what the report must mention.
    pub(crate) fn finish(
        mut self,
        context: &mut StepContext,
        audited: &Audited,
    ) -> Result<Vec<Worsened>, Failure> {
        let request = &context.run().spec.request;
        let scope = scope(request, audited.log, audited.yardstick, audited.tickets)?;
        let mut reading = self.reading(&scope, audited);
        if let Some(log) = &self.longer_log {
            let monitor = context.monitor();
            let evidence = rating::analyse(log, monitor)?.evidence;
            let yardstick = Yardstick::fit(log, &evidence, audited.thresholds, monitor)?;
            self.add_older_days(&mut reading, &self::scope(request, log, &yardstick, None)?);
        }
        let start = self.kept_from();
        let expired = self.memory.pieces.extract_if(.., |_, piece| piece.span[1] < start);
        self.fates.extend(expired.map(|(name, _)| (name, FileFate::Expired)));
        reading.files = self.fates;
        let json = serde_json::to_string(&reading);
        context.attach(READING_FILE, json.map_err(|error| Failure::new(Cause::Permanent, error))?);
        context.attach(MEMORY_FILE, self.memory.text()?);
        Ok(reading.signals.iter().filter_map(Worsened::of).collect())
    }

    /// The window as it would start without the newest file. One file with wrong dates must not make the others expire.
    fn kept_from(&self) -> i64 {
        let mut ends: Vec<_> = self.pieces(MATCHES).iter().map(|piece| piece.span[1]).collect();
        ends.sort_unstable();
        let Range { start, end } = self.window;
        let Some(&second_newest) = ends.iter().nth_back(1) else { return start };
        start.min(start_of(date_of(second_newest)) + DAY - (end - start))
    }

    fn reading(&self, scope: &Scope, audited: &Audited) -> Reading {
        let Range { start, end } = self.window;
        let mut limits = BTreeMap::new();
        for metric in Metric::ALL {
            let limit = metric.usual_limit(audited.thresholds);
            limits.extend(limit.map(|limit| (metric.name().to_owned(), limit)));
        }
        limits.extend(self.brief.limits.clone());

        let is_due = |&day: &i64| {
            let is_changed = |&[first, last]: &[i64; 2]| first < day + DAY && last >= day;
            self.brief.remeasure
                || day >= end - UNSETTLED_DAYS * DAY
                || self.changed.iter().any(is_changed)
        };
        let due = (start..end).step_by(DAY as usize).filter(is_due);
        let mut days: Vec<_> = due.map(|day| history::day(scope, day)).collect();
        history::add_flags(&mut days, scope, audited.abuse);

        let spans = self.pieces(MATCHES).iter().map(|piece| piece.span).collect();
        let signals = signals::find(scope, &self.brief, &limits, spans);
        let marks = &self.brief.marks;
        Reading {
            window: Some([date_of(start), date_of(end - 1)]),
            days,
            limits,
            signals: signals.holding,
            outdated: signals.outdated,
            comparisons: (0..marks.len())
                .filter_map(|at| marks::compare(scope, marks, at))
                .collect(),
            flags: history::flags(audited.abuse),
            files: Vec::new(),
        }
    }

    /// Adds the days before the window, and compares the marks whose earlier side lies among them.
    fn add_older_days(&self, reading: &mut Reading, scope: &Scope) {
        let older = scope.log.played_at.iter().take_while(|&&time| time < self.window.start);
        let starts: BTreeSet<_> = older.map(|&time| start_of(date_of(time))).collect();
        reading.days.extend(starts.into_iter().map(|start| history::day(scope, start)));
        let marks = &self.brief.marks;
        for comparison in (0..marks.len()).filter_map(|at| marks::compare(scope, marks, at)) {
            if start_of(comparison.span[0]) < self.window.start {
                reading.comparisons.retain(|other| other.date != comparison.date);
                reading.comparisons.push(comparison);
            }
        }
    }
}

/// The title's `where` chooses the matches of its history. Its question does not, since that may name a period.
fn scope<'a>(
    request: &RunRequest,
    log: &'a MatchLog,
    yardstick: &'a Yardstick,
    tickets: Option<&'a Tickets>,
) -> Result<Scope<'a>, Failure> {
    let mut filters = RunRequest::default();
    filters.inputs.extend(request.inputs.get(WHERE).map(|value| (WHERE.to_owned(), value.clone())));
    let settled = Asked::of(&filters)?.settle(Some(log));
    if !filters.inputs.is_empty() && !settled.plan.selects() {
        let problem = format!("no match of the window has {}", request.inputs[WHERE]);
        return Err(Failure::new(Cause::BadInput, problem));
    }
    let tickets = match settled.plan.selects() {
        true => tickets.and_then(|tickets| settled.tickets(tickets)).map(Cow::Owned),
        false => tickets.map(Cow::Borrowed),
    };
    let selection = settled.selection;
    let chosen = Side { label: String::new(), matches: selection.matches, seats: selection.seats };
    Ok(Scope { log, yardstick, tickets, chosen, stays: Stays::of(log) })
}
