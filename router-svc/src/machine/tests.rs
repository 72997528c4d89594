use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use questline_core::budget::{Budget, ContextMode, Phase};
use questline_core::event::{Event, EventKind};
use questline_core::hook::Hooks;
use questline_core::id::{BlobRef, RunId, Traceparent};
use questline_core::manifest::OnFailure;
use questline_core::outcome::{Cause, Failure, Outcome, StepSummary};
use questline_core::plan::{PlannedStep, RunSpec};
use questline_core::port::SlotChange;
use questline_core::state::{Ending, Run, RunState, StepStatus};

use super::{Actions, Input, Rules, apply, next_due};
use crate::RouterSettings;

/// A run of the graph 0, 1, {2, 3}, 4, and its clock.
struct Bench {
    run: Run,
    now: u64,
    settings: RouterSettings,
    hooks: Hooks,
    events: Vec<Event>,
}

impl Bench {
    fn started() -> Self {
        use OnFailure::*;
        let graph: [(&[usize], _); 5] = [
            (&[], FailRun),
            (&[0], WithholdVerdict),
            (&[1], Degrade),
            (&[1], Degrade),
            (&[2, 3], FailRun),
        ];
        let steps = graph.iter().enumerate().map(|(index, &(after, on_failure))| PlannedStep {
            skill: format!("s{index}"),
            after: after.to_vec(),
            on_failure,
            phase: Phase::Analysis,
            reads_files: false,
        });
        let spec = RunSpec {
            format: 1,
            created_at: 0,
            traceparent: Traceparent::new(1, 1),
            request: Default::default(),
            decision: Default::default(),
            steps: steps.collect(),
            settings: Default::default(),
            budget: Budget::default(),
            knowledge_version: String::new(),
        };
        let mut hooks = Hooks::default();
        hooks.add("compress", crate::hooks::compress_context);
        let run = Run { id: RunId::for_key("run", None), spec, state: RunState::default() };
        let mut bench =
            Self { run, now: 0, settings: RouterSettings::default(), hooks, events: Vec::new() };
        bench.feed(vec![Input::Start]);
        bench
    }

    fn feed(&mut self, inputs: Vec<Input>) -> Actions {
        let actions = apply(
            &mut self.run,
            inputs,
            self.now,
            Rules { settings: &self.settings, hooks: &self.hooks },
        );
        self.events.extend(actions.events.clone());
        actions
    }

    fn tell(&mut self, step: usize, outcome: Outcome) -> Vec<(usize, SlotChange)> {
        self.feed(vec![Input::Outcome(step, outcome)]).slots
    }

    fn dispatched(&self) -> Vec<usize> {
        (0..5)
            .filter(|&step| {
                matches!(self.run.state.steps[step].status, StepStatus::Dispatched { .. })
            })
            .collect()
    }
}

fn success(tokens: u64) -> Outcome {
    Outcome::Succeeded {
        summary: StepSummary { tokens, ..StepSummary::default() },
        events: Vec::new(),
    }
}

fn failure(cause: Cause) -> Outcome {
    Outcome::Failed(Failure::new(cause, "trouble"))
}

#[test]
fn steps_fan_out_and_join() {
    let mut bench = Bench::started();
    bench.tell(0, success(0));
    assert_eq!(
        bench.tell(1, success(0)),
        [(1, SlotChange::Close), (2, SlotChange::Open(1)), (3, SlotChange::Open(1))]
    );
    assert_eq!(bench.tell(3, success(0)), [(3, SlotChange::Close)]);
    assert_eq!(bench.tell(3, failure(Cause::Permanent)), []);
    bench.tell(2, success(0));
    bench.tell(4, success(0));
    assert_eq!((bench.run.is_ok(), bench.events.len()), (true, 12));
}

#[test]
fn the_pause_doubles_until_attempts_run_out() {
    let mut bench = Bench::started();
    for due in [1000, 3000] {
        bench.tell(0, failure(Cause::Transient));
        assert_eq!(next_due(&bench.run, bench.now, &bench.settings), due);
        bench.now = due;
        bench.feed(Vec::new());
    }
    bench.tell(0, failure(Cause::Transient));
    assert!(bench.run.is_dead_letter());
}

#[test]
fn a_first_lost_lease_costs_no_attempt_and_isolates_the_step() {
    let mut bench = Bench::started();
    assert_eq!(bench.tell(0, Outcome::LeaseLost), [(0, SlotChange::Open(2))]);
    assert_eq!((bench.run.state.steps[0].failures, bench.run.state.steps[0].alone), (0, true));
    bench.tell(0, Outcome::LeaseLost);
    assert_eq!(bench.run.state.steps[0].failures, 1);
}

#[test]
fn a_lost_output_reruns_its_producer() {
    let mut bench = Bench::started();
    bench.tell(0, success(0));
    bench.tell(1, Outcome::OutputLost(0));
    assert_eq!(bench.dispatched(), [0]);
}

#[test]
fn spending_the_budget_changes_the_mode() {
    let mut bench = Bench::started();
    bench.tell(0, success(90_000));
    assert_eq!(bench.run.state.mode, ContextMode::Compressed);
    bench.tell(1, success(54_000));
    assert_eq!(bench.run.state.mode, ContextMode::SummaryOnly);
}

/// An input, and the milliseconds that pass before it.
fn any_input() -> impl Strategy<Value = (Input, u64)> {
    let causes = prop::sample::select(vec![
        Cause::Transient,
        Cause::Permanent,
        Cause::Panic,
        Cause::BadInput,
    ]);
    let outcome = prop_oneof![
        12 => Just(success(0)),
        2 => causes.prop_map(failure),
        1 => Just(Outcome::LeaseLost),
        1 => Just(Outcome::InputLost(BlobRef::of(b""))),
        1 => (0..5_usize).prop_map(Outcome::OutputLost),
    ];
    let input = prop_oneof![
        30 => (0..5_usize, outcome).prop_map(|(step, outcome)| Input::Outcome(step, outcome)),
        3 => (0..5_usize).prop_map(Input::MessageLost),
        3 => (0..5_usize).prop_map(Input::Uploaded),
        1 => Just(Input::Cancel),
        2 => Just(Input::Retry),
    ];
    (input, prop_oneof![50 => 0..2000_u64, 1 => Just(4_000_000)])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(400) })]

    #[test]
    fn any_history_ends_once_for_each_start(history in prop::collection::vec(any_input(), 0..80)) {
        let mut bench = Bench::started();
        let mut dispatches = [1, 0, 0, 0, 0];
        for (input, pause) in history {
            let before = bench.run.state.clone();
            let is_retry = input == Input::Retry;
            bench.now += pause;
            for (step, change) in bench.feed(vec![input]).slots {
                if let SlotChange::Open(dispatch) = change {
                    prop_assert!(dispatch > std::mem::replace(&mut dispatches[step], dispatch), "a dispatch number was reused");
                    prop_assert!(bench.run.spec.ancestors(step).iter().all(|&earlier| bench.run.state.steps[earlier].has_ended()));
                }
            }
            prop_assert!(before.end.is_none() || is_retry || before == bench.run.state, "an ended run changed");
            prop_assert_eq!(bench.feed(Vec::new()), Actions::default(), "a repeat had effects");
        }
        // With healthy workers and a sweeper, it ends before its deadline could end it.
        let was_running = bench.run.state.end.is_none() && bench.now + 600_000 < bench.run.state.deadline;
        for _ in 0..40 {
            let outcomes = bench.dispatched().into_iter().map(|step| Input::Outcome(step, success(0)));
            bench.feed(outcomes.chain((0..5).map(Input::Uploaded)).collect());
            bench.now = next_due(&bench.run, bench.now, &bench.settings);
        }
        let end = bench.run.state.end.clone().map(|end| end.how);
        prop_assert!(end.is_some() && (!was_running || end == Some(Ending::Reported)), "{end:?}");
        let count = |name| bench.events.iter().filter(|event| event.kind.name() == name).count();
        prop_assert_eq!(count("run_start"), count("run_end"));
        prop_assert!(bench.events.iter().zip(1..).all(|(event, number)| event.id.ends_with(&format!("-{number}"))), "event ids have a gap");
        let is_end_last = matches!(bench.events.last().unwrap().kind, EventKind::RunEnd { .. });
        prop_assert!(is_end_last);
    }
}
