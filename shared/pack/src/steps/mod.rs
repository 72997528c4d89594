//! The standard steps, and what a pack's own steps can take from them.

pub(crate) mod advice;
pub(crate) mod evidence;
mod inputs;
pub(crate) mod knowledge;
mod requirements;
mod review;

pub use self::advice::Advice;
pub(crate) use self::evidence::EvidenceCollector;
pub use self::evidence::{DataFile, Evidence};
pub use self::inputs::{Question, Subject, require};
pub(crate) use self::knowledge::KnowledgeUpdater;
pub use self::knowledge::Literature;
pub(crate) use self::requirements::GatherRequirements;
pub use self::requirements::{Requirements, Unstated, declare_local_only};
pub(crate) use self::review::QualityReview;
