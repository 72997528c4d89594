//! Runs a saved rating model on a log, as a game server would.

use std::collections::BTreeMap;
use std::fs::File;

use questline_core::monitor::Unwatched;
use questline_messages::{Language, messages};
use questline_rating::Model;
use questline_report::label_text;

use crate::log::{DROP_REASONS, ReadSummary, Upload, WARNINGS, read_log};
use crate::match_log::MatchLog;
use crate::rating::{PlayerRating, replay_by_name};
use crate::skills::exports;

messages!(mod text = "rate");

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
/// `model_json` is the text of `rating-model.json`. `presets` are the user's own, and `map` holds the `--map` pairs.
/// A file whose name ends in a slash is a folder, given as a tar archive. Nothing is tuned. This blocks.
pub fn rate(
    model_json: &str,
    files: Vec<(String, File)>,
    presets: Vec<(String, File)>,
    map: &BTreeMap<String, String>,
    language: Language,
) -> Result<Rated, RateError> {
    let model = Model::from_json(model_json).map_err(refusal)?;
    let upload = Upload { files, presets, map, row_limit: None };
    let (log, summary) = read_log(upload, &Unwatched).map_err(refusal)?;
    let mut warnings = reading_warnings(&summary, language);
    for column in missing_columns(&model, &log) {
        warnings.push(text::MissingColumn { column: &column }.text(language));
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

fn reading_warnings(summary: &ReadSummary, language: Language) -> Vec<String> {
    let mut warnings = Vec::new();
    for warning in &summary.warnings {
        warnings.push(label_text(WARNINGS, warning, language));
    }
    for (reason, rows) in &summary.dropped {
        let reason = &label_text(DROP_REASONS, reason, language);
        warnings.push(text::LeftOut { rows, reason }.text(language));
    }
    warnings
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
        let files = vec![("log.csv".into(), file.reopen().unwrap())];
        rate(model_json, files, Vec::new(), &BTreeMap::new(), Language::En)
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
        assert!(rated.warnings.iter().any(|warning| warning.contains("column map,")), "{rated:?}");
    }

    #[test]
    fn a_file_that_is_no_model_is_refused() {
        assert!(rate_one_duel("{}").unwrap_err().to_string().contains("not a rating model"));
    }
}
