//! Step 2: the texts at hand, and the works that the method rests on.

use questline_core::context::StepContext;
use questline_core::degradation::DATA_UNAVAILABLE;
use questline_core::id::BlobRef;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_knowledge::{Note, Source};
use questline_pack::names::EVIDENCE;
use questline_pack::{Evidence, Manifest, Services, require};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tier::Tier;

pub(crate) struct EvidenceCollector {
    pub manifest: Manifest,
    pub services: Services,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Brief {
    object: String,
    scope: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct EvidenceBundle {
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
        let standard = Evidence::collect(context, &self.manifest, &self.services)?;
        let knowledge = self.services.knowledge_base.of_run(context)?;
        let spec = &context.run().spec;
        let files = &spec.request.files;
        let supplied = files.iter().map(|file| SuppliedFile {
            source: file.name.clone(),
            date: DATA_UNAVAILABLE,
            tier: file.role.clone(),
            content: file.blob.clone(),
        });
        let missing =
            Tier::NAMES.into_iter().filter(|tier| files.iter().all(|file| file.role != *tier));
        let mut works: Vec<_> =
            knowledge.entries().filter(|source| source.pack == spec.decision.pack).collect();
        works.sort_by_key(|source| std::cmp::Reverse(source.year));
        let on_limits =
            works.iter().filter(|source| source.topics.iter().any(|topic| topic == "limitations"));

        Ok(EvidenceBundle {
            object: brief.object,
            scope: brief.scope,
            current_data: supplied.collect(),
            authoritative_docs: standard.authoritative_docs.iter().map(work).collect(),
            recent_news: standard.recent_news.iter().map(work).collect(),
            reference_benchmarks: on_limits.copied().map(work).collect(),
            access_limitations: missing.map(|tier| format!("{tier}: {DATA_UNAVAILABLE}")).collect(),
            method_notes: standard.method_notes,
        })
    }

    fn gate(&self, bundle: &EvidenceBundle) -> Result<(), String> {
        require(
            !bundle.authoritative_docs.is_empty(),
            "the knowledge base has no work on the method",
        )
    }
}
