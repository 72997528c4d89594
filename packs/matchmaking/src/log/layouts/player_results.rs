//! On a player's row, the columns that say which team they were on and how it did.

use questline_input::table::Fault;
use questline_input::table::Row;

use crate::log::columns::finder::Columns;
use crate::log::columns::keys::is_one_of;
use crate::log::columns::side_names::{self, PAIRINGS, Role, Side};
use crate::log::columns::vocabulary;
use crate::log::values::cells::{self, LOSS, Numbers, WIN};

#[derive(Clone, Copy)]
pub(crate) enum TeamColumn {
    /// Each player is a team.
    Absent,
    Label(usize),
    /// Dota's `player_slot`.
    DotaSlot(usize),
    /// Such as `is_home`: true for the first side.
    Flag(usize, [Side; 2]),
}

impl TeamColumn {
    pub(crate) fn find(columns: &mut Columns<'_>) -> Result<Self, Fault> {
        let named = |key: &str| {
            let has_key =
                |name: &String| vocabulary::keys_of(name).iter().any(|known| known == key);
            columns
                .table
                .header
                .iter()
                .position(has_key)
                .filter(|_| columns.is_open(&vocabulary::TEAM))
        };
        let flag = PAIRINGS
            .iter()
            .find_map(|sides| Some((named(&format!("is{}", sides[0][0]))?, [sides[0], sides[1]])));
        let (team, column) =
            match (flag, named("playerslot").filter(|_| named("radiantwin").is_some())) {
                (Some((column, sides)), _) => (Self::Flag(column, sides), column),
                (_, Some(column)) => (Self::DotaSlot(column), column),
                _ => return Ok(columns.take(&vocabulary::TEAM)?.map_or(Self::Absent, Self::Label)),
            };
        columns.record(vocabulary::TEAM.name, [column]);
        Ok(team)
    }

    pub(crate) fn read<'r>(
        self,
        columns: &Columns<'_>,
        row: Row<'r>,
    ) -> Result<Option<&'r str>, Fault> {
        match self {
            Self::Absent => Ok(None),
            Self::Label(column) => {
                Ok(row.label(column).map(|label| cells::id(label).unwrap_or(label)))
            }
            Self::DotaSlot(column) => columns.read(row, column, |text| match text.parse::<u8>() {
                Ok(slot) => Ok(if slot < 128 { "radiant" } else { "dire" }),
                Err(_) => Err("is not a player slot from 0 to 255"),
            }),
            Self::Flag(column, sides) => columns.read(row, column, |text| {
                cells::flag(text).map(|is_first| sides[usize::from(!is_first)][0])
            }),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum ResultColumn {
    Place(usize),
    Won(usize),
    Score(usize),
    /// Names the winning team or player.
    Winner(usize),
    /// Such as `radiant_win`.
    SideWon(usize, Side),
}

impl ResultColumn {
    pub(crate) fn find(
        columns: &mut Columns<'_>,
        team: TeamColumn,
        player: usize,
        numbers: Numbers,
    ) -> Result<Self, Fault> {
        use vocabulary::{RANK, SCORE, WINNER, WON};
        let sample = columns.table.sample();
        let is_word = |text: &str| !cells::is_number(text) && cells::result_word(text).is_some();
        let is_win = |column| {
            let values =
                || columns.table.sample_values(column).filter(|text| !cells::is_void_word(text));
            let points = || values().filter_map(|text| numbers.points(text).ok());
            2 * points().count() > values().count()
                && points().all(|points| points <= WIN)
                && points().any(|points| points == WIN)
        };
        let names_winner = |column| {
            let is_named = |row: Row<'_>| {
                names(row.cell(column), team.read(columns, row).ok().flatten(), row.cell(player))
            };
            sample.clone().any(is_named)
        };
        let winner = columns.find(&WINNER, names_winner)?;
        // A column of 0 and 1 that is the same for a whole match names a team.
        let varies = |column| {
            let id = columns.candidates(&vocabulary::MATCH_ID).first().copied().unwrap_or_default();
            let mut pairs = sample.clone().zip(sample.clone().skip(1));
            pairs.any(|(a, b)| a.cell(id) == b.cell(id) && a.cell(column) != b.cell(column))
        };
        let won = columns
            .find(&WON, |column| is_win(column) && (Some(column) != winner || varies(column)))?;
        let side_won = PAIRINGS.iter().flat_map(|sides| sides.iter()).find_map(|&side| {
            let plays = sample
                .clone()
                .any(|row| team.read(columns, row).is_ok_and(|team| is_side(team, side)));
            let is_flag = |name: &String| {
                side_names::part_of(name, side).is_some_and(|part| part.role == Role::Won)
            };
            Some((plays.then(|| columns.table.header.iter().position(is_flag))??, side))
        });
        let wins = won.map(Self::Won).or(winner.map(Self::Winner));
        let wins = wins.or(side_won.map(|(column, side)| Self::SideWon(column, side)));
        let agrees = |rank| {
            wins.is_none_or(|wins| places_follow_wins(columns, rank, wins, (team, player), numbers))
        };
        let is_place =
            |column| columns.mostly(column, |text| numbers.place(text).is_ok()) && agrees(column);
        let is_filled = |column| columns.table.sample_values(column).next().is_some();
        let place = columns.find(&RANK, |column| is_filled(column) && is_place(column))?;
        let worded_place =
            columns.find(&RANK, |column| is_filled(column) && columns.mostly(column, is_word))?;
        let score = columns.find(&SCORE, |column| columns.mostly(column, cells::is_number))?;
        let choices = [
            place.map(|column| (&RANK, column, Self::Place(column))),
            won.map(|column| (&WON, column, Self::Won(column))),
            winner.map(|column| (&WINNER, column, Self::Winner(column))),
            side_won.map(|(column, side)| {
                (&vocabulary::SIDE_WON[0], column, Self::SideWon(column, side))
            }),
            worded_place.map(|column| (&RANK, column, Self::Won(column))),
            score.map(|column| (&SCORE, column, Self::Score(column))),
            // Whatever is wrong with these, the row that shows it is the best message.
            columns.candidates(&RANK).first().map(|&column| (&RANK, column, Self::Place(column))),
        ];
        let choice =
            choices.into_iter().flatten().min_by_key(|(field, ..)| columns.mapped(field).is_none());
        let advice = "--map rank=COLUMN (1 wins), won=COLUMN (true wins), score=COLUMN (highest wins) or winner=COLUMN";
        let (field, column, result) =
            choice.ok_or_else(|| columns.missing("a result that is plain to read", advice))?;
        let places =
            || columns.table.sample_values(column).filter_map(|text| numbers.place(text).ok());
        let is_flag = places().any(|place| place == 0.0)
            && places().any(|place| place == 1.0)
            && places().all(|place| place <= 1.0);
        if matches!(result, Self::Place(_))
            && is_flag
            && won.is_none()
            && columns.mapped(&RANK).is_none()
        {
            let name = columns.name(column);
            let advice =
                format!("--map won={name} if 1 is a win, or --map rank={name} if 0 is first place");
            return Err(format!("the column {name} holds only 0 and 1; pass {advice}").into());
        }
        columns.record(field.name, [column]);
        Ok(result)
    }

    /// Lower is better; NaN is no result.
    pub(crate) fn standing(
        self,
        columns: &Columns<'_>,
        row: Row<'_>,
        numbers: Numbers,
        team: Option<&str>,
        player: &str,
    ) -> Result<f32, Fault> {
        let (Self::Place(column)
        | Self::Won(column)
        | Self::Score(column)
        | Self::Winner(column)
        | Self::SideWon(column, _)) = self;
        let standing = columns.read(row, column, |text| match self {
            _ if cells::is_void_word(text) => Ok(f32::NAN),
            Self::Place(_) => numbers.place(text),
            Self::Won(_) => numbers.points(text).map(|points| -points),
            Self::Score(_) => numbers.parse(text).map(|score| -score),
            Self::Winner(_) if names(text, team, player) => Ok(-WIN),
            Self::Winner(_) if cells::is_draw_word(text) => Ok(-cells::DRAW),
            Self::Winner(_) => Ok(LOSS),
            Self::SideWon(_, side) => numbers
                .points(text)
                .map(|points| if is_side(team, side) { -points } else { points - WIN }),
        })?;
        Ok(standing.unwrap_or(f32::NAN))
    }
}

/// Beside wins, a `rank` may be a place on the ladder, or a filler. It is the match's only if the winners come first
/// and the losers after them. Where teammates share a place, the first several places may all count as wins.
fn places_follow_wins(
    columns: &Columns<'_>,
    rank: usize,
    wins: ResultColumn,
    (team, player): (TeamColumn, usize),
    numbers: Numbers,
) -> bool {
    let places = |points: f32| -> Vec<f32> {
        let rows = columns.table.sample().filter(|&row| {
            let team = team.read(columns, row).ok().flatten();
            wins.standing(columns, row, numbers, team, row.cell(player)).ok() == Some(-points)
        });
        rows.filter_map(|row| numbers.place(row.cell(rank)).ok()).collect()
    };
    let (winners, losers) = (places(WIN), places(LOSS));
    let first = winners.iter().copied().fold(1.0, f32::min);
    let last_winning = winners.iter().copied().fold(0.0, f32::max);
    let rows = columns.table.sample();
    let teammates = rows.clone().zip(rows.skip(1)).filter(|&(a, b)| {
        let [first, second] = [a, b].map(|row| team.read(columns, row).ok().flatten());
        first.is_some() && first == second
    });
    let apart = teammates.clone().filter(|(a, b)| a.cell(rank) != b.cell(rank)).count();
    let is_top_half = 2 * apart <= teammates.count()
        && winners.len().min(losers.len()) >= 20
        && losers.iter().all(|&place| place > last_winning);
    is_top_half
        || (10 * winners.iter().filter(|&&place| place > 1.0).count() <= winners.len()
            && 10 * losers.iter().filter(|&&place| place <= first).count() <= losers.len())
}

fn names(winner: &str, team: Option<&str>, player: &str) -> bool {
    let winner = cells::id(winner).unwrap_or(winner);
    !winner.is_empty()
        && (team.is_some_and(|team| team.eq_ignore_ascii_case(winner)) || winner == player)
}

fn is_side(team: Option<&str>, side: Side) -> bool {
    team.is_some_and(|team| is_one_of(team, side))
}
