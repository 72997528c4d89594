mod ambiguities;
mod cases;
mod evaluation;
mod formats;
mod further_columns;
mod layouts;
mod leaks;
mod not_played;
mod presets;
mod public_shapes;
mod refusals;
mod screening;
mod several_files;
mod spellings;
mod structure;
mod tickets;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, Write};

use questline_core::monitor::Unwatched;

use super::{NamedFile, ReadError, ReadSummary, Upload, read_log, read_matches};
use crate::match_log::MatchLog;
use crate::simulate::{Ladder, write_log};

const CANONICAL: &str = "match_id,played_at,team,player,rank";
/// 2024-03-31T00:00:00Z
const MARCH_31: i64 = 1_711_843_200;

fn file(content: impl AsRef<[u8]>) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(content.as_ref()).unwrap();
    file.rewind().unwrap();
    file
}

/// `FIELD=COLUMN` pairs, between spaces.
fn map(pairs: &str) -> BTreeMap<String, String> {
    let pairs = pairs.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    pairs.map(|(field, column)| (field.to_owned(), column.to_owned())).collect()
}

fn try_read(content: impl AsRef<[u8]>, pairs: &str) -> Result<(MatchLog, ReadSummary), ReadError> {
    read_matches(file(content), "log", &map(pairs), &Unwatched)
}

fn read_all(files: Vec<NamedFile>, pairs: &str) -> Result<(MatchLog, ReadSummary), ReadError> {
    read_log(Upload { files, presets: Vec::new(), map: &map(pairs), row_limit: None }, &Unwatched)
}

#[track_caller]
fn read(content: impl AsRef<[u8]>) -> (MatchLog, ReadSummary) {
    try_read(content, "").unwrap()
}

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, pairs: &str, expected: &str) {
    let error = try_read(content, pairs).unwrap_err();
    assert!(matches!(error, ReadError::BadInput { .. }));
    assert!(error.to_string().contains(expected), "{error}");
}

/// Each match from its winner down, as in `home:ann+bob > away:cy+di; ann = cy`.
fn results(log: &MatchLog) -> String {
    let team = |team| {
        let mut names: Vec<_> = log.roster(team).iter().map(|&id| log.players.name(id)).collect();
        names.sort_unstable();
        let side = log.team_labels.name(log.team_label[team]);
        let colon = if side == MatchLog::NO_SIDE { "" } else { ":" };
        (log.team_rank[team], format!("{side}{colon}{}", names.join("+")))
    };
    let game = |index| {
        let mut teams: Vec<_> = log.teams_of(index).map(team).collect();
        teams.sort();
        let places = teams
            .chunk_by(|a, b| a.0 == b.0)
            .map(|tied| tied.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>().join(" = "));
        places.collect::<Vec<_>>().join(" > ")
    };
    (0..log.match_count()).map(game).collect::<Vec<_>>().join("; ")
}

/// Checks `(file, map, results)` cases, and reports all that fail.
#[track_caller]
fn assert_results(cases: &[(&str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|&(content, pairs, expected)| {
        let found = try_read(content, pairs)
            .map_or_else(|error| error.to_string(), |read| results(&read.0));
        (found != expected).then(|| format!("{content}\nexpected: {expected}\n   found: {found}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

/// One player's values in a column, match by match.
fn values_of<T: Copy>(log: &MatchLog, column: &Option<Vec<T>>, player: &str) -> Vec<T> {
    let seats = log.seat_player.iter().zip(column.as_ref().expect("the column was not read"));
    seats.filter(|(id, _)| log.players.name(**id) == player).map(|(_, value)| *value).collect()
}

fn simulated_csv(ladder: &Ladder) -> String {
    let mut text = Vec::new();
    write_log(&ladder.simulate().unwrap(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}
