//! Sets the simulated queue beside the logged one.

use super::demand::Survey;
use super::{Check, CheckedFigure, Outcome, Waits};

pub(super) fn checks(survey: &Survey, waits: Option<&Waits>, simulated: &Outcome) -> Vec<Check> {
    use CheckedFigure::{AbandonedShare, LopsidedShare, MeanWait, MedianWait, P90Wait, SkillRange};
    let overall = waits.map(|waits| waits.overall);
    let abandoned = waits.and_then(|waits| waits.abandoned_share);
    let rows = [
        (MeanWait, overall.map(|waits| waits.mean.value), simulated.mean_wait, 2.0),
        (MedianWait, overall.map(|waits| waits.median.value), simulated.median_wait, 2.0),
        (P90Wait, overall.map(|waits| waits.p90.value), simulated.p90_wait, 2.0),
        (SkillRange, survey.logged_skill_range, simulated.skill_range, 10.0),
        (
            LopsidedShare,
            survey.logged_lopsided_share,
            simulated.lopsided_share.unwrap_or(0.0),
            0.05,
        ),
        (AbandonedShare, abandoned.map(|share| share.value), simulated.abandoned_share, 0.05),
    ];
    let check = |(figure, logged, simulated, slack): (CheckedFigure, Option<f64>, f64, f64)| {
        let logged = logged?;
        let agrees = (simulated - logged).abs() <= slack.max(0.25 * logged);
        Some(Check {
            figure,
            logged,
            simulated,
            fitted: !matches!(figure, P90Wait | LopsidedShare),
            agrees,
        })
    };
    rows.into_iter().filter_map(check).collect()
}
