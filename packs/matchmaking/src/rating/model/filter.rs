//! The fitted model: a normal belief a player, updated once a match by assumed-density filtering.

use std::ops::Range;

use super::draws::DrawModel;
use super::player::{Career, Player};
use super::shape::Shape;
use crate::match_log::MatchLog;
use crate::rating::replay::{Belief, ELO_PER_LOGIT, Field, Prefix, Rater, damping, ranks, score};
use crate::rating::settings::{Setting, Settings};

const SIDE_PRIOR: Belief = Belief { mean: 0.0, variance: 0.06 };
const SIDE_DRIFT: f64 = 1e-7;
const STARTING_SKILL_PRIOR: Belief = Belief { mean: 0.0, variance: 0.05 };
/// The least share of a variance that survives one match.
const MIN_VARIANCE_KEPT: f64 = 0.1;
/// Keeps the carry term smooth where teammates are equal.
const CARRY_SOFTENING: f64 = 0.05;

pub(in crate::rating) struct Model<'a> {
    log: &'a MatchLog,
    shape: &'a Shape,
    settings: Settings,
    career: Career,
    pub players: Vec<Player>,
    pub draws: DrawModel,
    /// The advantage of each pair of sides' first label.
    pub sides: Vec<Belief>,
    side_drift: f64,
    /// The mean skill of unrated newcomers.
    starting_skill: Belief,
    /// By seat of the current match: how much the player's skill counts in the team's strength.
    weights: Vec<f64>,
    field: Field,
}

impl<'a> Model<'a> {
    pub(in crate::rating) fn new(
        prefix: Prefix<'a>,
        shape: &'a Shape,
        settings: &Settings,
    ) -> Self {
        Self {
            log: prefix.log,
            shape,
            settings: *settings,
            career: Career::new(settings),
            players: vec![Player::UNSEEN; prefix.players],
            draws: DrawModel::default(),
            sides: vec![SIDE_PRIOR; shape.sides.pairs.len()],
            side_drift: SIDE_DRIFT,
            starting_skill: STARTING_SKILL_PRIOR,
            weights: Vec::new(),
            field: Field::default(),
        }
    }

    /// Holds the side advantages still, where the model would learn them.
    pub(in crate::rating) fn with_fixed_sides(
        mut self,
        advantages: impl Iterator<Item = f64>,
    ) -> Self {
        self.sides = advantages.map(|mean| Belief { mean, variance: 0.0 }).collect();
        self.side_drift = 0.0;
        self
    }

    fn prepare_players(&mut self, match_index: usize) {
        let seats = self.log.seats_of_match(match_index);
        let logged = self.shape.logged.as_ref().zip(self.log.seats.rating_before.as_ref());
        let mut known = 0;
        let mut known_total = 0.0;
        for seat in seats.clone() {
            let player = &mut self.players[self.log.seat_player[seat] as usize];
            self.career.advance(player, self.log.played_at[match_index]);
            if let Some(rating) =
                logged.and_then(|(scale, ratings)| scale.standardised(ratings[seat]))
            {
                self.career.read_logged(player, rating);
            }
            if player.is_known() {
                known += 1;
                known_total += player.mean;
            }
        }
        if known == seats.len() {
            return;
        }
        let usual = self.starting_skill.mean;
        let lobby = if known == 0 { usual } else { known_total / known as f64 };
        let start = usual + self.settings[Setting::LobbyPull].clamp(-1.0, 1.0) * (lobby - usual);
        for &player in &self.log.seat_player[seats] {
            let player = &mut self.players[player as usize];
            if !player.is_known() {
                self.career.start(player, start);
            }
        }
    }

    /// `stakes` scales every skill gap in the match.
    fn assess_team(&mut self, seats: Range<usize>, stakes: f64) -> Belief {
        let roster = &self.log.seat_player[seats.clone()];
        if let &[player] = roster {
            let player = &self.players[player as usize];
            self.weights.push(stakes);
            return Belief {
                mean: stakes * player.mean,
                variance: stakes * stakes * player.variance,
            };
        }
        let members = || roster.iter().map(|&player| &self.players[player as usize]);
        let share = 1.0 / roster.len() as f64;
        let mean = share * members().map(|player| player.mean).sum::<f64>();
        let scatter = share * members().map(|player| (player.mean - mean).powi(2)).sum::<f64>();
        let spread = (scatter + CARRY_SOFTENING).sqrt();
        let carry = self.settings[Setting::Carry];
        let mut team = Belief {
            mean: stakes * (mean + carry * (spread - CARRY_SOFTENING.sqrt())),
            variance: 0.0,
        };
        let tilt = carry / spread;
        for player in members() {
            let weight = stakes * share * (1.0 + tilt * (player.mean - mean)).max(0.1);
            team.variance += weight * weight * player.variance;
            self.weights.push(weight);
        }
        team.mean +=
            self.settings[Setting::PartyBonus] / ELO_PER_LOGIT * premade_share(self.log, seats);
        if self.settings[Setting::SizeBonus] != 0.0 {
            team.mean +=
                self.settings[Setting::SizeBonus] / ELO_PER_LOGIT * libm::log2(roster.len() as f64);
        }
        team
    }

    /// Moves a team's players by a result's slope and curvature. Returns the weight of its unrated newcomers.
    fn update_team(&mut self, team: usize, first_seat: usize, slope: f64, curvature: f64) -> f64 {
        let mut newcomers = 0.0;
        for seat in self.log.seats_of(team) {
            let weight = self.weights[seat - first_seat];
            let player = &mut self.players[self.log.seat_player[seat] as usize];
            if !player.is_known() {
                newcomers += weight;
            }
            player.mean += player.variance * weight * slope;
            player.variance *=
                (1.0 - player.variance * weight * weight * curvature).max(MIN_VARIANCE_KEPT);
            player.matches += 1;
        }
        newcomers
    }

    fn update_starting_skill(&mut self, slope: f64, curvature: f64) {
        self.starting_skill.variance +=
            (self.settings[Setting::StartingSkillDrift] / ELO_PER_LOGIT).powi(2);
        self.starting_skill.absorb(slope, curvature);
    }

    fn learn_two_teams(&mut self, match_index: usize, [first, second]: [Belief; 2]) {
        let team = self.log.teams_of(match_index).start;
        let first_seat = self.log.seats_of(team).start;
        let result = score(self.log.team_rank[team], self.log.team_rank[team + 1]);
        let damping = damping(first.variance + second.variance);
        let chances = self.draws.chances((first.mean - second.mean) * damping);
        let (slope, curvature) = chances.evidence(result);
        let slope = slope * damping;
        let curvature = curvature * damping * damping;
        self.draws.observe(chances, result);

        let newcomers = self.update_team(team, first_seat, slope, curvature)
            - self.update_team(team + 1, first_seat, -slope, curvature);
        if newcomers.abs() > 1e-9 {
            self.update_starting_skill(newcomers * slope, newcomers * newcomers * curvature);
        }
        if let Some((pair, sign)) = self.shape.sides.of_match(self.log, match_index) {
            self.sides[pair].variance += self.side_drift;
            self.sides[pair].absorb(sign * slope, curvature);
        }
    }

    fn learn_field(&mut self, match_index: usize, beliefs: &[Belief]) {
        let ranks = ranks(self.log, match_index);
        let first_seat = self.log.seats_of_match(match_index).start;
        self.field.set(ranks);
        let duels = self.field.duels();
        let mut newcomers = 0.0;
        let mut newcomer_slope = 0.0;
        let mut newcomer_curvature = 0.0;
        let mut total_slope = 0.0;
        for (own, team) in self.log.teams_of(match_index).enumerate() {
            let (slope, curvature) = self.field.mean(own, |other| {
                let result = score(ranks[own], ranks[other]);
                let damping = damping(beliefs[own].variance + beliefs[other].variance);
                let chances =
                    self.draws.chances((beliefs[own].mean - beliefs[other].mean) * damping);
                self.draws.observe(chances, result);
                let (slope, curvature) = chances.evidence(result);
                (slope * damping, curvature * damping * damping)
            });
            // One duel's evidence already allows for the team's own variance; the further ones must do so too.
            let worth = duels / (1.0 + (duels - 1.0) * beliefs[own].variance * curvature);
            let weight = self.update_team(team, first_seat, worth * slope, worth * curvature);
            newcomers += weight;
            newcomer_slope += weight * worth * slope;
            newcomer_curvature += weight * weight * worth * curvature;
            total_slope += worth * slope;
        }
        let newcomer_share = (newcomers / beliefs.len() as f64).min(1.0);
        if newcomers > 0.0 {
            let slope = newcomer_slope - newcomer_share * total_slope;
            self.update_starting_skill(slope, (1.0 - newcomer_share) * newcomer_curvature);
        }
    }
}

impl Rater for Model<'_> {
    fn assess(&mut self, match_index: usize, beliefs: &mut Vec<Belief>) {
        self.prepare_players(match_index);
        let teams = self.log.teams_of(match_index);
        let exponent = self.settings[Setting::SizeExponent];
        let stakes = if exponent == 0.0 {
            1.0
        } else {
            let team_size = self.log.seats_of_match(match_index).len() as f64 / teams.len() as f64;
            libm::pow(team_size / self.shape.team_size, exponent)
        };
        self.weights.clear();
        for team in teams {
            beliefs.push(self.assess_team(self.log.seats_of(team), stakes));
        }
        if let Some((pair, sign)) = self.shape.sides.of_match(self.log, match_index) {
            beliefs[0].mean += sign * self.sides[pair].mean;
        }
    }

    fn chance(&self, a: Belief, b: Belief) -> f64 {
        self.draws.chance(a, b)
    }

    fn learn(&mut self, match_index: usize, beliefs: &[Belief]) {
        match *beliefs {
            [first, second] => self.learn_two_teams(match_index, [first, second]),
            _ => self.learn_field(match_index, beliefs),
        }
        self.draws.refit();
    }
}

/// The share of a team's seats that queued in a party.
pub(in crate::rating) fn premade_share(log: &MatchLog, seats: Range<usize>) -> f64 {
    let Some(sizes) = &log.seats.party_size else { return 0.0 };
    sizes[seats.clone()].iter().filter(|&&size| size > 1).count() as f64 / seats.len() as f64
}
