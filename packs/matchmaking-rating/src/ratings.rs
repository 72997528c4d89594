//! Every player's rating, by name.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::engine::{
    self, Belief, ELO_PER_LOGIT, Figures, Filter, Lineup, NO_SLOT, OFFSET_KINDS, Observed, Player,
    Shared, Style,
};
use crate::error::Error;
use crate::game::{Match, Outcome, Seat};
use crate::model::Model;

/// A player's skill after their last match, in Elo points.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The likeliest skill, with no offset for a mode, role or map.
    pub rating: f64,
    /// Its standard deviation.
    pub deviation: f64,
    /// The matches learnt from.
    pub matches: u32,
}

/// A model, and all that it has learnt so far.
#[derive(Debug, Clone)]
pub struct Ratings(State);

#[derive(Debug, Clone, Serialize, Deserialize)]
struct State {
    model: Model,
    shared: Shared,
    players: BTreeMap<String, Record>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Record {
    skill: Player,
    style: Style,
    /// By mode, by role and by map.
    offsets: [BTreeMap<String, Belief>; OFFSET_KINDS],
}

impl Ratings {
    /// Starts with no player known.
    pub fn new(model: Model) -> Result<Self, Error> {
        model.check()?;
        let shared = Shared::new(model.sides.len());
        Ok(Self(State { model, shared, players: BTreeMap::new() }))
    }

    /// Each team's chance of winning, given no draw. Among more than two teams, its chance of finishing first.
    pub fn predict(&self, game: &Match) -> Result<Vec<f64>, Error> {
        let seating = Seating::of(game, &self.0.model)?;
        let mut filter = self.filter_for(game);
        let mut strengths = Vec::new();
        filter.assess(&seating.lineup(), &mut strengths);
        let mut chances = Vec::new();
        filter.push_win_chances(&strengths, &mut chances);
        Ok(chances)
    }

    /// Learns from a finished match. Give matches in the order in which they were played.
    pub fn update(&mut self, game: &Match, outcome: &Outcome) -> Result<(), Error> {
        let seating = Seating::of(game, &self.0.model)?;
        check_outcome(game, outcome)?;
        let (team_performance, seat_performance) = self.measure(game, &seating, outcome);
        let observed = Observed {
            ranks: &outcome.ranks,
            team_performance: &team_performance,
            seat_performance: &seat_performance,
        };
        let mut filter = self.filter_for(game);
        let mut strengths = Vec::new();
        filter.assess(&seating.lineup(), &mut strengths);
        filter.learn(&seating.lineup(), &strengths, &observed);
        self.keep(game, filter);
        Ok(())
    }

    /// `None` for a player who has finished no match.
    pub fn rating(&self, player: &str) -> Option<Rating> {
        self.0.players.get(player).map(|record| self.show(record))
    }

    /// Every player who has finished a match, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Rating)> {
        self.0.players.iter().map(|(name, record)| (name.as_str(), self.show(record)))
    }

    /// The model and every rating, as JSON. [`Self::load`] restores them exactly.
    pub fn save(&self) -> String {
        serde_json::to_string(&self.0).expect("ratings have only text for keys")
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(text: &str) -> Result<Self, Error> {
        let state: State = serde_json::from_str(text)?;
        state.model.check()?;
        Error::check("shared", state.shared.is_valid(state.model.sides.len()))?;
        for (name, record) in &state.players {
            let mut offsets = record.offsets.iter().flat_map(BTreeMap::values);
            let is_valid =
                record.skill.variance >= 0.0 && offsets.all(|offset| offset.variance >= 0.0);
            Error::check(name, is_valid)?;
        }
        Ok(Self(state))
    }

    fn show(&self, record: &Record) -> Rating {
        Rating {
            rating: record.skill.mean * ELO_PER_LOGIT + self.0.model.level,
            deviation: record.skill.variance.sqrt() * ELO_PER_LOGIT,
            matches: record.skill.matches,
        }
    }

    /// A filter that knows only this match's players. A seat's number is its player's, and its offsets' too.
    fn filter_for(&self, game: &Match) -> Filter {
        let seats = game.seats().count();
        let mut filter = Filter::new(&self.0.model, seats, [seats; OFFSET_KINDS]);
        filter.shared = self.0.shared.clone();
        for (index, seat) in game.seats().enumerate() {
            let Some(record) = self.0.players.get(&seat.player) else { continue };
            filter.players[index] = record.skill;
            if let Some(style) = filter.styles.get_mut(index) {
                *style = record.style;
            }
            for (kind, context) in contexts(game, seat).into_iter().enumerate() {
                if let Some(known) = context.and_then(|name| record.offsets[kind].get(name))
                    && let Some(offset) = filter.offsets[kind].get_mut(index)
                {
                    *offset = *known;
                }
            }
        }
        filter
    }

    /// Takes back what a filter from [`Self::filter_for`] has learnt.
    fn keep(&mut self, game: &Match, filter: Filter) {
        for (index, seat) in game.seats().enumerate() {
            let known = self.0.players.remove(&seat.player);
            let mut offsets = known.map(|record| record.offsets).unwrap_or_default();
            for (kind, context) in contexts(game, seat).into_iter().enumerate() {
                if let Some(name) = context
                    && let Some(&offset) = filter.offsets[kind].get(index)
                {
                    offsets[kind].insert(name.into(), offset);
                }
            }
            let style = filter.styles.get(index).copied().unwrap_or_default();
            let record = Record { skill: filter.players[index], style, offsets };
            self.0.players.insert(seat.player.clone(), record);
        }
        self.0.shared = filter.shared;
    }

    /// The performances by team and by seat.
    fn measure(&self, game: &Match, seating: &Seating, outcome: &Outcome) -> (Vec<f32>, Vec<f32>) {
        let model = &self.0.model.performance;
        let mode = game.mode.as_deref();
        let groups: Vec<u8> =
            game.seats().map(|seat| model.group_of(mode, seat.role.as_deref())).collect();
        let column = |name: &str| -> Vec<f32> {
            let cell = |seat: &Seat| outcome.stats.get(&seat.player)?.get(name).copied();
            game.seats().map(|seat| cell(seat).unwrap_or(f32::NAN)).collect()
        };
        let stats: Vec<Vec<f32>> = model.stats.iter().map(|stat| column(&stat.name)).collect();
        let stats: Vec<&[f32]> = stats.iter().map(Vec::as_slice).collect();
        let figures = Figures {
            teams: &seating.teams,
            ranks: &outcome.ranks,
            scores: &outcome.scores,
            duration_seconds: outcome.duration_seconds.unwrap_or(f32::NAN),
            score_group: model.group_of(mode, None),
            seat_groups: &groups,
            stats: &stats,
        };
        let mut by_team = Vec::new();
        let mut by_seat = Vec::new();
        model.measure(&figures, &mut by_team, &mut by_seat);
        (by_team, by_seat)
    }
}

/// The mode, the role and the map of a seat.
fn contexts<'a>(game: &'a Match, seat: &'a Seat) -> [Option<&'a str>; OFFSET_KINDS] {
    [game.mode.as_deref(), seat.role.as_deref(), game.map.as_deref()]
}

fn check_outcome(game: &Match, outcome: &Outcome) -> Result<(), Error> {
    let teams = game.teams.len();
    if outcome.ranks.len() != teams {
        return Err(Error::NotOneATeam { what: "ranks", given: outcome.ranks.len(), teams });
    }
    if !outcome.scores.is_empty() && outcome.scores.len() != teams {
        return Err(Error::NotOneATeam { what: "scores", given: outcome.scores.len(), teams });
    }
    let players: BTreeSet<&String> = game.seats().map(|seat| &seat.player).collect();
    match outcome.stats.keys().find(|player| !players.contains(player)) {
        Some(stranger) => Err(Error::UnknownPlayer(stranger.clone())),
        None => Ok(()),
    }
}

/// A match as the columns that the engine reads.
#[derive(Default)]
struct Seating {
    played_at: i64,
    side: Option<engine::Side>,
    teams: Vec<Range<usize>>,
    players: Vec<u32>,
    logged: Vec<f32>,
    party_sizes: Vec<u8>,
    slots: [Vec<u32>; OFFSET_KINDS],
}

impl Seating {
    fn of(game: &Match, model: &Model) -> Result<Self, Error> {
        if game.teams.len() < 2 || game.teams.iter().any(|team| team.seats.is_empty()) {
            return Err(Error::TooFewPlayers);
        }
        let mut seating =
            Self { played_at: game.played_at, side: side(game, model), ..Self::default() };
        let mut seen = BTreeSet::new();
        for team in &game.teams {
            let start = seating.players.len();
            seating.teams.push(start..start + team.seats.len());
            for seat in &team.seats {
                if !seen.insert(&seat.player) {
                    return Err(Error::RepeatedPlayer(seat.player.clone()));
                }
                let index = seating.players.len() as u32;
                seating.players.push(index);
                seating.logged.push(seat.logged_rating.unwrap_or(f32::NAN));
                seating.party_sizes.push(1 + u8::from(seat.in_party));
                for (slots, context) in seating.slots.iter_mut().zip(contexts(game, seat)) {
                    slots.push(if context.is_some() { index } else { NO_SLOT });
                }
            }
        }
        Ok(seating)
    }

    fn lineup(&self) -> Lineup<'_> {
        Lineup {
            played_at: self.played_at,
            side: self.side,
            teams: &self.teams,
            players: &self.players,
            logged: &self.logged,
            party_sizes: &self.party_sizes,
            slots: self.slots.each_ref().map(Vec::as_slice),
        }
    }
}

fn side(game: &Match, model: &Model) -> Option<engine::Side> {
    let [first, second] = &game.teams[..] else { return None };
    model.sides.iter().enumerate().find_map(|(pair, [a, b])| {
        let is_in_order = *a == first.side && *b == second.side;
        let is_reversed = *b == first.side && *a == second.side;
        (is_in_order || is_reversed).then_some((pair, if is_in_order { 1.0 } else { -1.0 }))
    })
}
