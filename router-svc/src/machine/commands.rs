//! What users and the sweeper ask of a run.

use questline_core::event::EventKind;
use questline_core::state::{Ending, StepState, StepStatus};

use super::transition::Transition;

impl Transition<'_> {
    pub(super) fn start(&mut self) {
        self.run.state.steps.resize_with(self.run.spec.steps.len(), StepState::default);
        self.run.state.deadline = self.rules.settings.run_deadline_seconds.after(self.now);
        let decision = &self.run.spec.decision;
        self.emit(
            None,
            EventKind::RunStart { pack: decision.pack.clone(), intent: decision.intent },
        );
    }

    pub(super) fn cancel(&mut self) {
        if self.run.state.end.is_none() {
            self.end(Ending::Cancelled);
        }
    }

    /// Runs again whatever did not succeed, and everything that followed from it.
    pub(super) fn retry(&mut self) {
        if !self.run.can_retry() {
            return;
        }
        let steps = &mut self.run.state.steps;
        for step in 0..steps.len() {
            let mut itself_and_earlier = self.run.spec.steps[step].after.iter().chain([&step]);
            if itself_and_earlier.any(|&other| steps[other].summary().is_none()) {
                steps[step].status = StepStatus::Waiting;
                steps[step].failures = 0;
            }
        }
        self.run.state.end = None;
        self.start();
    }

    /// The dispatch number stays, so that a worker that still runs the step keeps its lease.
    pub(super) fn resend(&mut self, step: usize) {
        if let StepStatus::Dispatched { resends } = &mut self.run.state.steps[step].status {
            *resends += 1;
        }
    }

    pub(super) fn resume(&mut self, step: usize) {
        if matches!(self.run.state.steps[step].status, StepStatus::NeedsInput { .. }) {
            self.set_status(step, StepStatus::Waiting);
        }
    }
}
