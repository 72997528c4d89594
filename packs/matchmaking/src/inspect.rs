//! A quick look at how a match log would be read, with no analysis.

use chrono::{DateTime, SecondsFormat};
use questline_core::context::StepContext;
use questline_core::inspection::Inspection;
use questline_core::outcome::{Cause, Failure};
use questline_messages::{Language, messages};
use questline_report::label_text;
use serde::Serialize;

use crate::log::{
    DROP_REASONS, Layout, ReadSummary, Upload, WARNINGS, read_log, read_tickets, take_files,
};
use crate::match_log::{MatchLog, TimePrecision};
use crate::names::{MATCHES, PRESET, TICKETS};

messages!(mod text = "inspection");

/// This many rows of a log are read.
const ROWS: u64 = 10_000;
const SHOWN_MATCHES: usize = 5;
/// Of a large field, this many teams and this many of a team's players are shown.
const SHOWN_NAMES: usize = 10;

#[derive(Debug, Serialize)]
struct Details {
    #[serde(flatten)]
    log: Option<FileDetails>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tickets: Option<FileDetails>,
}

/// How a log or its tickets would be read. The counts are of the rows that were looked at.
#[derive(Debug, Serialize)]
struct FileDetails {
    #[serde(flatten)]
    summary: ReadSummary,
    /// Whether every row was looked at.
    is_complete: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    first_matches: Vec<ShownMatch>,
    /// The warnings, in the language that was asked for.
    messages: Vec<String>,
}

#[derive(Debug, Serialize)]
struct ShownMatch {
    id: String,
    played_at: Option<String>,
    /// The winner first.
    teams: Vec<ShownTeam>,
}

#[derive(Debug, Serialize)]
struct ShownTeam {
    side: String,
    rank: u32,
    players: Vec<String>,
}

/// Reads the start of a run's log and of its tickets.
pub(crate) fn inspect(context: &mut StepContext) -> Result<Inspection, Failure> {
    let language = context.language();
    let mut details = Details { log: None, tickets: None };
    if let Some(upload) = start_of(context, MATCHES) {
        let (log, summary) = read_log(upload, context.monitor())?;
        let indexes = 0..log.match_count().min(SHOWN_MATCHES);
        let first_matches = indexes.map(|index| shown(&log, index)).collect();
        details.log = Some(FileDetails { first_matches, ..FileDetails::of(summary, language) });
    }
    if let Some(upload) = start_of(context, TICKETS) {
        let (_, summary) = read_tickets(upload, context.monitor())?;
        details.tickets = Some(FileDetails::of(summary, language));
    }
    let files = details.log.iter().chain(&details.tickets);
    let lines: Vec<_> = files.flat_map(|file| file.lines(language)).collect();
    if lines.is_empty() {
        return Err(Failure::new(Cause::BadInput, "there is no log and there are no tickets"));
    }
    Inspection::new(&details, &lines, true)
}

/// `None` when the run has no file in this role.
fn start_of<'a>(context: &mut StepContext<'a>, role: &str) -> Option<Upload<'a>> {
    let map = &context.run().spec.request.map;
    let files = take_files(context, role);
    let presets = take_files(context, PRESET);
    (!files.is_empty()).then_some(Upload { files, presets, map, row_limit: Some(ROWS) })
}

fn shown(log: &MatchLog, index: usize) -> ShownMatch {
    let team = |team| ShownTeam {
        side: log.team_labels.name(log.team_label[team]).to_owned(),
        rank: log.team_rank[team],
        players: log
            .roster(team)
            .iter()
            .take(SHOWN_NAMES)
            .map(|&id| log.players.name(id).to_owned())
            .collect(),
    };
    let mut teams: Vec<_> = log.teams_of(index).collect();
    teams.sort_by_key(|&team| log.team_rank[team]);
    let time = DateTime::from_timestamp(log.played_at[index], 0)
        .filter(|_| log.time_precision != TimePrecision::None);
    ShownMatch {
        id: log.match_ids[index].to_string(),
        played_at: time.map(|time| time.to_rfc3339_opts(SecondsFormat::Secs, true)),
        teams: teams.into_iter().take(SHOWN_NAMES).map(team).collect(),
    }
}

impl FileDetails {
    fn of(summary: ReadSummary, language: Language) -> Self {
        let in_words = |warning| label_text(WARNINGS, warning, language);
        Self {
            is_complete: !summary.is_cut_short,
            first_matches: Vec::new(),
            messages: summary.warnings.iter().map(in_words).collect(),
            summary,
        }
    }

    fn lines(&self, language: Language) -> Vec<String> {
        let summary = &self.summary;
        let mut lines = self.opening(language);
        lines.push(text::COLUMNS.get(language).to_owned());
        for (field, names) in &summary.columns {
            lines.push(format!("  {field} = {}", names.join(", ")));
        }
        if !summary.ignored_columns.is_empty() {
            let names = &summary.ignored_columns.join(", ");
            lines.push(text::OtherColumns { names }.text(language));
        }
        if !self.first_matches.is_empty() {
            lines.push(text::FIRST_MATCHES.get(language).to_owned());
        }
        lines.extend(self.first_matches.iter().flat_map(ShownMatch::lines));
        for (reason, rows) in &summary.dropped {
            let reason = &label_text(DROP_REASONS, reason, language);
            lines.push(text::LeftOut { reason, rows }.text(language));
        }
        lines.extend(self.messages.iter().map(|message| text::Warning { message }.text(language)));
        lines
    }

    /// The format, the preset and the counts.
    fn opening(&self, language: Language) -> Vec<String> {
        let ReadSummary { files, rows, matches, players, presets, query, .. } = &self.summary;
        let format = &json_name(self.summary.format);
        let layout = &json_name(self.summary.layout);
        let mut lines = vec![text::Shape { format, layout, files }.text(language)];
        if !presets.is_empty() {
            lines.push(text::Preset { names: &presets.join(", ") }.text(language));
        }
        if let Some(query) = query {
            lines.push(text::Query { query }.text(language));
        }
        lines.push(match self.summary.layout {
            Layout::Tickets => text::TicketCount { rows }.text(language),
            _ => text::Counts { rows, matches, players }.text(language),
        });
        if !self.is_complete {
            lines.push(text::ONLY_THE_START.get(language).to_owned());
        }
        lines
    }
}

impl ShownMatch {
    fn lines(&self) -> Vec<String> {
        let time = self.played_at.as_deref().unwrap_or_default();
        let mut lines = vec![format!("  {} {time}", self.id)];
        for ShownTeam { side, rank, players } in &self.teams {
            let colon = if side.is_empty() { "" } else { ": " };
            lines.push(format!("    {rank}. {side}{colon}{}", players.join(" + ")));
        }
        lines
    }
}

fn json_name(variant: impl Serialize) -> String {
    let name = serde_json::to_value(variant).unwrap_or_default();
    name.as_str().unwrap_or_default().to_owned()
}
