//! One Elo or Glicko-2 update, for the tools of those names.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::elo::DEFAULT_K_FACTOR;
use super::glicko2::{DEFAULT_TAU, Rating, evidence};
use super::replay::{ELO_PER_LOGIT, logistic};

/// No rating, deviation or K may be further from zero than this.
const MAX_POINTS: f64 = 1e9;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum RatingError {
    #[error("`{field}` is {value}, but must be from {least} to {most}")]
    OutOfRange { field: String, value: f64, least: f64, most: f64 },
    #[error(
        "Glicko-2's volatility has no finite solution for these results; lower `tau` or `player.volatility`"
    )]
    VolatilityDiverges,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EloInput {
    pub ratings: [f64; 2],
    /// The first player's score: 1 for a win, 0.5 for a draw, 0 for a loss.
    #[schemars(range(min = 0, max = 1))]
    pub result: f64,
    /// 32 when left out.
    pub k_factor: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct EloOutput {
    pub ratings: [f64; 2],
    /// Each player's expected score before the match.
    pub expected: [f64; 2],
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Glicko2Input {
    pub player: Glicko2Rating,
    /// The games of one rating period. With none, the rating stays and the deviation grows.
    pub opponents: Vec<Glicko2Game>,
    /// Limits how fast volatility changes; 0.5 when left out.
    pub tau: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Glicko2Rating {
    pub rating: f64,
    pub rd: f64,
    pub volatility: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Glicko2Game {
    pub rating: f64,
    pub rd: f64,
    /// The player's score against this opponent: 1 for a win, 0.5 for a draw, 0 for a loss.
    #[schemars(range(min = 0, max = 1))]
    pub score: f64,
}

pub(crate) fn elo(input: &EloInput) -> Result<EloOutput, RatingError> {
    let first = within("ratings[0]", input.ratings[0], -MAX_POINTS, MAX_POINTS)?;
    let second = within("ratings[1]", input.ratings[1], -MAX_POINTS, MAX_POINTS)?;
    let result = within("result", input.result, 0.0, 1.0)?;
    let k_factor = within("k_factor", input.k_factor.unwrap_or(DEFAULT_K_FACTOR), 0.0, MAX_POINTS)?;
    let expected = logistic((first - second) / ELO_PER_LOGIT);
    let change = k_factor * (result - expected);
    Ok(EloOutput {
        ratings: [first + change, second - change],
        expected: [expected, 1.0 - expected],
    })
}

pub(crate) fn glicko2(input: &Glicko2Input) -> Result<Glicko2Rating, RatingError> {
    let rating = within("player.rating", input.player.rating, -MAX_POINTS, MAX_POINTS)?;
    let rd = within("player.rd", input.player.rd, 0.0, MAX_POINTS)?;
    let volatility = within("player.volatility", input.player.volatility, 0.0, 100.0)?;
    let tau = within("tau", input.tau.unwrap_or(DEFAULT_TAU), 0.0, 100.0)?;
    let mut surprise = 0.0;
    let mut information = 0.0;
    for (index, game) in input.opponents.iter().enumerate() {
        let opponent =
            within(&format!("opponents[{index}].rating"), game.rating, -MAX_POINTS, MAX_POINTS)?;
        let opponent_rd = within(&format!("opponents[{index}].rd"), game.rd, 0.0, MAX_POINTS)?;
        let score = within(&format!("opponents[{index}].score"), game.score, 0.0, 1.0)?;
        let (game_surprise, game_information) = evidence(
            (rating - opponent) / ELO_PER_LOGIT,
            (opponent_rd / ELO_PER_LOGIT).powi(2),
            score,
        );
        surprise += game_surprise;
        information += game_information;
    }
    let before = Rating {
        mean: 0.0,
        variance: (rd / ELO_PER_LOGIT).powi(2),
        squared_volatility: volatility.powi(2),
    };
    let after = before.after(surprise, information, tau);
    if !after.squared_volatility.is_finite() {
        return Err(RatingError::VolatilityDiverges);
    }
    Ok(Glicko2Rating {
        rating: rating + after.mean * ELO_PER_LOGIT,
        rd: after.variance.sqrt() * ELO_PER_LOGIT,
        volatility: after.squared_volatility.sqrt(),
    })
}

fn within(field: &str, value: f64, least: f64, most: f64) -> Result<f64, RatingError> {
    if (least..=most).contains(&value) {
        return Ok(value);
    }
    Err(RatingError::OutOfRange { field: field.into(), value, least, most })
}
