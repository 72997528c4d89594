//! The pack as data: the words that pick it, its steps, its gates and its verdicts.

use questline_core::budget::Phase;
use questline_core::manifest::{AnalysisType, GateManifest, OnFailure, PackManifest, StepManifest};
use questline_core::schema;
use questline_report::universal_gates;

use crate::report::GATES;
use crate::settings::Settings;
use crate::skills::{ADVISOR, ANALYSIS, EVIDENCE, KNOWLEDGE, REQUIREMENTS, REVIEW};

pub(crate) const PACK: &str = "matchmaking";
pub(crate) const MATCHES: &str = "matches";
pub(crate) const TICKETS: &str = "tickets";
/// Worst first.
pub(crate) const VERDICTS: &[&str] =
    &["Low Match Quality", "Conditional (queue-time)", "Inconclusive", "Optimal Matchmaking"];

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "matchmaking", "matchmaker", "match quality", "match log", "mmr", "sbmm", "elo", "glicko", "trueskill", "rating",
    "ranked", "ladder", "queue", "wait time", "smurf", "smurfing", "premade", "lopsided", "win trading", "latency",
    "ghep tran", "ghep cap", "tim tran", "xep hang", "hang cho", "hang doi", "thoi gian cho", "can bang", "do tre",
];

#[rustfmt::skip]
const ANALYSIS_TYPES: [AnalysisType; 4] = [
    AnalysisType { name: "rating", keywords: &[
        "rating", "elo", "glicko", "glicko2", "trueskill", "openskill", "weng lin", "mmr", "calibration",
        "xep hang", "he so", "tinh diem",
    ] },
    AnalysisType { name: "quality", keywords: &[
        "quality", "lopsided", "fair", "unfair", "fairness", "balance", "balanced", "unbalanced", "stomp", "blowout",
        "premade", "chat luong", "can bang", "cong bang", "chenh lech",
    ] },
    AnalysisType { name: "queue", keywords: &[
        "queue", "wait", "waiting", "widening", "backfill", "flexmatch", "ticket",
        "hang cho", "hang doi", "thoi gian cho", "thoi gian doi", "cho lau",
    ] },
    AnalysisType { name: "abuse", keywords: &[
        "smurf", "smurfing", "abuse", "boosting", "win trading", "derank", "deranking", "cheating",
        "tai khoan phu", "nick phu", "acc phu", "gian lan", "cay thue", "lam dung",
    ] },
];

pub(crate) fn manifest() -> PackManifest {
    let step = |skill, after, phase, on_failure| StepManifest {
        skill,
        after,
        phase,
        on_failure,
        ..StepManifest::default()
    };
    let own_gates =
        GATES.iter().map(|gate| GateManifest { id: gate.id, description: gate.description });
    PackManifest {
        name: PACK,
        description: "Audits ratings, match quality, queues and smurfs from a game's match log.",
        keywords: KEYWORDS,
        file_roles: &[MATCHES, TICKETS],
        analysis_types: ANALYSIS_TYPES.to_vec(),
        steps: vec![
            step(REQUIREMENTS, &[], Phase::Intake, OnFailure::FailRun),
            StepManifest {
                background: &["key_finding"],
                ..step(EVIDENCE, &[REQUIREMENTS], Phase::Intake, OnFailure::Degrade)
            },
            StepManifest {
                reads_files: true,
                cacheable: true,
                ..step(ANALYSIS, &[EVIDENCE], Phase::Analysis, OnFailure::WithholdVerdict)
            },
            StepManifest {
                background: &["key_finding", "text"],
                ..step(KNOWLEDGE, &[ANALYSIS], Phase::Analysis, OnFailure::Degrade)
            },
            step(ADVISOR, &[KNOWLEDGE], Phase::Analysis, OnFailure::WithholdVerdict),
            step(REVIEW, &[ADVISOR], Phase::Review, OnFailure::FailRun),
        ],
        gates: universal_gates().chain(own_gates).collect(),
        verdicts: VERDICTS,
        settings_schema: Some(schema::Schema::new(schema::of_input::<Settings>()).into()),
    }
}
