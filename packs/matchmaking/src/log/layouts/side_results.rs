//! On a row that holds a whole match, the columns that say who won.

use questline_input::table::Fault;
use questline_input::table::Row;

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
}

/// A way to read the result, and the columns that it uses for each field.
type Choice = (SideResult, Vec<(&'static Field, usize)>);

impl SideResult {
    pub(crate) fn find(
        columns: &Columns<'_>,
        sides: &[SideColumns],
        roster: Roster,
        numbers: Numbers,
    ) -> Result<Choice, Fault> {
        let each_side =
            |fields: &'static [Field; 2], role| -> Option<Vec<(&'static Field, usize)>> {
                let of_side = |(index, side): (usize, &SideColumns)| {
                    let field = &fields[index.min(1)];
                    let found = if columns.is_open(field) {
                        side.in_role(role)
                    } else {
                        columns.candidates(field)
                    };
                    Some((field, *found.first()?))
                };
                sides.iter().enumerate().map(of_side).collect()
            };
        let all = |make: fn(Vec<usize>) -> Self, used: Vec<(&'static Field, usize)>| {
            (make(used.iter().map(|(_, column)| *column).collect()), used)
        };
        let is_flag = |column| {
            columns
                .table
                .sample_values(column)
                .all(|text| numbers.points(text).ok().is_none_or(|points| points <= WIN))
        };
        let flag = sides.iter().zip(&SIDE_WON).enumerate().filter(|_| sides.len() == 2).filter_map(
            |(index, (side, field))| {
                let named = || {
                    side.in_role(Role::Won)
                        .into_iter()
                        .find(|&column| columns.is_open(field) && is_flag(column))
                };
                let column = columns.mapped(field).map(|mapped| mapped[0]).or_else(named)?;
                let has_two =
                    columns.table.sample_values(column).any(|text| numbers.points(text) == Ok(2.0));
                let win = if has_two { 2.0 } else { WIN };
                Some((Self::Won { column, side: index, win }, vec![(field, column)]))
            },
        );
        let won = each_side(&SIDE_WON, Role::Won);
        let (flags, tallies) = match won {
            Some(won) if won.iter().all(|&(_, column)| is_flag(column)) => (Some(won), None),
            won => (None, won),
        };
        let scores = each_side(&SIDE_SCORES, Role::Score).map(|used| all(Self::Points, used));
        let mut choices: Vec<Choice> = Vec::new();
        if sides::are_winner_and_loser(sides) {
            choices.push((Self::Fixed(usize::from(sides[0].words != WINNERS[0])), Vec::new()));
        }
        let mut doubt = None;
        for field in [&WINNER, &RESULT].into_iter().filter(|_| !sides::are_winner_and_loser(sides))
        {
            for column in columns.candidates(field) {
                match WinnerColumn::new(columns, column, field, sides, roster) {
                    Ok(winner) => choices.push((Self::Winner(winner), vec![(field, column)])),
                    Err(fault) if columns.mapped(field).is_some() => return Err(fault),
                    Err(fault) => doubt = doubt.or(Some(fault)),
                }
            }
        }
        choices.extend(flags.map(|used| all(Self::Points, used)));
        let first_flag = choices.len();
        choices.extend(flag);
        // One flag cannot tell a draw from a loss. Scores can, unless they are not what decides the match.
        let scores_first =
            scores.as_ref().zip(choices.get(first_flag)).is_some_and(|((scores, _), (flag, _))| {
                columns.table.sample().all(|row| scores.bears_out(flag, columns, row, numbers))
            });
        if let Some(scores) = scores {
            choices.insert(if scores_first { first_flag } else { choices.len() }, scores);
        }
        choices.extend(tallies.map(|used| all(Self::Points, used)));
        // Beside a winner column that we cannot read, `rank_1` is more likely a world ranking than a result.
        let places = each_side(&SIDE_RANKS, Role::Rank)
            .filter(|used| doubt.is_none() || columns.mapped(used[0].0).is_some());
        choices.extend(places.map(|used| all(Self::Places, used)));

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
        let [column, side] =
            [column, sides[0].players[0]].map(|column| shorten(columns.name(column)));
        (is_bare && columns.is_open(&RESULT))
            .then_some(Warning::ResultIsFirstSides { column, side })
    }

    pub(crate) fn layout(&self) -> Layout {
        match self {
            Self::Fixed(_) => Layout::WinnerAndLoser,
            Self::Winner(_) | Self::Won { .. } => Layout::SidesWithWinner,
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
            Self::Points(which) | Self::Places(which) => {
                for (standing, &column) in standings.iter_mut().zip(which) {
                    let is_place = matches!(self, Self::Places(_));
                    *standing = if is_place {
                        number(column, Numbers::place)?
                    } else {
                        -number(column, Numbers::points)?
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
