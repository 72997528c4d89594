//! The log seen one player at a time.

use std::cmp::Ordering;

use questline_core::monitor::{Cancelled, Monitor};
use rayon::prelude::*;

use crate::match_log::MatchLog;
use crate::skill_history::{Evidence, SkillHistory};

/// Players between two checks for cancellation.
const CHUNK: usize = 2048;
/// The population's level is measured over this many periods, if each then has enough seats.
const ERAS: usize = 16;
const MIN_SEATS_AN_ERA: usize = 1000;

/// One team in one match.
#[derive(Clone, Copy)]
pub(super) struct Appearance {
    pub match_index: u32,
    /// The other team, when there are just two.
    pub rival: Option<u32>,
    /// `None` for a draw, or among more than two teams.
    pub won: Option<bool>,
}

pub(super) struct Careers<'a> {
    pub log: &'a MatchLog,
    pub history: &'a SkillHistory,
    pub evidence: &'a Evidence,
    /// By team.
    appearances: Vec<Appearance>,
    /// Each player's teams in time order, one player after another.
    teams: Vec<u32>,
    starts: Vec<usize>,
    seats_an_era: usize,
    /// By era: its mean skill less that of the whole log.
    inflation: Vec<f64>,
}

impl<'a> Careers<'a> {
    pub(super) fn new(
        log: &'a MatchLog,
        history: &'a SkillHistory,
        evidence: &'a Evidence,
    ) -> Self {
        let mut starts = vec![0; log.players.len() + 1];
        for &player in &log.seat_player {
            starts[player as usize + 1] += 1;
        }
        for player in 0..log.players.len() {
            starts[player + 1] += starts[player];
        }
        let mut next = starts.clone();
        let mut teams = vec![0; log.seat_player.len()];
        let mut appearances = Vec::with_capacity(log.team_rank.len());
        for match_index in 0..log.match_count() {
            let sides = log.teams_of(match_index);
            for team in sides.clone() {
                let rival = (sides.len() == 2).then(|| 2 * sides.start + 1 - team);
                let order = rival.map(|rival| log.team_rank[team].cmp(&log.team_rank[rival]));
                let won = order.filter(|order| order.is_ne()).map(Ordering::is_lt);
                appearances.push(Appearance {
                    match_index: match_index as u32,
                    rival: rival.map(|at| at as u32),
                    won,
                });
                for &player in log.roster(team) {
                    teams[next[player as usize]] = team as u32;
                    next[player as usize] += 1;
                }
            }
        }
        let seats = history.skill.len();
        let seats_an_era = seats.div_ceil((seats / MIN_SEATS_AN_ERA).clamp(1, ERAS)).max(1);
        let mean = |skills: &[f32]| {
            skills.iter().map(|&skill| f64::from(skill)).sum::<f64>() / skills.len() as f64
        };
        let overall = mean(&history.skill);
        let inflation = history.skill.chunks(seats_an_era).map(|era| mean(era) - overall).collect();
        Self { log, history, evidence, appearances, teams, starts, seats_an_era, inflation }
    }

    /// A seat's skill among the players of its time. Where each generation beats the one before, the latest
    /// newcomers would otherwise all look like smurfs beside the earliest.
    pub(super) fn skill_in_its_era(&self, seat: usize) -> f64 {
        f64::from(self.history.skill[seat]) - self.inflation[seat / self.seats_an_era]
    }

    /// Those who played: a name may be known only from a row that was dropped.
    pub(super) fn players(&self) -> Vec<u32> {
        (0..self.log.players.len() as u32)
            .filter(|&player| !self.teams_of(player).is_empty())
            .collect()
    }

    pub(super) fn teams_of(&self, player: u32) -> &[u32] {
        &self.teams[self.starts[player as usize]..self.starts[player as usize + 1]]
    }

    pub(super) fn appearance(&self, team: u32) -> Appearance {
        self.appearances[team as usize]
    }

    pub(super) fn seat(&self, team: u32, player: u32) -> usize {
        let seats = self.log.seats_of(team as usize);
        seats.clone().find(|&seat| self.log.seat_player[seat] == player).unwrap_or(seats.start)
    }

    /// How far a seat's stats were above its teammates', in log-odds. `None` when that was not measured.
    pub(super) fn lead_over_mates(&self, team: usize, seat: usize) -> Option<f64> {
        let shown = &self.evidence.seat_performance;
        let all = shown.get(self.log.seats_of(team))?;
        let mates = (all.iter().sum::<f32>() - shown[seat]) / (all.len() - 1) as f32;
        Some(f64::from(shown[seat] - mates)).filter(|lead| lead.is_finite())
    }

    pub(super) fn name(&self, player: u32) -> String {
        self.log.players.name(player).to_owned()
    }

    /// The model's pre-match chance, kept off 0 and 1 so that no one result is taken as proof.
    pub(super) fn win_chance(&self, team: u32) -> f64 {
        self.history.win_probability[team as usize].clamp(0.02, 0.98)
    }
}

/// Maps players on all cores, keeping their order.
pub(super) fn map_players<T: Send>(
    players: &[u32],
    monitor: &dyn Monitor,
    map: impl Fn(u32) -> T + Sync,
) -> Result<Vec<T>, Cancelled> {
    let mut mapped = Vec::with_capacity(players.len());
    for chunk in players.chunks(CHUNK) {
        monitor.check()?;
        mapped.par_extend(chunk.par_iter().map(|&player| map(player)));
    }
    Ok(mapped)
}

/// How a run of results shows an [`Appearance::won`].
pub(super) fn result_letter(won: Option<bool>) -> char {
    match won {
        Some(true) => 'W',
        Some(false) => 'L',
        None => 'D',
    }
}

/// The value that this share of the values lie below. `None` when there are none.
pub(super) fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let place = (share * values.len().checked_sub(1)? as f64).round() as usize;
    Some(*values.select_nth_unstable_by(place, f64::total_cmp).1)
}
