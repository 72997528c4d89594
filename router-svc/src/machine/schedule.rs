//! What follows any input: timers, the next steps, and the end.

use questline_api::RunStatus;
use questline_core::event::{Event, EventKind};
use questline_core::outcome::{Cause, Failure};
use questline_core::port::SlotChange;
use questline_core::state::{End, Ending, StepState, StepStatus};

use super::transition::Transition;

impl Transition<'_> {
    pub(super) fn schedule(&mut self) {
        if self.run.state.end.is_some() {
            return;
        }
        let steps = 0..self.run.state.steps.len();
        for step in steps.clone() {
            self.check_timer(step);
        }
        let is_complete = self.run.state.steps.iter().all(StepState::has_ended);
        if !is_complete && self.now >= self.run.state.deadline {
            self.fatal.get_or_insert(self.overdue());
        }
        for step in steps {
            if self.fatal.is_none() && self.is_ready(step) {
                self.dispatch(step);
            }
        }
        match self.fatal.take() {
            Some(failure) => self.end(Ending::Failed(failure)),
            None if is_complete => self.end(Ending::Reported),
            None => {}
        }
    }

    fn check_timer(&mut self, step: usize) {
        match &self.run.state.steps[step].status {
            StepStatus::BackingOff { until } if *until <= self.now => {
                self.set_status(step, StepStatus::Waiting)
            }
            StepStatus::NeedsInput { blob, until } if *until <= self.now => {
                let problem =
                    format!("input {} was lost and not uploaded again in time", blob.hash);
                let failure = Failure::new(Cause::InputLost, problem);
                self.fatal.get_or_insert(failure.clone());
                self.fail_for_good(step, failure);
            }
            _ => {}
        }
    }

    fn overdue(&self) -> Failure {
        let mut steps = self.run.spec.steps.iter().zip(&self.run.state.steps);
        let stuck = steps.find(|(_, step)| !step.has_ended()).map_or("", |(plan, _)| &plan.skill);
        Failure::new(
            Cause::RunDeadline,
            format!("the run passed its deadline at step {stuck}; check that workers serve it"),
        )
    }

    fn is_ready(&self, step: usize) -> bool {
        let steps = &self.run.state.steps;
        steps[step].status == StepStatus::Waiting
            && self.run.spec.ancestors(step).into_iter().all(|earlier| steps[earlier].has_ended())
    }

    fn dispatch(&mut self, step: usize) {
        let state = &mut self.run.state.steps[step];
        state.dispatch += 1;
        state.status = StepStatus::Dispatched { resends: 0 };
        let dispatch = state.dispatch;
        let attempt = state.failures + 1;
        self.set_slot(step, SlotChange::Open(dispatch));
        self.emit(Some(step), EventKind::StepPre { attempt });
    }

    pub(super) fn end(&mut self, how: Ending) {
        for step in 0..self.run.state.steps.len() {
            let state = &self.run.state.steps[step];
            if !state.has_ended() && state.status != StepStatus::Waiting {
                self.set_status(step, StepStatus::Waiting);
                self.set_slot(step, SlotChange::Close);
            }
        }
        let is_reported = how == Ending::Reported;
        self.announce(how);
        if let Some(failure) = self.fatal.take().filter(|_| is_reported) {
            // A strict hook refused the end itself. A run ends once, so that event is taken back.
            let events = &mut self.actions.events;
            let is_end = |event: &Event| matches!(event.kind, EventKind::RunEnd { .. });
            let last_end = events.iter().rposition(is_end).unwrap_or_default();
            self.run.state.event_count -= (events.len() - last_end) as u32;
            events.truncate(last_end);
            self.announce(Ending::Failed(failure));
        }
    }

    fn announce(&mut self, how: Ending) {
        if let Ending::Failed(error) = &how {
            self.emit(None, EventKind::Error { error: error.clone(), will_retry: false });
        }
        self.run.state.end = Some(End { at: self.now, how });
        let status = RunStatus::of(self.run).to_string();
        let verdict = self.run.verdict().map(str::to_owned);
        self.emit(None, EventKind::RunEnd { status, ok: self.run.is_ok(), verdict });
    }
}
