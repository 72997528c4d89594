//! On a player's row, a column that names the winning team or player.

use foldhash::HashMap;
use questline_input::table::{Fault, Row};

use crate::log::columns::finder::{Columns, shorten};
use crate::log::columns::keys::is_one_of;
use crate::log::columns::vocabulary::{MATCH_ID, PLAYER, TEAM};
use crate::log::source::nested::TEAM_NUMBER;
use crate::log::values::{cells, not_played};

/// How a winner's cell names those who won.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    /// By the team or the player that the row is read with.
    Own,
    /// By another column, as when players are read by id and the winner is given by name.
    Column(usize),
    /// By a team's place in its list, counted from 1.
    FromOne(usize),
}

#[derive(Clone, Copy)]
pub(crate) struct NamedWinner {
    pub(crate) column: usize,
    naming: Naming,
}

/// A row's team and player.
pub(crate) type Who<'a> = (Option<&'a str>, &'a str);

/// Of the sampled matches that have a winner, those in which it is somebody.
struct Fit<'a> {
    decided: usize,
    named: usize,
    unknown_winner: &'a str,
}

impl NamedWinner {
    /// The way of naming that fits the most matches, if any fits one.
    pub(crate) fn find<'a>(
        columns: &Columns<'a>,
        column: usize,
        who: &dyn Fn(Row<'a>) -> Who<'a>,
    ) -> Option<Self> {
        let fitting =
            Self::ways(columns, column).into_iter().map(|way| (way.fit(columns, who).named, way));
        let (named, way) = fitting.min_by_key(|(named, _)| std::cmp::Reverse(*named))?;
        (named > 0).then_some(way)
    }

    /// For a mapped column that names nobody in the sample.
    pub(crate) fn unverified(column: usize) -> Self {
        Self { column, naming: Naming::Own }
    }

    fn ways(columns: &Columns<'_>, column: usize) -> Vec<Self> {
        let team_number = columns.table.header.iter().position(|name| name == TEAM_NUMBER);
        let mut namings = vec![Naming::Own];
        for field in [&TEAM, &PLAYER] {
            namings.extend(
                columns
                    .fitting_any(field)
                    .into_iter()
                    .filter(|&other| other != column)
                    .map(Naming::Column),
            );
        }
        namings.extend(team_number.map(Naming::FromOne));
        match (team_number, columns.options.teams_from_one) {
            (Some(number), Some(true)) => namings = vec![Naming::FromOne(number)],
            (Some(number), Some(false)) => namings = vec![Naming::Column(number)],
            _ => {}
        }
        namings.into_iter().map(|naming| Self { column, naming }).collect()
    }

    /// Refuses a column that would lose one side's wins, or that could name either side.
    pub(crate) fn check<'a>(
        self,
        columns: &Columns<'a>,
        who: &dyn Fn(Row<'a>) -> Who<'a>,
    ) -> Result<(), Fault> {
        let name = columns.name(self.column);
        let Fit { decided, named, unknown_winner } = self.fit(columns, who);
        if decided - named > 1 && 20 * (decided - named) > decided {
            let value = shorten(unknown_winner);
            return Err(format!(
                "in {} of {decided} matches the column {name} names no team or player, as with \"{value}\"; pass \
                 --map team=COLUMN for the column that it refers to, or name another result with --map won=COLUMN, \
                 rank=COLUMN or score=COLUMN. {}",
                decided - named,
                columns.choices()
            )
            .into());
        }
        let from_one = Self::ways(columns, self.column)
            .into_iter()
            .find(|way| matches!(way.naming, Naming::FromOne(_)));
        if from_one.is_some_and(|way| {
            way.naming != self.naming && way.fit(columns, who).named == named && named > 0
        }) && self.counts_from_zero(columns, who)
        {
            let advice =
                "--map teams_from=0 if the first team is 0, or --map teams_from=1 if it is 1";
            return Err(
                format!("the numbers in the column {name} are ambiguous; pass {advice}").into()
            );
        }
        Ok(())
    }

    /// Whether the winners are just those that the teams' places in their list would give.
    fn counts_from_zero<'a>(self, columns: &Columns<'a>, who: &dyn Fn(Row<'a>) -> Who<'a>) -> bool {
        let number = columns.table.header.iter().position(|name| name == TEAM_NUMBER);
        let is_by_number =
            |row: Row<'a>| number.is_some_and(|number| who(row).0 == Some(row.cell(number)));
        match self.naming {
            Naming::Own => columns.table.sample().all(is_by_number),
            naming => Some(naming) == number.map(Naming::Column),
        }
    }

    fn fit<'a>(self, columns: &Columns<'a>, who: &dyn Fn(Row<'a>) -> Who<'a>) -> Fit<'a> {
        let mut id = columns.candidates(&MATCH_ID);
        if columns.is_open(&MATCH_ID) {
            id.truncate(1);
        }
        // By match, its winner's cell, whether a row is the winner's, and whether one is not.
        let mut matches: HashMap<Vec<&str>, (&str, bool, bool)> = HashMap::default();
        for row in columns.table.sample() {
            let Some(winner) = row.value(self.column) else { continue };
            let has_won = self.names(row, who(row));
            if has_won || !is_undecided(winner) {
                let game = matches
                    .entry(id.iter().map(|&id| row.cell(id)).collect())
                    .or_insert((winner, false, false));
                game.1 |= has_won;
                game.2 |= !has_won;
            }
        }
        let unknown = matches.values().filter(|(_, has_winner, _)| !has_winner).map(|game| game.0);
        // A match whose every row wins says nothing either way: its other rows may lie past the sample.
        let named =
            matches.values().filter(|(_, has_winner, has_loser)| *has_winner && *has_loser).count();
        Fit {
            decided: named + unknown.clone().count(),
            named,
            unknown_winner: unknown.min().unwrap_or_default(),
        }
    }

    /// Whether the row is a winner's.
    pub(crate) fn names(self, row: Row<'_>, (team, player): Who<'_>) -> bool {
        let winner = row.cell(self.column);
        let winner = cells::id(winner).unwrap_or(winner);
        let is_listed = |name: &str| {
            let list = winner.strip_prefix('[').and_then(|list| list.strip_suffix(']'));
            list.is_some_and(|list| {
                list.split(',').any(|item| item.trim_matches([' ', '"', '\'']) == name)
            })
        };
        !winner.is_empty()
            && match self.naming {
                Naming::Own => {
                    team.is_some_and(|team| team.eq_ignore_ascii_case(winner))
                        || winner == player
                        || is_listed(player)
                }
                Naming::Column(other) => {
                    row.cell(other).eq_ignore_ascii_case(winner) || is_listed(row.cell(other))
                }
                Naming::FromOne(number) => row
                    .cell(number)
                    .parse::<u32>()
                    .is_ok_and(|number| winner.parse() == Ok(number + 1)),
            }
    }
}

fn is_undecided(winner: &str) -> bool {
    winner == "-1"
        || is_one_of(winner, &["none", "nobody"])
        || cells::is_draw_word(winner)
        || not_played::of_result(winner).is_some()
}
