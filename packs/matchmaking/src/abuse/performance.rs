//! What an account's first matches say about its skill, given the skill of everyone else in them.

use std::sync::LazyLock;

use super::careers::Careers;
use crate::rating::replay::{LOGIT_PER_POINT, logistic, score};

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

pub(super) struct Performance {
    duels: Vec<Duel>,
}

impl Performance {
    /// Skills are counted from `centre`.
    pub(super) fn of(careers: &Careers, player: u32, centre: f64) -> Self {
        let log = careers.log;
        let history = careers.history;
        let totals = |team: usize, except: Option<u32>| {
            let seats = log.seats_of(team).filter(|&seat| Some(log.seat_player[seat]) != except);
            let mut skill = 0.0;
            let mut variance = 0.0;
            for seat in seats {
                skill = skill + careers.skill_in_its_era(seat) - centre;
                variance += f64::from(history.deviation[seat]).powi(2);
            }
            (skill, variance)
        };
        let mut duels = Vec::new();
        for &team in careers.teams_of(player).iter().take(JUDGED_MATCHES) {
            let field = log.teams_of(careers.appearance(team).match_index as usize);
            let team = team as usize;
            let size = log.roster(team).len() as f64;
            let (mates_skill, mates_variance) = totals(team, Some(player));
            let others = field.len() - 1;
            let rivals = (field.len() - 1).min(FIELD_RIVALS);
            for pick in 0..rivals {
                let rival = field.start + (2 * pick + 1) * others / (2 * rivals);
                let rival = rival + usize::from(rival >= team);
                let rival_size = log.roster(rival).len() as f64;
                let (rival_skill, rival_variance) = totals(rival, None);
                // Doubt about the others flattens the curve, as in Glicko.
                let doubt = mates_variance / size.powi(2) + rival_variance / rival_size.powi(2);
                let flattening =
                    (1.0 + 3.0 * doubt * (LOGIT_PER_POINT / std::f64::consts::PI).powi(2)).sqrt();
                duels.push(Duel {
                    par: size * rival_skill / rival_size - mates_skill,
                    slope: LOGIT_PER_POINT / size / flattening,
                    score: score(log.team_rank[team], log.team_rank[rival]),
                    weight: (FIELD_WEIGHT / rivals as f64).min(1.0),
                });
            }
        }
        Self { duels }
    }

    /// How likely the results are at each skill, scaled to peak at 1.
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
