//! Step 5: the verdict with its reasons, the risks, and what to do.

use std::sync::Arc;

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::plan::ModelUse;
use questline_core::skill::Skill;
use questline_knowledge::Note;
use questline_net::llm::Llm;
use questline_report::{Cursor, Statement};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ADVISOR, ANALYSIS, require};
use crate::advice::{self, Action, Advice, Risk};
use crate::findings::Findings;
use crate::report::TOP_ACTIONS;
use crate::settings::Settings;
use crate::verdict::{self, Scenarios, Verdict};

pub(super) struct Advisor(pub Option<Arc<Llm>>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Case {
    #[serde(flatten)]
    findings: Findings,
    #[serde(default)]
    notes: Vec<Note>,
    #[serde(default)]
    method_notes: Vec<Note>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Conclusion {
    object: String,
    pub verdict: Verdict,
    pub reason: Statement,
    scenarios: Scenarios,
    #[schemars(length(min = 1))]
    pub key_risks: Vec<Risk>,
    pub evidence_chain: Vec<Statement>,
    /// Most valuable first.
    pub actions: Vec<Action>,
    /// The actions as plain text.
    remediation: Vec<String>,
    #[schemars(length(min = 1))]
    disclosure: String,
    /// A language model's summary, once it has passed its gate.
    model_summary: Option<String>,
    llm: Option<ModelUse>,
}

impl Skill for Advisor {
    type Input = Case;
    type Output = Conclusion;

    const NAME: &'static str = ADVISOR;
    const DESCRIPTION: &'static str =
        "Gives the verdict with its evidence, the risks, and the actions in order of value.";
    const GATE: &'static str = "The verdict is a declared one, and the disclosure is present.";

    fn run(&self, context: &mut StepContext, case: Case) -> Result<Conclusion, Failure> {
        let (findings, language) = (&case.findings, context.language());
        let analysis = Cursor::of(context, ANALYSIS);
        let decision = match &findings.decision {
            Some(decision) => decision.clone(),
            None => verdict::decide(None, None, &Settings::of(context)?.thresholds()),
        };
        let Advice { risks, mut actions } = Advice::on(findings, &analysis);
        let notes = || case.notes.iter().chain(&case.method_notes);
        let sources_on = |topic: &String| {
            let note = notes().find(|note| note.topics.contains(topic));
            note.map(|note| note.sources.clone()).unwrap_or_default()
        };
        actions.iter_mut().for_each(|action| action.change.sources = sources_on(&action.topic));
        for note in notes() {
            if actions.len() < TOP_ACTIONS
                && actions.iter().all(|action| !note.topics.contains(&action.topic))
            {
                actions.push(general_practice(note, &analysis));
            }
        }
        let lead = language.pick("Expected effect:", "Tác động dự kiến:");
        let as_text = |action: &Action| {
            format!(
                "{}. {} {lead} {}",
                action.title, action.change.text, action.expected_effect.text
            )
        };
        let mut conclusion = Conclusion {
            model_summary: None,
            llm: None,
            object: findings.object.clone(),
            verdict: decision.verdict,
            reason: advice::reason(findings, &analysis),
            scenarios: decision.scenarios,
            key_risks: risks,
            evidence_chain: advice::evidence_chain(findings, &analysis),
            remediation: actions.iter().map(as_text).collect(),
            actions,
            disclosure: advice::disclosure(findings.quality().is_some(), language).to_owned(),
        };
        if let Some(llm) = &self.0 {
            (conclusion.model_summary, conclusion.llm) =
                super::wording::summarise(llm, context, &conclusion);
        }
        Ok(conclusion)
    }

    fn gate(&self, conclusion: &Conclusion) -> Result<(), String> {
        require(!conclusion.disclosure.trim().is_empty(), "there is no disclosure")?;
        require(!conclusion.evidence_chain.is_empty(), "the verdict has no evidence")
    }
}

/// Fills the list when the findings call for little, and says that it is no finding.
fn general_practice(note: &Note, analysis: &Cursor) -> Action {
    Action {
        topic: note.topics.first().cloned().unwrap_or_default(),
        priority: 0.0,
        title: note.title.clone(),
        change: Statement {
            sources: note.sources.clone(),
            ..analysis.statement(&note.advice, &note.advice)
        },
        expected_effect: analysis.statement(
            "{?}. This is general practice, not a finding about your game.",
            "{?}. Đây là thông lệ chung, không phải phát hiện về trò chơi của bạn.",
        ),
    }
}
