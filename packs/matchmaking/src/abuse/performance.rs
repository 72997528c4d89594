//! What some of an account's matches say about its skill, given the skill of everyone else in them.

use std::sync::LazyLock;

use super::careers::Careers;
use crate::rating::replay::{ELO_PER_LOGIT, LOGIT_PER_POINT, logistic, score};

pub(super) const JUDGED_MATCHES: usize = 100;
/// Among many teams, a result is compared with this many rivals. Those share one performance, so they count for less.
const FIELD_RIVALS: usize = 8;
const FIELD_WEIGHT: f64 = 2.0;

pub(super) const GRID_POINTS: usize = 112;
const GRID_STEP: f64 = 25.0;
const GRID_START: f64 = -1200.0;
/// A value for each skill on the grid.
pub(super) type Curve = [f32; GRID_POINTS];

const TABLE_REACH: f32 = 16.0;
const TABLE_STEPS_PER_LOGIT: f32 = 256.0;
/// The log of the logistic function, which the curves need a hundred times a match.
static LOG_LOGISTIC: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let logit = |step: u32| f64::from(step as f32 / TABLE_STEPS_PER_LOGIT - TABLE_REACH);
    (0..=(2.0 * TABLE_REACH * TABLE_STEPS_PER_LOGIT) as u32)
        .map(|step| libm::log(logistic(logit(step))) as f32)
        .collect()
});

/// The skill at a point of the grid, from the population's mean.
pub(super) fn grid_skill(point: usize) -> f64 {
    GRID_START + GRID_STEP * point as f64
}

/// One result against one rival team.
struct Duel {
    /// The skill that would have made it an even match.
    par: f64,
    /// Log odds for each point of skill above par.
    slope: f64,
    score: f64,
    weight: f64,
}

/// Measurements of one skill, summed by their precision.
#[derive(Default)]
struct Measurements {
    weighted: f64,
    precision: f64,
}

impl Measurements {
    /// A skill of NaN was not recorded.
    fn add(&mut self, skill: f64, variance: f64) {
        if skill.is_finite() {
            self.weighted += skill / variance;
            self.precision += 1.0 / variance;
        }
    }
}

/// The sums over some seats of one team, in Elo points.
struct Totals {
    skill: f64,
    variance: f64,
}

/// How leads in scores and stats are read.
#[derive(Clone, Copy)]
pub(super) struct StatScale {
    /// A factor on what the rating model takes a lead to be worth.
    pub stretch: f64,
    /// The variance of what lasts in a lead and is not skill, in Elo points squared.
    pub style_variance: f64,
}

impl StatScale {
    pub(super) fn of_model(careers: &Careers) -> Self {
        let style_variance = careers.evidence.style_variance * ELO_PER_LOGIT.powi(2);
        Self { stretch: 1.0, style_variance }
    }
}

pub(super) struct Performance {
    duels: Vec<Duel>,
    /// From scores and stats.
    measurements: Measurements,
    /// The Elo points that one unit of the rating model's performances stands for.
    points_a_unit: f64,
    style_variance: f64,
}

impl Performance {
    /// In the player's first matches. Skills are counted from `centre`.
    pub(super) fn of(careers: &Careers, player: u32, centre: f64, scale: StatScale) -> Self {
        let teams = careers.teams_of(player);
        Self::in_teams(careers, player, &teams[..teams.len().min(JUDGED_MATCHES)], centre, scale)
    }

    /// In the matches that the player played for these teams.
    pub(super) fn in_teams(
        careers: &Careers,
        player: u32,
        teams: &[u32],
        centre: f64,
        scale: StatScale,
    ) -> Self {
        let mut performance = Self {
            duels: Vec::new(),
            measurements: Measurements::default(),
            points_a_unit: scale.stretch * ELO_PER_LOGIT,
            style_variance: scale.style_variance,
        };
        for &team in teams {
            let seat = careers.seat(team, player);
            let mates = totals(careers, team as usize, Some(seat), centre);
            performance.compare_with_rivals(careers, team, &mates, centre);
            performance.compare_with_mates(careers, team as usize, seat, &mates);
        }
        performance
    }

    fn compare_with_rivals(&mut self, careers: &Careers, team: u32, mates: &Totals, centre: f64) {
        let log = careers.log;
        let field = log.teams_of(careers.appearance(team).match_index as usize);
        let team = team as usize;
        let size = log.roster(team).len() as f64;
        let others = field.len() - 1;
        let rivals = others.min(FIELD_RIVALS);
        let weight = (FIELD_WEIGHT / rivals as f64).min(1.0);
        for pick in 0..rivals {
            let rival = field.start + (2 * pick + 1) * others / (2 * rivals);
            let rival = rival + usize::from(rival >= team);
            let rival_size = log.roster(rival).len() as f64;
            let opponents = totals(careers, rival, None, centre);
            // Doubt about the others flattens the curve, as in Glicko.
            let doubt = mates.variance / size.powi(2) + opponents.variance / rival_size.powi(2);
            let flattening =
                (1.0 + 3.0 * doubt * (LOGIT_PER_POINT / std::f64::consts::PI).powi(2)).sqrt();
            let par = size * opponents.skill / rival_size - mates.skill;
            let slope = LOGIT_PER_POINT / size / flattening;
            self.duels.push(Duel {
                par,
                slope,
                score: score(log.team_rank[team], log.team_rank[rival]),
                weight,
            });

            let shown = &careers.evidence.team_performance;
            if !shown.is_empty() {
                let lead = self.points_a_unit * f64::from(shown[team] - shown[rival]);
                let noise = 2.0 * careers.evidence.team_noise * self.points_a_unit.powi(2);
                self.measurements.add(par + size * lead, size * size * (noise + doubt) / weight);
            }
        }
    }

    fn compare_with_mates(&mut self, careers: &Careers, team: usize, seat: usize, mates: &Totals) {
        let Some(lead) = careers.lead_over_mates(team, seat) else { return };
        let count = (careers.log.roster(team).len() - 1) as f64;
        let noise = careers.evidence.seat_noise * self.points_a_unit.powi(2);
        let mates_variance = (noise + self.style_variance + mates.variance / count) / count;
        let skill = mates.skill / count + self.points_a_unit * lead;
        self.measurements.add(skill, noise + mates_variance);
    }

    /// The skill that scores and stats point to, and its variance. However many matches there are, style remains.
    pub(super) fn measured(&self) -> Option<(f64, f64)> {
        let Measurements { weighted, precision } = self.measurements;
        (precision > 0.0).then(|| (weighted / precision, 1.0 / precision + self.style_variance))
    }

    /// How much these matches would say of a player who made them even: one over the variance of the estimate.
    pub(super) fn information(&self) -> f64 {
        let of_results: f64 =
            self.duels.iter().map(|duel| duel.weight * duel.slope.powi(2) / 4.0).sum();
        of_results + self.measured().map_or(0.0, |(_, variance)| 1.0 / variance)
    }

    /// How likely the matches are at each skill, scaled to peak at 1.
    pub(super) fn likelihood(&self) -> Curve {
        let table = LOG_LOGISTIC.as_slice();
        let mut logs = [0.0_f32; GRID_POINTS];
        for duel in &self.duels {
            let first = (duel.slope * (GRID_START - duel.par)) as f32;
            let step = (duel.slope * GRID_STEP) as f32;
            let weight = duel.weight as f32;
            let lost = 1.0 - duel.score as f32;
            for (point, log) in logs.iter_mut().enumerate() {
                let logit = (first + step * point as f32).clamp(-TABLE_REACH, TABLE_REACH);
                let log_win = table[((logit + TABLE_REACH) * TABLE_STEPS_PER_LOGIT + 0.5) as usize];
                *log += weight * (log_win - lost * logit);
            }
        }
        if let Some((skill, variance)) = self.measured() {
            for (point, log) in logs.iter_mut().enumerate() {
                *log -= ((grid_skill(point) - skill).powi(2) / (2.0 * variance)) as f32;
            }
        }
        let peak = logs.iter().copied().fold(f32::MIN, f32::max);
        // The lower bound keeps later products clear of subnormal numbers, which are slow.
        logs.map(|log| libm::expf((log - peak).max(-40.0)))
    }

    pub(super) fn win_rate(&self) -> f64 {
        self.mean(|duel| duel.score)
    }

    pub(super) fn expected_win_rate(&self, skill: f64) -> f64 {
        self.mean(|duel| logistic(duel.slope * (skill - duel.par)))
    }

    fn mean(&self, figure: impl Fn(&Duel) -> f64) -> f64 {
        let total: f64 = self.duels.iter().map(|duel| duel.weight * figure(duel)).sum();
        total / self.duels.iter().map(|duel| duel.weight).sum::<f64>()
    }
}

fn totals(careers: &Careers, team: usize, except: Option<usize>, centre: f64) -> Totals {
    let mut totals = Totals { skill: 0.0, variance: 0.0 };
    for seat in careers.log.seats_of(team).filter(|&seat| Some(seat) != except) {
        totals.skill += careers.skill_in_its_era(seat) - centre;
        totals.variance += f64::from(careers.history.deviation[seat]).powi(2);
    }
    totals
}

/// The mean and the variance of skill, given a likelihood and a prior.
pub(super) fn posterior(likelihood: &Curve, prior: &Curve) -> (f64, f64) {
    let mass = |point: usize| f64::from(likelihood[point]) * f64::from(prior[point]);
    let moment = |power: i32| {
        (0..GRID_POINTS).map(|point| mass(point) * grid_skill(point).powi(power)).sum::<f64>()
    };
    let total = moment(0);
    let mean = moment(1) / total;
    (mean, (moment(2) / total - mean * mean).max(0.0))
}
