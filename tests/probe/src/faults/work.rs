//! The runs of a round, and what each must come to.

use std::path::Path;

use questline::{Answer, Job, Questline};
use questline_core::outcome::{Cause, Stored, StoredOutput};
use questline_core::port::Ports;
use questline_probe::{Output, RESULT, STEPS, job};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    /// A real audit, whose input can be lost with NATS's disk.
    Audit,
    /// Step three misbehaves, and must fail for this cause.
    Poison(&'static str, Cause),
}

impl Kind {
    pub(super) fn of(number: usize) -> Self {
        match (number % 1000, number % 150) {
            (20, _) => Self::Poison("panic", Cause::Panic),
            (120, _) => Self::Poison("hang", Cause::StepDeadline),
            (220, _) => Self::Poison("kill", Cause::WorkerLost),
            (_, 75) => Self::Audit,
            _ => Self::Plain,
        }
    }

    /// `is_disturbed` is false for the run that gives the expected figures.
    pub(super) fn job(self, number: usize, log: &Path, is_disturbed: bool) -> Job {
        let question = format!("Run {number}");
        match (self, is_disturbed) {
            (Self::Audit, _) => Job::new(question).matches(log),
            (Self::Plain, true) => job(&question, &[("all", "wait 60")]),
            (Self::Plain, false) => job(&question, &[]),
            (Self::Poison(order, _), true) => job(&question, &[("three", order)]),
            (Self::Poison(..), false) => job(&question, &[("three", "need /nonexistent")]),
        }
    }
}

fn result(answer: &Answer) -> Output {
    serde_json::from_slice(answer.file(RESULT).expect("a result")).expect("an output")
}

pub(super) async fn check_figures(
    number: usize,
    answer: &Answer,
    undisturbed: &Questline,
    log: &Path,
) -> Result<(), &'static str> {
    let kind = Kind::of(number);
    let expected = undisturbed.run(kind.job(number, log, false)).await.expect("an undisturbed run");
    let failures: Vec<_> =
        answer.run().steps.iter().filter_map(|step| Some(step.error.as_ref()?.cause)).collect();
    let is_same = match kind {
        // Its last attempt may have been cut short by another fault.
        Kind::Poison(_, cause) if failures != [cause] && failures != [Cause::WorkerLost] => {
            return Err("a poisoned step did not fail with its cause");
        }
        Kind::Plain | Kind::Audit if !failures.is_empty() => {
            println!("run {number}, {kind:?}, had steps fail for {failures:?}");
            return Err("a healthy step failed");
        }
        Kind::Audit => ["predictions.csv", "ratings.csv"]
            .iter()
            .all(|name| answer.file(name).is_some() && answer.file(name) == expected.file(name)),
        _ => result(answer).figure == result(&expected).figure,
    };
    if is_same { Ok(()) } else { Err("figures differ from an undisturbed run's") }
}

/// Every later step saw the very attempt whose output is stored.
pub(super) async fn check_outputs(answer: &Answer, ports: &Ports) -> Result<(), &'static str> {
    if answer.file(RESULT).is_none() {
        return Ok(());
    }
    let last = result(answer);
    for (step, attempt) in last.saw.into_iter().chain([(STEPS.len() - 1, last.attempt)]) {
        let stored = ports
            .runs
            .output(&answer.run().run_id, step)
            .await
            .expect("Redis")
            .ok_or("an output is gone")?;
        let Stored::Inline(json) =
            serde_json::from_slice::<StoredOutput>(&stored).expect("an output").output
        else {
            return Err("an output is not inline");
        };
        if serde_json::from_str::<Output>(json.get()).expect("an output").attempt != attempt {
            println!("run {}: step {step} has another output now", answer.run().run_id);
            return Err("a step has two accepted outputs");
        }
    }
    Ok(())
}
