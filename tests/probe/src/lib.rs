//! A pack of five steps that do nothing, unless a run's inputs ask one to misbehave.
//!
//! The cluster tests, the fault harness and the benchmarks run it, so that they exercise the engine
//! and no analysis. [`engine`] starts Questline with the pack, and [`job`] makes a run of it.
//!
//! ```no_run
//! # async fn example(folder: &std::path::Path) {
//! let engine = questline_probe::engine(None, folder).await;
//! let answer = engine.run(questline_probe::job("Retry once", &[("two", "flaky")])).await;
//! assert!(answer.unwrap().run().ok);
//! # }
//! ```

#![warn(missing_docs)]

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use questline::{Builder, Job, Questline, Settings};
use questline_core::context::StepContext;
use questline_core::id::ContentHash;
use questline_core::manifest::{OnFailure, PackManifest, StepManifest};
use questline_core::outcome::{Cause, Failure};
use questline_core::pack::{Pack, RegistryError};
use questline_core::skill::Skill;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The steps' names. Three and four run side by side.
pub const STEPS: [&str; 5] = ["one", "two", "three", "four", "five"];
/// The last step's output, as a file.
pub const RESULT: &str = "result.json";
const PAYLOAD_BYTES: usize = 900;

/// What each step gives.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Output {
    /// Depends on the question and on every earlier step's figure.
    pub figure: ContentHash,
    /// Differs each time that the step runs.
    pub attempt: u32,
    /// The `attempt` of each earlier step, as this step and those before it saw it.
    pub saw: Vec<(usize, u32)>,
    payload: String,
}

#[derive(Deserialize, JsonSchema)]
struct Input {
    query: String,
}

struct Step<const INDEX: usize>;

impl<const INDEX: usize> Skill for Step<INDEX> {
    type Input = Input;
    type Output = Output;
    const NAME: &'static str = STEPS[INDEX];
    const DESCRIPTION: &'static str = "Does nothing, or what the input named after it asks.";
    const GATE: &'static str = "It has a payload.";

    fn run(&self, context: &mut StepContext, input: Input) -> Result<Output, Failure> {
        let inputs = &context.run().spec.request.inputs;
        let order = inputs.get(Self::NAME).or(inputs.get("all")).and_then(|order| order.as_str());
        obey(order.unwrap_or_default(), INDEX, context)?;
        let mut figures = input.query;
        let mut saw = Vec::new();
        for (index, step) in STEPS[..INDEX].iter().enumerate() {
            if let Some(earlier) = context.output::<Output>(step)? {
                figures += earlier.figure.as_str();
                saw.extend(earlier.saw);
                saw.push((index, earlier.attempt));
            }
        }
        saw.sort_unstable();
        saw.dedup();
        let figure = ContentHash::of(figures.as_bytes());
        let output =
            Output { figure, attempt: rand::random(), saw, payload: "x".repeat(PAYLOAD_BYTES) };
        if INDEX + 1 == STEPS.len() {
            context.attach(RESULT, serde_json::to_string(&output).expect("plain data"));
        }
        Ok(output)
    }

    fn gate(&self, output: &Output) -> Result<(), String> {
        if output.payload.is_empty() { Err("it is empty".to_owned()) } else { Ok(()) }
    }
}

fn obey(order: &str, step: usize, context: &StepContext) -> Result<(), Failure> {
    let (verb, argument) = order.split_once(' ').unwrap_or((order, ""));
    match verb {
        "wait" => {
            let end =
                Instant::now() + Duration::from_millis(argument.parse().expect("milliseconds"));
            while let Some(left) = end.checked_duration_since(Instant::now()) {
                context.monitor().advance("waiting", 0, 1)?;
                std::thread::sleep(left.min(Duration::from_millis(100)));
            }
        }
        // Works until it is cancelled, and then leaves a file to say so.
        "spin" => {
            while context.monitor().advance("spinning", 0, 1).is_ok() {
                std::thread::yield_now();
            }
            std::fs::write(argument, "").expect("a writable path");
        }
        "flaky" if context.run().state.steps[step].failures == 0 => {
            return Err(Failure::new(Cause::Transient, "not yet"));
        }
        "need" if !std::path::Path::new(argument).exists() => {
            return Err(Failure::new(Cause::Permanent, "it is missing"));
        }
        "panic" => panic!("as asked"),
        "hang" => loop {
            std::thread::park();
        },
        "kill" => std::process::abort(),
        _ => {}
    }
    Ok(())
}

fn pack() -> Result<Pack, RegistryError> {
    let step = |skill, after, on_failure| StepManifest {
        skill,
        after,
        on_failure,
        ..StepManifest::default()
    };
    let steps = vec![
        step("one", &[], OnFailure::FailRun),
        step("two", &["one"], OnFailure::WithholdVerdict),
        step("three", &["two"], OnFailure::Degrade),
        step("four", &["two"], OnFailure::Degrade),
        step("five", &["three", "four"], OnFailure::FailRun),
    ];
    let pack = Pack::new(PackManifest { name: "probe", steps, ..PackManifest::default() });
    pack.with_skill(Step::<0>)?
        .with_skill(Step::<1>)?
        .with_skill(Step::<2>)?
        .with_skill(Step::<3>)?
        .with_skill(Step::<4>)
}

/// Questline with the probe pack added.
pub fn builder() -> Builder {
    Builder::default().register(|registry| registry.add_pack(pack()?))
}

/// `orders` maps a step, or `all`, to `wait MS`, `spin FILE`, `flaky`, `need FILE`, `panic`, `hang` or `kill`.
pub fn job(question: &str, orders: &[(&str, &str)]) -> Job {
    let orders: BTreeMap<_, _> = orders.iter().copied().collect();
    orders
        .into_iter()
        .fold(Job::new(question).pack("probe"), |job, (step, order)| job.input(step, order))
}

/// With no server, the engine runs in this process, uncached, and keeps its files in `folder`.
pub async fn engine(server: Option<&str>, folder: &std::path::Path) -> Questline {
    let mut settings = Settings::default();
    settings.server = server.map(|url| url.to_owned().into());
    settings.data_dir = Some(folder.to_owned());
    settings.features.cache = false;
    builder().start(settings).await.expect("the engine starts")
}
