//! The registries, validation and gates, through one small pack.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::context::{Product, StepContext, StepInputs};
use crate::gate::{Gate, run_gates};
use crate::id::{RunId, Traceparent};
use crate::manifest::{PackManifest, StepManifest};
use crate::monitor::Unwatched;
use crate::outcome::Failure;
use crate::pack::{Pack, Registry};
use crate::plan::RunSpec;
use crate::request::RunRequest;
use crate::skill::Skill;
use crate::state::Run;
use crate::tool::{Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
struct Question {
    #[schemars(length(min = 1))]
    query: String,
}

#[derive(Serialize, JsonSchema)]
struct Analysis {
    scenarios: Scenarios,
}

#[derive(Serialize, JsonSchema)]
struct Scenarios {
    #[schemars(range(max = 5))]
    best: usize,
}

/// Holds for drafts of three or more. Each fix adds one.
struct AtLeastThree;

impl Gate<usize> for AtLeastThree {
    fn id(&self) -> &'static str {
        "T1"
    }

    fn check(&self, draft: &usize) -> Result<(), String> {
        if *draft >= 3 { Ok(()) } else { Err(format!("it is {draft}")) }
    }

    fn fix(&self, draft: &mut usize) {
        *draft += 1;
    }
}

struct CountLetters;

impl Skill for CountLetters {
    type Input = Question;
    type Output = Analysis;
    const NAME: &'static str = "count";
    const DESCRIPTION: &'static str = "";
    const GATE: &'static str = "";

    fn run(&self, context: &mut StepContext, question: Question) -> Result<Analysis, Failure> {
        let mut best = question.query.trim().len();
        run_gates(&[&AtLeastThree], &mut best, context);
        Ok(Analysis { scenarios: Scenarios { best } })
    }

    fn gate(&self, analysis: &Analysis) -> Result<(), String> {
        if analysis.scenarios.best == 4 { Err("unlucky".to_owned()) } else { Ok(()) }
    }
}

fn pack() -> Pack {
    let steps = vec![StepManifest { skill: "count", ..StepManifest::default() }];
    Pack::new(PackManifest { name: "letters", steps, ..PackManifest::default() })
        .with_skill(CountLetters)
        .unwrap()
}

fn execute(query: &str) -> Result<Product, Failure> {
    let mut registry = Registry::default();
    registry.add_pack(pack()).unwrap();
    let spec = RunSpec {
        format: 1,
        created_at: 0,
        traceparent: Traceparent::new(1, 1),
        request: RunRequest { query: query.to_owned(), ..RunRequest::default() },
        decision: Default::default(),
        steps: Vec::new(),
        settings: Default::default(),
        budget: Default::default(),
        knowledge_version: String::new(),
    };
    let run = Run { id: RunId::for_key("", None), spec, state: Default::default() };
    let inputs =
        StepInputs { run: &run, outputs: &BTreeMap::new(), files: Vec::new(), monitor: &Unwatched };
    registry.execute(&"letters/count".parse().unwrap(), inputs)
}

#[test]
fn a_violation_points_at_its_place() {
    assert!(execute("").unwrap_err().message.starts_with("skill[count].input.query: "));
    assert!(
        execute("too long")
            .unwrap_err()
            .message
            .starts_with("skill[count].output.scenarios.best: ")
    );
}

#[test]
fn a_gate_gets_two_fixes_and_then_becomes_a_limitation() {
    let fixed = execute("a").unwrap();
    assert_eq!((fixed.output, fixed.limitations), (json!({"scenarios": {"best": 3}}), vec![]));
    assert_eq!(
        execute(" ").unwrap().limitations[0].text,
        "Gate T1 still fails after 2 fixes: it is 2"
    );
    assert_eq!(execute("four").unwrap().gate_problem.as_deref(), Some("unlucky"));
}

/// Fails as often as its input says.
#[derive(Default)]
struct Flaky<const RETRYABLE: bool>(AtomicU32);

impl<const RETRYABLE: bool> Tool for Flaky<RETRYABLE> {
    type Input = u32;
    type Output = u32;
    const NAME: &'static str = "flaky";
    const DESCRIPTION: &'static str = "";
    const RETRYABLE: bool = RETRYABLE;

    fn call(&self, failures: u32) -> Result<u32, ToolError> {
        let calls = self.0.fetch_add(1, Ordering::Relaxed) + 1;
        if calls > failures {
            Ok(calls)
        } else {
            Err(ToolError::Transient(format!("call {calls}")))
        }
    }
}

#[test]
fn only_a_retryable_tool_is_retried_and_only_so_often() {
    fn call(tool: impl Tool, failures: u32) -> Result<serde_json::Value, String> {
        let mut registry = Registry::default();
        registry.add_tool(tool).unwrap();
        registry.tools().call("flaky", &json!(failures)).map_err(|error| error.to_string())
    }
    assert_eq!(call(Flaky::<true>::default(), 2), Ok(json!(3)));
    assert_eq!(call(Flaky::<true>::default(), 3), Err("call 3".to_owned()));
    assert_eq!(call(Flaky::<false>::default(), 1), Err("call 1".to_owned()));
}

#[test]
fn a_name_is_registered_once() {
    let mut registry = Registry::default();
    registry.add_pack(pack()).unwrap();
    registry.add_tool(Flaky::<true>::default()).unwrap();
    let refusals = [
        registry.add_pack(pack()),
        registry.add_tool(Flaky::<false>::default()),
        pack().with_skill(CountLetters).map(drop),
    ];
    assert!(
        refusals
            .into_iter()
            .all(|refusal| refusal.unwrap_err().to_string().contains("already registered"))
    );
    assert!(
        registry
            .resolve(&"letters/add".parse().unwrap())
            .unwrap_err()
            .to_string()
            .ends_with("letters/count")
    );
}
