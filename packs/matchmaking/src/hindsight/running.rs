//! The mean so far of a noisy sign of skill.

use crate::match_log::MatchLog;

/// The unknown part of skill takes up some of the noise. In simulations, early and late matches come out alike when
/// this share is left.
const NOISE_LEFT: f64 = 0.5;

/// By seat.
pub(super) struct RunningMean {
    pub values: Vec<f32>,
    /// The variance that the mean still has. It falls as a player plays.
    pub noise: Vec<f32>,
}

impl RunningMean {
    /// The mean of each player's `signs` in earlier matches, and of `now` in this one. Both are by seat.
    pub(super) fn of(log: &MatchLog, signs: &[f32], now: &[f32]) -> Self {
        #[derive(Clone, Default)]
        struct Sum {
            total: f32,
            count: f32,
            last: f32,
        }
        let mut sums = vec![Sum::default(); log.players.len()];
        let mut values = Vec::with_capacity(signs.len());
        let mut noise = Vec::with_capacity(signs.len());
        let mut squared_steps = 0.0;
        let mut steps: f64 = 0.0;
        for ((&player, &sign), now) in log.seat_player.iter().zip(signs).zip(now) {
            let sum = &mut sums[player as usize];
            if sum.count > 0.0 {
                squared_steps += f64::from((sign - sum.last).powi(2));
                steps += 1.0;
            }
            sum.count += 1.0;
            values.push((sum.total + now) / sum.count);
            noise.push(1.0 / sum.count);
            sum.total += sign;
            sum.last = sign;
        }
        // A step between two signs holds the noise of both.
        let of_one_sign = (NOISE_LEFT * squared_steps / (2.0 * steps.max(1.0))) as f32;
        noise.iter_mut().for_each(|noise| *noise *= of_one_sign);
        Self { values, noise }
    }
}
