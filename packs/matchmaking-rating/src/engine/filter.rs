//! Forecasts a match from the beliefs about its players, and then learns from it.

use std::ops::Range;

use super::belief::{Belief, ELO_PER_LOGIT, Step, Surprise, bounded, contrast, damping};
use super::draws::DrawModel;
use super::field::{Field, score, standings};
use super::lineup::{Lineup, OFFSET_KINDS, Observed, premade_share};
use super::player::{Career, LoggedScale, Player, Style};
use super::shared::Shared;
use crate::model::Model;
use crate::settings::Settings;

const SIDE_DRIFT: f64 = 1e-7;
/// Keeps the carry term smooth where teammates are equal.
const CARRY_SOFTENING: f64 = 0.05;
/// No performance is taken as exact.
const MIN_NOISE: f64 = 1e-4;

/// The beliefs about every player. For each match in turn, call [`Self::assess`] and then [`Self::learn`].
#[derive(Debug, Clone)]
pub struct Filter {
    settings: Settings,
    career: Career,
    logged: Option<LoggedScale>,
    team_size: f64,
    side_drift: f64,
    has_offsets: bool,

    pub(crate) shared: Shared,
    pub(crate) players: Vec<Player>,
    /// By player. Empty when players' performances are not used.
    pub(crate) styles: Vec<Style>,
    /// By slot. Empty for a kind that is not used.
    pub(crate) offsets: [Vec<Belief>; OFFSET_KINDS],

    /// By seat of the current match: its player, who is put back once the match is learnt from.
    seated: Vec<Player>,
    /// By seat of the current match: the player's skill with its offsets.
    skills: Vec<Belief>,
    /// By seat of the current match: how much that skill counts in the team's strength.
    weights: Vec<f64>,
    /// By team of the current match: what the match says of its strength.
    steps: Vec<Step>,
    surprises: Vec<Surprise>,
    field: Field,
}

impl Filter {
    /// Makes room for this many players, and this many offsets of each kind.
    pub fn new(model: &Model, players: usize, slots: [usize; OFFSET_KINDS]) -> Self {
        let settings = model.settings;
        let variance = |spread: f64| (spread / ELO_PER_LOGIT).powi(2);
        let spreads = [settings.mode_spread, settings.role_spread, settings.map_spread];
        let offsets: [Vec<Belief>; OFFSET_KINDS] = std::array::from_fn(|kind| {
            let count = if spreads[kind] == 0.0 { 0 } else { slots[kind] };
            vec![Belief { mean: 0.0, variance: variance(spreads[kind]) }; count]
        });
        let style = Style { variance: variance(settings.style_spread), ..Style::default() };
        let styles = if settings.seat_performance_scale == 0.0 { 0 } else { players };
        Self {
            settings,
            career: Career::new(&settings),
            logged: model.logged,
            team_size: model.team_size,
            side_drift: SIDE_DRIFT,
            has_offsets: offsets.iter().any(|kind| !kind.is_empty()),
            shared: Shared::new(model.sides.len()),
            players: vec![Player::UNSEEN; players],
            styles: vec![style; styles],
            offsets,
            seated: Vec::new(),
            skills: Vec::new(),
            weights: Vec::new(),
            steps: Vec::new(),
            surprises: Vec::new(),
            field: Field::default(),
        }
    }

    /// Holds the side advantages still, where the filter would learn them.
    pub fn fix_sides(&mut self, advantages: impl Iterator<Item = f64>) {
        self.shared.sides = advantages.map(|mean| Belief { mean, variance: 0.0 }).collect();
        self.side_drift = 0.0;
    }

    /// By player's number.
    #[inline]
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// By seat of the match last assessed: its player, brought up to the match's time.
    #[inline]
    pub fn seated(&self) -> &[Player] {
        &self.seated
    }

    /// By seat of the match last assessed: the player's skill, with the offsets that apply there.
    #[inline]
    pub fn seat_skills(&self) -> &[Belief] {
        &self.skills
    }

    /// The advantage of each pair's first side.
    pub fn sides(&self) -> &[Belief] {
        &self.shared.sides
    }

    /// How gaps in strength have come out so far.
    pub fn draws(&self) -> DrawModel {
        self.shared.draws
    }

    /// The chance that `a` finishes ahead of `b`, given no draw.
    pub fn chance(&self, a: Belief, b: Belief) -> f64 {
        self.shared.chance(a, b)
    }

    /// Pushes each team's chance of winning given no draw or, among more than two teams, of finishing first.
    pub fn push_win_chances(&self, strengths: &[Belief], chances: &mut Vec<f64>) {
        if let &[first, second] = strengths {
            let chance = bounded(self.chance(first, second));
            return chances.extend([chance, 1.0 - chance]);
        }
        let variance = strengths.iter().map(|team| team.variance).sum::<f64>();
        let damping = damping(2.0 * variance / strengths.len() as f64);
        let strongest = strengths.iter().fold(f64::MIN, |strongest, team| team.mean.max(strongest));
        let odds = || strengths.iter().map(|team| libm::exp((team.mean - strongest) * damping));
        let total: f64 = odds().sum();
        chances.extend(odds().map(|odds| odds / total));
    }

    /// Brings the players up to the match's time, and pushes each team's strength onto an empty list.
    pub fn assess(&mut self, lineup: &Lineup, strengths: &mut Vec<Belief>) {
        self.seat_players(lineup);
        self.skills.clear();
        self.skills.extend(self.seated.iter().map(Player::skill));
        if self.has_offsets {
            for (place, seat) in lineup.seats().enumerate() {
                self.skills[place] = self.skill_in(lineup, seat);
            }
        }
        self.weights.clear();
        let mut stakes = 1.0;
        if self.settings.size_exponent != 0.0 {
            let team_size = lineup.seats().len() as f64 / lineup.teams.len() as f64;
            stakes = libm::pow(team_size / self.team_size, self.settings.size_exponent);
        }
        for seats in lineup.teams {
            strengths.push(self.assess_team(lineup, seats.clone(), stakes));
        }
        if let Some((pair, sign)) = lineup.side {
            strengths[0].mean += sign * self.shared.sides[pair].mean;
        }
    }

    /// Learns from the match last assessed, whose `strengths` those were.
    pub fn learn(&mut self, lineup: &Lineup, strengths: &[Belief], observed: &Observed) {
        if self.settings.confidence_drift != 0.0 {
            self.shared.learn_confidence(strengths, observed.ranks, self.settings.confidence_drift);
        }
        self.read_result(strengths, observed.ranks);
        if self.settings.team_performance_scale != 0.0 && !observed.team_performance.is_empty() {
            self.read_team_performances(strengths, observed);
        }
        self.update_players(lineup);
        if let Some((pair, sign)) = lineup.side {
            let side = &mut self.shared.sides[pair];
            side.variance += self.side_drift;
            side.absorb(self.steps[0].for_part(sign));
        }
        if !self.styles.is_empty() && !observed.seat_performance.is_empty() {
            for seats in lineup.teams.iter().filter(|seats| seats.len() > 1) {
                self.compare_teammates(lineup, seats.clone(), observed.seat_performance);
            }
        }
        for (&number, &player) in lineup.players[lineup.seats()].iter().zip(&self.seated) {
            self.players[number as usize] = player;
        }
        self.shared.draws.refit();
        self.shared.matches = self.shared.matches.wrapping_add(1);
    }

    /// Each stage has its own short loop, so that the processor works on several seats at once.
    fn seat_players(&mut self, lineup: &Lineup) {
        let numbers = &lineup.players[lineup.seats()];
        self.seated.clear();
        self.seated.extend(numbers.iter().map(|&number| self.players[number as usize]));
        let career = self.career;
        for player in &mut self.seated {
            career.advance(player, lineup.played_at);
        }
        if let Some(scale) = self.logged
            && let Some(ratings) = lineup.logged.get(lineup.seats())
        {
            for (player, &rating) in self.seated.iter_mut().zip(ratings) {
                if let Some(rating) = scale.standardised(rating) {
                    career.read_logged(player, rating);
                }
            }
        }
        if !self.seated.iter().all(Player::is_known) {
            self.start_newcomers();
        }
    }

    fn start_newcomers(&mut self) {
        let known = || self.seated.iter().filter(|player| player.is_known());
        let usual = self.shared.starting_skill.mean;
        let lobby = match known().count() {
            0 => usual,
            count => known().map(|player| player.mean).sum::<f64>() / count as f64,
        };
        let start = usual + self.settings.lobby_pull.clamp(-1.0, 1.0) * (lobby - usual);
        for player in self.seated.iter_mut().filter(|player| !player.is_known()) {
            self.career.start(player, start);
        }
    }

    #[inline]
    fn skill_in(&self, lineup: &Lineup, seat: usize) -> Belief {
        let mut skill = self.seated[seat - lineup.teams[0].start].skill();
        if self.has_offsets {
            for (offsets, slots) in self.offsets.iter().zip(lineup.slots) {
                if let Some(offset) = slots.get(seat).and_then(|&slot| offsets.get(slot as usize)) {
                    skill.mean += offset.mean;
                    skill.variance += offset.variance;
                }
            }
        }
        skill
    }

    fn update_offsets(&mut self, lineup: &Lineup, seat: usize, step: Step) {
        if !self.has_offsets {
            return;
        }
        for (offsets, slots) in self.offsets.iter_mut().zip(lineup.slots) {
            if let Some(offset) = slots.get(seat).and_then(|&slot| offsets.get_mut(slot as usize)) {
                offset.take(step);
            }
        }
    }

    /// `stakes` scales every skill gap in the match.
    fn assess_team(&mut self, lineup: &Lineup, seats: Range<usize>, stakes: f64) -> Belief {
        let members = &self.skills[self.weights.len()..][..seats.len()];
        if let &[player] = members {
            self.weights.push(stakes);
            return Belief {
                mean: stakes * player.mean,
                variance: stakes * stakes * player.variance,
            };
        }
        let share = 1.0 / members.len() as f64;
        let mean = share * members.iter().map(|player| player.mean).sum::<f64>();
        let scatter =
            share * members.iter().map(|player| (player.mean - mean).powi(2)).sum::<f64>();
        let spread = (scatter + CARRY_SOFTENING).sqrt();
        let carry = self.settings.carry;
        let mut team = Belief {
            mean: stakes * (mean + carry * (spread - CARRY_SOFTENING.sqrt())),
            variance: 0.0,
        };
        let tilt = carry / spread;
        self.weights.extend(members.iter().map(|player| {
            let weight = stakes * share * (1.0 + tilt * (player.mean - mean)).max(0.1);
            team.variance += weight * weight * player.variance;
            weight
        }));
        if self.settings.party_bonus != 0.0 {
            team.mean += self.settings.party_bonus / ELO_PER_LOGIT
                * premade_share(lineup.party_sizes, seats);
        }
        if self.settings.size_bonus != 0.0 {
            team.mean +=
                self.settings.size_bonus / ELO_PER_LOGIT * libm::log2(members.len() as f64);
        }
        team
    }

    /// Sets each team's step from the ranks.
    fn read_result(&mut self, strengths: &[Belief], ranks: &[u32]) {
        self.steps.clear();
        let draws = &mut self.shared.draws;
        if ranks.is_empty() {
            return self.steps.resize(strengths.len(), Step::default());
        }
        if let &[first, second] = strengths {
            let step = draws.observe(first, second, score(ranks[0], ranks[1]));
            return self.steps.extend([step, step.for_part(-1.0)]);
        }
        self.field.set(ranks);
        let duels = self.field.duels();
        for (own, &strength) in strengths.iter().enumerate() {
            let (slope, curvature) = self.field.mean(own, |other| {
                let step =
                    draws.observe(strength, strengths[other], score(ranks[own], ranks[other]));
                (step.slope, step.curvature)
            });
            // One duel's step already allows for the team's own variance; the further ones must do so too.
            let worth = duels / (1.0 + (duels - 1.0) * strength.variance * curvature);
            self.steps.push(Step { slope: worth * slope, curvature: worth * curvature });
        }
    }

    /// Adds to each team's step what its performance says beyond the result.
    fn read_team_performances(&mut self, strengths: &[Belief], observed: &Observed) {
        let scale = self.settings.team_performance_scale / ELO_PER_LOGIT;
        let credit = self.settings.result_credit / ELO_PER_LOGIT;
        let noise = (scale * self.settings.team_performance_noise).powi(2).max(MIN_NOISE);
        if observed.team_performance.iter().all(|performance| performance.is_finite()) {
            let kept = 1.0 - self.settings.result_discount.clamp(0.0, 1.0);
            for step in &mut self.steps {
                step.slope *= kept;
                step.curvature *= kept;
            }
        }
        let mut standings = standings(observed.ranks);
        self.surprises.clear();
        for (team, &performance) in observed.team_performance.iter().enumerate() {
            let mut after_result = strengths[team];
            after_result.take(self.steps[team]);
            let shown = scale * f64::from(performance) + credit * standings.next().unwrap_or(0.0);
            self.surprises.push(Surprise::new(shown, after_result, noise));
        }
        for (team, further) in contrast(&self.surprises).enumerate() {
            let step = &mut self.steps[team];
            let further = further.for_part(step.share_kept(strengths[team].variance));
            step.slope += further.slope;
            step.curvature += further.curvature;
        }
    }

    /// Shares each team's step among its players.
    fn update_players(&mut self, lineup: &Lineup) {
        let first_seat = lineup.teams[0].start;
        let mut newcomers = Newcomers::default();
        for (team, seats) in lineup.teams.iter().enumerate() {
            let team_step = self.steps[team];
            let places = seats.start - first_seat..seats.end - first_seat;
            if self.has_offsets || !self.styles.is_empty() {
                for (seat, place) in seats.clone().zip(places.clone()) {
                    let step = team_step.for_part(self.weights[place]);
                    if let Some(style) = self.styles.get_mut(lineup.players[seat] as usize) {
                        style.follow(&self.seated[place], step);
                    }
                    self.update_offsets(lineup, seat, step);
                }
            }
            let mut newcomer_weight = 0.0;
            let weights = &self.weights[places.clone()];
            for (player, &weight) in self.seated[places].iter_mut().zip(weights) {
                if !player.is_known() {
                    newcomer_weight += weight;
                }
                player.take(team_step.for_part(weight));
                player.matches = player.matches.saturating_add(1);
            }
            newcomers.add_team(team, newcomer_weight, team_step);
        }
        if let Some(step) = newcomers.step(&self.steps) {
            let drift = self.settings.starting_skill_drift / ELO_PER_LOGIT;
            self.shared.starting_skill.variance += drift * drift;
            self.shared.starting_skill.absorb(step);
        }
    }

    /// Moves skill and style towards those who outplayed their teammates.
    fn compare_teammates(&mut self, lineup: &Lineup, seats: Range<usize>, performances: &[f32]) {
        let scale = self.settings.seat_performance_scale / ELO_PER_LOGIT;
        let noise = (scale * self.settings.seat_performance_noise).powi(2).max(MIN_NOISE);
        let mut surprises = std::mem::take(&mut self.surprises);
        surprises.clear();
        for seat in seats.clone() {
            let skill = self.skill_in(lineup, seat);
            let style = self.styles[lineup.players[seat] as usize];
            let variance = (skill.variance + 2.0 * style.covariance + style.variance).max(0.0);
            let expected = Belief { mean: skill.mean + style.mean, variance };
            surprises.push(Surprise::new(scale * f64::from(performances[seat]), expected, noise));
        }
        for (seat, step) in seats.zip(contrast(&surprises)) {
            let index = lineup.players[seat] as usize;
            self.styles[index].take_with(&mut self.seated[seat - lineup.teams[0].start], step);
            self.update_offsets(lineup, seat, step);
        }
        self.surprises = surprises;
    }
}

/// Sums what one match says of the unrated newcomers' mean skill.
#[derive(Default)]
struct Newcomers {
    weight: f64,
    /// Their weight in the first team less that in the others.
    imbalance: f64,
    total: Step,
}

impl Newcomers {
    fn add_team(&mut self, team: usize, weight: f64, step: Step) {
        let step = step.for_part(weight);
        self.weight += weight;
        self.imbalance += if team == 0 { weight } else { -weight };
        self.total.slope += step.slope;
        self.total.curvature += step.curvature;
    }

    /// Newcomers who face only each other say nothing of their level.
    fn step(&self, team_steps: &[Step]) -> Option<Step> {
        if let [first, _] = team_steps {
            return (self.imbalance.abs() > 1e-9).then(|| first.for_part(self.imbalance));
        }
        let share = (self.weight / team_steps.len() as f64).min(1.0);
        let common_slope: f64 = team_steps.iter().map(|step| step.slope).sum();
        (self.weight > 0.0).then_some(Step {
            slope: self.total.slope - share * common_slope,
            curvature: (1.0 - share) * self.total.curvature,
        })
    }
}
