//! What a report says of its own run: the banner of limitations, and the last section.

use questline_core::degradation::{Degradation, Level};
use questline_core::gate::GateResult;
use questline_core::plan::ModelUse;
use questline_messages::{DATA_UNAVAILABLE, Language, messages};
use serde_json::Value;

use crate::document::{Block, Heading, Section};
use crate::envelope::Report;
use crate::line::{Line, Span};

messages!(mod text = "about");

/// A title, and the limitations under it.
pub(crate) fn banner(
    degradation: &Degradation,
    language: Language,
) -> Option<(String, Vec<String>)> {
    let title = match degradation.level {
        Level::Full if degradation.limitations.is_empty() => return None,
        Level::Full => text::banner::NOTE,
        Level::Partial => text::banner::PARTIAL,
        Level::KnowledgeOnly => text::banner::KNOWLEDGE_ONLY,
        Level::MissingInput => text::banner::MISSING_INPUT,
        Level::Unavailable => text::banner::UNAVAILABLE,
    };
    Some((title.get(language).to_owned(), degradation.limitations.clone()))
}

fn model_use(used: &ModelUse, language: Language) -> String {
    let cost = used.cost_usd.map_or(DATA_UNAVAILABLE.to_owned(), |cost| format!("{cost:.4} USD"));
    text::ModelUse { model: &used.model, calls: &used.calls, tokens: &used.tokens(), cost: &cost }
        .text(language)
}

pub(crate) fn section(report: &Report<&Value>) -> Section {
    let language = report.language;
    let gates = |is_wanted: fn(&GateResult) -> bool| {
        let wanted = report.gates.iter().filter(|gate| is_wanted(gate));
        wanted.map(|gate| gate.id.as_str()).collect::<Vec<_>>().join(", ")
    };
    let cached = report.steps.iter().filter(|step| step.cached).map(|step| step.skill.as_str());
    let model = report.llm.as_ref().map(|used| model_use(used, language));
    let facts = [
        (text::GATES_PASSED, gates(|gate| gate.passed)),
        (text::GATES_FIXED, gates(|gate| gate.passed && gate.fixes > 0)),
        (text::GATES_FAILED, gates(|gate| !gate.passed)),
        (text::CACHED, cached.collect::<Vec<_>>().join(", ")),
        (text::LANGUAGE_MODEL, model.unwrap_or_default()),
        (text::TRACE, report.trace_id.clone()),
        (text::KNOWLEDGE_VERSION, report.knowledge_version.clone()),
        (text::RUN, report.run_id.to_string()),
    ];
    let mut lines = Vec::new();
    for (label, fact) in facts {
        if !fact.is_empty() {
            lines.push(Line(vec![Span::Words(label.get(language).into())]) + Line::term(fact));
        }
    }
    Heading::new("about", text::HEADING).over(vec![Block::Claims(lines)], language)
}
