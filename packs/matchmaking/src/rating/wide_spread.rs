//! The widest spread of skill that the log does not rule out.
//!
//! A model that has learnt nothing fits a small spread as well as a large one, and calls every match even.
//! Balance is therefore judged under the large one.

use questline_core::monitor::{Cancelled, Monitor};

use super::model::{Model, Shape};
use super::replay::{Belief, Prefix};
use super::settings::{Setting, Settings};
use super::tuning::Trial;
use crate::match_log::MatchLog;

/// A spread is ruled out when it fits worse than the best by this many nats: about three standard errors.
const RULED_OUT: f64 = 4.5;
/// The extra spreads tried, in Elo points, rise by a quarter from this to about 1,700.
const FIRST_EXTRA: f64 = 10.0;
const EXTRAS: i32 = 24;

/// The fitted settings, with starting spreads just wide enough to be ruled out.
pub(super) fn widen(
    trial: &Trial,
    shape: &Shape,
    fitted: &Settings,
) -> Result<Settings, Cancelled> {
    let loss = |settings: &Settings| {
        Ok(trial.loss(&trial.forecast(Model::new(trial.prefix, shape, settings))?))
    };
    let mut best = loss(fitted)?;
    let mut widened = *fitted;
    for step in 0..EXTRAS {
        for spread in [Setting::StartingSpread, Setting::LoggedSpread] {
            widened[spread] = libm::hypot(fitted[spread], FIRST_EXTRA * 1.25f64.powi(step));
        }
        let widened_loss = loss(&widened)?;
        if widened_loss > best + RULED_OUT {
            break;
        }
        best = best.min(widened_loss);
    }
    Ok(widened)
}

/// Each team's strength before its match.
pub(super) fn beliefs(
    log: &MatchLog,
    shape: &Shape,
    settings: &Settings,
    monitor: &dyn Monitor,
) -> Result<Vec<Belief>, Cancelled> {
    let whole = Prefix::whole(log);
    let mut all = Vec::with_capacity(log.team_rank.len());
    whole.replay(&mut Model::new(whole, shape, settings), monitor, |_, _, beliefs| {
        all.extend_from_slice(beliefs)
    })?;
    Ok(all)
}
