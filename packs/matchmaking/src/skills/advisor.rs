//! Step 5: the verdict with its reasons, the risks, and what to do.

use std::sync::Arc;

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_knowledge::Note;
use questline_messages::{Language, messages};
use questline_net::llm::Llm;
use questline_pack::names::{ADVISOR, ANALYSIS};
use questline_pack::require;
use questline_report::{Cursor, Statement};
use schemars::JsonSchema;
use serde::Deserialize;

use super::model_summary;
use crate::advice::{self, Action, Advice, Conclusion, TOP_ACTIONS};
use crate::findings::{Analysis, Findings};
use crate::settings::Settings;
use crate::verdict;

messages!(mod text = "advisor");

pub(crate) struct Advisor {
    pub llm: Option<Arc<Llm>>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Case {
    #[serde(flatten)]
    findings: Findings,
    #[serde(default)]
    notes: Vec<Note>,
    #[serde(default)]
    method_notes: Vec<Note>,
}

impl Skill for Advisor {
    type Input = Case;
    type Output = Conclusion;

    const NAME: &'static str = ADVISOR;
    const DESCRIPTION: &'static str =
        "Gives the verdict with its evidence, the risks, and the actions in order of value.";
    const GATE: &'static str = "The verdict is a declared one, and the disclosure is present.";

    fn run(&self, context: &mut StepContext, case: Case) -> Result<Conclusion, Failure> {
        let findings = &case.findings;
        let language = context.language();
        let analysis = Cursor::of(context, ANALYSIS);
        let decision = match &findings.decision {
            Some(decision) => decision.clone(),
            None => verdict::decide(None, None, &Settings::of(context)?.thresholds()),
        };
        let Advice { risks, mut actions } = advice::on(findings, &analysis);
        let notes: Vec<_> = case.notes.iter().chain(&case.method_notes).collect();
        cite_sources(&mut actions, &notes);
        // The notes are on matchmakers, and a scheduled competition has none.
        if findings.competition.is_none() {
            add_general_practice(&mut actions, &notes, &analysis);
        }

        let mut conclusion = Conclusion {
            object: findings.object.clone(),
            verdict: decision.verdict,
            reason: advice::reason(findings, &analysis),
            scenarios: decision.scenarios,
            key_risks: risks,
            evidence_chain: advice::evidence_chain(findings, &analysis),
            remediation: actions.iter().map(|action| as_text(action, language)).collect(),
            actions,
            disclosure: advice::disclosure(findings.quality().is_some()).get(language).to_owned(),
            model_summary: None,
            llm: None,
        };
        if let Some(llm) = &self.llm {
            (conclusion.model_summary, conclusion.llm) =
                model_summary::summarise(llm, context, &conclusion);
        }
        Ok(conclusion)
    }

    fn gate(&self, conclusion: &Conclusion) -> Result<(), String> {
        require(!conclusion.disclosure.trim().is_empty(), "there is no disclosure")?;
        require(!conclusion.evidence_chain.is_empty(), "the verdict has no evidence")
    }
}

/// Each action cites the sources of the first note on its topic.
fn cite_sources(actions: &mut [Action], notes: &[&Note]) {
    for action in actions {
        if let Some(note) = notes.iter().find(|note| note.topics.contains(&action.topic)) {
            action.change.sources = note.sources.clone();
        }
    }
}

/// Fills the list when the findings call for little. Each such action says that it is no finding.
fn add_general_practice(actions: &mut Vec<Action>, notes: &[&Note], analysis: &Cursor<Analysis>) {
    for note in notes {
        let is_covered = actions.iter().any(|action| note.topics.contains(&action.topic));
        if actions.len() >= TOP_ACTIONS || is_covered {
            continue;
        }
        let sources = note.sources.clone();
        actions.push(Action {
            topic: note.topics.first().cloned().unwrap_or_default(),
            priority: 0.0,
            title: note.title.clone(),
            change: Statement { sources, ..analysis.statement_from(&note.advice) },
            expected_effect: analysis.statement(text::GENERAL_PRACTICE),
        });
    }
}

fn as_text(action: &Action, language: Language) -> String {
    let Action { title, change, expected_effect, .. } = action;
    text::ActionAsText { title, change: &change.text, effect: &expected_effect.text }.text(language)
}
