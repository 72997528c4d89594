//! Logs with one row a player, or one row a team.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use questline_input::table::{Fault, Row};

use crate::log::checks::shared_ids;
use crate::log::columns::finder::Columns;
use crate::log::columns::keys::is_one_of;
use crate::log::columns::side_names::PAIRINGS;
use crate::log::columns::vocabulary::{self, Field};
use crate::log::further_columns::FurtherColumns;
use crate::log::layouts::player_results::{ResultColumn, TeamColumn};
use crate::log::raw_log::{RawLog, RawMatch, Seat};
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
    let ids = columns.candidates(&vocabulary::MATCH_ID);
    let players = columns.candidates(&vocabulary::PLAYER);
    let Some(&id) = ids.first() else { return false };
    let Some(&player) = players.first() else { return false };
    let seats: HashSet<_> =
        columns.table.sample().map(|row| (row.cell(id), row.cell(player))).collect();
    let matches: HashSet<_> = seats.iter().map(|(id, _)| id).collect();
    4 * matches.len() <= 3 * seats.len()
}

pub(crate) fn read(columns: &mut Columns<'_>) -> Result<RawLog, Fault> {
    let mut plan = Plan::new(columns)?;
    FurtherColumns::check_mapped(columns)?;
    let further = FurtherColumns::find(columns, &plan.id);
    let summary = columns.summary(Layout::RowPerPlayer)?;
    let mut raw = RawLog { summary, further, ..RawLog::default() };
    raw.players.exact_case = plan.names.exact_case;
    raw.results_are_wins = !matches!(plan.result, ResultColumn::Place(_) | ResultColumn::Score(_));
    let mut progress = Progress::default();
    columns.table.scan(&mut |row| {
        raw.summary.rows += 1;
        if let Some(reason) = plan.read_row(columns, row, &mut raw, &mut progress)? {
            raw.summary.drop_rows(reason, 1);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    for seat in &mut raw.seats {
        if progress.annulled[seat.match_index as usize] {
            seat.standing = f32::NAN;
        }
    }
    if columns.is_open(&vocabulary::MATCH_ID) && shared_ids::are_common(&raw, &progress.seat_times)
    {
        let id = columns.name(plan.id[0]);
        let times = raw.summary.columns["played_at"].join(",");
        return Err(format!(
            "ids in the column {id} stand for several matches, each at its own time; pass --map match_id={id},{times} \
             to tell them apart, or --map match_id={id} if each is one match"
        )
        .into());
    }
    for (id, index) in progress.ids.indexes {
        raw.matches[index as usize].id = Some(id);
    }
    raw.summary.time_spelling = plan.time.and_then(|time| time.spelling);
    raw.summary.warnings.extend(plan.roster.warning());
    Ok(raw)
}

/// Which column holds what.
struct Plan {
    id: Vec<usize>,
    player: usize,
    team: TeamColumn,
    result: ResultColumn,
    time: Option<TimeColumn>,
    details: DetailColumns,
    numbers: Numbers,
    roster: Roster,
    names: PlayerNames,
}

/// What is kept from row to row, beside the raw log.
#[derive(Default)]
struct Progress {
    ids: MatchIds,
    joined_id: String,
    /// By seat, in Unix seconds, wrapped.
    seat_times: Vec<u32>,
    /// By match, whether every row says so: one player's status is their own.
    annulled: Vec<bool>,
}

impl Plan {
    fn new(columns: &mut Columns<'_>) -> Result<Self, Fault> {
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
        let id = match columns.mapped(&vocabulary::MATCH_ID) {
            Some(mapped) => mapped.to_vec(),
            None => columns.find(&vocabulary::MATCH_ID, |_| true)?.into_iter().collect(),
        };
        if id.is_empty() {
            return Err(columns.missing("the match id", "--map match_id=COLUMN"));
        }
        columns.record(vocabulary::MATCH_ID.name, id.iter().copied());
        let result = ResultColumn::find(columns, team, player, numbers)?;
        let time = TimeColumn::find(columns, &vocabulary::PLAYED_AT)?;
        let details = DetailColumns::find(columns, numbers, true)?;
        let holds_lists = columns.table.sample_values(player).any(|cell| cell.starts_with('['));
        let roster = match team {
            TeamColumn::Absent if !holds_lists => Roster::default(),
            _ => Roster::for_columns(columns, &[player]),
        };
        let names = PlayerNames::new(columns, &[player], &id);
        Ok(Self { id, player, team, result, time, details, numbers, roster, names })
    }

    /// Adds the row's seats to the raw log, or says why not.
    fn read_row(
        &mut self,
        columns: &Columns<'_>,
        row: Row<'_>,
        raw: &mut RawLog,
        progress: &mut Progress,
    ) -> Result<Option<DropReason>, Fault> {
        if columns.table.is_note(row) {
            return Ok(Some(DropReason::NotData));
        }
        let Some(id) = row.joined(&self.id, &mut progress.joined_id) else {
            return Ok(Some(DropReason::MissingMatchId));
        };
        // Some esports sheets follow a match's players with a row of totals for each team.
        if row.cell(self.player).is_empty() && row.cells.iter().any(|cell| cell == "team") {
            return Ok(Some(DropReason::NotData));
        }
        let id = cells::id(id).map_err(|problem| columns.bad_value(row, self.id[0], problem))?;
        let match_index = progress.ids.index(id, raw);
        let time = self.time.as_mut().map(|time| time.read(columns, row)).transpose()?.flatten();
        if let Some(time) = time {
            raw.matches[match_index as usize].note_time(time);
        }
        self.details.read_match(columns, row, match_index, raw)?;
        progress.annulled.resize(raw.matches.len(), true);
        progress.annulled[match_index as usize] &= self.details.annuls_result(row);
        self.read_seats(columns, row, match_index, raw)?;
        progress.seat_times.resize(raw.seats.len(), (time.unwrap_or_default() / 1_000) as u32);
        Ok(None)
    }

    fn read_seats(
        &mut self,
        columns: &Columns<'_>,
        row: Row<'_>,
        match_index: u32,
        raw: &mut RawLog,
    ) -> Result<(), Fault> {
        let label = self.team.read(columns, row)?;
        let cell = self.names.read(columns, row, self.player)?;
        let standing = self.result.standing(columns, row, self.numbers, label, cell)?;
        let is_list = self.roster.is_list();
        let team = match self.team {
            TeamColumn::Absent if is_list => raw.teams.intern(cell),
            _ => raw.teams.intern_some(label),
        };
        // An empty cell is still one seat, for a player with no name.
        let mut players = self.roster.split(cell);
        let first = players.next();
        for (index, name) in [first].into_iter().chain(players.map(Some)).enumerate() {
            let name = name.and_then(|name| PlayerNames::known(name, is_list));
            let player = raw.players.intern_some(name);
            raw.seats.push(Seat { match_index, player, team, standing });
            raw.opens_row.push(index == 0);
            self.details.read_seat(columns, row, player, raw)?;
        }
        Ok(())
    }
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
                raw.matches.push(RawMatch::new(None, true));
                self.indexes.insert(id.into(), index);
                index
            });
        }
        self.last.1
    }
}
