//! Reads column names such as `home_score`, `blueTop` or `team1_player2_id`: which side, which slot, and what of it.

use crate::log::columns::keys::key;
use crate::log::columns::kinds::{Measure, SeatLabel};

/// The words for one side. The first is its label.
pub(crate) type Side = &'static [&'static str];

pub(crate) const WINNERS: [Side; 2] =
    [&["winner", "winners", "winning", "w"], &["loser", "losers", "losing", "looser", "l"]];
pub(crate) const OPPONENTS: [Side; 2] =
    [&["player", "team", "user"], &["opponent", "opp", "enemy"]];
pub(crate) const LETTERED: [Side; 2] = [&["a"], &["b"]];
#[rustfmt::skip]
pub(crate) const NUMBERED: &[Side] = &[
    &["1", "one"], &["2", "two"], &["3"], &["4"], &["5"], &["6"], &["7"], &["8"],
    &["9"], &["10"], &["11"], &["12"], &["13"], &["14"], &["15"], &["16"],
];

/// Sides that face each other, the likeliest first.
pub(crate) const PAIRINGS: &[&[Side]] = &[
    &[&["home", "h"], &["away", "visitor", "visitors", "visiting", "road", "guest", "a", "v"]],
    &[&["white", "w"], &["black", "b"]],
    &[&["blue", "b"], &["red", "r"]],
    &[&["blue"], &["orange"]],
    &[&["radiant"], &["dire"]],
    &[&["attacker", "attackers"], &["defender", "defenders"]],
    &[&["allies"], &["axis"]],
    &[&["left"], &["right"]],
    &LETTERED,
    &[&["0"], &["1"]],
    NUMBERED,
    &WINNERS,
    &OPPONENTS,
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Role {
    #[default]
    Who,
    Won,
    Lost,
    Score,
    Rank,
    Measure(Measure),
    Label(SeatLabel),
}

/// How a `Who` column names someone, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) enum Naming {
    Id,
    #[default]
    Plain,
    Name,
}

/// What a column says of its side.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Part {
    pub(crate) role: Role,
    pub(crate) naming: Naming,
    pub(crate) of_team: bool,
    pub(crate) of_player: bool,
    pub(crate) has_slot: bool,
    has_side: bool,
}

#[derive(Clone, Copy)]
enum Word {
    Filler,
    Team,
    Player,
    Slot,
    Naming(Naming),
    Role(Role),
}

#[rustfmt::skip]
const WORDS: &[(Word, &[&str])] = &[
    (Word::Filler, &["side", "is", "has", "did", "final", "total", "before", "pregame", "prematch", "pre", "old", "ft"]),
    (Word::Team, &["teams", "team", "club", "squad", "clan"]),
    (Word::Player, &[
        "players", "player", "user", "fighter", "members", "member", "roster", "lineup", "account", "competitor",
        "participants", "participant", "summoner", "model", "slot", "profile", "entrant", "athlete", "person",
    ]),
    (Word::Slot, &[
        "top", "jungler", "jungle", "jng", "middle", "mid", "adc", "bottom", "bot", "support", "sup", "carry",
        "offlane", "offense", "defense", "goalie", "striker",
    ]),
    (Word::Naming(Naming::Id), &["ids", "id", "apiid", "puuid", "uuid", "steamid"]),
    (Word::Naming(Naming::Name), &["names", "name", "tag", "abbreviation", "handle", "nickname"]),
    (Word::Role(Role::Won), &["winner", "wins", "win", "won", "victory", "result", "outcome", "wl"]),
    (Word::Role(Role::Lost), &["lost", "defeated"]),
    (Word::Role(Role::Score), &["score", "goals", "goal", "points", "pts", "roundswon", "rounds", "runs", "sets"]),
    (Word::Role(Role::Rank), &["rank", "placement", "place", "finish"]),
    (Word::Role(Role::Measure(Measure::Rating)), &["ratings", "rating", "elo", "mmr"]),
    (Word::Role(Role::Measure(Measure::Wait)), &["waitseconds", "wait"]),
    (Word::Role(Role::Measure(Measure::Latency)), &["latencyms", "latency", "ping"]),
    (Word::Role(Role::Measure(Measure::Kills)), &["kills"]),
    (Word::Role(Role::Measure(Measure::Deaths)), &["deaths"]),
    (Word::Role(Role::Label(SeatLabel::Hero)), &["hero", "champion", "champ", "character", "char", "civ", "race", "deck"]),
];

/// What a column says of `side`, if its name is the side's word and other words that we know.
pub(crate) fn part_of(name: &str, side: Side) -> Option<Part> {
    // Two numbers in a row stay apart: `team1.2.id` is not team 12.
    let mut spelled = String::new();
    for piece in name.split(|letter: char| !letter.is_alphanumeric()) {
        if spelled.ends_with(|last: char| last.is_ascii_digit())
            && piece.starts_with(|first: char| first.is_ascii_digit())
        {
            spelled.push_str("slot");
        }
        spelled.push_str(&key(piece));
    }
    // The bound keeps the search over ways to split a name short.
    (spelled.len() <= 48).then(|| read_words(&spelled, side, Part::default()))?
}

pub(crate) fn any_side(name: &str) -> Option<Part> {
    let named = PAIRINGS
        .iter()
        .flat_map(|sides| sides.iter().take(2))
        .filter(|side| **side != OPPONENTS[0]);
    let spelled = key(name);
    named
        .filter(|side| side.iter().any(|word| spelled.contains(word)))
        .find_map(|side| part_of(name, side))
}

fn read_words(rest: &str, side: Side, part: Part) -> Option<Part> {
    let Some(first) = rest.chars().next() else { return part.has_side.then_some(part) };
    let after_number = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
    if first.is_ascii_digit() {
        // Where sides are numbered, the first number is the side.
        let is_side = !part.has_side && side.contains(&&rest[..rest.len() - after_number.len()]);
        let is_slot =
            !is_side && !part.has_slot && (part.has_side || side[0].parse::<u8>().is_err());
        let part =
            Part { has_side: part.has_side || is_side, has_slot: part.has_slot || is_slot, ..part };
        return (is_side || is_slot).then(|| read_words(after_number, side, part))?;
    }
    let as_side = side.iter().filter(|_| !part.has_side).filter_map(|word| rest.strip_prefix(word));
    if let Some(part) =
        as_side.filter_map(|rest| read_words(rest, side, Part { has_side: true, ..part })).next()
    {
        return Some(part);
    }
    let is_initial = rest[first.len_utf8()..].starts_with(|next: char| next.is_ascii_digit());
    let initials: &[(Word, &[&str])] =
        if is_initial { &[(Word::Team, &["t"]), (Word::Player, &["p"])] } else { &[] };
    WORDS.iter().chain(initials).find_map(|&(word, spellings)| {
        let mut rests = spellings.iter().filter_map(|spelling| rest.strip_prefix(spelling));
        rests.find_map(|rest| read_words(rest, side, part.with(word)?))
    })
}

impl Part {
    fn with(self, word: Word) -> Option<Self> {
        let is_open = self.role == Role::Who && self.naming == Naming::Plain;
        match word {
            Word::Filler => Some(self),
            Word::Team => Some(Self { of_team: true, ..self }),
            Word::Player => Some(Self { of_player: true, ..self }),
            Word::Slot => (!self.has_slot).then_some(Self { has_slot: true, ..self }),
            Word::Naming(naming) => is_open.then_some(Self { naming, ..self }),
            Word::Role(role) => is_open.then_some(Self { role, ..self }),
        }
    }
}
