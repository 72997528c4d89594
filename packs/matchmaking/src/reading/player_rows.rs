//! Logs with one row a player, or one row a team.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use super::cells::{self, Numbers};
use super::columns::Columns;
use super::details::DetailColumns;
use super::draft::{Draft, DraftMatch, NONE, Seat};
use super::error::Fault;
use super::player_names::PlayerNames;
use super::player_results::{ResultColumn, TeamColumn};
use super::rosters::Roster;
use super::shared_ids;
use super::side_names::PAIRINGS;
use super::summary::{DropReason, Layout};
use super::times::TimeColumn;
use super::vocabulary::{self, Field, is_one_of};

const ROW_FIELDS: [&Field; 5] = [
    &vocabulary::PLAYER,
    &vocabulary::TEAM,
    &vocabulary::RANK,
    &vocabulary::WON,
    &vocabulary::SCORE,
];

pub(super) fn is_mapped(columns: &Columns<'_>) -> bool {
    ROW_FIELDS.iter().any(|field| columns.mapped(field).is_some())
}

/// Whether a match's id is on several rows, each with a player.
pub(super) fn is_likely(columns: &Columns<'_>) -> bool {
    let (ids, players) =
        (columns.candidates(&vocabulary::MATCH_ID), columns.candidates(&vocabulary::PLAYER));
    let (Some(&id), Some(_)) = (ids.first(), players.first()) else { return false };
    let seats: HashSet<_> =
        columns.table.sample().map(|row| (row.cell(id), row.cell(players[0]))).collect();
    let matches: HashSet<_> = seats.iter().map(|(id, _)| id).collect();
    4 * matches.len() <= 3 * seats.len()
}

pub(super) fn read(columns: &mut Columns<'_>) -> Result<Draft, Fault> {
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

    let mut draft = Draft { reading: columns.reading(Layout::RowPerPlayer)?, ..Draft::default() };
    let names = PlayerNames::new(columns, &[player], &id_columns);
    draft.players.exact_case = names.exact_case;
    draft.results_are_wins = !matches!(result, ResultColumn::Place(_) | ResultColumn::Score(_));
    let mut ids = MatchIds::default();
    let mut joined = String::new();
    let mut seat_times = Vec::new();
    // By match, whether every row says so: one player's status is their own.
    let mut annulled = Vec::new();
    columns.table.scan(&mut |row| {
        draft.reading.rows += 1;
        // Some esports sheets follow a match's players with a row of totals for each team.
        let is_total = row.cell(player).is_empty() && row.cells.iter().any(|cell| cell == "team");
        let id = row.joined(&id_columns, &mut joined);
        let Some(id) = id.filter(|_| !is_total && !columns.table.is_note(row)) else {
            let is_data = id.is_none() && !columns.table.is_note(row);
            draft.reading.drop_rows(
                if is_data { DropReason::MissingMatchId } else { DropReason::NotData },
                1,
            );
            return Ok(ControlFlow::Continue(()));
        };
        let id = cells::id(id).map_err(|problem| columns.bad_value(row, id_columns[0], problem))?;
        let match_index = ids.index(id, &mut draft);
        let time = time.as_mut().map(|time| time.read(columns, row)).transpose()?.flatten();
        if let Some(time) = time {
            let (first, last) =
                draft.matches[match_index as usize].times.get_or_insert((time, time));
            (*first, *last) = (time.min(*first), time.max(*last));
        }
        details.read_match(columns, row, match_index, &mut draft)?;
        let label = team.read(columns, row)?;
        let cell = names.read(columns, row, player)?;
        let standing = result.standing(columns, row, numbers, label, cell)?;
        annulled.resize(draft.matches.len(), true);
        annulled[match_index as usize] &= details.annuls_result(row);
        let team = match label {
            None if roster.is_list() && matches!(team, TeamColumn::Absent) => {
                draft.teams.intern(cell)
            }
            _ => draft.teams.intern_some(label),
        };
        let mut players = roster.split(cell);
        let first = players.next();
        for (index, name) in [first].into_iter().chain(players.map(Some)).enumerate() {
            let name = name.and_then(|name| PlayerNames::known(name, roster.is_list()));
            let player = draft.players.intern_some(name);
            draft.seats.push(Seat { match_index, player, team, standing });
            draft.opens_row.push(index == 0);
            seat_times.push((time.unwrap_or_default() / 1_000) as u32);
            details.read_seat(columns, row, player, &mut draft)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    for seat in draft.seats.iter_mut().filter(|seat| annulled[seat.match_index as usize]) {
        seat.standing = f32::NAN;
    }
    if columns.is_open(&vocabulary::MATCH_ID) && shared_ids::are_common(&draft, &seat_times) {
        let (id, times) = (columns.name(id_columns[0]), &draft.reading.columns["played_at"]);
        return Err(format!(
            "ids in the column {id} stand for several matches, each at its own time; pass --map match_id={id},{} \
             to tell them apart, or --map match_id={id} if each is one match",
            times.join(",")
        )
        .into());
    }
    for (id, index) in ids.indexes {
        draft.matches[index as usize].id = Some(id);
    }
    draft.reading.time_spelling = time.and_then(|time| time.spelling);
    draft.reading.warnings.extend(roster.warning());
    Ok(draft)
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
    fn index(&mut self, id: &str, draft: &mut Draft) -> u32 {
        if id != self.last.0 {
            id.clone_into(&mut self.last.0);
            self.last.1 = self.indexes.get(id).copied().unwrap_or_else(|| {
                let index = draft.matches.len() as u32;
                draft.matches.push(DraftMatch {
                    id: None,
                    times: None,
                    mode: NONE,
                    has_sides: true,
                });
                self.indexes.insert(id.into(), index);
                index
            });
        }
        self.last.1
    }
}
