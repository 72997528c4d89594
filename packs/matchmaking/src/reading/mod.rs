//! Reads match logs and queue tickets from the files that people have.

mod error;
mod summary;

use std::collections::BTreeMap;
use std::fs::File;

use questline_core::monitor::Monitor;

use self::error::Fault;
pub use self::error::ReadError;
pub use self::summary::{DropReason, Format, Layout, Reading, TimeSpelling, Warning};
use crate::match_log::{MatchLog, TimePrecision};
use crate::tickets::Tickets;

/// Reads a match log. `name` is for messages; `map` holds the `--map` pairs.
pub fn read_matches(
    file: File,
    name: &str,
    _map: &BTreeMap<String, String>,
    monitor: &dyn Monitor,
) -> Result<(MatchLog, Reading), ReadError> {
    canonical(file, monitor).map_err(|fault| fault.in_file(name))
}

/// Reads queue tickets. Of `map`, it takes the `tickets.FIELD` pairs.
pub fn read_tickets(
    _file: File,
    name: &str,
    _map: &BTreeMap<String, String>,
    _monitor: &dyn Monitor,
) -> Result<(Tickets, Reading), ReadError> {
    Err(Fault::from("ticket files are not supported yet".to_owned()).in_file(name))
}

/// Whether a batch over a folder should take this file for a match log.
pub fn is_log_file_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let extension =
        name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map(|(_, extension)| extension);
    !name.starts_with(['.', '~'])
        && matches!(extension, Some("csv" | "tsv" | "json" | "jsonl" | "ndjson" | "parquet"))
}

/// A clean canonical log, in time order.
fn canonical(file: File, monitor: &dyn Monitor) -> Result<(MatchLog, Reading), Fault> {
    let mut log = MatchLog::default();
    let rows: Vec<_> = csv::Reader::from_reader(file)
        .records()
        .collect::<Result<_, _>>()
        .map_err(|error| error.to_string())?;
    if rows.first().is_none_or(|row| row.len() < 5) {
        return Err(Fault::at(1, "expected match_id, played_at, team, player, rank"));
    }
    for game in rows.chunk_by(|a, b| a[0] == b[0]) {
        monitor.check()?;
        let time =
            chrono::DateTime::parse_from_rfc3339(&game[0][1]).map_err(|error| error.to_string())?;
        for team in game.chunk_by(|a, b| a[2] == b[2]) {
            for seat in team {
                log.seat_player.push(log.players.intern(&seat[3]));
                if let Some(rating) = seat.get(5) {
                    let rating =
                        rating.parse().ok().filter(|&rating| rating != 0.0).unwrap_or(f32::NAN);
                    log.seats.rating_before.get_or_insert_default().push(rating);
                }
            }
            log.team_label.push(log.team_labels.intern(&team[0][2]));
            log.team_rank
                .push(team[0][4].parse().map_err(|_| "a rank is not a number".to_owned())?);
            log.team_seat_end.push(log.seat_player.len() as u32);
        }
        log.push_match(&game[0][0], time.timestamp(), &[]);
    }
    let has_hours = log.played_at.iter().any(|time| time % 86_400 != 0);
    log.time_precision = if has_hours { TimePrecision::Time } else { TimePrecision::Day };
    let (rows, matches, players) =
        (rows.len() as u64, log.match_count() as u64, log.players.len() as u64);
    Ok((log, Reading { rows, matches, players, ..Reading::default() }))
}
