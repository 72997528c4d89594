//! On a row that holds a whole match, the columns of each side.

use questline_input::table::Fault;

use crate::log::columns::finder::Columns;
use crate::log::columns::keys::is_one_of;
use crate::log::columns::side_names::{
    self, LETTERED, Naming, OPPONENTS, PAIRINGS, Part, Role, Side, WINNERS,
};
use crate::log::columns::vocabulary::{self, LOSER, SIDE_TEAMS, WINNER};

pub(crate) struct SideColumns {
    pub(crate) words: Side,
    /// One column a slot, or one column with a player, a team or a roster.
    pub(crate) players: Vec<usize>,
    /// Every column whose name speaks of this side.
    parts: Vec<(usize, Part)>,
}

impl SideColumns {
    fn new(columns: &Columns<'_>, words: Side) -> Self {
        let part = |(column, name): (usize, &String)| {
            // In nested records the side may be named anywhere along the path.
            let tails = name.match_indices('.').map(|(dot, _)| &name[dot + 1..]);
            let within_side = |tail: &&str| {
                !name[..name.len() - tail.len()].split('.').any(vocabulary::names_a_side)
            };
            let mut names = [name.as_str()].into_iter().chain(tails.filter(within_side));
            Some((column, names.find_map(|name| side_names::part_of(name, words))?))
        };
        let mut parts: Vec<_> = columns.table.header.iter().enumerate().filter_map(part).collect();
        parts.retain(|(column, part)| {
            part.role != Role::Who || !is_a_quantity(columns, *column, part)
        });
        // Players before teams, and ids before names.
        let merit = |&(column, part): &(usize, Part)| {
            let is_empty = columns.table.sample_values(column).next().is_none();
            let is_bare = !part.of_team && !part.of_player && part.naming == Naming::Plain;
            // `W1` or `t_2` with small numbers counts games or rounds.
            let is_tally = !part.of_player
                && part.naming == Naming::Plain
                && columns.mostly(column, |text| text.parse::<f32>().is_ok_and(|n| n < 30.0));
            let is_unlikely = (is_empty && !part.has_slot, is_tally);
            (is_unlikely, (!part.has_slot, !part.of_player, is_bare, part.naming))
        };
        let who = parts.iter().filter(|(_, part)| part.role == Role::Who);
        let mut players: Vec<_> = match who.clone().min_by_key(|who| merit(who)) {
            Some(best) if best.1.has_slot => {
                who.filter(|who| merit(who).1 == merit(best).1).map(|who| who.0).collect()
            }
            best => best.map(|best| best.0).into_iter().collect(),
        };
        if players.len() == 1 {
            players.extend(partner_column(columns, words));
        }
        Self { words, players, parts }
    }

    pub(crate) fn label(&self) -> &'static str {
        self.words[0]
    }

    /// The side's columns in a role: those of its slots, or else its one column.
    pub(crate) fn in_role(&self, role: Role) -> Vec<usize> {
        let fitting = self.parts.iter().filter(|(_, part)| part.role == role);
        let slots: Vec<_> =
            fitting.clone().filter(|(_, part)| part.has_slot).map(|(column, _)| *column).collect();
        if matches!(role, Role::Measure(_) | Role::Label(_)) && slots.len() == self.players.len() {
            return slots;
        }
        fitting.filter(|(_, part)| !part.has_slot).map(|(column, _)| *column).take(1).collect()
    }

    /// The columns by which a winner column may name this side.
    pub(crate) fn name_columns(&self) -> Vec<usize> {
        let named =
            self.parts.iter().filter(|(_, part)| part.role == Role::Who).map(|(column, _)| *column);
        self.players
            .iter()
            .copied()
            .chain(named.filter(|column| !self.players.contains(column)))
            .collect()
    }
}

/// A column such as `winner_partner`. A plain `partner` is the player's, and not the opponent's.
fn partner_column(columns: &Columns<'_>, words: Side) -> Option<usize> {
    columns.table.header.iter().position(|name| {
        let name = name.to_lowercase();
        let whose = name.replace("partner", "").replace("teammate", "");
        let is_sides =
            side_names::part_of(&whose, words).is_some_and(|part| part.role == Role::Who);
        whose != name && (is_sides || (whose.is_empty() && words == OPPONENTS[0]))
    })
}

/// Whether a column that is called only `red`, `r` or `left` holds a colour's channel or a position, and not who played.
fn is_a_quantity(columns: &Columns<'_>, column: usize, part: &Part) -> bool {
    let is_bare =
        !part.of_team && !part.of_player && !part.has_slot && part.naming == Naming::Plain;
    let values = || columns.table.sample_values(column);
    if !is_bare || values().next().is_none() || !values().all(|text| text.parse::<f64>().is_ok()) {
        return false;
    }
    let parent = |name: &str| name.rsplit_once('.').map_or("", |(parent, _)| parent).to_lowercase();
    let own_parent = parent(columns.name(column));
    let is_companion = |name: &String| {
        let leaf = name.rsplit('.').next().unwrap_or(name);
        parent(name) == own_parent && is_one_of(leaf, &["g", "green", "top", "bottom", "x", "y"])
    };
    ["color", "colour", "rgb"].iter().any(|word| own_parent.contains(word))
        || columns.table.header.iter().any(is_companion)
        || values().any(|text| text.parse::<f64>().is_ok_and(|number| number.fract() != 0.0))
}

pub(crate) fn are_winner_and_loser(sides: &[SideColumns]) -> bool {
    WINNERS.contains(&sides[0].words)
}

/// Whether the labels are places to play from. "Winner" and "opponent" are not.
pub(crate) fn are_real_sides(sides: &[SideColumns]) -> bool {
    sides.len() == 2 && !are_winner_and_loser(sides) && !OPPONENTS.contains(&sides[0].words)
}

/// The sides that `--map` names.
pub(crate) fn mapped(columns: &Columns<'_>) -> Result<Option<Vec<SideColumns>>, Fault> {
    let (players, words) =
        match (SIDE_TEAMS.each_ref().map(|field| columns.mapped(field)), columns.mapped(&LOSER)) {
            ([None, None], None) => return Ok(None),
            ([Some(a), Some(b)], _) => {
                let fits = |words: &[Side; 2]| {
                    [a, b].iter().zip(words).all(|(players, side)| {
                        side_names::part_of(columns.name(players[0]), side).is_some()
                    })
                };
                let mut pairs =
                    PAIRINGS.iter().flat_map(|sides| [[sides[0], sides[1]], [sides[1], sides[0]]]);
                ([a.to_vec(), b.to_vec()], pairs.find(fits).unwrap_or(LETTERED))
            }
            ([None, None], Some(losers)) => {
                let winners = columns
                    .mapped(&WINNER)
                    .map_or_else(|| SideColumns::new(columns, WINNERS[0]).players, <[_]>::to_vec);
                if winners.is_empty() {
                    return Err(columns.missing("the winner", "--map winner=COLUMN"));
                }
                ([winners, losers.to_vec()], WINNERS)
            }
            _ => {
                return Err(columns.missing(
                    "the other side",
                    "both --map team_a=COLUMN and --map team_b=COLUMN",
                ));
            }
        };
    let side = |(players, words)| SideColumns { players, ..SideColumns::new(columns, words) };
    Ok(Some(players.into_iter().zip(words).map(side).collect()))
}

/// Each way to read the column names as sides, the likeliest first.
pub(crate) fn recognised(columns: &Columns<'_>) -> Vec<Vec<SideColumns>> {
    let pairing = |words: &&[Side]| {
        let sides = words.iter().map(|words| SideColumns::new(columns, words));
        let mut sides: Vec<_> = sides.take_while(|side| !side.players.is_empty()).collect();
        if let (Some(winners), true) =
            (columns.mapped(&WINNER), sides.len() == 2 && are_winner_and_loser(&sides))
        {
            sides[0].players = winners.to_vec();
        }
        (sides.len() >= 2 && sides[0].players != sides[1].players).then_some(sides)
    };
    PAIRINGS.iter().filter_map(pairing).collect()
}
