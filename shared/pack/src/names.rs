//! The names of the six standard steps, in order.

/// Settles what is asked.
pub const REQUIREMENTS: &str = "sub-gather-requirements";
/// Lists the files, the title's news and the works behind the method.
pub const EVIDENCE: &str = "sub-evidence-collector";
/// Reads the files and measures them.
pub const ANALYSIS: &str = "sub-core-analysis";
/// Finds published work.
pub const KNOWLEDGE: &str = "sub-knowledge-updater";
/// Gives the verdict and the actions.
pub const ADVISOR: &str = "sub-advisor";
/// Puts the report through the gates, and writes it.
pub const REVIEW: &str = "sub-quality-review";
