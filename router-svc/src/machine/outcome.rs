//! Taking in how an attempt ended.

use std::time::Duration;

use questline_core::Timestamp;
use questline_core::budget::{ContextMode, Phase};
use questline_core::event::EventKind;
use questline_core::manifest::OnFailure;
use questline_core::outcome::{Cause, Failure, Outcome, StepSummary};
use questline_core::port::SlotChange;
use questline_core::state::StepStatus;

use super::transition::Transition;

const LONGEST_BACKOFF: Duration = Duration::from_secs(60);

impl Transition<'_> {
    pub(super) fn take_outcome(&mut self, step: usize, outcome: Outcome) {
        let status = self.run.state.steps.get(step).map(|state| &state.status);
        if !matches!(status, Some(StepStatus::Dispatched { .. })) {
            return;
        }
        self.set_slot(step, SlotChange::Close);
        match outcome {
            Outcome::Succeeded { summary, events } => self.succeed(step, summary, events),
            Outcome::Failed(failure) => self.fail_attempt(step, failure),
            Outcome::LeaseLost => self.lose_lease(step),
            Outcome::InputLost(blob) => {
                let error = Failure::new(
                    Cause::InputLost,
                    format!("input {} is lost; upload it again", blob.hash),
                );
                let until = self.rules.settings.needs_input_seconds.after(self.now);
                self.set_status(step, StepStatus::NeedsInput { blob, until });
                self.emit(Some(step), EventKind::Error { error, will_retry: true });
            }
            Outcome::OutputLost(producer) => {
                let earlier_steps = &self.run.state.steps[..step];
                if earlier_steps.get(producer).is_some_and(|state| state.summary().is_some()) {
                    self.set_status(producer, StepStatus::Waiting);
                }
                self.fail_attempt(
                    step,
                    Failure::new(Cause::Transient, "an earlier step's output was lost"),
                );
            }
        }
    }

    fn succeed(&mut self, step: usize, summary: StepSummary, events: Vec<EventKind>) {
        let (_, mode_before) = self.context_use();
        let post = EventKind::StepPost {
            ok: true,
            cached: summary.cached,
            gate_passed: summary.gate_problem.is_none(),
        };
        self.set_status(step, StepStatus::Succeeded(summary));
        for event in events {
            self.emit(Some(step), event);
        }
        self.close_step(step, post);
        let (tokens, mode) = self.context_use();
        if mode > mode_before {
            self.emit(Some(step), EventKind::ContextBudget { tokens, mode });
        }
    }

    fn context_use(&self) -> (u64, ContextMode) {
        let steps = self.run.spec.steps.iter().zip(&self.run.state.steps);
        let spent: Vec<(Phase, u64)> =
            steps.filter_map(|(plan, step)| Some((plan.phase, step.summary()?.tokens))).collect();
        (spent.iter().map(|(_, tokens)| tokens).sum(), self.run.spec.budget.mode(&spent))
    }

    /// Another step may have killed a shared worker, so only a loss while alone costs an attempt.
    fn lose_lease(&mut self, step: usize) {
        let error = Failure::new(Cause::WorkerLost, "its worker died or stalled");
        if self.run.state.steps[step].alone {
            return self.fail_attempt(step, error);
        }
        self.run.state.steps[step].alone = true;
        self.set_status(step, StepStatus::Waiting);
        self.emit(Some(step), EventKind::Error { error, will_retry: true });
    }

    fn fail_attempt(&mut self, step: usize, error: Failure) {
        self.run.state.steps[step].failures += 1;
        let failures = self.run.state.steps[step].failures;
        let settings = self.rules.settings;
        if !error.is_retryable() || failures >= settings.max_attempts {
            return self.fail_for_good(step, error);
        }
        let pause =
            settings.retry_seconds.duration().saturating_mul(2u32.saturating_pow(failures - 1));
        let until = self.now + pause.min(LONGEST_BACKOFF).as_millis() as Timestamp;
        self.set_status(step, StepStatus::BackingOff { until });
        self.emit(Some(step), EventKind::Error { error, will_retry: true });
    }

    pub(super) fn fail_for_good(&mut self, step: usize, error: Failure) {
        let plan = &self.run.spec.steps[step];
        if error.cause == Cause::BadInput {
            self.fatal.get_or_insert(error.clone());
        } else if plan.on_failure == OnFailure::FailRun || step + 1 == self.run.spec.steps.len() {
            self.fatal.get_or_insert(Failure::new(
                error.cause,
                format!("step {} failed: {error}", plan.skill),
            ));
        }
        self.set_status(step, StepStatus::Failed(error.clone()));
        self.emit(Some(step), EventKind::Error { error, will_retry: false });
        self.close_step(step, EventKind::StepPost { ok: false, cached: false, gate_passed: false });
    }

    fn close_step(&mut self, step: usize, post: EventKind) {
        for limitation in self.run.limitations_of(step) {
            self.emit(Some(step), EventKind::Degradation(limitation));
        }
        self.emit(Some(step), post);
    }
}
