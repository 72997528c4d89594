//! Adds stats, scores, heroes and maps to a simulated ladder, by rules that the analyses do not share.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::Poisson;

use super::population::normal;
use super::truth::Simulated;
use crate::match_log::{Category, Stat};
use crate::rating::replay::{LOGIT_PER_POINT, logistic, score};

/// A column whose values are `PREFIX0`, `PREFIX1` and so on.
pub(crate) fn numbered(prefix: &str, ids: Vec<u32>) -> Category {
    let mut column = Category { ids, ..Category::default() };
    for id in 0..=column.ids.iter().copied().max().unwrap_or(0) {
        column.names.intern(&format!("{prefix}{id}"));
    }
    column
}

impl Simulated {
    fn skill_of(&self, seat: usize) -> f64 {
        LOGIT_PER_POINT * f64::from(self.truth.skill[self.log.seat_player[seat] as usize])
    }

    /// Kills and deaths are Poisson around 7. Their log rate moves 0.15 for each logit of skill over the lobby,
    /// 0.2 with the result, 0.1 with a lasting style and 0.15 by chance.
    pub(crate) fn add_kills_and_deaths(&mut self, seed: u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let log = &self.log;
        let styles: Vec<f64> = (0..log.players.len()).map(|_| normal(&mut rng)).collect();
        let mut columns = [Vec::new(), Vec::new()];
        for match_index in 0..log.match_count() {
            let seats = log.seats_of_match(match_index);
            let lobby =
                seats.clone().map(|seat| self.skill_of(seat)).sum::<f64>() / seats.len() as f64;
            for team in log.teams_of(match_index) {
                let result = 2.0 * score(log.team_rank[team], log.team_rank[team ^ 1]) - 1.0;
                for seat in log.seats_of(team) {
                    let style = styles[log.seat_player[seat] as usize];
                    let edge = 0.15 * (self.skill_of(seat) - lobby) + 0.2 * result + 0.1 * style;
                    for (column, sign) in columns.iter_mut().zip([1.0, -1.0]) {
                        let rate = 7.0 * libm::exp(sign * edge + 0.15 * normal(&mut rng));
                        column.push(rng.sample(Poisson::new(rate).unwrap()) as f32);
                    }
                }
            }
        }
        let [kills, deaths] = columns;
        self.add_stat("kills", kills.clone());
        self.add_stat("deaths", deaths.clone());
        self.log.seats.kills = Some(kills);
        self.log.seats.deaths = Some(deaths);
    }

    pub(crate) fn add_stat(&mut self, name: &str, values: Vec<f32>) {
        self.log.seats.stats.push(Stat { name: name.into(), values });
    }

    /// Decides each match afresh as a race to 15 points, and logs the score.
    pub(crate) fn play_for_points(&mut self, seed: u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut scores = Vec::new();
        for match_index in 0..self.log.match_count() {
            let chance = logistic(self.gap(match_index, &|_, _| 0.0) / 4.0);
            let mut points = [0.0_f32; 2];
            while !points.contains(&15.0) {
                points[usize::from(!rng.random_bool(chance))] += 1.0;
            }
            self.set_result(match_index, points[0] > points[1]);
            scores.extend(points);
        }
        self.log.team_score = Some(scores);
    }

    /// Decides each match afresh. `bonus` takes a match and a seat, and gives log-odds that add to that seat's team.
    pub(crate) fn play_again(&mut self, seed: u64, bonus: impl Fn(usize, usize) -> f64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        for match_index in 0..self.log.match_count() {
            let chance = logistic(self.gap(match_index, &bonus));
            self.truth.first_team_win_probability[match_index] = chance;
            self.set_result(match_index, rng.random_bool(chance));
        }
    }

    fn gap(&self, match_index: usize, bonus: &dyn Fn(usize, usize) -> f64) -> f64 {
        let strength = |team: usize| {
            let seats = self.log.seats_of(team);
            let size = seats.len() as f64;
            seats.map(|seat| self.skill_of(seat) / size + bonus(match_index, seat)).sum::<f64>()
        };
        strength(2 * match_index) - strength(2 * match_index + 1)
    }

    fn set_result(&mut self, match_index: usize, first_wins: bool) {
        let ranks = if first_wins { [1, 2] } else { [2, 1] };
        self.log.team_rank[2 * match_index..][..2].copy_from_slice(&ranks);
    }
}
