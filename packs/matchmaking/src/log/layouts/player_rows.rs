//! Logs with one row a player, or one row a team.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use questline_input::table::Fault;

use crate::log::checks::shared_ids;
use crate::log::columns::finder::Columns;
use crate::log::columns::keys::is_one_of;
use crate::log::columns::side_names::PAIRINGS;
use crate::log::columns::vocabulary::{self, Field};
use crate::log::layouts::player_results::{ResultColumn, TeamColumn};
use crate::log::raw_log::{NONE, RawLog, RawMatch, Seat};
use crate::log::summary::{DropReason, Layout};
use crate::log::values::cells::{self, Numbers};
use crate::log::values::details::DetailColumns;
use crate::log::values::player_names::PlayerNames;
use crate::log::values::rosters::Roster;
use crate::log::values::times::TimeColumn;

const ROW_FIELDS: [&Field; 5] = [
    &vocabulary::PLAYER,
    &vocabulary::TEAM,
    &vocabulary::RANK,
    &vocabulary::WON,
    &vocabulary::SCORE,
];

pub(crate) fn is_mapped(columns: &Columns<'_>) -> bool {
    ROW_FIELDS.iter().any(|field| columns.mapped(field).is_some())
}

/// Whether a match's id is on several rows, each with a player.
pub(crate) fn is_likely(columns: &Columns<'_>) -> bool {
    let (ids, players) =
        (columns.candidates(&vocabulary::MATCH_ID), columns.candidates(&vocabulary::PLAYER));
    let (Some(&id), Some(_)) = (ids.first(), players.first()) else { return false };
    let seats: HashSet<_> =
        columns.table.sample().map(|row| (row.cell(id), row.cell(players[0]))).collect();
    let matches: HashSet<_> = seats.iter().map(|(id, _)| id).collect();
    4 * matches.len() <= 3 * seats.len()
}

pub(crate) fn read(columns: &mut Columns<'_>) -> Result<RawLog, Fault> {
    let numbers = Numbers::for_file(columns);
    let mut team = TeamColumn::find(columns)?;
    let player = match (columns.take(&vocabulary::PLAYER)?, team) {
        (Some(player), _) => player,
        // With no players named, the teams themselves compete.
        (None, TeamColumn::Label(column)) if names_competitors(columns, column) => {
            team = TeamColumn::Absent;
            column
        }
        _ => {
            let advice = "--map player=COLUMN if each row is a player, or --map team_a=COLUMN --map team_b=COLUMN if each is a match";
            return Err(columns.missing("the players", advice));
        }
    };
    let id_columns = match columns.mapped(&vocabulary::MATCH_ID) {
        Some(mapped) => mapped.to_vec(),
        None => vec![
            columns
                .find(&vocabulary::MATCH_ID, |_| true)?
                .ok_or_else(|| columns.missing("the match id", "--map match_id=COLUMN"))?,
        ],
    };
    columns.record(vocabulary::MATCH_ID.name, id_columns.iter().copied());
    let result = ResultColumn::find(columns, team, player, numbers)?;
    let mut time = TimeColumn::find(columns, &vocabulary::PLAYED_AT)?;
    let mut details = DetailColumns::find(columns, numbers, true)?;
    let roster = match team {
        TeamColumn::Absent
            if columns.table.sample_values(player).all(|cell| !cell.starts_with('[')) =>
        {
            Roster::default()
        }
        _ => Roster::for_columns(columns, &[player]),
    };

    let mut raw = RawLog { summary: columns.summary(Layout::RowPerPlayer)?, ..RawLog::default() };
    let names = PlayerNames::new(columns, &[player], &id_columns);
    raw.players.exact_case = names.exact_case;
    raw.results_are_wins = !matches!(result, ResultColumn::Place(_) | ResultColumn::Score(_));
    let mut ids = MatchIds::default();
    let mut joined = String::new();
    let mut seat_times = Vec::new();
    // By match, whether every row says so: one player's status is their own.
    let mut annulled = Vec::new();
    columns.table.scan(&mut |row| {
        raw.summary.rows += 1;
        // Some esports sheets follow a match's players with a row of totals for each team.
        let is_total = row.cell(player).is_empty() && row.cells.iter().any(|cell| cell == "team");
        let id = row.joined(&id_columns, &mut joined);
        let Some(id) = id.filter(|_| !is_total && !columns.table.is_note(row)) else {
            let is_data = id.is_none() && !columns.table.is_note(row);
            raw.summary.drop_rows(
                if is_data { DropReason::MissingMatchId } else { DropReason::NotData },
                1,
            );
            return Ok(ControlFlow::Continue(()));
        };
        let id = cells::id(id).map_err(|problem| columns.bad_value(row, id_columns[0], problem))?;
        let match_index = ids.index(id, &mut raw);
        let time = time.as_mut().map(|time| time.read(columns, row)).transpose()?.flatten();
        if let Some(time) = time {
            let (first, last) = raw.matches[match_index as usize].times.get_or_insert((time, time));
            (*first, *last) = (time.min(*first), time.max(*last));
        }
        details.read_match(columns, row, match_index, &mut raw)?;
        let label = team.read(columns, row)?;
        let cell = names.read(columns, row, player)?;
        let standing = result.standing(columns, row, numbers, label, cell)?;
        annulled.resize(raw.matches.len(), true);
        annulled[match_index as usize] &= details.annuls_result(row);
        let team = match label {
            None if roster.is_list() && matches!(team, TeamColumn::Absent) => {
                raw.teams.intern(cell)
            }
            _ => raw.teams.intern_some(label),
        };
        let mut players = roster.split(cell);
        let first = players.next();
        for (index, name) in [first].into_iter().chain(players.map(Some)).enumerate() {
            let name = name.and_then(|name| PlayerNames::known(name, roster.is_list()));
            let player = raw.players.intern_some(name);
            raw.seats.push(Seat { match_index, player, team, standing });
            raw.opens_row.push(index == 0);
            seat_times.push((time.unwrap_or_default() / 1_000) as u32);
            details.read_seat(columns, row, player, &mut raw)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    for seat in raw.seats.iter_mut().filter(|seat| annulled[seat.match_index as usize]) {
        seat.standing = f32::NAN;
    }
    if columns.is_open(&vocabulary::MATCH_ID) && shared_ids::are_common(&raw, &seat_times) {
        let (id, times) = (columns.name(id_columns[0]), &raw.summary.columns["played_at"]);
        return Err(format!(
            "ids in the column {id} stand for several matches, each at its own time; pass --map match_id={id},{} \
             to tell them apart, or --map match_id={id} if each is one match",
            times.join(",")
        )
        .into());
    }
    for (id, index) in ids.indexes {
        raw.matches[index as usize].id = Some(id);
    }
    raw.summary.time_spelling = time.and_then(|time| time.spelling);
    raw.summary.warnings.extend(roster.warning());
    Ok(raw)
}

/// Whether a team column holds names of competitors, and not of sides.
fn names_competitors(columns: &Columns<'_>, column: usize) -> bool {
    let is_a_side = |text: &str| {
        PAIRINGS.iter().flat_map(|sides| sides.iter()).any(|side| is_one_of(text, side))
    };
    columns.table.sample_values(column).collect::<HashSet<_>>().len() > 2
        && !columns.mostly(column, is_a_side)
}

#[derive(Default)]
struct MatchIds {
    indexes: HashMap<Box<str>, u32>,
    last: (String, u32),
}

impl MatchIds {
    fn index(&mut self, id: &str, raw: &mut RawLog) -> u32 {
        if id != self.last.0 {
            id.clone_into(&mut self.last.0);
            self.last.1 = self.indexes.get(id).copied().unwrap_or_else(|| {
                let index = raw.matches.len() as u32;
                raw.matches.push(RawMatch { id: None, times: None, mode: NONE, has_sides: true });
                self.indexes.insert(id.into(), index);
                index
            });
        }
        self.last.1
    }
}
