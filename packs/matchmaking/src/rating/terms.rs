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
const COMPANIONS: [Setting; 5] = [
    Setting::StartingSpread,
    Setting::LoggedSpread,
    Setting::TeamPerformanceScale,
    Setting::TeamPerformanceNoise,
    Setting::ResultCredit,
];
/// Where the margin decides the result, the two say much the same, and the result may count for less.
const RESULT_DISCOUNT: Knob = Knob::signed(Setting::ResultDiscount, 0.7, 0.5);

/// The fitted model, ready to replay the whole log.
pub(super) struct Chosen {
    pub shape: Shape,
    pub settings: Settings,
    /// The best settings under which results count in full, so that performances are evidence beside them.
    pub undiscounted: Settings,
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
    search.tune_all_if_grown(plain_knobs)?;
    let undiscounted = search.best.settings;
    if undiscounted[Setting::TeamPerformanceScale] != 0.0 {
        let knobs = search.shape.knobs.len();
        search.add_best(vec![vec![RESULT_DISCOUNT]])?;
        search.tune_all_if_grown(knobs)?;
    }

    let Search { mut shape, best, .. } = search;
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
    Ok(Chosen { shape, settings: best.settings, undiscounted, performance })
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
    /// Tunes every knob together, if there are now more than `knobs_before`.
    fn tune_all_if_grown(&mut self, knobs_before: usize) -> Result<(), Cancelled> {
        if self.shape.knobs.len() > knobs_before {
            self.best = tune(self.trial, &self.shape, &self.best.settings, &self.shape.knobs)?;
        }
        Ok(())
    }

    /// Tunes a term's knobs on top of the best model so far.
    fn tune_term(&self, term: &[Knob]) -> Result<Tuned, Cancelled> {
        let mut knobs = self.shape.knobs.clone();
        knobs.retain(|knob| COMPANIONS.contains(&knob.setting));
        knobs.extend(term);
        tune(self.trial, &self.shape, &self.best.settings.with_defaults(term), &knobs)
    }

    /// Keeps the term that gains most, then the best of the rest on top of it, for as long as one gains enough.
    fn add_best(&mut self, mut terms: Vec<Vec<Knob>>) -> Result<(), Cancelled> {
        loop {
            let tuned: Vec<Tuned> =
                terms.iter().map(|term| self.tune_term(term)).collect::<Result<_, _>>()?;
            let best = tuned.into_iter().enumerate().min_by(|a, b| a.1.loss.total_cmp(&b.1.loss));
            let Some((index, tuned)) =
                best.filter(|(_, tuned)| tuned.loss < self.best.loss - MIN_GAIN)
            else {
                return Ok(());
            };
            self.best = tuned;
            self.shape.knobs.extend(terms.remove(index));
        }
    }

    /// Returns the part of the learnt model that is kept.
    fn try_performances(&mut self, learnt: Learnt) -> Result<PerformanceModel, Cancelled> {
        let Learnt { mut model, performances, terms } = learnt;
        self.shape.performances = performances;
        self.add_best(terms)?;
        let uses_teams = self.best.settings[Setting::TeamPerformanceScale] != 0.0;
        let uses_seats = self.best.settings[Setting::SeatPerformanceScale] != 0.0;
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
        if self.shape.offsets.number(kind, self.trial.prefix) && self.helps_untuned(&term)? {
            self.add_best(vec![term.into()])?;
        }
        if self.best.settings[OFFSET_SPREADS[kind]] == 0.0 {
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
