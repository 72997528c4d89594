//! Tunes the fitted model, and adds each further term that the training matches support.

use questline_core::monitor::Cancelled;
use questline_rating::engine::{OFFSET_KINDS, PerformanceModel};

use super::model::{Model, Offsets, Performances, Shape};
use super::performance::{self, Learnt};
use super::replay::Prefix;
use super::settings::{Knob, Setting, Settings};
use super::tuning::{Trial, Tuned};

/// A term is kept when it lowers the training loss by this many nats, which chance rarely does.
const MIN_GAIN: f64 = 2.5;
const OFFSET_SPREADS: [Setting; OFFSET_KINDS] =
    [Setting::ModeSpread, Setting::RoleSpread, Setting::MapSpread];
/// The offsets' spread at which tuning starts, in Elo points for a team of one.
const FIRST_OFFSET_SPREAD: f64 = 40.0;
/// A new term changes what these are best at, so they are tuned with it.
const COMPANIONS: [Setting; 2] = [Setting::StartingSpread, Setting::LoggedSpread];

/// The fitted model, ready to replay the whole log.
pub(super) struct Chosen {
    pub shape: Shape,
    pub settings: Settings,
    pub performance: PerformanceModel,
}

pub(super) fn choose(training: Prefix, trial: &Trial) -> Result<Chosen, Cancelled> {
    let shape = Shape::learn(training);
    let best = tune(trial, &shape, &Settings::defaults(&shape.knobs), &shape.knobs)?;
    let plain_knobs = shape.knobs.len();
    let mut search = Search { trial, shape, best };
    let mut performance = PerformanceModel::default();
    if let Some(learnt) = performance::learn(trial, &search.shape, &search.best.settings)? {
        performance = search.try_performances(learnt)?;
    }
    for kind in 0..OFFSET_KINDS {
        search.try_offsets(kind)?;
    }
    let Search { mut shape, mut best, .. } = search;
    if shape.knobs.len() > plain_knobs {
        best = tune(trial, &shape, &best.settings, &shape.knobs)?;
    }

    let whole = Prefix::whole(training.log);
    shape.performances = Performances::default();
    if performance.columns().next().is_some() {
        shape.performances = performance::measure(whole, &performance, trial.monitor)?;
    }
    shape.offsets = Offsets::default();
    for (kind, &spread) in OFFSET_SPREADS.iter().enumerate() {
        if best.settings[spread] != 0.0 {
            shape.offsets.number(kind, whole);
        }
    }
    Ok(Chosen { shape, settings: best.settings, performance })
}

fn tune(
    trial: &Trial,
    shape: &Shape,
    start: &Settings,
    knobs: &[Knob],
) -> Result<Tuned, Cancelled> {
    trial.tune(start, knobs, |prefix, settings| Model::new(prefix, shape, settings))
}

struct Search<'a> {
    trial: &'a Trial<'a>,
    shape: Shape,
    best: Tuned,
}

impl Search<'_> {
    /// Tunes a term's knobs, and keeps the term if it gains enough.
    fn try_term(&mut self, term: &[Knob]) -> Result<bool, Cancelled> {
        let mut knobs = self.shape.knobs.clone();
        knobs.retain(|knob| COMPANIONS.contains(&knob.setting));
        knobs.extend(term);
        let tuned = tune(self.trial, &self.shape, &self.best.settings.with_defaults(term), &knobs)?;
        let is_kept = tuned.loss < self.best.loss - MIN_GAIN;
        if is_kept {
            self.best = tuned;
            self.shape.knobs.extend(term);
        }
        Ok(is_kept)
    }

    /// Returns the part of the learnt model that is kept.
    fn try_performances(&mut self, learnt: Learnt) -> Result<PerformanceModel, Cancelled> {
        let Learnt { mut model, performances, team_knobs, seat_knobs } = learnt;
        self.shape.performances = performances;
        let uses_teams = !team_knobs.is_empty() && self.try_term(&team_knobs)?;
        let uses_seats = !seat_knobs.is_empty() && self.try_term(&seat_knobs)?;
        for column in model.score.iter_mut().chain(&mut model.stats) {
            if !uses_teams {
                column.team_weight = 0.0;
            }
            if !uses_seats {
                column.seat_weight = 0.0;
            }
        }
        model.score.take_if(|score| score.team_weight == 0.0);
        model.stats.retain(|stat| stat.team_weight != 0.0 || stat.seat_weight != 0.0);
        if model.columns().next().is_none() {
            model.groups.clear();
        }
        Ok(model)
    }

    fn try_offsets(&mut self, kind: usize) -> Result<(), Cancelled> {
        let term = [Knob::positive(
            OFFSET_SPREADS[kind],
            FIRST_OFFSET_SPREAD * self.shape.team_size.sqrt(),
            1.0,
        )];
        let is_kept = self.shape.offsets.number(kind, self.trial.prefix)
            && self.helps_untuned(&term)?
            && self.try_term(&term)?;
        if !is_kept {
            self.shape.offsets.clear(kind);
        }
        Ok(())
    }

    /// One replay spares the tuning of a term that is plainly of no use.
    fn helps_untuned(&self, term: &[Knob]) -> Result<bool, Cancelled> {
        let settings = self.best.settings.with_defaults(term);
        let chances = self.trial.forecast(Model::new(self.trial.prefix, &self.shape, &settings))?;
        Ok(self.trial.loss(&chances) < self.best.loss)
    }
}
