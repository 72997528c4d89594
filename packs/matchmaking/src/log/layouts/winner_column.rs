//! One column that says which side won, in any of its spellings.

use questline_input::table::Fault;
use questline_input::table::Row;

use crate::log::columns::finder::Columns;
use crate::log::columns::keys::is_one_of;
use crate::log::columns::side_names;
use crate::log::columns::vocabulary::{self, Field, RESULT};
use crate::log::layouts::sides::SideColumns;
use crate::log::values::cells::{self, DRAW, LOSS, WIN};
use crate::log::values::rosters::Roster;

/// A column that names the winner, names its side, or gives the result for the first side.
pub(crate) struct WinnerColumn {
    pub(crate) column: usize,
    /// For each side, its words and the columns that name it.
    sides: Vec<(side_names::Side, Vec<usize>)>,
    roster: Roster,
    /// Whether a cell is first compared with the names on its row.
    by_name: bool,
    /// Whether 1 and 0 are the first side's win and loss, and not the sides' numbers.
    pub(crate) counts_points: bool,
}

impl WinnerColumn {
    pub(crate) fn new(
        columns: &Columns<'_>,
        column: usize,
        field: &Field,
        sides: &[SideColumns],
        roster: Roster,
    ) -> Result<Self, Fault> {
        let names = sides.iter().map(|side| (side.words, side.name_columns())).collect();
        let mut winner =
            Self { column, sides: names, roster, by_name: false, counts_points: false };
        let rows = columns.table.sample().filter(|row| row.value(column).is_some());
        let named =
            rows.clone().filter(|&row| winner.side_named(row, row.cell(column)).is_some()).count();
        let undecided = rows.clone().filter(|row| {
            cells::is_draw_word(row.cell(column)) || cells::is_void_word(row.cell(column))
        });
        let values = || columns.table.sample_values(column).filter_map(code);
        let are_codes = values().all(|code| code <= 2.0);
        winner.by_name = if are_codes && values().next().is_some() {
            named + undecided.count() >= rows.clone().count()
        } else {
            named > 0
        };

        let has = |wanted: f64| values().any(|code| code == wanted);
        let name = columns.name(column);
        let is_numbered = |first: &str| sides[0].label() == first;
        let is_flag = !winner.by_name && are_codes && !has(2.0) && !is_numbered("0");
        winner.counts_points = is_flag && field.name == RESULT.name;
        let is_unclear = match winner.counts_points {
            true => false,
            false => {
                !winner.by_name
                    && are_codes
                    && has(0.0)
                    && !is_numbered("0")
                    && !(is_numbered("1") && has(2.0))
            }
        };
        if field.name == RESULT.name && !winner.by_name && are_codes && has(0.0) && has(2.0) {
            let first = columns.name(sides[0].players[0]);
            let cause = format!(
                "the numbers in column \"{name}\" are ambiguous; pass --map winner={name} if 1 and 2 name the winner \
                 and 0 is a draw, or --map a_won={name} if \"{first}\" gets 2 for a win and 1 for a draw"
            );
            return Err(cause.into());
        }
        if is_unclear {
            let [a, b] = [&sides[0], &sides[1]].map(|side| columns.name(side.players[0]));
            let cause = format!(
                "the numbers in column \"{name}\" are ambiguous; pass --map a_won={name} if 1 means that \"{a}\" won, \
                 or --map b_won={name} if it means that \"{b}\" won"
            );
            return Err(cause.into());
        }
        let mut unread =
            rows.clone().filter_map(|row| Some((row, winner.read(row, row.cell(column)).err()?)));
        if sides.len() > 2 {
            let cause = "more than two players a row need a place each, or --map team_a=COLUMN,COLUMN --map team_b=COLUMN,COLUMN";
            return Err(format!("{cause}. {}", columns.choices()).into());
        }
        let is_mostly_unread = 2 * unread.clone().count() > rows.clone().count();
        match unread.next() {
            Some((row, problem)) if is_mostly_unread => {
                Err(columns.bad_value(row, column, problem))
            }
            _ if rows.clone().next().is_none() => {
                Err(format!("the column \"{name}\" holds no results").into())
            }
            _ => Ok(winner),
        }
    }

    fn side_named(&self, row: Row<'_>, text: &str) -> Option<usize> {
        let plain = |name| cells::id(name).unwrap_or(name);
        let is_named = |cell, same: fn(&str, &str) -> bool| {
            same(plain(cell), plain(text)) || self.roster.split(cell).any(|name| same(name, text))
        };
        let find = |same| {
            self.sides
                .iter()
                .position(|(_, names)| names.iter().any(|&column| is_named(row.cell(column), same)))
        };
        find(|a, b| a == b).or_else(|| find(|a, b| a.to_lowercase() == b.to_lowercase()))
    }

    /// As `read`, for a cell such as `None`: no result, unless it is the name of a player on the row.
    pub(crate) fn read_null_word(&self, row: Row<'_>) -> (usize, f32) {
        let text = Some(row.cell(self.column)).filter(|text| self.by_name && !text.is_empty());
        text.and_then(|text| self.side_named(row, text)).map_or((0, f32::NAN), |side| (side, WIN))
    }

    /// A side, and its points.
    pub(crate) fn read(&self, row: Row<'_>, text: &str) -> Result<(usize, f32), &'static str> {
        if let Some(side) = self.by_name.then(|| self.side_named(row, text)).flatten() {
            return Ok((side, WIN));
        }
        if cells::is_void_word(text) {
            return Ok((0, f32::NAN));
        }
        if cells::is_draw_word(text) {
            return Ok((0, DRAW));
        }
        let first_side = match (code(text), self.sides[0].0[0]) {
            (Some(1.0), _) if self.counts_points => Some(WIN),
            (Some(0.0 | -1.0), _) if self.counts_points => Some(LOSS),
            (Some(0.5), _) => Some(DRAW),
            (Some(0.0), "0") => Some(WIN),
            (Some(1.0), "0") => Some(LOSS),
            (Some(0.0), "1") => Some(DRAW),
            (Some(1.0), _) if !self.by_name => Some(WIN),
            (Some(2.0), _) if !self.by_name => Some(LOSS),
            (Some(_), _) => None,
            (None, _) => scoreline(text)
                .or_else(|| self.side_worded(text))
                .or_else(|| cells::result_word(text)),
        };
        first_side
            .map(|points| (0, points))
            .ok_or("names neither side, and is not a draw or a score such as 1-0")
    }

    /// The first side's points, from `white`, `Blue Team`, `home_win` or `H`.
    fn side_worded(&self, text: &str) -> Option<f32> {
        let is_word = |(words, _): &(side_names::Side, _)| is_one_of(text, words);
        let side = self.sides.iter().position(is_word);
        let side = side.or_else(|| {
            self.sides.iter().position(|(words, _)| side_names::part_of(text, words).is_some())
        });
        side.map(|side| if side == 0 { WIN } else { LOSS })
    }
}

fn code(text: &str) -> Option<f64> {
    text.starts_with(|first: char| first.is_ascii_digit() || first == '-')
        .then(|| cells::with_mark(text, '.').or_else(|| cells::with_mark(text, ',')))?
}

/// The first side's points, from `1-0` or `2:2`.
fn scoreline(text: &str) -> Option<f32> {
    let (first, second) = text.split_once(['-', '–', ':'])?;
    let (first, second): (u32, u32) = (first.trim().parse().ok()?, second.trim().parse().ok()?);
    Some(match first.cmp(&second) {
        std::cmp::Ordering::Greater => WIN,
        std::cmp::Ordering::Equal => DRAW,
        std::cmp::Ordering::Less => LOSS,
    })
}
