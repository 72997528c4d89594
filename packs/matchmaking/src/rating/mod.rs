//! Replays rating systems over a log, and ranks them on matches that tuned none of them.

pub(crate) mod advantage;
mod by_name;
mod contest;
mod effects;
mod elo;
mod findings;
mod fitted;
mod glicko2;
mod logged;
mod model;
mod newton;
mod performance;
pub(crate) mod replay;
mod scoring;
mod settings;
pub(crate) mod sides;
mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod tools;
mod tuning;
mod weng_lin;

pub(crate) use self::by_name::replay_by_name;
pub(crate) use self::contest::analyse;
pub(crate) use self::findings::{
    CalibrationBin, Effect, EffectField, RatingFindings, SettingValue, System, SystemScore,
    UsedColumn,
};
pub(crate) use self::fitted::{PlayerRating, Ratings};
