//! The pack as data: the words that pick it, its steps, its gates, its verdicts and its settings.

use questline_core::budget::Phase;
use questline_core::manifest::{AnalysisType, GateManifest, OnFailure, PackManifest, StepManifest};
use questline_core::schema;
use questline_report::universal_gates;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::report::GATES;
use crate::skills::{ADVISOR, ANALYSIS, EVIDENCE, KNOWLEDGE, REQUIREMENTS, REVIEW};
use crate::tier::Tier;

pub(crate) const PACK: &str = "lore";
pub(crate) const CIPHER: &str = "cipher";
pub(crate) const TIMELINE: &str = "timeline";
pub(crate) const ENTITIES: &str = "entities";

/// The lore pack's settings.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "LoreSettings")]
pub(crate) struct Settings {
    /// Adds embedding, reranking and entailment models, which are downloaded on first use.
    pub semantic: bool,
}

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "lore", "canon", "theory", "theories", "theorycrafting", "mystery", "mysteries", "story", "backstory", "plot",
    "continuity", "retcon", "timeline", "datamined", "easter egg", "arg", "cipher", "decode", "decipher", "decrypt",
    "cot truyen", "truyen thuyet", "gia thuyet", "bi an", "mat ma", "giai ma", "nhan vat", "dong thoi gian",
];

#[rustfmt::skip]
const ANALYSIS_TYPES: [AnalysisType; 3] = [
    AnalysisType { name: CIPHER, keywords: &[
        "cipher", "ciphertext", "decode", "decipher", "decrypt", "coded", "hidden message", "mat ma", "giai ma",
    ] },
    AnalysisType { name: TIMELINE, keywords: &[
        "timeline", "chronology", "when did", "when was", "how long ago", "dong thoi gian", "khi nao",
    ] },
    AnalysisType { name: ENTITIES, keywords: &[
        "relationship", "related", "connected", "connection", "linked", "quan he", "lien quan",
    ] },
];

pub(crate) fn manifest(parallel_knowledge: bool) -> PackManifest {
    let step = |skill, after, phase, on_failure| StepManifest {
        skill,
        after,
        phase,
        on_failure,
        ..StepManifest::default()
    };
    let own_gates =
        GATES.iter().map(|gate| GateManifest { id: gate.id, description: gate.description });
    let before_knowledge: &[&str] = if parallel_knowledge { &[EVIDENCE] } else { &[ANALYSIS] };
    PackManifest {
        name: PACK,
        description: "Tests theories against a game's own text, with verbatim quotes, and cracks its ciphers.",
        keywords: KEYWORDS,
        file_roles: &Tier::NAMES,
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
                ..step(KNOWLEDGE, before_knowledge, Phase::Analysis, OnFailure::Degrade)
            },
            step(ADVISOR, &[ANALYSIS, KNOWLEDGE], Phase::Analysis, OnFailure::WithholdVerdict),
            // It checks each quote against the corpus itself.
            StepManifest {
                reads_files: true,
                ..step(REVIEW, &[ADVISOR], Phase::Review, OnFailure::FailRun)
            },
        ],
        gates: universal_gates().chain(own_gates).collect(),
        verdicts: &["Contradicted", "Contested", "Undetermined", "Supported", "Confirmed"],
        settings_schema: Some(schema::Schema::new(schema::of_input::<Settings>()).into()),
    }
}
