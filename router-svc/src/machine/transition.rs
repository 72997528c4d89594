//! One transition: its inputs, its actions, and the events that it records.

use questline_core::Timestamp;
use questline_core::event::{Event, EventKind};
use questline_core::hook::{Hooks, Patch};
use questline_core::outcome::{Cause, Failure, Outcome};
use questline_core::port::SlotChange;
use questline_core::state::{Run, StepState, StepStatus};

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

/// Takes the inputs in order, and then dispatches whatever has become ready.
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
    let mut due = settings.sweep_seconds.after(now);
    if run.state.end.is_none() {
        due = due.min(run.state.deadline);
    }
    for step in &run.state.steps {
        if let StepStatus::BackingOff { until } | StepStatus::NeedsInput { until, .. } = step.status
        {
            due = due.min(until);
        }
    }
    due
}

/// The skill and the state of the step that an event is about.
pub(crate) fn step_of<'a>(run: &'a Run, event: &Event) -> Option<(&'a str, &'a StepState)> {
    let skill = event.skill.as_ref()?;
    let step = run.spec.steps.iter().position(|plan| plan.skill == *skill)?;
    Some((&run.spec.steps[step].skill, run.state.steps.get(step)?))
}

pub(super) struct Transition<'a> {
    pub(super) run: &'a mut Run,
    pub(super) now: Timestamp,
    pub(super) rules: Rules<'a>,
    pub(super) actions: Actions,
    /// Why the run must fail.
    pub(super) fatal: Option<Failure>,
}

impl Transition<'_> {
    pub(super) fn set_status(&mut self, step: usize, status: StepStatus) {
        self.run.state.steps[step].status = status;
    }

    pub(super) fn set_slot(&mut self, step: usize, change: SlotChange) {
        self.actions.slots.retain(|&(other, _)| other != step);
        self.actions.slots.push((step, change));
    }

    /// Records an event and applies what the hooks ask for.
    pub(super) fn emit(&mut self, step: Option<usize>, kind: EventKind) {
        for patch in self.record(step, kind) {
            if let Some(consequence) = self.patch(patch) {
                // Hooks see this event too, but a patch to a patch sets off no more events.
                for further in self.record(step, consequence) {
                    self.patch(further);
                }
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

    /// Applies a hook's patch, and gives the event that it causes, if any.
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
