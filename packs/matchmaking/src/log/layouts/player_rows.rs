//! Logs with one row a player, or one row a team.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use questline_input::table::{Fault, Row};
use rayon::prelude::*;

use crate::log::checks::shared_ids;
use crate::log::columns::finder::Columns;
use crate::log::columns::keys::is_one_of;
use crate::log::columns::side_names::PAIRINGS;
use crate::log::columns::vocabulary::{self, Field};
use crate::log::drop_reason::DropReason;
use crate::log::further_columns::FurtherColumns;
use crate::log::joining::{Joiner, SameId};
use crate::log::layouts::player_column;
use crate::log::layouts::player_results::{ResultColumn, TeamColumn};
use crate::log::raw_log::{RawLog, RawMatch, Seat};
use crate::log::source::part::OpenPart;
use crate::log::source::table::FILE_NAME;
use crate::log::summary::Layout;
use crate::log::values::cells::{self, LOSS, Numbers};
use crate::log::values::details::DetailColumns;
use crate::log::values::player_names::PlayerNames;
use crate::log::values::rosters::Roster;
use crate::log::values::times::TimeColumn;
use crate::log::values::{flags, not_played};

/// Larger files are read in pieces of this size. Tests use small ones, so that a small file is enough.
const PIECE_BYTES: u64 = if cfg!(test) { 256 << 10 } else { 32 << 20 };
/// Each piece is held in memory until it is joined.
const MAX_PIECES_AT_ONCE: usize = 8;

const ROW_FIELDS: [&Field; 6] = [
    &vocabulary::PLAYER,
    &vocabulary::TEAM,
    &vocabulary::RANK,
    &vocabulary::WON,
    &vocabulary::LOST,
    &vocabulary::SCORE,
];

pub(crate) fn is_mapped(columns: &Columns<'_>) -> bool {
    ROW_FIELDS.iter().any(|field| columns.mapped(field).is_some())
}

/// Whether a match's id is on several rows, each with a player.
pub(crate) fn is_likely(columns: &Columns<'_>) -> bool {
    let ids = columns.candidates(&vocabulary::MATCH_ID);
    let players = columns.candidates(&vocabulary::PLAYER);
    let Some(&id) = ids.iter().find(|&&id| columns.name(id) != FILE_NAME) else { return false };
    let Some(&player) = players.first() else { return false };
    let seats: HashSet<_> =
        columns.table.sample().map(|row| (row.cell(id), row.cell(player))).collect();
    let matches: HashSet<_> = seats.iter().map(|(id, _)| id).collect();
    4 * matches.len() <= 3 * seats.len()
}

pub(crate) fn read(columns: &mut Columns<'_>) -> Result<RawLog, Fault> {
    let plan = Plan::new(columns)?;
    let mut summary = columns.summary(Layout::RowPerPlayer)?;
    let mut raw = match read_pieces(columns, &plan, true) {
        // Only a whole file has the right row numbers, and can have line breaks inside its cells.
        Err(Fault::Bad { .. }) if is_worth_splitting(columns) => {
            read_pieces(columns, &plan, false)?
        }
        outcome => outcome?,
    };
    summary.absorb(std::mem::take(&mut raw.summary));
    raw.summary = summary;
    let seat_times = std::mem::take(&mut raw.seat_times);
    if columns.is_open(&vocabulary::MATCH_ID) && shared_ids::are_common(&raw, &seat_times) {
        let id = columns.name(plan.id[0]);
        let times = raw.summary.columns["played_at"].join(",");
        return Err(format!(
            "ids in the column {id} stand for several matches, each at its own time; pass --map match_id={id},{times} \
             to tell them apart, or --map match_id={id} if each is one match"
        )
        .into());
    }
    if matches!(plan.result, ResultColumn::Winner(_)) {
        mark_those_with_no_winner(&mut raw);
    }
    raw.summary.warnings.extend(plan.roster.warning());
    Ok(raw)
}

fn is_worth_splitting(columns: &Columns<'_>) -> bool {
    let table = columns.table;
    let is_read_whole = table.scanning.row_limit == u64::MAX;
    is_read_whole
        && !table.holds_records()
        && table.parts.iter().any(|part| part.part.bytes.size() > PIECE_BYTES)
}

/// Reads files, and with `splits` pieces of large ones, side by side. They are joined in order.
fn read_pieces(columns: &Columns<'_>, plan: &Plan, splits: bool) -> Result<RawLog, Fault> {
    let table = columns.table;
    let splits = splits && is_worth_splitting(columns);
    let mut pieces = Vec::new();
    for part in &table.parts {
        let of_part = if splits { part.split(PIECE_BYTES)? } else { vec![part.clone()] };
        let is_split = of_part.len() > 1;
        for part in of_part {
            pieces.push(Piece { part, is_split, is_first: pieces.is_empty() });
        }
    }
    let threads = rayon::current_num_threads().min(MAX_PIECES_AT_ONCE);
    let at_once = if table.holds_records() { 1 } else { threads };
    let mut joiner = Joiner::new(SameId::OneMatch);
    let mut batches = pieces.chunks(at_once);
    let mut unjoined: Vec<Result<RawLog, Fault>> = Vec::new();
    loop {
        let batch = batches.next().unwrap_or_default();
        let read =
            || batch.par_iter().map(|piece| plan.clone().read_piece(columns, piece)).collect();
        let join = || -> Result<(), Fault> {
            for outcome in unjoined {
                if joiner.rows() < table.scanning.row_limit {
                    joiner.add(outcome?)?;
                }
            }
            Ok(())
        };
        // One batch is joined while the next is read.
        let (joined, next) = rayon::join(join, read);
        joined?;
        unjoined = next;
        if batch.is_empty() || joiner.rows() >= table.scanning.row_limit {
            return Ok(joiner.finish());
        }
    }
}

/// A file, or some lines of a large one.
struct Piece {
    part: OpenPart,
    is_split: bool,
    is_first: bool,
}

/// A winner who is nobody in the match has made all of its players lose. That is no draw.
fn mark_those_with_no_winner(raw: &mut RawLog) {
    let mut all_lost = vec![true; raw.matches.len()];
    for seat in &raw.seats {
        all_lost[seat.match_index as usize] &= seat.standing == LOSS;
    }
    for (seat, mark) in raw.seats.iter().zip(&mut raw.not_played) {
        if all_lost[seat.match_index as usize] {
            mark.get_or_insert(DropReason::NoWinner);
        }
    }
}

/// Which column holds what.
#[derive(Clone)]
struct Plan {
    id: Vec<usize>,
    player: usize,
    team: TeamColumn,
    spectator: Option<usize>,
    result: ResultColumn,
    time: Option<TimeColumn>,
    details: DetailColumns,
    numbers: Numbers,
    roster: Roster,
    names: PlayerNames,
    further: FurtherColumns,
}

impl Plan {
    fn new(columns: &mut Columns<'_>) -> Result<Self, Fault> {
        let numbers = Numbers::for_file(columns);
        let mut team = TeamColumn::find(columns)?;
        let player = match (player_column::take(columns)?, team) {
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
        let spectator =
            columns.take_spare(&vocabulary::SPECTATOR, |text| flags::flag(text).is_ok())?;
        let time = TimeColumn::find(columns, &vocabulary::PLAYED_AT)?;
        let details = DetailColumns::find(columns, numbers, true)?;
        let holds_lists = columns.table.sample_values(player).any(|cell| cell.starts_with('['));
        let roster = match team {
            TeamColumn::Absent if !holds_lists => Roster::default(),
            _ => Roster::for_columns(columns, &[player]),
        };
        let names = PlayerNames::new(columns, &[player], &id);
        FurtherColumns::check_mapped(columns)?;
        let further = FurtherColumns::find(columns, &id);
        Ok(Self {
            id,
            player,
            team,
            spectator,
            result,
            time,
            details,
            numbers,
            roster,
            names,
            further,
        })
    }

    fn read_piece(mut self, columns: &Columns<'_>, piece: &Piece) -> Result<RawLog, Fault> {
        let mut raw = RawLog { further: std::mem::take(&mut self.further), ..RawLog::default() };
        // Later pieces are joined to the first, which merges their spellings then.
        raw.players.exact_case = self.names.exact_case || !piece.is_first;
        raw.results_are_wins =
            !matches!(self.result, ResultColumn::Place(_) | ResultColumn::Score(_));
        let mut ids = MatchIds { part: piece.part.number, ..MatchIds::default() };
        let mut joined_id = String::new();
        let _ = columns.table.scan_part(&piece.part, &mut |row| {
            if piece.is_split && row.cells.as_slice().contains('\n') {
                return Err(Fault::at(row.number, "a cell holds a line break"));
            }
            // A quick look ends between two matches, so that the last is whole.
            if raw.summary.rows >= columns.table.scanning.row_limit
                && row.joined(&self.id, &mut joined_id) != Some(&ids.last.0)
            {
                return Ok(ControlFlow::Break(()));
            }
            raw.summary.rows += 1;
            if let Some(reason) = self.read_row(columns, row, &mut raw, &mut ids, &mut joined_id)? {
                raw.summary.drop_match(reason, 1);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        for (id, index) in ids.indexes {
            raw.matches[index as usize].id = Some(id);
        }
        raw.summary.time_spelling = self.time.and_then(|time| time.spelling);
        Ok(raw)
    }

    /// Adds the row's seats to the raw log, or says why not.
    fn read_row(
        &mut self,
        columns: &Columns<'_>,
        row: Row<'_>,
        raw: &mut RawLog,
        ids: &mut MatchIds,
        joined_id: &mut String,
    ) -> Result<Option<DropReason>, Fault> {
        if columns.table.is_note(row) {
            return Ok(Some(DropReason::NotData));
        }
        let Some(id) = row.joined(&self.id, joined_id) else {
            return Ok(Some(
                self.details.not_played.read(row).unwrap_or(DropReason::MissingMatchId),
            ));
        };
        // Some esports sheets follow a match's players with a row of totals for each team.
        if row.cell(self.player).is_empty() && row.cells.iter().any(|cell| cell == "team") {
            return Ok(Some(DropReason::NotData));
        }
        if self.is_spectator(row) {
            return Ok(Some(DropReason::NotData));
        }
        let id = cells::id(id).map_err(|problem| columns.bad_value(row, self.id[0], problem))?;
        let match_index = ids.index(id, raw);
        let time = self.time.as_mut().map(|time| time.read(columns, row)).transpose()?.flatten();
        if let Some(time) = time {
            raw.matches[match_index as usize].note_time(time);
        }
        self.details.read_match(columns, row, match_index, raw)?;
        self.read_seats(columns, row, match_index, raw)?;
        raw.seat_times.resize(raw.seats.len(), (time.unwrap_or_default() / 1_000) as u32);
        Ok(None)
    }

    fn is_spectator(&self, row: Row<'_>) -> bool {
        let is_marked =
            self.spectator.is_some_and(|column| flags::flag(row.cell(column)) == Ok(true));
        let TeamColumn::Label(team) = self.team else { return is_marked };
        let label = row.cell(team);
        let watchers = ["spectator", "spectators", "observer", "observers"];
        is_marked || (label.len() >= "observer".len() && is_one_of(label, &watchers))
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
        let in_place_of_result =
            || not_played::of_result(row.cell(self.result.column())).filter(|_| standing.is_nan());
        let mark = self.details.not_played.read(row).or_else(in_place_of_result);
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
            raw.not_played.push(mark);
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
    part: u32,
    indexes: HashMap<Box<str>, u32>,
    last: (String, u32),
}

impl MatchIds {
    fn index(&mut self, id: &str, raw: &mut RawLog) -> u32 {
        if id != self.last.0 {
            id.clone_into(&mut self.last.0);
            self.last.1 = self.indexes.get(id).copied().unwrap_or_else(|| {
                let index = raw.matches.len() as u32;
                raw.matches.push(RawMatch::new(None, true, self.part));
                self.indexes.insert(id.into(), index);
                index
            });
        }
        self.last.1
    }
}
