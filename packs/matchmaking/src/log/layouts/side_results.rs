//! On a row that holds a whole match, the columns that say who won.

use questline_input::table::{Fault, Row};

use crate::log::columns::finder::{Columns, shorten};
use crate::log::columns::side_names::{Role, WINNERS};
use crate::log::columns::vocabulary::{Field, RESULT, SIDE_RANKS, SIDE_SCORES, SIDE_WON, WINNER};
use crate::log::layouts::sides::{self, SideColumns};
use crate::log::layouts::winner_column::WinnerColumn;
use crate::log::summary::Layout;
use crate::log::values::cells::{self, Numbers, WIN};
use crate::log::values::rosters::Roster;
use crate::log::warning::Warning;

pub(crate) enum SideResult {
    /// This side is the winner's column.
    Fixed(usize),
    Winner(WinnerColumn),
    /// Whether this side won.
    Won {
        column: usize,
        side: usize,
        /// What a win is worth: 1, or 2 where a draw is 1.
        win: f32,
    },
    /// A column a side; the highest wins.
    Points(Vec<usize>),
    Places(Vec<usize>),
    /// A column a side, true if it lost.
    Losses(Vec<usize>),
}

/// The columns that a way to read the result uses, each with its field.
type Used = Vec<(&'static Field, usize)>;
type Choice = (SideResult, Used);

/// One column for each side: the mapped one, or else the side's own in `role`.
fn column_of_each_side(
    columns: &Columns<'_>,
    sides: &[SideColumns],
    fields: &'static [Field; 2],
    role: Role,
) -> Option<Used> {
    let mut used = Vec::new();
    for (index, side) in sides.iter().enumerate() {
        let field = &fields[index.min(1)];
        let found =
            if columns.is_open(field) { side.in_role(role) } else { columns.candidates(field) };
        used.push((field, *found.first()?));
    }
    Some(used)
}

fn choice_of(result: fn(Vec<usize>) -> SideResult, used: Used) -> Choice {
    let columns = used.iter().map(|(_, column)| *column).collect();
    (result(columns), used)
}

/// Whether a column never holds more than one win, as a count of games would.
fn is_flag(columns: &Columns<'_>, column: usize, numbers: Numbers) -> bool {
    let mut points =
        columns.table.sample_values(column).filter_map(|text| numbers.points(text).ok());
    points.all(|points| points <= WIN)
}

/// The columns that each say whether one of two sides won.
fn single_flags(columns: &Columns<'_>, sides: &[SideColumns], numbers: Numbers) -> Vec<Choice> {
    let mut choices = Vec::new();
    if sides.len() != 2 {
        return choices;
    }
    for (side, field) in SIDE_WON.iter().enumerate() {
        let suits = |&column: &usize| columns.is_open(field) && is_flag(columns, column, numbers);
        let named = sides[side].in_role(Role::Won).into_iter().find(suits);
        let Some(column) = columns.mapped(field).map(|mapped| mapped[0]).or(named) else {
            continue;
        };
        let has_two =
            columns.table.sample_values(column).any(|text| numbers.points(text) == Ok(2.0));
        let win = if has_two { 2.0 } else { WIN };
        choices.push((SideResult::Won { column, side, win }, vec![(field, column)]));
    }
    choices
}

/// The columns that name the winner, and what is wrong with the first that is so named but cannot be read.
fn winner_columns(
    columns: &Columns<'_>,
    sides: &[SideColumns],
    roster: Roster,
) -> Result<(Vec<Choice>, Option<Fault>), Fault> {
    let mut choices = Vec::new();
    let mut doubt = None;
    if sides::are_winner_and_loser(sides) {
        let winners_side = usize::from(sides[0].words != WINNERS[0]);
        return Ok((vec![(SideResult::Fixed(winners_side), Vec::new())], None));
    }
    for field in [&WINNER, &RESULT] {
        for column in columns.candidates(field) {
            match WinnerColumn::new(columns, column, field, sides, roster) {
                Ok(winner) => choices.push((SideResult::Winner(winner), vec![(field, column)])),
                Err(fault) if columns.mapped(field).is_some() => return Err(fault),
                Err(fault) => doubt = doubt.or(Some(fault)),
            }
        }
    }
    Ok((choices, doubt))
}

impl SideResult {
    /// Lists the ways to read the result, the surest first, and takes the first that uses the most mapped columns.
    pub(crate) fn find(
        columns: &Columns<'_>,
        sides: &[SideColumns],
        roster: Roster,
        numbers: Numbers,
    ) -> Result<Choice, Fault> {
        let (mut choices, doubt) = winner_columns(columns, sides, roster)?;
        let mut tallies = None;
        if let Some(won) = column_of_each_side(columns, sides, &SIDE_WON, Role::Won) {
            if won.iter().all(|&(_, column)| is_flag(columns, column, numbers)) {
                choices.push(choice_of(Self::Points, won));
            } else {
                tallies = Some(choice_of(Self::Points, won));
            }
        }
        if let Some(lost) = column_of_each_side(columns, sides, &SIDE_WON, Role::Lost)
            && SIDE_WON.iter().all(|field| columns.is_open(field))
            && lost.iter().all(|&(_, column)| is_flag(columns, column, numbers))
        {
            choices.push(choice_of(Self::Losses, lost));
        }
        let first_flag = choices.len();
        choices.extend(single_flags(columns, sides, numbers));
        if let Some(used) = column_of_each_side(columns, sides, &SIDE_SCORES, Role::Score) {
            let scores = choice_of(Self::Points, used);
            // One flag cannot tell a draw from a loss. Scores can, unless they are not what decides the match.
            let is_borne_out = |(flag, _): &Choice| {
                columns.table.sample().all(|row| scores.0.bears_out(flag, columns, row, numbers))
            };
            let goes_first = choices.get(first_flag).is_some_and(is_borne_out);
            choices.insert(if goes_first { first_flag } else { choices.len() }, scores);
        }
        choices.extend(tallies);
        // Beside a winner column that we cannot read, `rank_1` is more likely a world ranking than a result.
        if let Some(used) = column_of_each_side(columns, sides, &SIDE_RANKS, Role::Rank)
            && (doubt.is_none() || columns.mapped(used[0].0).is_some())
        {
            choices.push(choice_of(Self::Places, used));
        }

        let mapped_fields = |(_, used): &Choice| {
            used.iter().filter(|(field, _)| columns.mapped(field).is_some()).count()
        };
        let best =
            choices.into_iter().min_by_key(|choice| std::cmp::Reverse(mapped_fields(choice)));
        let advice = "--map winner=COLUMN, a_won=COLUMN, or score_a=COLUMN and score_b=COLUMN";
        best.ok_or_else(|| doubt.unwrap_or_else(|| columns.missing("the result", advice)))
    }

    fn bears_out(
        &self,
        flag: &Self,
        columns: &Columns<'_>,
        row: Row<'_>,
        numbers: Numbers,
    ) -> bool {
        let &Self::Won { side, .. } = flag else { return false };
        let side_won = |result: &Self| {
            let mut standings = [f32::NAN; 2];
            result.read(columns, row, numbers, &mut standings).ok()?;
            Some(standings[side].partial_cmp(&standings[1 - side])?.is_lt())
        };
        side_won(flag).is_none_or(|won| side_won(self) == Some(won))
    }

    /// Says how a bare 1 and 0 were taken, since some files mean the reverse.
    pub(crate) fn warning(&self, columns: &Columns<'_>, sides: &[SideColumns]) -> Option<Warning> {
        let Self::Winner(WinnerColumn { column, counts_points: true, .. }) = *self else {
            return None;
        };
        let is_bare = columns.table.sample_values(column).all(|text| matches!(text, "0" | "1"));
        if !is_bare || !columns.is_open(&RESULT) {
            return None;
        }
        let column = shorten(columns.name(column));
        let side = shorten(columns.name(sides[0].players[0]));
        Some(Warning::ResultIsFirstSides { column, side })
    }

    pub(crate) fn layout(&self) -> Layout {
        match self {
            Self::Fixed(_) => Layout::WinnerAndLoser,
            Self::Winner(_) | Self::Won { .. } | Self::Losses(_) => Layout::SidesWithWinner,
            Self::Points(_) | Self::Places(_) => Layout::SidesWithScores,
        }
    }

    /// Sets each side's standing: lower is better, and NaN is no result.
    pub(crate) fn read(
        &self,
        columns: &Columns<'_>,
        row: Row<'_>,
        numbers: Numbers,
        standings: &mut [f32],
    ) -> Result<(), Fault> {
        let number = |column,
                      parse: fn(Numbers, &str) -> Result<f32, &'static str>|
         -> Result<f32, Fault> {
            let parse =
                |text| if cells::is_void_word(text) { Ok(f32::NAN) } else { parse(numbers, text) };
            Ok(columns.read(row, column, parse)?.unwrap_or(f32::NAN))
        };
        let (side, points) = match self {
            Self::Fixed(side) => (*side, WIN),
            Self::Winner(winner) => columns
                .read(row, winner.column, |text| winner.read(row, text))?
                .unwrap_or_else(|| winner.read_null_word(row)),
            Self::Won { column, side, win } => (*side, number(*column, Numbers::points)? / win),
            Self::Points(which) | Self::Places(which) | Self::Losses(which) => {
                for (standing, &column) in standings.iter_mut().zip(which) {
                    *standing = match self {
                        Self::Places(_) => number(column, Numbers::place)?,
                        Self::Losses(_) => number(column, Numbers::points)?,
                        _ => -number(column, Numbers::points)?,
                    };
                }
                return Ok(());
            }
        };
        standings.fill(points - WIN);
        standings[side] = -points;
        Ok(())
    }
}
