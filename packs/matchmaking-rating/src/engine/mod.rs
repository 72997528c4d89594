//! The model over numbered players and plain columns. Skills here are in log-odds.
//!
//! [`Filter`] holds a normal belief for each player and updates it once a match, by assumed-density filtering.
//! It trusts its caller: an index out of range panics.

mod belief;
mod draws;
mod field;
mod filter;
mod lineup;
mod performance;
mod player;
mod shared;

pub use belief::{Belief, ELO_PER_LOGIT, bounded, damping, log_odds, logistic};
pub use draws::DrawModel;
pub use field::{Field, pair_weight, score, scored_pairs, standings};
pub use filter::Filter;
pub use lineup::{Lineup, NO_SLOT, OFFSET_KINDS, Observed, Side, premade_share};
pub use performance::{Column, Figures, Group, Norm, PerformanceModel, margins};
pub(crate) use player::Style;
pub use player::{LoggedScale, Player};
pub(crate) use shared::Shared;
