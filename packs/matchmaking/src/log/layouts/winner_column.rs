//! One column that says which side won, in any of its spellings.

use questline_input::table::{Fault, Row};

use crate::log::columns::finder::Columns;
use crate::log::columns::keys::is_one_of;
use crate::log::columns::side_names;
use crate::log::columns::vocabulary::{Field, RESULT};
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
        let codes: Vec<f64> = columns.table.sample_values(column).filter_map(code).collect();
        let are_codes = codes.iter().all(|&code| code <= 2.0);
        winner.by_name = winner.holds_names(columns, are_codes && !codes.is_empty());
        if are_codes && !winner.by_name {
            winner.settle_codes(columns, field, sides, &codes)?;
        }
        if sides.len() > 2 {
            let cause = "more than two players a row need a place each, or --map team_a=COLUMN,COLUMN --map team_b=COLUMN,COLUMN";
            return Err(format!("{cause}. {}", columns.choices()).into());
        }
        winner.check_sample(columns)?;
        Ok(winner)
    }

    fn filled_rows<'a>(&self, columns: &Columns<'a>) -> Vec<Row<'a>> {
        columns.table.sample().filter(|row| row.value(self.column).is_some()).collect()
    }

    /// Small numbers are taken for names only if every one of them is a name on its row.
    fn holds_names(&self, columns: &Columns<'_>, may_be_codes: bool) -> bool {
        let rows = self.filled_rows(columns);
        let is_named = |row: &&Row<'_>| self.side_named(**row, row.cell(self.column)).is_some();
        let is_undecided = |row: &&Row<'_>| {
            let text = row.cell(self.column);
            cells::is_draw_word(text) || cells::is_void_word(text)
        };
        let named = rows.iter().filter(is_named).count();
        let undecided = rows.iter().filter(is_undecided).count();
        if may_be_codes { named + undecided >= rows.len() } else { named > 0 }
    }

    /// Decides what 0, 1 and 2 mean, or refuses where they could mean two things.
    fn settle_codes(
        &mut self,
        columns: &Columns<'_>,
        field: &Field,
        sides: &[SideColumns],
        codes: &[f64],
    ) -> Result<(), String> {
        let has_zero = codes.contains(&0.0);
        let has_two = codes.contains(&2.0);
        let is_result = field.name == RESULT.name;
        let first_label = sides[0].label();
        self.counts_points = is_result && !has_two && first_label != "0";

        let name = columns.name(self.column);
        let a = columns.name(sides[0].players[0]);
        let b = columns.name(sides[1].players[0]);
        if is_result && has_zero && has_two {
            return Err(format!(
                "the numbers in column \"{name}\" are ambiguous; pass --map winner={name} if 1 and 2 name the winner \
                 and 0 is a draw, or --map a_won={name} if \"{a}\" gets 2 for a win and 1 for a draw"
            ));
        }
        let zero_is_clear =
            self.counts_points || first_label == "0" || (first_label == "1" && has_two);
        if has_zero && !zero_is_clear {
            return Err(format!(
                "the numbers in column \"{name}\" are ambiguous; pass --map a_won={name} if 1 means that \"{a}\" won, \
                 or --map b_won={name} if it means that \"{b}\" won"
            ));
        }
        Ok(())
    }

    /// Refuses a column that is empty, or that mostly cannot be read.
    fn check_sample(&self, columns: &Columns<'_>) -> Result<(), Fault> {
        let rows = self.filled_rows(columns);
        if rows.is_empty() {
            let name = columns.name(self.column);
            return Err(format!("the column \"{name}\" holds no results").into());
        }
        let problem_in = |&row| Some((row, self.read(row, row.cell(self.column)).err()?));
        let unread: Vec<_> = rows.iter().filter_map(problem_in).collect();
        if 2 * unread.len() > rows.len() {
            let (row, problem) = unread[0];
            return Err(columns.bad_value(row, self.column, problem));
        }
        Ok(())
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
        // In chess, 0-0 means that neither player came.
        let is_double_forfeit = self.sides[0].0[0] == "white" && matches!(text, "0-0" | "0 - 0");
        if cells::is_void_word(text) || is_double_forfeit {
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
    let first: u32 = first.trim().parse().ok()?;
    let second: u32 = second.trim().parse().ok()?;
    Some(match first.cmp(&second) {
        std::cmp::Ordering::Greater => WIN,
        std::cmp::Ordering::Equal => DRAW,
        std::cmp::Ordering::Less => LOSS,
    })
}
