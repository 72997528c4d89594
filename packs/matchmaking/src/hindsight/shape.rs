//! Corrects for the shape of the curve that turns a gap into a chance.
//!
//! The fit assumes the logistic curve. If a game's favourites run away faster, as on the normal curve, its widest gaps
//! stretch the whole scale, and middling gaps look wider than they are.

use super::matrix;
use super::normal::logistic;
use super::pairs::Pairs;

/// The log-odds gain this much of their cube. It is 0 for the logistic curve, and 0.018 for the normal one.
const BEND: f64 = 0.007;
const BEND_DEVIATION: f64 = 0.012;
/// The cube stops growing here, so that a few extreme forecasts do not decide the bend.
const MAX_LOG_ODDS: f64 = 4.0;

/// The factor that makes a gap of `log_odds` win as often as it should.
pub(super) fn scale_at(log_odds: f64, pairs: &Pairs, forecasts: &[f32]) -> f64 {
    let mut gradient = vec![0.0; 2];
    let mut information = vec![vec![1.0, 0.0], vec![0.0, 0.0]];
    for (pair, &forecast) in pairs.all.iter().zip(forecasts) {
        let chance = logistic(forecast);
        let surprise = f64::from(pair.weight * (f32::from(pair.first_won) - chance));
        let variance = f64::from(pair.weight * chance * (1.0 - chance));
        let forecast = f64::from(forecast);
        let causes = [forecast, forecast * forecast.abs().min(MAX_LOG_ODDS).powi(2)];
        for row in 0..2 {
            gradient[row] += surprise * causes[row];
            information[row][0] += variance * causes[row] * causes[0];
            information[row][1] += variance * causes[row] * causes[1];
        }
    }
    let straight = gradient[0] / information[0][0];
    information[1][1] += BEND_DEVIATION.powi(-2);
    gradient[1] += BEND * BEND_DEVIATION.powi(-2);
    let bent = matrix::solve(&information, gradient);
    (1.0 + bent[0] - straight + bent[1] * log_odds * log_odds).clamp(0.8, 1.25)
}
