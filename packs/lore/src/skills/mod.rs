//! The pack's six steps. They move data between the investigation and the report, and compute little.

mod advisor;
mod analysis;
mod evidence;
mod knowledge;
mod proposals;
mod requirements;
mod review;

use std::sync::Arc;

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::pack::{Pack, RegistryError};
use questline_pack::Services;
use questline_pack::steps::require;

pub(crate) use self::advisor::Conclusion;
use crate::index::{IndexCache, Upload};
use crate::resources::Resources;
use crate::retrieval::Collection;
use crate::semantic::Models;
use crate::tier::Tier;

pub(crate) const REQUIREMENTS: &str = "sub-gather-requirements";
pub(crate) const EVIDENCE: &str = "sub-evidence-collector";
pub(crate) const ANALYSIS: &str = "sub-core-analysis";
pub(crate) const KNOWLEDGE: &str = "sub-knowledge-updater";
pub(crate) const ADVISOR: &str = "sub-advisor";
pub(crate) const REVIEW: &str = "sub-quality-review";

pub(crate) fn pack(
    services: &Services,
    resources: &Resources,
    models: Arc<dyn Models>,
) -> Result<Pack, RegistryError> {
    let cache = Arc::new(IndexCache::new(resources));
    Pack::new(crate::manifest::manifest(resources.parallel_knowledge))
        .with_skill(requirements::GatherRequirements)?
        .with_skill(evidence::EvidenceCollector(services.clone()))?
        .with_skill(analysis::CoreAnalysis { cache: cache.clone(), models })?
        .with_skill(knowledge::KnowledgeUpdater(services.knowledge_base.clone()))?
        .with_skill(advisor::Advisor(services.llm.clone()))?
        .with_skill(review::QualityReview(cache))
}

/// The run's corpus, for a step that reads files.
fn open_collection(context: &mut StepContext, cache: &IndexCache) -> Result<Collection, Failure> {
    let mut uploads = Vec::new();
    for tier in Tier::ALL {
        while let Some((input, file)) = context.take_file(tier.name()) {
            if uploads
                .iter()
                .any(|other: &Upload| other.hash == input.blob.hash && other.tier != tier)
            {
                return Err(Failure::new(
                    questline_core::outcome::Cause::BadInput,
                    format!("{} is given in two tiers; choose one", input.name),
                ));
            }
            uploads.push(Upload {
                tier,
                name: input.name.clone(),
                file,
                hash: input.blob.hash.clone(),
            });
        }
    }
    Collection::open(uploads, cache, context.monitor())
}
