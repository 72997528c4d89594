//! Scores the well-known rating systems beside the fitted model, and recommends one.

use questline_core::monitor::{Cancelled, Monitor};

use super::findings::{System, SystemScore};
use super::fitted::{self, Ratings};
use super::logged::{self, Logged};
use super::replay::{Prefix, Rater};
use super::scoring::{Entry, Scorecard};
use super::settings::{Knob, Settings};
use super::tuning::Trial;
use super::{elo, glicko2, weng_lin};
use crate::match_log::MatchLog;

const STAGE: &str = "ratings";
const STAGE_UNITS: u64 = 10;
/// See [`Trial::favouring_recent`].
const BASELINE_RECENCY: f64 = 3.0;

/// Tunes every system on the first four fifths of the log, and scores it on the rest.
pub(crate) fn analyse(log: &MatchLog, monitor: &dyn Monitor) -> Result<Ratings, Cancelled> {
    monitor.advance(STAGE, 0, STAGE_UNITS)?;
    let first_held_out = log.match_count() * 4 / 5;
    let trial = Trial::within_budget(log, first_held_out, monitor);
    let (mut ratings, fitted) = fitted::fit(log, first_held_out, &trial, monitor)?;
    monitor.advance(STAGE, 6, STAGE_UNITS)?;

    let trial = trial.favouring_recent(BASELINE_RECENCY);
    let contest = Contest { log, first_held_out, trial: &trial, fitted: &fitted, monitor };
    let logged_scale = ratings.fit.logged_scale();
    let systems = &mut ratings.findings.systems;
    systems.extend(contest.enter(System::Elo, &elo::KNOBS, &elo::KNOBS, elo::Elo::new)?);
    monitor.advance(STAGE, 7, STAGE_UNITS)?;
    let knobs = &glicko2::KNOBS;
    systems.extend(contest.enter(System::Glicko2, knobs, knobs, glicko2::Glicko2::new)?);
    monitor.advance(STAGE, 8, STAGE_UNITS)?;
    let knobs = &weng_lin::KNOBS;
    systems.extend(contest.enter(System::WengLin, knobs, knobs, weng_lin::WengLin::new)?);
    monitor.advance(STAGE, 9, STAGE_UNITS)?;
    if let Some(scale) = logged_scale
        && let Some(column) = &log.seats.rating_before
    {
        let build = |prefix, settings: &Settings| Logged::new(prefix, column, scale, settings);
        let knobs = logged::knobs(scale);
        systems.extend(contest.enter(System::Logged, &logged::FACE_VALUE, &knobs, build)?);
    }

    ratings.findings.recommended = best_validated(systems).unwrap_or(System::Fitted);
    let held_out_loss = |score: &SystemScore| score.log_loss.map_or(0.0, |loss| loss.value);
    systems.sort_by(|a, b| held_out_loss(a).total_cmp(&held_out_loss(b)));
    monitor.advance(STAGE, STAGE_UNITS, STAGE_UNITS)?;
    Ok(ratings)
}

/// The tuned system that did best on the latest training matches.
fn best_validated(systems: &[SystemScore]) -> Option<System> {
    let tuned = systems.iter().filter(|score| score.tuned);
    let losses = tuned.filter_map(|score| Some((score.system, score.validation_log_loss?)));
    let (system, _) = losses.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(system)
}

/// Scores other systems beside the fitted model.
struct Contest<'a> {
    log: &'a MatchLog,
    first_held_out: usize,
    trial: &'a Trial<'a>,
    fitted: &'a Scorecard<'a>,
    monitor: &'a dyn Monitor,
}

impl<'a> Contest<'a> {
    /// Scores a system at the defaults of `published`, and with `knobs` tuned.
    fn enter<R: Rater>(
        &self,
        system: System,
        published: &[Knob],
        knobs: &[Knob],
        build: impl Fn(Prefix<'a>, &Settings) -> R + Sync,
    ) -> Result<[SystemScore; 2], Cancelled> {
        let score = |tuned: bool, settings: Settings| {
            let rater = build(Prefix::whole(self.log), &settings);
            let card = Scorecard::new(self.log, self.first_held_out).fill(rater, self.monitor)?;
            Ok(card.summary(Entry { system, tuned, knobs, settings }, self.fitted))
        };
        let (tuned, untuned) = rayon::join(
            || score(true, self.trial.tune(&Settings::defaults(knobs), knobs, &build)?.settings),
            || score(false, Settings::defaults(published)),
        );
        let tuned: SystemScore = tuned?;
        let untuned: SystemScore = untuned?;
        // Settings that lose to the defaults on the latest training matches are not worth recommending.
        if untuned.validation_log_loss < tuned.validation_log_loss {
            return Ok([SystemScore { tuned: true, ..untuned.clone() }, untuned]);
        }
        Ok([tuned, untuned])
    }
}
