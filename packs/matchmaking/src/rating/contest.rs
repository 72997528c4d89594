//! Scores the well-known rating systems beside the fitted model, and recommends one.

use questline_core::monitor::{Cancelled, Monitor};

use super::findings::{System, SystemScore};
use super::fitted::{self, Ratings};
use super::logged::{self, Logged};
use super::replay::{Prefix, Rater};
use super::scoring::{Entry, Scorecard};
use super::settings::{Knob, Settings};
use super::tuning::Trial;
use super::weng_lin::WengLin;
use super::{elo, glicko2, weng_lin};
use crate::match_log::MatchLog;

const STAGE: &str = "ratings";
const STAGE_UNITS: u64 = 2;
/// See [`Trial::favouring_recent`].
const BASELINE_RECENCY: f64 = 3.0;

/// Tunes every system on the first four fifths of the log, and scores it on the rest.
pub(crate) fn analyse(log: &MatchLog, monitor: &dyn Monitor) -> Result<Ratings, Cancelled> {
    monitor.advance(STAGE, 0, STAGE_UNITS)?;
    let first_held_out = log.match_count() * 4 / 5;
    let trial = Trial::within_budget(log, first_held_out, monitor);
    let baseline_trial = trial.favouring_recent(BASELINE_RECENCY);
    let contest = Contest { log, first_held_out, trial: &baseline_trial, monitor };
    let (fitted, baselines) = rayon::join(
        || {
            let fitted = fitted::fit(log, first_held_out, &trial, monitor)?;
            monitor.advance(STAGE, 1, STAGE_UNITS).map(|()| fitted)
        },
        || contest.baselines(),
    );
    let (mut ratings, fitted) = fitted?;
    let systems = &mut ratings.findings.systems;
    for baseline in baselines? {
        systems.extend(baseline.scores(&fitted));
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

/// Tunes and replays the well-known systems.
struct Contest<'a> {
    log: &'a MatchLog,
    first_held_out: usize,
    trial: &'a Trial<'a>,
    monitor: &'a dyn Monitor,
}

impl<'a> Contest<'a> {
    fn baselines(&self) -> Result<Vec<Baseline<'a>>, Cancelled> {
        let weng_lin_knobs = weng_lin::knobs(self.trial.prefix);
        let mut baselines = vec![
            self.enter(System::Elo, &elo::KNOBS, &elo::KNOBS, elo::Elo::new)?,
            self.enter(System::Glicko2, &glicko2::KNOBS, &glicko2::KNOBS, glicko2::Glicko2::new)?,
            self.enter(System::WengLin, &weng_lin::KNOBS, &weng_lin_knobs, WengLin::new)?,
        ];
        if let Some(scale) = logged::learn_scale(Prefix::new(self.log, self.first_held_out))
            && let Some(column) = &self.log.seats.rating_before
        {
            let build = |prefix, settings: &Settings| Logged::new(prefix, column, scale, settings);
            let knobs = logged::knobs(scale);
            baselines.push(self.enter(System::Logged, &logged::FACE_VALUE, &knobs, build)?);
        }
        Ok(baselines)
    }

    /// Scores a system at the defaults of `published`, and with `knobs` tuned.
    fn enter<R: Rater>(
        &self,
        system: System,
        published: &[Knob],
        knobs: &[Knob],
        build: impl Fn(Prefix<'a>, &Settings) -> R + Sync,
    ) -> Result<Baseline<'a>, Cancelled> {
        let replay = |settings: Settings| {
            let rater = build(Prefix::whole(self.log), &settings);
            let card = Scorecard::new(self.log, self.first_held_out).fill(rater, self.monitor)?;
            Ok((settings, card))
        };
        let (tuned, untuned) = rayon::join(
            || replay(self.trial.tune(&Settings::defaults(knobs), knobs, &build)?.settings),
            || replay(Settings::defaults(published)),
        );
        Ok(Baseline { system, knobs: knobs.into(), tuned: tuned?, untuned: untuned? })
    }
}

/// A well-known system, replayed under two choices of settings.
struct Baseline<'a> {
    system: System,
    knobs: Vec<Knob>,
    tuned: (Settings, Scorecard<'a>),
    untuned: (Settings, Scorecard<'a>),
}

impl Baseline<'_> {
    /// Tuned, and at the defaults.
    fn scores(&self, fitted: &Scorecard) -> [SystemScore; 2] {
        let score = |tuned: bool, (settings, card): &(Settings, Scorecard)| {
            let entry =
                Entry { system: self.system, tuned, knobs: &self.knobs, settings: *settings };
            card.summary(entry, fitted)
        };
        let tuned = score(true, &self.tuned);
        let untuned = score(false, &self.untuned);
        // Settings that lose to the defaults on the latest training matches are not worth recommending.
        if untuned.validation_log_loss < tuned.validation_log_loss {
            return [SystemScore { tuned: true, ..untuned.clone() }, untuned];
        }
        [tuned, untuned]
    }
}
