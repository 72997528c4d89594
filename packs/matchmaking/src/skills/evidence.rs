//! Step 2: the data at hand, and the works that the methods rest on. It uses no network.

use std::sync::Arc;

use questline_core::context::StepContext;
use questline_core::degradation::DATA_UNAVAILABLE;
use questline_core::id::BlobRef;
use questline_core::outcome::Failure;
use questline_core::request::Language;
use questline_core::skill::Skill;
use questline_toolkit::knowledge::{Knowledge, Note, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{EVIDENCE, require};
use crate::manifest::{MATCHES, PACK, TICKETS};
use crate::settings::Settings;

/// Every report draws on these, so it keeps its sources even when the knowledge step fails.
const METHOD_TOPICS: [&str; 2] = ["uncertainty", "population"];
const NEWEST_WORKS: usize = 3;

pub(super) struct EvidenceCollector(pub Arc<Knowledge>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Brief {
    language: Language,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct EvidenceBundle {
    /// One for each kind of file, supplied or not.
    current_data: Vec<DataFile>,
    authoritative_docs: Vec<Source>,
    /// The knowledge base's newest works.
    recent_news: Vec<Work>,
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
struct Work {
    id: String,
    year: u16,
    title: String,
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
    const DESCRIPTION: &'static str =
        "Lists the supplied data, the works behind the methods, and the reference figures.";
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
        let mut works: Vec<_> =
            self.0.sources().iter().filter(|source| source.pack == PACK).collect();
        works.sort_by_key(|source| std::cmp::Reverse(source.year));
        let work = |source: &Source| Work {
            id: source.id.clone(),
            year: source.year,
            title: source.title.clone(),
        };
        let benchmarks = [
            ("coin_log_loss", std::f64::consts::LN_2),
            ("max_lopsided_share", settings.max_lopsided_share),
            ("wait_target_seconds", settings.wait_target_seconds),
        ];
        let method_notes = self.0.notes(PACK, &METHOD_TOPICS, brief.language);
        Ok(EvidenceBundle {
            current_data: [MATCHES, TICKETS].map(data_file).into(),
            authoritative_docs: self.0.sources_of(&method_notes),
            recent_news: works.into_iter().take(NEWEST_WORKS).map(work).collect(),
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
