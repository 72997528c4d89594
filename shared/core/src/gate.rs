//! Quality gates: checks on a draft report, each with an auto-fix.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::StepContext;
use crate::degradation::Level;
use crate::event::EventKind;

questline_messages::messages!(mod text = "gates");

const MAX_FIXES: u32 = 2;

/// A check on a draft, with a way to mend it.
pub trait Gate<Draft> {
    /// Such as `U1`.
    fn id(&self) -> &'static str;

    /// Says what is wrong with the draft, if anything.
    fn check(&self, draft: &Draft) -> Result<(), String>;

    /// Mends the draft from what the steps produced. It may move, mark or remove content, and never invents any.
    fn fix(&self, draft: &mut Draft);
}

/// How a gate ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GateResult {
    /// Such as `U1`.
    pub id: String,
    /// It holds, after any fixes.
    pub passed: bool,
    /// How many times the auto-fix ran.
    pub fixes: u32,
    /// What is still wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// Checks and mends the draft. A gate that still fails after two fixes becomes a limitation.
pub fn run_gates<Draft>(
    gates: &[&dyn Gate<Draft>],
    draft: &mut Draft,
    context: &mut StepContext,
) -> Vec<GateResult> {
    let check = |gate: &&dyn Gate<Draft>, draft: &Draft| {
        crate::span!(format_args!("gate {}", gate.id())).in_scope(|| gate.check(draft).err())
    };
    gates.iter().for_each(|gate| context.emit(EventKind::GatePre { gate: gate.id().to_owned() }));
    let mut fixes = vec![0; gates.len()];
    let mut problems: Vec<_> = gates.iter().map(|gate| check(gate, draft)).collect();
    // One gate's fix can break another, so every gate judges the draft as it finally stands.
    while let Some(index) =
        (0..gates.len()).find(|&index| problems[index].is_some() && fixes[index] < MAX_FIXES)
    {
        gates[index].fix(draft);
        fixes[index] += 1;
        problems = gates.iter().map(|gate| check(gate, draft)).collect();
    }
    let outcomes = gates.iter().zip(fixes).zip(problems);
    let results = outcomes.map(|((gate, fixes), problem)| {
        let id = gate.id();
        if let Some(problem) = &problem {
            let limitation = text::StillFails { id: &id, fixes: &fixes, problem };
            context.limit(Level::Partial, limitation.text(context.language()));
        }
        let passed = problem.is_none();
        context.emit(EventKind::GatePost { gate: id.to_owned(), passed, fixes });
        GateResult { id: id.to_owned(), passed, fixes, problem }
    });
    results.collect()
}
