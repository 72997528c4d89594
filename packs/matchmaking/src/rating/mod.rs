//! Replays rating systems over a log, and ranks them on matches that tuned none of them.

pub(crate) mod advantage;
mod calibration;
mod contest;
mod elo;
mod findings;
mod fitted;
mod glicko2;
mod logged;
mod model;
mod newton;
pub(crate) mod replay;
mod scoring;
mod settings;
pub(crate) mod sides;
#[cfg(test)]
mod tests;
pub(crate) mod tools;
mod tuning;
mod weng_lin;
mod wide_spread;

pub(crate) use self::contest::analyse;
pub(crate) use self::findings::{
    CalibrationBin, RatingFindings, SettingValue, System, SystemScore,
};
pub(crate) use self::fitted::Ratings;
