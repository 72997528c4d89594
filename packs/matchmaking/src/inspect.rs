//! A quick look at how a match log would be read, with no analysis.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;

use chrono::{DateTime, SecondsFormat};
use questline_core::monitor::Unwatched;
use questline_core::outcome::Failure;
use questline_messages::{Language, messages};
use questline_report::label_text;
use serde::Serialize;

use crate::log::{DROP_REASONS, ReadSummary, Upload, WARNINGS, read_log};
use crate::match_log::{MatchLog, TimePrecision};

messages!(mod text = "inspection");

/// This many rows are read. It takes about a second for the widest records.
const ROWS: u64 = 10_000;
const SHOWN_MATCHES: usize = 5;
/// Of a large field, this many teams and this many of a team's players are shown.
const SHOWN_NAMES: usize = 10;

/// How a log would be read. Its counts are of the rows that were looked at.
#[derive(Debug, Serialize)]
pub struct Inspection {
    #[serde(flatten)]
    summary: ReadSummary,
    /// Whether the whole log was looked at.
    is_complete: bool,
    first_matches: Vec<ShownMatch>,
    /// The warnings, in the language that was asked for.
    messages: Vec<String>,
    #[serde(skip)]
    language: Language,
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

/// Reads the start of a log. A name that ends in a slash is that of a folder, given as a tar archive.
///
/// `presets` are the user's own, and `map` holds the `--map` pairs. This blocks.
pub fn inspect(
    files: Vec<(String, File)>,
    presets: Vec<(String, File)>,
    map: &BTreeMap<String, String>,
    language: Language,
) -> Result<Inspection, Failure> {
    let (log, summary) =
        read_log(Upload { files, presets, map, row_limit: Some(ROWS) }, &Unwatched)?;
    Ok(Inspection {
        is_complete: !summary.is_cut_short,
        first_matches: (0..log.match_count().min(SHOWN_MATCHES))
            .map(|index| shown(&log, index))
            .collect(),
        messages: summary
            .warnings
            .iter()
            .map(|warning| label_text(WARNINGS, warning, language))
            .collect(),
        summary,
        language,
    })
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

impl Inspection {
    fn lines(&self) -> Vec<String> {
        let summary = &self.summary;
        let language = self.language;
        let format = json_name(summary.format);
        let layout = json_name(summary.layout);
        let mut lines = vec![
            text::Shape { format: &format, layout: &layout, files: &summary.files }.text(language),
        ];
        if !summary.presets.is_empty() {
            lines.push(text::Preset { names: &summary.presets.join(", ") }.text(language));
        }
        if let Some(query) = &summary.query {
            lines.push(text::Query { query }.text(language));
        }
        lines.push(
            text::Counts {
                rows: &summary.rows,
                matches: &summary.matches,
                players: &summary.players,
            }
            .text(language),
        );
        if !self.is_complete {
            lines.push(text::ONLY_THE_START.get(language).to_owned());
        }
        lines.push(text::COLUMNS.get(language).to_owned());
        for (field, names) in &summary.columns {
            lines.push(format!("  {field} = {}", names.join(", ")));
        }
        if !summary.ignored_columns.is_empty() {
            lines.push(
                text::OtherColumns { names: &summary.ignored_columns.join(", ") }.text(language),
            );
        }
        lines.push(text::FIRST_MATCHES.get(language).to_owned());
        for game in &self.first_matches {
            lines.push(format!("  {} {}", game.id, game.played_at.as_deref().unwrap_or_default()));
            for ShownTeam { side, rank, players } in &game.teams {
                let colon = if side.is_empty() { "" } else { ": " };
                lines.push(format!("    {rank}. {side}{colon}{}", players.join(" + ")));
            }
        }
        for (reason, rows) in &summary.dropped {
            lines.push(
                text::LeftOut { reason: &label_text(DROP_REASONS, reason, language), rows }
                    .text(language),
            );
        }
        lines.extend(self.messages.iter().map(|message| text::Warning { message }.text(language)));
        lines
    }
}

fn json_name(variant: impl Serialize) -> String {
    let name = serde_json::to_value(variant).unwrap_or_default();
    name.as_str().unwrap_or_default().to_owned()
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in self.lines() {
            // Names from the file must not steer a terminal.
            writeln!(f, "{}", line.replace(char::is_control, " "))?;
        }
        Ok(())
    }
}
