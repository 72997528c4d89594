//! On a player's row, the columns that say which team they were on and how it did.

use foldhash::HashSet;
use questline_input::table::{Fault, Row};

use crate::log::columns::finder::{Columns, shorten};
use crate::log::columns::keys::is_one_of;
use crate::log::columns::side_names::{self, PAIRINGS, Role, Side};
use crate::log::columns::vocabulary::{
    self, Field, LOST, MATCH_ID, RANK, SCORE, SIDE_WON, WINNER, WON,
};
use crate::log::layouts::named_winner::{NamedWinner, Who};
use crate::log::values::cells::{self, LOSS, Numbers, WIN};
use crate::log::values::flags;
use crate::log::warning::Warning;

#[derive(Clone, Copy)]
pub(crate) enum TeamColumn {
    /// Each player is a team.
    Absent,
    Label(usize),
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
        let Some((column, sides)) = flag else {
            let label =
                columns.find(&vocabulary::TEAM, |column| !is_own_colour(columns, column))?;
            columns.record(vocabulary::TEAM.name, label);
            return Ok(label.map_or(Self::Absent, Self::Label));
        };
        columns.record(vocabulary::TEAM.name, [column]);
        Ok(Self::Flag(column, sides))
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
            Self::Flag(column, sides) => columns.read(row, column, |text| {
                flags::flag(text).map(|is_first| sides[usize::from(!is_first)][0])
            }),
        }
    }
}

/// Whether a colour tells teammates apart, as in a strategy game, and so is not their side.
fn is_own_colour(columns: &Columns<'_>, column: usize) -> bool {
    let has_key = |column, keys: &[&str]| {
        columns.keys_of(column).iter().any(|key| keys.contains(&key.as_str()))
    };
    let id = columns.candidates(&MATCH_ID).first().copied().unwrap_or_default();
    let groups = |column| {
        let pairs = columns.table.sample().map(|row| (row.cell(id), row.cell(column)));
        pairs.collect::<HashSet<_>>().len()
    };
    let is_wider = |team| 3 * groups(id) < 2 * groups(team) && groups(team) < groups(column);
    let mut others = columns.candidates(&vocabulary::TEAM).into_iter();
    has_key(column, &["color", "colour"])
        && others.any(|other| has_key(other, &["team", "teamid"]) && is_wider(other))
}

#[derive(Clone, Copy)]
pub(crate) enum ResultColumn {
    Place(usize),
    Won(usize),
    Lost(usize),
    Score(usize),
    /// Names the winning team or player.
    Winner(NamedWinner),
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
        let search = Search { columns, team, player, numbers };
        let (field, result) = search.best()?;
        columns.record(field.name, [result.column()]);
        if let Self::Score(column) = result
            && columns.is_open(&SCORE)
        {
            columns.warn(Warning::HighestScoreWins { column: shorten(columns.name(column)) });
        }
        Ok(result)
    }

    pub(crate) fn column(self) -> usize {
        match self {
            Self::Place(column)
            | Self::Won(column)
            | Self::Lost(column)
            | Self::Score(column)
            | Self::SideWon(column, _) => column,
            Self::Winner(winner) => winner.column,
        }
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
        let standing = columns.read(row, self.column(), |text| match self {
            Self::Winner(winner) if winner.names(row, (team, player)) => Ok(-WIN),
            _ if cells::is_void_word(text) => Ok(f32::NAN),
            Self::Place(_) => numbers.place(text),
            Self::Won(_) => numbers.points(text).map(|points| -points),
            Self::Lost(_) => flags::flag(text).map(|lost| if lost { LOSS } else { -WIN }),
            Self::Score(_) => numbers.parse(text).map(|score| -score),
            Self::Winner(_) if cells::is_draw_word(text) => Ok(-cells::DRAW),
            Self::Winner(_) => Ok(LOSS),
            Self::SideWon(_, side) => numbers
                .points(text)
                .map(|points| if is_side(team, side) { -points } else { points - WIN }),
        })?;
        Ok(standing.unwrap_or(f32::NAN))
    }
}

/// Looks through the sampled rows for the column that holds the result.
struct Search<'a> {
    columns: &'a Columns<'a>,
    team: TeamColumn,
    player: usize,
    numbers: Numbers,
}

impl<'a> Search<'a> {
    /// The mapped column, or else the surest.
    fn best(&self) -> Result<(&'static Field, ResultColumn), Fault> {
        let columns = self.columns;
        let winner = columns.find(&WINNER, |column| self.named_winner(column).is_some())?;
        // A column of 0 and 1 that is the same for a whole match names a team.
        let is_own = |column| {
            !columns.candidates(&WINNER).contains(&column) || self.varies_within_a_match(column)
        };
        let won = columns.find(&WON, |column| self.holds_wins(column) && is_own(column))?;
        let lost = columns.find(&LOST, |column| self.holds_wins(column))?;
        let by_wins = [
            (&WON, won.map(ResultColumn::Won)),
            (
                &WINNER,
                winner.map(|column| {
                    ResultColumn::Winner(
                        self.named_winner(column).unwrap_or(NamedWinner::unverified(column)),
                    )
                }),
            ),
            (&SIDE_WON[0], self.side_won()),
            (&LOST, lost.map(ResultColumn::Lost)),
        ];
        let wins = by_wins.iter().find_map(|(_, result)| *result);
        let place = columns.find(&RANK, |column| self.holds_places(column, wins))?;
        let worded_place = columns.find(&RANK, |column| self.holds_result_words(column))?;
        let score = columns.find(&SCORE, |column| columns.mostly(column, cells::is_number))?;

        let mut choices = vec![(&RANK, place.map(ResultColumn::Place))];
        choices.extend(by_wins);
        choices.push((&RANK, worded_place.map(ResultColumn::Won)));
        choices.push((&SCORE, score.map(ResultColumn::Score)));
        // Whatever is wrong with this one, the row that shows it is the best message.
        choices.push((&RANK, columns.candidates(&RANK).first().copied().map(ResultColumn::Place)));
        let found = choices.into_iter().filter_map(|(field, result)| Some((field, result?)));
        let choice = found.min_by_key(|(field, _)| columns.mapped(field).is_none());
        let advice = "--map rank=COLUMN (1 wins), won=COLUMN (true wins), score=COLUMN (highest wins) or winner=COLUMN";
        let (field, result) =
            choice.ok_or_else(|| columns.missing("a result that is plain to read", advice))?;
        if let ResultColumn::Winner(winner) = result {
            winner.check(columns, &|row| self.who(row))?;
        }
        if let ResultColumn::Place(column) = result
            && won.is_none()
            && columns.mapped(&RANK).is_none()
        {
            self.refuse_zero_and_one(column)?;
        }
        Ok((field, result))
    }

    fn team_on(&self, row: Row<'a>) -> Option<&'a str> {
        self.team.read(self.columns, row).ok().flatten()
    }

    fn neighbouring_rows(&self) -> impl Iterator<Item = (Row<'a>, Row<'a>)> + Clone {
        let rows = self.columns.table.sample();
        rows.clone().zip(rows.skip(1))
    }

    fn who(&self, row: Row<'a>) -> Who<'a> {
        (self.team_on(row), row.cell(self.player))
    }

    fn named_winner(&self, column: usize) -> Option<NamedWinner> {
        NamedWinner::find(self.columns, column, &|row| self.who(row))
    }

    fn varies_within_a_match(&self, column: usize) -> bool {
        let id = self.columns.candidates(&MATCH_ID).first().copied().unwrap_or_default();
        self.neighbouring_rows()
            .any(|(a, b)| a.cell(id) == b.cell(id) && a.cell(column) != b.cell(column))
    }

    fn holds_wins(&self, column: usize) -> bool {
        let values = self.columns.table.sample_values(column);
        let values: Vec<_> = values.filter(|text| !cells::is_void_word(text)).collect();
        let points: Vec<_> =
            values.iter().filter_map(|text| self.numbers.points(text).ok()).collect();
        2 * points.len() > values.len()
            && points.iter().all(|&points| points <= WIN)
            && points.contains(&WIN)
    }

    fn is_filled(&self, column: usize) -> bool {
        self.columns.table.sample_values(column).next().is_some()
    }

    fn holds_result_words(&self, column: usize) -> bool {
        let is_word = |text: &str| !cells::is_number(text) && cells::result_word(text).is_some();
        self.is_filled(column) && self.columns.mostly(column, is_word)
    }

    fn holds_places(&self, column: usize, wins: Option<ResultColumn>) -> bool {
        self.is_filled(column)
            && self.columns.mostly(column, |text| self.numbers.place(text).is_ok())
            && wins.is_none_or(|wins| self.places_follow_wins(column, wins))
    }

    /// A column such as `radiant_win`, for a side that plays.
    fn side_won(&self) -> Option<ResultColumn> {
        let table = self.columns.table;
        for &side in PAIRINGS.iter().flat_map(|sides| sides.iter()) {
            let is_flag = |name: &String| {
                side_names::part_of(name, side).is_some_and(|part| part.role == Role::Won)
            };
            if table.sample().any(|row| is_side(self.team_on(row), side))
                && let Some(column) = table.header.iter().position(is_flag)
            {
                return Some(ResultColumn::SideWon(column, side));
            }
        }
        None
    }

    fn refuse_zero_and_one(&self, column: usize) -> Result<(), String> {
        let values = self.columns.table.sample_values(column);
        let places: Vec<_> = values.filter_map(|text| self.numbers.place(text).ok()).collect();
        if places.contains(&0.0)
            && places.contains(&1.0)
            && places.iter().all(|&place| place <= 1.0)
        {
            let name = self.columns.name(column);
            let advice =
                format!("--map won={name} if 1 is a win, or --map rank={name} if 0 is first place");
            return Err(format!("the column {name} holds only 0 and 1; pass {advice}"));
        }
        Ok(())
    }

    /// The places in column `rank` of those who got `points` by `wins`.
    fn places_with(&self, rank: usize, wins: ResultColumn, points: f32) -> Vec<f32> {
        let mut places = Vec::new();
        for row in self.columns.table.sample() {
            let team = self.team_on(row);
            let standing =
                wins.standing(self.columns, row, self.numbers, team, row.cell(self.player));
            if standing.ok() == Some(-points)
                && let Ok(place) = self.numbers.place(row.cell(rank))
            {
                places.push(place);
            }
        }
        places
    }

    /// Beside wins, a `rank` may be a place on the ladder, or a filler. It is the match's only if the winners come first
    /// and the losers after them. Where teammates share a place, the first several places may all count as wins.
    fn places_follow_wins(&self, rank: usize, wins: ResultColumn) -> bool {
        let winners = self.places_with(rank, wins, WIN);
        let losers = self.places_with(rank, wins, LOSS);
        let first = winners.iter().copied().fold(1.0, f32::min);
        let last_winning = winners.iter().copied().fold(0.0, f32::max);
        let teammates = self.neighbouring_rows().filter(|&(a, b)| {
            let team = self.team_on(a);
            team.is_some() && team == self.team_on(b)
        });
        let apart = teammates.clone().filter(|(a, b)| a.cell(rank) != b.cell(rank)).count();
        let is_top_half = 2 * apart <= teammates.count()
            && winners.len().min(losers.len()) >= 20
            && losers.iter().all(|&place| place > last_winning);
        let winners_not_first = winners.iter().filter(|&&place| place > 1.0).count();
        let losers_first = losers.iter().filter(|&&place| place <= first).count();
        is_top_half
            || (10 * winners_not_first <= winners.len() && 10 * losers_first <= losers.len())
    }
}

fn is_side(team: Option<&str>, side: Side) -> bool {
    team.is_some_and(|team| is_one_of(team, side))
}
