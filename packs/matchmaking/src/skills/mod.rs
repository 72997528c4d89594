//! The pack's own steps. They move data between the mathematics and the report, and compute little.

mod advisor;
mod analysis;
mod chosen;
mod evidence;
pub(crate) mod exports;
mod files;
mod knowledge;
mod model_summary;
mod requirements;

pub(crate) use self::advisor::Advisor;
pub(crate) use self::analysis::CoreAnalysis;
pub(crate) use self::evidence::EvidenceCollector;
pub(crate) use self::knowledge::KnowledgeUpdater;
pub(crate) use self::requirements::GatherRequirements;
