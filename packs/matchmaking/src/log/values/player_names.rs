//! What a cell of a player column means.

use foldhash::HashSet;
use questline_input::table::{Fault, Row};

use crate::log::columns::finder::Columns;
use crate::log::columns::keys::key;
use crate::log::raw_log::Spellings;
use crate::log::values::cells;
use crate::log::warning::Warning;

/// People and statistics tools write these for an empty cell, and players also go by them.
const NULL_WORDS: [&str; 7] = ["?", "NA", "None", "nan", "NaN", "Null", "null"];

#[derive(Clone, Copy)]
pub(crate) struct PlayerNames {
    /// Whether names are ids, in which letter case matters.
    pub(crate) exact_case: bool,
    null_words_are_names: bool,
}

impl PlayerNames {
    /// `match_id` is empty where each row is a match.
    pub(crate) fn new(columns: &Columns<'_>, which: &[usize], match_id: &[usize]) -> Self {
        let is_id = |&column: &usize| {
            key(columns.name(column)).trim_end_matches(['s', '6', '4']).ends_with("id")
        };
        let has_ids = which.iter().any(is_id);
        // A real player is not in a match twice, and has no word for a name among ids or numbers.
        let mut seen = HashSet::default();
        let is_ever_twice = columns.table.sample().any(|row| {
            if match_id.is_empty() {
                seen.clear();
            }
            let game: Vec<_> = match_id.iter().map(|&column| row.cell(column)).collect();
            let names = which.iter().map(|&column| row.cell(column));
            names
                .filter(|name| NULL_WORDS.contains(name))
                .any(|name| !seen.insert((game.clone(), name)))
        });
        let has_slots = which.len() > 2;
        let are_numbers = columns.table.sample_values(which[0]).next().is_some()
            && columns.mostly(which[0], cells::is_number);
        Self {
            exact_case: columns.options.exact_player_case.unwrap_or(has_ids),
            null_words_are_names: !(has_ids || has_slots || is_ever_twice || are_numbers),
        }
    }

    /// A warning if `?` was taken for a name, since it more often stands for players who are not known.
    pub(crate) fn warning(players: &Spellings) -> Option<Warning> {
        players.names().any(|name| name == "?").then_some(Warning::QuestionMarkIsAName)
    }

    /// The player or the roster in a cell, or nothing.
    pub(crate) fn read<'r>(
        self,
        columns: &Columns<'_>,
        row: Row<'r>,
        column: usize,
    ) -> Result<&'r str, Fault> {
        Ok(columns.read(row, column, cells::id)?.unwrap_or_else(|| {
            let cell = row.cell(column);
            if self.null_words_are_names && NULL_WORDS.contains(&cell) { cell } else { "" }
        }))
    }

    /// The name, unless it stands for a player who is not named. The number is Steam's for a private profile.
    pub(crate) fn known(name: &str, is_in_list: bool) -> Option<&str> {
        (name != "4294967295" && !(is_in_list && name == "null")).then_some(name)
    }
}
