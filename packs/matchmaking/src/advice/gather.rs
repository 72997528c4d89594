//! Gathers the advice on every part.

use questline_report::{Cursor, at};

use super::list::Advice;
use super::{abuse, competition, quality, queue, rating, stated, verdict};
use crate::findings::{Analysis, Findings};

/// `analysis` is the output that `findings` were read from.
pub(crate) fn on(findings: &Findings, analysis: &Cursor<Analysis>) -> Advice {
    let mut advice = Advice::default();
    if findings.competition.is_some() {
        competition::advise(&mut advice, &at!(analysis.competition));
        return advice;
    }
    verdict::advise(&mut advice, findings, analysis);
    stated::advise(&mut advice, findings, analysis);
    quality::advise(&mut advice, findings, analysis);
    rating::advise(&mut advice, findings, analysis);
    queue::advise(&mut advice, findings, analysis);
    abuse::advise(&mut advice, findings, analysis);
    advice.risks.sort_by_key(|risk| risk.severity);
    advice.actions.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    advice
}
