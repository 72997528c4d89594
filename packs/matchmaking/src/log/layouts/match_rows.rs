//! Logs with one row a match.

use std::ops::ControlFlow;

use foldhash::HashSet;
use questline_input::table::{Fault, Row};

use crate::log::checks::repeats::{Repeats, hash};
use crate::log::columns::finder::Columns;
use crate::log::columns::keys::{is_one_of, key};
use crate::log::columns::kinds::{Measure, SeatLabel};
use crate::log::columns::side_names::{OPPONENTS, Role};
use crate::log::columns::vocabulary;
use crate::log::drop_reason::DropReason;
use crate::log::further_columns::FurtherColumns;
use crate::log::layouts::side_results::SideResult;
use crate::log::layouts::sides::{self, SideColumns};
use crate::log::raw_log::{RawLog, RawMatch, Seat};
use crate::log::source::nested::RECORD_NUMBER;
use crate::log::source::table::FILE_NAME;
use crate::log::summary::Layout;
use crate::log::values::cells::{self, Numbers};
use crate::log::values::details::{DetailColumns, MeasureColumn};
use crate::log::values::flags;
use crate::log::values::not_played;
use crate::log::values::player_names::PlayerNames;
use crate::log::values::rosters::Roster;
use crate::log::values::times::TimeColumn;

/// By side, a measure's columns: one a slot, or one for the side.
type SideMeasure = (Measure, Vec<Vec<MeasureColumn>>);

struct Plan {
    sides: Vec<SideColumns>,
    names: PlayerNames,
    roster: Roster,
    numbers: Numbers,
    result: SideResult,
    result_columns: Vec<usize>,
    draw: Option<usize>,
    id: Vec<usize>,
    time: Option<TimeColumn>,
    measures: Vec<SideMeasure>,
    /// By side, the hero's columns: one a slot. Empty when some side has none.
    heroes: Vec<Vec<usize>>,
    details: DetailColumns,
}

/// Reads the file with the first of `pairings` that has a result.
pub(crate) fn read(
    columns: &mut Columns<'_>,
    pairings: Vec<Vec<SideColumns>>,
) -> Result<RawLog, Fault> {
    let mut plan = Plan::new(columns, pairings)?;
    let further = FurtherColumns::find(columns, &[]);
    let summary = columns.summary(plan.result.layout())?;
    let mut raw = RawLog { summary, further, ..RawLog::default() };
    raw.players.exact_case = plan.names.exact_case;
    for side in &plan.sides {
        raw.teams.intern(side.label());
    }
    let mut repeats = Repeats::new(plan.sides[0].words == OPPONENTS[0]);
    let mut scratch = Scratch { standings: vec![0.0; plan.sides.len()], ..Scratch::default() };
    let row_limit = columns.table.scanning.row_limit;
    for part in &columns.table.parts {
        repeats.start_file();
        scratch.part = part.number;
        let flow = columns.table.scan_part(part, &mut |row| {
            raw.summary.rows += 1;
            if let Some(reason) =
                plan.read_row(columns, row, &mut raw, &mut repeats, &mut scratch)?
            {
                raw.summary.drop_match(reason, 1);
            }
            Ok(if raw.summary.rows < row_limit {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        if flow.is_break() {
            break;
        }
    }
    repeats.warn(&mut raw.summary.warnings);
    raw.summary.warnings.extend(plan.roster.warning());
    raw.summary.warnings.extend(plan.result.warning(columns, &plan.sides));
    raw.summary.time_spelling = plan.time.and_then(|time| time.spelling);
    Ok(raw)
}

/// Buffers that outlive a row.
#[derive(Default)]
struct Scratch {
    part: u32,
    id: String,
    standings: Vec<f32>,
    seats: Vec<RowSeat>,
}

struct RowSeat {
    side: usize,
    /// The index of its column among the side's, and of its name in that cell.
    slot: usize,
    place_in_cell: usize,
    player: u32,
}

impl Plan {
    fn new(columns: &mut Columns<'_>, pairings: Vec<Vec<SideColumns>>) -> Result<Self, Fault> {
        let numbers = Numbers::for_file(columns);
        let attempts = pairings.into_iter().map(|sides| {
            let players: Vec<_> = sides.iter().flat_map(|side| side.players.clone()).collect();
            let roster = if players.len() == sides.len() {
                Roster::for_columns(columns, &players)
            } else {
                Roster::default()
            };
            Ok::<_, Fault>((SideResult::find(columns, &sides, roster, numbers)?, sides, roster))
        });
        let best = attempts
            .min_by_key(Result::is_err)
            .ok_or_else(|| columns.missing("the sides", "--map team_a=COLUMN"))?;
        let ((result, used), sides, roster) = best?;
        let result_columns = used.iter().map(|(_, column)| *column).collect();
        for (field, column) in used {
            columns.record(field.name, [column]);
        }
        record_players(columns, &sides, &result);
        let id = id_columns(columns)?;
        let draw = draw_column(columns, &result)?;
        let time = TimeColumn::find(columns, &vocabulary::PLAYED_AT)?;
        let details = DetailColumns::find(columns, numbers, false)?;
        let of_sides = Measure::ALL
            .into_iter()
            .filter(|&measure| details.measures[measure as usize].is_none());
        let measures = of_sides
            .filter_map(|measure| side_measure(columns, &sides, measure, roster, numbers))
            .collect();
        let players: Vec<_> = sides.iter().flat_map(|side| side.players.clone()).collect();
        let names = PlayerNames::new(columns, &players, &[]);
        let heroes = side_heroes(columns, &sides, roster);
        Ok(Self {
            heroes,
            result_columns,
            sides,
            names,
            roster,
            numbers,
            result,
            draw,
            id,
            time,
            measures,
            details,
        })
    }

    /// Adds the row's match to the raw log, or says why not.
    fn read_row(
        &mut self,
        columns: &Columns<'_>,
        row: Row<'_>,
        raw: &mut RawLog,
        repeats: &mut Repeats,
        scratch: &mut Scratch,
    ) -> Result<Option<DropReason>, Fault> {
        if columns.table.is_note(row) {
            return Ok(Some(DropReason::NotData));
        }
        let Scratch { id, standings, seats, .. } = scratch;
        self.read_seats(columns, row, raw, seats)?;
        if let Some(reason) = self.details.not_played.read(row) {
            return Ok(Some(reason));
        }
        if seats.first().map(|seat| seat.side) == seats.last().map(|seat| seat.side) {
            return Ok(Some(if self.has_bye(row) {
                DropReason::Walkover
            } else {
                DropReason::OneSided
            }));
        }
        self.read_standings(columns, row, standings)?;
        if standings.iter().filter(|standing| !standing.is_nan()).count() < 2 {
            let reason = self
                .result_columns
                .iter()
                .find_map(|&column| not_played::of_result(row.cell(column)));
            return Ok(Some(reason.unwrap_or(DropReason::MissingResult)));
        }
        let time = self.time.as_mut().map(|time| time.read(columns, row)).transpose()?.flatten();
        let id = row.joined(&self.id, id).map(cells::id).transpose();
        let id = id.map_err(|problem| columns.bad_value(row, self.id[0], problem))?;
        // A sum, so that the same match with its sides swapped looks the same.
        let seat_hash =
            |seat: &RowSeat| hash((seat.player, (standings[seat.side] + 0.0).to_bits()));
        let content = seats.iter().map(seat_hash).fold(hash(time), u64::wrapping_add);
        let Some(id) = repeats.admit(row, id, time, content, seats[0].player) else {
            return Ok(Some(DropReason::Duplicate));
        };

        let has_sides = sides::are_real_sides(&self.sides);
        let times = time.map(|time| (time, time));
        raw.matches.push(RawMatch { times, ..RawMatch::new(id, has_sides, scratch.part) });
        self.add_seats(columns, row, raw, scratch)?;
        Ok(None)
    }

    fn has_bye(&self, row: Row<'_>) -> bool {
        let mut players = self.sides.iter().flat_map(|side| &side.players);
        players.any(|&column| is_bye(row.cell(column)))
    }

    fn read_standings(
        &self,
        columns: &Columns<'_>,
        row: Row<'_>,
        standings: &mut [f32],
    ) -> Result<(), Fault> {
        let mark = self.draw.and_then(|column| row.value(column));
        if mark.is_some_and(|text| says_draw(text) || flags::flag(text) == Ok(true)) {
            standings.fill(0.0);
            return Ok(());
        }
        self.result.read(columns, row, self.numbers, standings)
    }

    /// Adds the row's seats to the raw log's last match.
    fn add_seats(
        &mut self,
        columns: &Columns<'_>,
        row: Row<'_>,
        raw: &mut RawLog,
        scratch: &Scratch,
    ) -> Result<(), Fault> {
        let match_index = raw.matches.len() as u32 - 1;
        self.details.read_match(columns, row, match_index, raw)?;
        for (index, seat) in scratch.seats.iter().enumerate() {
            let team = seat.side as u32;
            let standing = scratch.standings[seat.side];
            raw.seats.push(Seat { match_index, player: seat.player, team, standing });
            raw.opens_row.push(index == 0);
            self.details.read_seat(columns, row, seat.player, raw)?;
            if let Some(heroes) = self.heroes.get(seat.side) {
                raw.details.labels[SeatLabel::Hero as usize].push(row.label(heroes[seat.slot]));
            }
            for (measure, by_side) in &self.measures {
                let of_side = &by_side[seat.side];
                let column = of_side.get(seat.slot).unwrap_or(&of_side[0]);
                let parse = |cell| match self.roster.split(cell).nth(seat.place_in_cell) {
                    Some(own) if self.roster.is_list() && !cells::is_number(cell) => {
                        column.parse(own)
                    }
                    _ => column.parse(cell),
                };
                let value = columns.read(row, column.column, parse)?.unwrap_or(f32::NAN);
                raw.details.measures[*measure as usize].push(value);
            }
        }
        Ok(())
    }

    fn read_seats(
        &self,
        columns: &Columns<'_>,
        row: Row<'_>,
        raw: &mut RawLog,
        seats: &mut Vec<RowSeat>,
    ) -> Result<(), Fault> {
        seats.clear();
        for (side, side_columns) in self.sides.iter().enumerate() {
            for (slot, &column) in side_columns.players.iter().enumerate() {
                let cell =
                    Some(self.names.read(columns, row, column)?).filter(|cell| !is_bye(cell));
                for (place_in_cell, name) in self.roster.split(cell.unwrap_or_default()).enumerate()
                {
                    let player =
                        raw.players.intern_some(PlayerNames::known(name, self.roster.is_list()));
                    seats.push(RowSeat { side, slot, place_in_cell, player });
                }
            }
        }
        Ok(())
    }
}

fn record_players(columns: &mut Columns<'_>, sides: &[SideColumns], result: &SideResult) {
    let fields = match result {
        SideResult::Fixed(0) => [&vocabulary::WINNER, &vocabulary::LOSER],
        _ => vocabulary::SIDE_TEAMS.each_ref(),
    };
    for (index, side) in sides.iter().enumerate() {
        columns.record(fields[index.min(1)].name, side.players.iter().copied());
    }
}

fn id_columns(columns: &mut Columns<'_>) -> Result<Vec<usize>, Fault> {
    let is_id = |column| {
        ![RECORD_NUMBER, FILE_NAME].contains(&columns.name(column)) && is_distinct(columns, column)
    };
    let id: Vec<_> = match columns.mapped(&vocabulary::MATCH_ID) {
        Some(mapped) => mapped.to_vec(),
        None => columns.find(&vocabulary::MATCH_ID, is_id)?.into_iter().collect(),
    };
    columns.record(vocabulary::MATCH_ID.name, id.iter().copied());
    Ok(id)
}

/// A column that marks draws, where the result cannot.
fn draw_column(columns: &mut Columns<'_>, result: &SideResult) -> Result<Option<usize>, Fault> {
    let may_say_draw = |column| {
        if matches!(result, SideResult::Winner(winner) if winner.column == column) {
            return false;
        }
        if is_one_of(columns.name(column), &["draw", "isdraw", "drawn", "tie", "istie", "tied"]) {
            return columns.mostly(column, |text| flags::flag(text).is_ok());
        }
        columns.table.sample_values(column).any(says_draw)
    };
    let found = columns.find(&vocabulary::DRAW, may_say_draw)?;
    if result.layout() == Layout::SidesWithScores && columns.mapped(&vocabulary::DRAW).is_none() {
        return Ok(None);
    }
    columns.record(vocabulary::DRAW.name, found);
    Ok(found)
}

fn is_bye(name: &str) -> bool {
    // Brackets number their byes, as in `Bye 5`.
    let is_numbered = |(word, number): (&str, &str)| {
        word.eq_ignore_ascii_case("bye") && number.trim_start_matches('#').parse::<u32>().is_ok()
    };
    matches!(name, "BYE" | "(bye)" | "(BYE)" | "-bye-")
        || (name.starts_with(['B', 'b']) && name.split_once(' ').is_some_and(is_numbered))
}

fn says_draw(status: &str) -> bool {
    is_one_of(status, &["draw", "drawn", "tie", "tied", "stalemate"])
}

/// Whether a column differs between most rows, as an id does and a game's number in its series does not.
fn is_distinct(columns: &Columns<'_>, column: usize) -> bool {
    let values = columns.table.sample_values(column);
    let is_plain_id = key(columns.name(column)).ends_with("id");
    values.clone().next().is_some()
        && (is_plain_id || 10 * values.clone().collect::<HashSet<_>>().len() >= 9 * values.count())
}

fn side_heroes(
    columns: &mut Columns<'_>,
    sides: &[SideColumns],
    roster: Roster,
) -> Vec<Vec<usize>> {
    let by_side: Vec<_> =
        sides.iter().map(|side| side.in_role(Role::Label(SeatLabel::Hero))).collect();
    let has_one_a_player =
        by_side.iter().zip(sides).all(|(heroes, side)| heroes.len() == side.players.len());
    if !has_one_a_player || roster.is_list() || !columns.is_open(&vocabulary::HERO) {
        return Vec::new();
    }
    columns.record(vocabulary::HERO.name, by_side.concat());
    by_side
}

fn side_measure(
    columns: &mut Columns<'_>,
    sides: &[SideColumns],
    measure: Measure,
    roster: Roster,
    numbers: Numbers,
) -> Option<SideMeasure> {
    use vocabulary::{DEATHS, KILLS, LATENCY, SIDE_RATINGS, SIDE_SCORES, WAIT};
    let field = |side: usize| {
        [&SIDE_RATINGS[side.min(1)], &WAIT, &LATENCY, &KILLS, &DEATHS, &SIDE_SCORES[side.min(1)]]
            [measure as usize]
    };
    let mut by_side = Vec::new();
    for (index, side) in sides.iter().enumerate() {
        let is_open = columns.is_open(field(index));
        let found = if is_open {
            side.in_role(if measure == Measure::Score {
                Role::Score
            } else {
                Role::Measure(measure)
            })
        } else {
            columns.candidates(field(index))
        };
        // A side's rating is each member's. Its kills are not.
        let is_shared = found.len() < side.players.len() || roster.is_list();
        let suits = |cell: &str| roster.split(cell).all(|text| MeasureColumn::suits(text, measure));
        if is_open && !columns.mostly(*found.first()?, suits) {
            if measure != Measure::Score {
                columns.warn_unusable(found[0], suits);
            }
            return None;
        }
        if found.is_empty() || (is_shared && matches!(measure, Measure::Kills | Measure::Deaths)) {
            return None;
        }
        by_side.push(found);
    }
    for (index, found) in by_side.iter().enumerate() {
        columns.record(field(index).name, found.iter().copied());
    }
    let readers = |found: Vec<usize>| {
        found
            .into_iter()
            .map(|column| MeasureColumn::new(columns, column, measure, numbers))
            .collect()
    };
    Some((measure, by_side.into_iter().map(readers).collect()))
}
