//! A fitted model: what `rating-model.json` holds.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::{LoggedScale, PerformanceModel};
use crate::error::Error;
use crate::settings::Settings;

/// No number in a model is further from zero than this, which keeps every update finite.
const LARGEST: f64 = 1e12;

/// The settings that an audit fitted to one game. It holds no player's rating.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    /// The version of this layout: [`Model::FORMAT`].
    pub format: u32,
    /// The tuned numbers.
    pub settings: Settings,
    /// The rating that is shown for a skill of zero, in Elo points.
    pub level: f64,
    /// The mean number of players in a team.
    pub team_size: f64,
    /// The pairs of sides that face each other. Each pair's advantage is learnt match by match.
    pub sides: Vec<[String; 2]>,
    /// Where the game's own ratings lie, if the model reads them.
    pub logged: Option<LoggedScale>,
    /// How scores and stats become performances.
    pub performance: PerformanceModel,
}

/// A model of results alone, fitted to nothing.
impl Default for Model {
    fn default() -> Self {
        Self {
            format: Self::FORMAT,
            settings: Settings {
                starting_spread: 200.0,
                drift_per_match: 4.0,
                ..Settings::default()
            },
            level: 1500.0,
            team_size: 1.0,
            sides: Vec::new(),
            logged: None,
            performance: PerformanceModel::default(),
        }
    }
}

impl Model {
    /// The layout that this version reads and writes.
    pub const FORMAT: u32 = 1;

    /// Reads the text of `rating-model.json`.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        // Some editors put a byte order mark first.
        let text = text.trim_start_matches('\u{feff}');
        // A later format is named as such, and not by the first field that this version lacks.
        check_format(serde_json::from_str::<Header>(text)?.format)?;
        let model: Self = serde_json::from_str(text)?;
        model.check()?;
        Ok(model)
    }

    /// The text of `rating-model.json`.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a model has only text for keys")
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_format(self.format)?;
        let settings = &self.settings;
        if let Value::Object(fields) = serde_json::to_value(settings)? {
            for (name, value) in fields {
                Error::check(&name, value.as_f64().is_some_and(is_moderate))?;
            }
        }
        Error::check("growth_matches", settings.growth_matches >= 0.0)?;
        Error::check("size_exponent", settings.size_exponent.abs() <= 10.0)?;
        Error::check("logged_pull", settings.logged_pull >= 0.0)?;
        Error::check("level", is_moderate(self.level))?;
        Error::check("team_size", (1.0..LARGEST).contains(&self.team_size))?;
        if let Some(logged) = &self.logged {
            Error::check("logged", logged.centre.is_finite() && logged.spread > 0.0)?;
        }
        for column in self.performance.columns() {
            let weights = [column.team_weight, column.seat_weight, column.result_share];
            let has_every_norm = column.norms.len() == self.performance.groups.len().max(1);
            Error::check(&column.name, has_every_norm && weights.into_iter().all(is_moderate))?;
        }
        Ok(())
    }
}

fn check_format(format: u32) -> Result<(), Error> {
    if format == Model::FORMAT { Ok(()) } else { Err(Error::Format(format)) }
}

fn is_moderate(number: f64) -> bool {
    number.abs() <= LARGEST
}
