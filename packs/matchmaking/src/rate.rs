//! Runs a saved rating model on a log, as a game server would.

use std::collections::BTreeMap;
use std::fs::File;

use questline_core::monitor::Unwatched;
use questline_messages::Language;
use questline_rating::Model;
use questline_report::label_text;

use crate::log::{WARNINGS, read_matches};
use crate::match_log::MatchLog;
use crate::rating::{PlayerRating, replay_by_name};
use crate::skills::exports;

/// What a model made of a log. The tables are laid out as an audit's are.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Rated {
    /// The text of `predictions.csv`.
    pub predictions_csv: String,
    /// The text of `ratings.csv`.
    pub ratings_csv: String,
    /// What was odd about the log, and what it lacks that the model reads.
    pub warnings: Vec<String>,
}

/// The model or the log cannot be used. It says why.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct RateError(String);

fn refusal(cause: impl std::fmt::Display) -> RateError {
    RateError(cause.to_string())
}

/// Forecasts each match of the log and then learns from it, starting with no player known.
///
/// `model_json` is the text of `rating-model.json`, and `map` holds the `--map` pairs. Nothing is tuned.
pub fn rate(
    model_json: &str,
    log: File,
    log_name: &str,
    map: &BTreeMap<String, String>,
) -> Result<Rated, RateError> {
    let model = Model::from_json(model_json).map_err(refusal)?;
    let (log, summary) = read_matches(log, log_name, map, &Unwatched).map_err(refusal)?;
    let mut warnings: Vec<String> = summary
        .warnings
        .iter()
        .map(|warning| label_text(WARNINGS, warning, Language::En))
        .collect();
    let dropped: u64 = summary.dropped.values().sum();
    if dropped > 0 {
        warnings.push(format!(
            "{dropped} of the {} rows were left out; `questline inspect` says why.",
            summary.rows
        ));
    }
    for column in missing_columns(&model, &log) {
        warnings.push(format!(
            "The model reads `{column}`, which this log lacks, so it forecasts without it."
        ));
    }

    let (chances, ratings) = replay_by_name(&log, &model).map_err(refusal)?;
    let rating_of = |player: u32| match ratings.rating(log.players.name(player)) {
        Some(known) => PlayerRating {
            rating: known.rating,
            deviation: known.deviation,
            matches: known.matches,
        },
        None => PlayerRating {
            rating: model.level,
            deviation: model.settings.starting_spread,
            matches: 0,
        },
    };
    let players: Vec<PlayerRating> = (0..log.players.len() as u32).map(rating_of).collect();
    Ok(Rated {
        predictions_csv: exports::predictions(&log, &chances, log.match_count() * 4 / 5)
            .map_err(refusal)?,
        ratings_csv: exports::ratings(&log, &players).map_err(refusal)?,
        warnings,
    })
}

fn missing_columns<'a>(model: &'a Model, log: &MatchLog) -> Vec<&'a str> {
    let settings = &model.settings;
    let performance = &model.performance;
    let groups_by_mode = performance.groups.iter().any(|group| group.mode.is_some());
    let groups_by_role = performance.groups.iter().any(|group| group.role.is_some());
    let is_timed = performance.columns().any(|column| column.per_minute);
    let fields = [
        ("rating_before", model.logged.is_some(), log.seats.rating_before.is_some()),
        ("party", settings.party_bonus != 0.0, log.seats.party_size.is_some()),
        ("mode", settings.mode_spread != 0.0 || groups_by_mode, log.mode.is_some()),
        ("role", settings.role_spread != 0.0 || groups_by_role, log.seats.role.is_some()),
        ("map", settings.map_spread != 0.0, log.map.is_some()),
        ("score", performance.score.is_some(), log.team_score.is_some()),
        ("duration_seconds", is_timed, log.duration_seconds.is_some()),
    ];
    let mut missing = Vec::new();
    for (field, is_read, is_logged) in fields {
        if is_read && !is_logged {
            missing.push(field);
        }
    }
    for stat in &performance.stats {
        if log.seats.stats.iter().all(|logged| logged.name != stat.name) {
            missing.push(&stat.name);
        }
    }
    missing
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn rate_one_duel(model_json: &str) -> Result<Rated, RateError> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        write!(file, "match_id,team,player,rank\nm1,a,ana,1\nm1,b,bo,2\n").unwrap();
        rate(model_json, file.reopen().unwrap(), "log.csv", &BTreeMap::new())
    }

    #[test]
    fn a_column_that_the_model_reads_and_the_log_lacks_is_named() {
        let mut model = Model::default();
        model.settings.map_spread = 50.0;
        let rated = rate_one_duel(&model.to_json()).unwrap();
        assert!(rated.predictions_csv.contains("m1,a,0.5,"), "{rated:?}");
        assert!(
            rated.ratings_csv.starts_with("player,rating,deviation,matches\nana,15"),
            "{rated:?}"
        );
        assert!(rated.warnings.iter().any(|warning| warning.contains("`map`")), "{rated:?}");
    }

    #[test]
    fn a_file_that_is_no_model_is_refused() {
        assert!(rate_one_duel("{}").unwrap_err().to_string().contains("not a rating model"));
    }
}
