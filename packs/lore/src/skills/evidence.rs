//! Step 2: the texts at hand, and the works that the method rests on.

use questline_core::context::StepContext;
use questline_core::degradation::DATA_UNAVAILABLE;
use questline_core::id::BlobRef;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_knowledge::{Note, Source};
use questline_net::web;
use questline_pack::Services;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{EVIDENCE, require};
use crate::manifest::PACK;
use crate::tier::Tier;

/// Every report draws on these, so it keeps its sources even when the knowledge step fails.
const METHOD_TOPICS: [&str; 4] =
    ["competing-hypotheses", "canon", "interpretation", "cryptanalysis"];

pub(super) struct EvidenceCollector(pub Services);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Brief {
    object: String,
    scope: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct EvidenceBundle {
    object: String,
    scope: Option<String>,
    current_data: Vec<SuppliedFile>,
    authoritative_docs: Vec<Work>,
    /// The title's news: crawled and, with the network on, searched for. It is background, not evidence.
    recent_news: Vec<Work>,
    /// Works that measure the method's limits.
    reference_benchmarks: Vec<Work>,
    access_limitations: Vec<String>,
    method_notes: Vec<Note>,
}

#[derive(Serialize, JsonSchema)]
struct SuppliedFile {
    source: String,
    /// A corpus does not say when it was written.
    date: &'static str,
    tier: String,
    content: BlobRef,
}

#[derive(Serialize, JsonSchema)]
struct Work {
    source: String,
    date: String,
    #[serde(flatten)]
    work: Source,
}

fn work(work: &Source) -> Work {
    Work { source: work.doi_or_url.clone(), date: work.year.to_string(), work: work.clone() }
}

impl Skill for EvidenceCollector {
    type Input = Brief;
    type Output = EvidenceBundle;

    const NAME: &'static str = EVIDENCE;
    const DESCRIPTION: &'static str = "Lists the supplied texts by tier, the tiers that are missing, and the works behind the method.";
    const TOOLS: &'static [&'static str] = &["web_search", "web_fetch"];
    const GATE: &'static str = "Authoritative documents are present.";

    fn run(&self, context: &mut StepContext, brief: Brief) -> Result<EvidenceBundle, Failure> {
        let knowledge = self.0.knowledge_base.of_run(context)?;
        let news = web::recent_news(&self.0.web, &knowledge, context, "lore news");
        let (files, language) = (&context.run().spec.request.files, context.language());
        let supplied = files.iter().map(|file| SuppliedFile {
            source: file.name.clone(),
            date: DATA_UNAVAILABLE,
            tier: file.role.clone(),
            content: file.blob.clone(),
        });
        let missing =
            Tier::NAMES.into_iter().filter(|tier| files.iter().all(|file| file.role != *tier));
        let mut works: Vec<_> =
            knowledge.sources().iter().filter(|source| source.pack == PACK).collect();
        works.sort_by_key(|source| std::cmp::Reverse(source.year));
        let on_limits =
            works.iter().filter(|source| source.topics.iter().any(|topic| topic == "limitations"));
        let method_notes = knowledge.notes(PACK, &METHOD_TOPICS, language);
        Ok(EvidenceBundle {
            object: brief.object,
            scope: brief.scope,
            current_data: supplied.collect(),
            authoritative_docs: knowledge.sources_of(&method_notes).iter().map(work).collect(),
            recent_news: news.iter().map(work).collect(),
            reference_benchmarks: on_limits.copied().map(work).collect(),
            access_limitations: missing.map(|tier| format!("{tier}: {DATA_UNAVAILABLE}")).collect(),
            method_notes,
        })
    }

    fn gate(&self, bundle: &EvidenceBundle) -> Result<(), String> {
        require(
            !bundle.authoritative_docs.is_empty(),
            "the knowledge base has no work on the method",
        )
    }
}
