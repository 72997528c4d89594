//! Skills fitted to the whole log, backwards as well as forwards.
//!
//! A forecast knows little at the start of a log, so counting lopsided forecasts measures the model. Here each match
//! is judged by all that the log says of its players, before and after it, and what stays unknown is kept as variance.
//!
//! A player's skill is a sum of known [`terms`], such as the first logged rating, and an unknown part that drifts.
//! [`learn`] finds the weights and variances, [`sweep`] finds the unknown parts by expectation propagation, and
//! [`fit`] repeats that under other settings that the log allows. Skills are in log-odds throughout.

mod evenness;
mod figure;
mod fit;
mod judge;
mod learn;
mod logged;
mod matrix;
mod model;
mod neighbours;
mod normal;
mod pairs;
mod running;
mod shape;
mod sweep;
mod terms;
#[cfg(test)]
mod tests;

pub(crate) use figure::Figure;
pub(crate) use fit::Hindsight;
