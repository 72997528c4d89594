//! The last step of every pack: run the gates, then write the report's three files.

use questline_core::budget::ContextMode;
use questline_core::context::StepContext;
use questline_core::degradation::{Degradation, Level};
use questline_core::gate::{Gate, GateResult, run_gates};
use questline_core::outcome::{Cause, Failure};
use questline_core::request::Language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::envelope::{Data, Evidence, Headline, Report, StepReport, StepStatus};
use crate::gates::UNIVERSAL;
use crate::{Block, Cursor, Draft, Line, Role, Section, html, markdown};

/// What a pack puts at the top of report.json.
pub struct Summary {
    pub verdict: String,
    pub headline: Vec<Headline>,
    pub concern: Option<f64>,
    pub data: Option<Data>,
    pub evidence: Option<Vec<Evidence>>,
}

/// The output of `sub-quality-review`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    pub verdict: String,
    pub gates: Vec<GateResult>,
    /// The report's sections, in order.
    pub sections: Vec<String>,
    /// The ids of the sources that the text cites.
    pub sources_used: Vec<String>,
}

/// Checks the draft with U1 to U6 and the pack's gates, and attaches report.json, report.md and report.html.
/// `summarise` sees the draft as the gates left it.
pub fn publish<'a>(
    context: &mut StepContext,
    mut draft: Draft<'a>,
    pack_gates: &[&dyn Gate<Draft<'a>>],
    summarise: impl FnOnce(&Draft<'a>) -> Summary,
) -> Result<Review, Failure> {
    let (run, language) = (context.run(), context.language());
    if run.state.mode == ContextMode::SummaryOnly {
        draft.document.sections.iter_mut().for_each(|section| section.detail.clear());
        let english = "Summary only: the context budget ran low, so plots and detailed tables are left out. report.json holds every figure.";
        let vietnamese = "Chỉ có bản tóm tắt: ngân sách ngữ cảnh sắp hết nên biểu đồ và bảng chi tiết được lược bỏ. report.json vẫn có mọi số liệu.";
        context.limit(Level::Partial, language.pick(english, vietnamese));
    }
    draft.list_sources();
    let universal = UNIVERSAL.iter().map(|gate| gate as &dyn Gate<Draft<'a>>);
    let gates: Vec<_> = universal.chain(pack_gates.iter().copied()).collect();
    let gates = run_gates(&gates, &mut draft, context);
    draft.list_sources();

    let summary = summarise(&draft);
    let mut document = draft.document;
    let review = Review {
        verdict: summary.verdict.clone(),
        gates: gates.clone(),
        sections: document.sections.iter().map(|section| section.id.to_owned()).collect(),
        sources_used: document.sources.iter().map(|source| source.id.clone()).collect(),
    };
    let unwritable = |error| Failure::new(Cause::Permanent, error);
    let own_output = serde_json::to_value(&review).map_err(unwritable)?;
    let report = Report {
        run_id: run.id.clone(),
        pack: run.spec.decision.pack.clone(),
        ok: run.can_give_verdict(),
        language,
        title: run.spec.request.title.clone(),
        query: run.spec.request.query.clone(),
        verdict: summary.verdict,
        headline: summary.headline,
        concern: summary.concern,
        decision: run.spec.decision.clone(),
        degradation: context.degradation(),
        context_mode: run.state.mode,
        gates,
        data: summary.data,
        evidence: summary.evidence,
        knowledge_version: run.spec.knowledge_version.clone(),
        trace_id: run.spec.traceparent.trace_id().to_owned(),
        llm: context.model_use(),
        steps: steps(context, &own_output),
    };
    // These two describe the run, gates included, so they are added once the gates are done.
    document.banner = banner(&report.degradation, language);
    document.sections.push(about(&report));
    let json = serde_json::to_string(&report).map_err(unwritable)? + "\n";
    context.attach("report.json", json);
    context.attach("report.md", markdown::render(&document));
    context.attach("report.html", html::render(&document));
    Ok(review)
}

fn steps<'v, 'a: 'v>(
    context: &StepContext<'a>,
    own_output: &'v Value,
) -> Vec<StepReport<&'v Value>> {
    let run = context.run();
    let steps = run.spec.steps.iter().zip(&run.state.steps).enumerate();
    let reports = steps.map(|(index, (plan, state))| {
        let is_review = index + 1 == run.spec.steps.len();
        let error = state.failure().cloned();
        StepReport {
            skill: plan.skill.clone(),
            status: if error.is_some() { StepStatus::Failed } else { StepStatus::Succeeded },
            cached: state.summary().is_some_and(|summary| summary.cached),
            output: if is_review { Some(own_output) } else { context.whole_output(&plan.skill) },
            error,
        }
    });
    reports.collect()
}

fn banner(degradation: &Degradation, language: Language) -> Option<(String, Vec<String>)> {
    let (english, vietnamese) = match degradation.level {
        Level::Full => {
            let title = language.pick("Note", "Ghi chú").to_owned();
            return (!degradation.limitations.is_empty())
                .then(|| (title, degradation.limitations.clone()));
        }
        Level::Partial => ("level 1 of 4: partial", "mức 1 trên 4: chưa đầy đủ"),
        Level::KnowledgeOnly => {
            ("level 2 of 4: local knowledge only", "mức 2 trên 4: chỉ dùng tri thức cục bộ")
        }
        Level::MissingInput => {
            ("level 3 of 4: missing input", "mức 3 trên 4: thiếu dữ liệu đầu vào")
        }
        Level::Unavailable => {
            ("level 4 of 4: analysis unavailable", "mức 4 trên 4: không thể phân tích")
        }
    };
    let title = format!("⚠️ LIMITATION ({})", language.pick(english, vietnamese));
    Some((title, degradation.limitations.clone()))
}

fn model_use(used: &questline_core::plan::ModelUse, language: Language) -> String {
    let cost =
        used.cost_usd.map_or(questline_core::degradation::DATA_UNAVAILABLE.to_owned(), |cost| {
            format!("{cost:.4} USD")
        });
    let (calls, tokens, price) =
        language.pick(("calls", "tokens", "cost"), ("lượt gọi", "token", "chi phí"));
    format!("{}; {calls}: {}; {tokens}: {}; {price}: {cost}", used.model, used.calls, used.tokens())
}

fn about(report: &Report<&Value>) -> Section {
    let words = Cursor::new("", None, report.language);
    let gates = |is_wanted: fn(&GateResult) -> bool| {
        let wanted = report.gates.iter().filter(|gate| is_wanted(gate));
        wanted.map(|gate| gate.id.as_str()).collect::<Vec<_>>().join(", ")
    };
    let cached = report.steps.iter().filter(|step| step.cached).map(|step| step.skill.as_str());
    let facts = [
        ("Gates passed:", "Cổng kiểm tra đã đạt:", gates(|gate| gate.passed)),
        (
            "Passed after an auto-fix:",
            "Đạt sau khi tự sửa:",
            gates(|gate| gate.passed && gate.fixes > 0),
        ),
        ("Gates failed:", "Cổng kiểm tra không đạt:", gates(|gate| !gate.passed)),
        (
            "Reused from the step cache, for the same input and settings:",
            "Lấy lại từ bộ nhớ đệm, với cùng dữ liệu và thiết lập:",
            cached.collect::<Vec<_>>().join(", "),
        ),
        (
            "Language model:",
            "Mô hình ngôn ngữ:",
            report.llm.as_ref().map(|used| model_use(used, report.language)).unwrap_or_default(),
        ),
        ("Trace:", "Mã truy vết:", report.trace_id.clone()),
        ("Knowledge version:", "Phiên bản tri thức:", report.knowledge_version.clone()),
        ("Run:", "Lượt chạy:", report.run_id.to_string()),
    ];
    let stated = facts.into_iter().filter(|(.., fact)| !fact.is_empty());
    let lines =
        stated.map(|(english, vietnamese, fact)| words.say(english, vietnamese) + Line::term(fact));
    let heading = report.language.pick("About this report", "Về báo cáo này");
    Section::new("about", heading, Role::Finding, vec![Block::Claims(lines.collect())])
}
