//! The earlier steps' outputs, as the sections read them.

use questline_pack::Material;
use questline_pack::names::{ADVISOR, ANALYSIS, REQUIREMENTS};
use questline_report::{Cursor, at};

use crate::advice::Conclusion;
use crate::findings::Analysis;
use crate::stated::AuditRequirements;
use crate::verdict::Verdict;

/// A failed step's cursor holds nothing.
pub(super) struct Outputs<'a> {
    pub requirements: Cursor<'a, AuditRequirements>,
    pub analysis: Cursor<'a, Analysis>,
    pub advisor: Cursor<'a, Conclusion>,
    /// A copy of the advisor's output.
    pub conclusion: Option<Conclusion>,
    pub verdict: Verdict,
}

impl<'a> Outputs<'a> {
    pub(super) fn of(material: &Material<'a>) -> Self {
        let advisor = material.output::<Conclusion>(ADVISOR);
        let conclusion = advisor.read();
        // A verdict stands only when every step that it needs succeeded.
        let verdict = match &conclusion {
            Some(conclusion) if material.run.can_give_verdict() => conclusion.verdict,
            _ => Verdict::Inconclusive,
        };
        let requirements = material.output(REQUIREMENTS);
        Self { requirements, analysis: material.output(ANALYSIS), advisor, conclusion, verdict }
    }

    /// Whether a match log was measured.
    pub(super) fn has_log(&self) -> bool {
        let analysis = &self.analysis;
        at!(analysis.log).exists()
    }

    /// The verdict's promised name, which is English in every language.
    pub(super) fn verdict_name(&self) -> String {
        serde_json::json!(self.verdict).as_str().unwrap_or_default().to_owned()
    }
}
