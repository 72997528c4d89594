//! Expectation propagation: passes over the log, forwards and backwards by turns.
//!
//! Each pass carries one running belief a player. It meets, at each seat, what the last pass left there from the other
//! direction. Together they are all that the other matches say, so no result counts twice.

use questline_core::monitor::{Cancelled, Monitor};

use super::model::{Drift, Model};
use super::normal::{Evidence, Normal, Pull};
use crate::match_log::MatchLog;

/// A free-for-all result is read against this many opponents at most, so that cost is linear in the field.
const MAX_OPPONENTS: usize = 12;
const MATCHES_BETWEEN_CHECKS: usize = 4096;

/// One match, as all the other matches see it.
#[derive(Default)]
pub(super) struct Lobby {
    /// By seat: the unknown part of the player's skill.
    pub skills: Vec<Normal>,
    /// By team: its strength, with the known part.
    pub teams: Vec<Normal>,
    /// By team: what the result says about that strength.
    pub pulls: Vec<Pull>,
    by_rank: Vec<usize>,
}

/// Passes over a log under one choice of parameters.
pub(super) struct Sweeper<'a> {
    model: &'a Model<'a>,
    parameters: &'a [f64],
    matches: usize,
    known_strengths: Vec<f32>,
    drift: Drift,
    monitor: &'a dyn Monitor,
}

/// What the last pass left at a seat: a belief if it ran forwards, and evidence if it ran backwards.
type Left = [f32; 2];

impl<'a> Sweeper<'a> {
    /// Looks at the first `matches` matches only.
    pub(super) fn new(
        model: &'a Model<'a>,
        parameters: &'a [f64],
        matches: usize,
        monitor: &'a dyn Monitor,
    ) -> Self {
        let teams = matches.checked_sub(1).map_or(0, |last| model.log.teams_of(last).end);
        let known_strengths = model.known_strengths(parameters, teams);
        Self {
            model,
            parameters,
            matches,
            known_strengths,
            drift: model.drift(parameters),
            monitor,
        }
    }

    /// By pair of opponents: the log-odds of the first winning, from earlier matches alone.
    pub(super) fn forecasts(&self) -> Result<Vec<f32>, Cancelled> {
        let log = self.model.log;
        let mut players = self.model.starting_beliefs(self.parameters);
        let mut lobby = Lobby::default();
        let mut forecasts = Vec::with_capacity(self.matches);
        for match_index in 0..self.matches {
            self.check(match_index)?;
            let seats = log.seats_of_match(match_index);
            let roster = &log.seat_player[seats.clone()];
            let now = |(&player, &elapsed): (&u32, &f32)| {
                self.drift.forwards(players[player as usize], elapsed)
            };
            lobby.skills.clear();
            lobby.skills.extend(roster.iter().zip(&self.model.elapsed[seats]).map(now));
            self.read_result(match_index, &mut lobby);
            for pair in &self.model.pairs.all[self.model.pairs.of_match(match_index)] {
                let [first, second] = pair.teams.map(|team| lobby.teams[team as usize]);
                forecasts.push(first.minus(second).log_odds());
            }
            lobby.for_each_seat(log, match_index, |place, skill, pull| {
                players[roster[place] as usize] = skill.pulled(pull);
            });
        }
        Ok(forecasts)
    }

    /// Goes forwards, then `returns` times backwards and forwards again. `visit` sees each match on the last pass.
    pub(super) fn smooth(
        &self,
        returns: usize,
        visit: impl FnMut(usize, &Lobby),
    ) -> Result<(), Cancelled> {
        let log = self.model.log;
        let seats = self.matches.checked_sub(1).map_or(0, |last| log.seats_of_match(last).end);
        let mut left = vec![Left::default(); seats];
        for _ in 0..returns {
            self.forwards(&mut left, |_, _| {})?;
            self.backwards(&mut left)?;
        }
        self.forwards(&mut left, visit)
    }

    fn forwards(
        &self,
        left: &mut [Left],
        mut visit: impl FnMut(usize, &Lobby),
    ) -> Result<(), Cancelled> {
        let log = self.model.log;
        let mut players = self.model.starting_beliefs(self.parameters);
        let mut lobby = Lobby::default();
        for match_index in 0..self.matches {
            self.check(match_index)?;
            let seats = log.seats_of_match(match_index);
            let roster = &log.seat_player[seats.clone()];
            let elapsed = &self.model.elapsed[seats.clone()];
            let left = &mut left[seats];
            lobby.skills.clear();
            for ((&player, &elapsed), left) in roster.iter().zip(elapsed).zip(left.iter_mut()) {
                let past = self.drift.forwards(players[player as usize], elapsed);
                let [precision, shift] = std::mem::replace(left, [past.mean, past.variance]);
                lobby.skills.push(past.given(Evidence { precision, shift }));
            }
            self.read_result(match_index, &mut lobby);
            visit(match_index, &lobby);
            lobby.for_each_seat(log, match_index, |place, skill, pull| {
                let [mean, variance] = left[place];
                players[roster[place] as usize] =
                    Normal { mean, variance }.given(skill.evidence(pull));
            });
        }
        Ok(())
    }

    fn backwards(&self, left: &mut [Left]) -> Result<(), Cancelled> {
        let log = self.model.log;
        let mut players = vec![Evidence::default(); log.players.len()];
        let mut lobby = Lobby::default();
        for match_index in (0..self.matches).rev() {
            self.check(match_index)?;
            let seats = log.seats_of_match(match_index);
            let roster = &log.seat_player[seats.clone()];
            let elapsed = &self.model.elapsed[seats.clone()];
            lobby.skills.clear();
            for (&player, left) in roster.iter().zip(&mut left[seats]) {
                let future = players[player as usize];
                let [mean, variance] = std::mem::replace(left, [future.precision, future.shift]);
                lobby.skills.push(Normal { mean, variance }.given(future));
            }
            self.read_result(match_index, &mut lobby);
            lobby.for_each_seat(log, match_index, |place, skill, pull| {
                let future = &mut players[roster[place] as usize];
                *future = self.drift.backwards(future.and(skill.evidence(pull)), elapsed[place]);
            });
        }
        Ok(())
    }

    /// Fills in the lobby's teams and pulls from its skills.
    fn read_result(&self, match_index: usize, lobby: &mut Lobby) {
        let log = self.model.log;
        let mut skills = lobby.skills.as_slice();
        lobby.teams.clear();
        for team in log.teams_of(match_index) {
            let (members, rest) = skills.split_at(log.seats_of(team).len());
            skills = rest;
            let share = 1.0 / members.len() as f32;
            let mean: f32 = members.iter().map(|skill| skill.mean).sum();
            let variance: f32 = members.iter().map(|skill| skill.variance).sum();
            lobby.teams.push(Normal {
                mean: self.known_strengths[team] + share * mean,
                variance: share * share * variance,
            });
        }
        lobby.pulls.clear();
        match log.team_rank[log.teams_of(match_index)] {
            // Chances are given no draw, so a draw says nothing about them.
            [first, second] if first == second => lobby.pulls.extend([Pull::default(); 2]),
            [first, second] => {
                let pull = lobby.teams[0].minus(lobby.teams[1]).pull(f32::from(first < second));
                lobby.pulls.extend([pull, pull.through(-1.0)]);
            }
            ref ranks => lobby.read_field(ranks),
        }
    }

    fn check(&self, match_index: usize) -> Result<(), Cancelled> {
        if match_index.is_multiple_of(MATCHES_BETWEEN_CHECKS) {
            self.monitor.check()
        } else {
            Ok(())
        }
    }
}

impl Lobby {
    /// Visits each seat's place in the match, its skill, and the result's pull on that skill.
    #[inline]
    pub(super) fn for_each_seat(
        &self,
        log: &MatchLog,
        match_index: usize,
        mut visit: impl FnMut(usize, Normal, Pull),
    ) {
        let mut start = 0;
        for (team, pull) in log.teams_of(match_index).zip(&self.pulls) {
            let size = log.seats_of(team).len();
            let pull = pull.through(1.0 / size as f32);
            for place in start..start + size {
                visit(place, self.skills[place], pull);
            }
            start += size;
        }
    }

    /// Reads a free-for-all as duels against opponents spread evenly through the ranking.
    fn read_field(&mut self, ranks: &[u32]) {
        self.by_rank.clear();
        self.by_rank.extend(0..ranks.len());
        self.by_rank.sort_by_key(|&team| ranks[team]);
        let picks = ranks.len().min(MAX_OPPONENTS);
        for (own, strength) in self.teams.iter().enumerate() {
            let mut total = Pull::default();
            let mut opponents = 0.0;
            for pick in 0..picks {
                let other = self.by_rank[(2 * pick + 1) * ranks.len() / (2 * picks)];
                if ranks[other] != ranks[own] {
                    let won = f32::from(ranks[own] < ranks[other]);
                    let pull = strength.minus(self.teams[other]).pull(won);
                    total.slope += pull.slope;
                    total.curvature += pull.curvature;
                    opponents += 1.0;
                }
            }
            // The duels share the team's one performance, so they correlate by a third.
            let share = 1.0 / f32::max(opponents, 1.0);
            let duels = f32::max(3.0 * opponents / (opponents + 2.0), 1.0);
            // One duel's pull already allows for the team's own variance. The further ones must do so too.
            let worth = duels / (1.0 + (duels - 1.0) * strength.variance * total.curvature * share);
            let scale = worth * share;
            self.pulls
                .push(Pull { slope: total.slope * scale, curvature: total.curvature * scale });
        }
    }
}
