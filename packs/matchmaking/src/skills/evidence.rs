//! Step 2: the data at hand, and the works that the methods rest on.

use questline_core::context::StepContext;
use questline_core::degradation::DATA_UNAVAILABLE;
use questline_core::id::BlobRef;
use questline_core::outcome::Failure;
use questline_core::request::Language;
use questline_core::skill::Skill;
use questline_knowledge::{Note, Source};
use questline_net::web;
use questline_pack::Services;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{EVIDENCE, require};
use crate::manifest::{MATCHES, PACK, TICKETS};
use crate::settings::Settings;

/// Every report draws on these, so it keeps its sources even when the knowledge step fails.
const METHOD_TOPICS: [&str; 2] = ["uncertainty", "population"];

pub(super) struct EvidenceCollector(pub Services);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Brief {
    language: Language,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct EvidenceBundle {
    /// One for each kind of file, supplied or not.
    current_data: Vec<DataFile>,
    authoritative_docs: Vec<Source>,
    /// The title's news: crawled and, with the network on, searched for.
    recent_news: Vec<Source>,
    reference_benchmarks: Vec<Benchmark>,
    method_notes: Vec<Note>,
}

#[derive(Serialize, JsonSchema)]
struct DataFile {
    role: &'static str,
    status: &'static str,
    name: Option<String>,
    content: Option<BlobRef>,
}

#[derive(Serialize, JsonSchema)]
struct Benchmark {
    name: &'static str,
    value: f64,
}

impl Skill for EvidenceCollector {
    type Input = Brief;
    type Output = EvidenceBundle;

    const NAME: &'static str = EVIDENCE;
    const DESCRIPTION: &'static str = "Lists the supplied data, the title's news, the works behind the methods, and reference figures.";
    const TOOLS: &'static [&'static str] = &["web_search", "web_fetch"];
    const GATE: &'static str = "Current data and authoritative documents are present.";

    fn run(&self, context: &mut StepContext, brief: Brief) -> Result<EvidenceBundle, Failure> {
        let settings = Settings::of(context)?;
        let data_file = |role| {
            let file = context.run().spec.request.files.iter().find(|file| file.role == role);
            DataFile {
                role,
                status: if file.is_some() { "supplied" } else { DATA_UNAVAILABLE },
                name: file.map(|file| file.name.clone()),
                content: file.map(|file| file.blob.clone()),
            }
        };
        let knowledge = self.0.knowledge_base.of_run(context)?;
        let benchmarks = [
            ("coin_log_loss", std::f64::consts::LN_2),
            ("max_lopsided_share", settings.max_lopsided_share),
            ("wait_target_seconds", settings.wait_target_seconds),
        ];
        let method_notes = knowledge.notes(PACK, &METHOD_TOPICS, brief.language);
        Ok(EvidenceBundle {
            current_data: [MATCHES, TICKETS].map(data_file).into(),
            authoritative_docs: knowledge.sources_of(&method_notes),
            recent_news: web::recent_news(
                &self.0.web,
                &knowledge,
                context,
                "matchmaking patch notes",
            ),
            reference_benchmarks: benchmarks.map(|(name, value)| Benchmark { name, value }).into(),
            method_notes,
        })
    }

    fn gate(&self, bundle: &EvidenceBundle) -> Result<(), String> {
        require(!bundle.current_data.is_empty(), "no data is listed")?;
        require(
            !bundle.authoritative_docs.is_empty(),
            "the knowledge base has no work on the methods",
        )
    }
}
