//! The run state machine: from a run, the time and some inputs, to its new state and what to do about it.

mod commands;
mod outcome;
mod schedule;
#[cfg(test)]
mod tests;

use questline_core::Timestamp;
use questline_core::event::{Event, EventKind};
use questline_core::hook::{Hooks, Patch};
use questline_core::outcome::{Cause, Failure, Outcome};
use questline_core::port::SlotChange;
use questline_core::state::{Run, StepStatus};

use crate::RouterSettings;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Input {
    Start,
    Outcome(usize, Outcome),
    /// The bus no longer holds this step's message.
    MessageLost(usize),
    /// The input that this step waits for is held again.
    Uploaded(usize),
    Cancel,
    Retry,
}

/// To be committed with the new state. The steps to publish follow from that state.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Actions {
    pub(crate) events: Vec<Event>,
    /// At most one for each step.
    pub(crate) slots: Vec<(usize, SlotChange)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub(crate) settings: &'a RouterSettings,
    pub(crate) hooks: &'a Hooks,
}

pub(crate) fn apply(run: &mut Run, inputs: Vec<Input>, now: Timestamp, rules: Rules) -> Actions {
    let mut transition = Transition { run, now, rules, actions: Actions::default(), fatal: None };
    for input in inputs {
        match input {
            Input::Start => transition.start(),
            Input::Outcome(step, outcome) => transition.take_outcome(step, outcome),
            Input::MessageLost(step) => transition.resend(step),
            Input::Uploaded(step) => transition.resume(step),
            Input::Cancel => transition.cancel(),
            Input::Retry => transition.retry(),
        }
    }
    transition.schedule();
    transition.actions
}

/// When the run next needs a look, if no message comes first.
pub(crate) fn next_due(run: &Run, now: Timestamp, settings: &RouterSettings) -> Timestamp {
    let timers = run.state.steps.iter().filter_map(|step| match step.status {
        StepStatus::BackingOff { until } | StepStatus::NeedsInput { until, .. } => Some(until),
        _ => None,
    });
    let deadline = run.state.end.is_none().then_some(run.state.deadline);
    timers.chain(deadline).fold(settings.sweep_seconds.after(now), Timestamp::min)
}

struct Transition<'a> {
    run: &'a mut Run,
    now: Timestamp,
    rules: Rules<'a>,
    actions: Actions,
    /// Why the run must fail.
    fatal: Option<Failure>,
}

impl Transition<'_> {
    fn set_status(&mut self, step: usize, status: StepStatus) {
        self.run.state.steps[step].status = status;
    }

    fn set_slot(&mut self, step: usize, change: SlotChange) {
        self.actions.slots.retain(|&(other, _)| other != step);
        self.actions.slots.push((step, change));
    }

    /// Records an event and applies what the hooks ask for.
    fn emit(&mut self, step: Option<usize>, kind: EventKind) {
        for patch in self.record(step, kind) {
            if let Some(consequence) = self.patch(patch) {
                // Hooks see this event too, but a patch to a patch sets off no more events.
                self.record(step, consequence)
                    .into_iter()
                    .for_each(|patch| drop(self.patch(patch)));
            }
        }
    }

    fn record(&mut self, step: Option<usize>, kind: EventKind) -> Vec<Patch> {
        self.run.state.event_count += 1;
        let event = Event {
            id: format!("{}-{}", self.run.id, self.run.state.event_count),
            run_id: self.run.id.clone(),
            at: self.now,
            skill: step.map(|step| self.run.spec.steps[step].skill.clone()),
            kind,
        };
        let patches = self.rules.hooks.call(&event, self.run).unwrap_or_else(|problem| {
            self.fatal.get_or_insert(Failure::new(Cause::Hook, problem));
            Vec::new()
        });
        self.actions.events.push(event);
        patches
    }

    fn patch(&mut self, patch: Patch) -> Option<EventKind> {
        let state = &mut self.run.state;
        match patch {
            Patch::SetContextMode(mode) => state.mode = mode,
            Patch::AddLimitation(limitation) if !state.limitations.contains(&limitation) => {
                state.limitations.push(limitation.clone());
                return Some(EventKind::Degradation(limitation));
            }
            _ => {}
        }
        None
    }
}
