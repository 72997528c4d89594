//! The pack's six steps. They move data between the mathematics and the report, and compute little.

mod advisor;
mod analysis;
mod evidence;
mod exports;
mod knowledge;
mod requirements;
mod review;
mod stated;
mod wording;

use questline_core::pack::{Pack, RegistryError};
use questline_pack::Services;
use questline_pack::steps::require;

pub(crate) use self::advisor::Conclusion;

pub(crate) const REQUIREMENTS: &str = "sub-gather-requirements";
pub(crate) const EVIDENCE: &str = "sub-evidence-collector";
pub(crate) const ANALYSIS: &str = "sub-core-analysis";
pub(crate) const KNOWLEDGE: &str = "sub-knowledge-updater";
pub(crate) const ADVISOR: &str = "sub-advisor";
pub(crate) const REVIEW: &str = "sub-quality-review";

pub(crate) fn pack(services: &Services) -> Result<Pack, RegistryError> {
    Pack::new(crate::manifest::manifest())
        .with_skill(requirements::GatherRequirements)?
        .with_skill(evidence::EvidenceCollector(services.clone()))?
        .with_skill(analysis::CoreAnalysis)?
        .with_skill(knowledge::KnowledgeUpdater(services.knowledge_base.clone()))?
        .with_skill(advisor::Advisor(services.llm.clone()))?
        .with_skill(review::QualityReview)
}
