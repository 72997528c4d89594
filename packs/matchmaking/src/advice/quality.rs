//! Advice on lopsided matches, parties and sides.

use questline_messages::messages;
use questline_report::{Cursor, at};

use super::conclusion::Severity;
use super::list::{Advice, FIRST, slot};
use crate::findings::{Analysis, Findings};
use crate::labels::{DIMENSIONS, GROUPS};
use crate::quality::{
    Advantage, Balance, BlowoutAssociation, Dimension, Finding, Group, QualityFindings,
    SideAdvantage,
};
use crate::verdict::{Decision, Reason};

messages! {
    mod text = "quality_advice";
    lopsided: Decision,
    wide_lobbies: Decision,
    leaving: BlowoutAssociation,
    premades: Advantage,
    side: SideAdvantage,
}

/// A smaller edge in win rate is not worth a change, however sure it is.
const SMALLEST_EDGE: f64 = 0.01;
/// Among dozens of groups, one stands out by chance. Its interval must clear the overall one by this much.
const SEGMENT_MARGIN: f64 = 0.01;

/// A group with clearly more lopsided matches than the log has overall.
struct PoorGroup<'a> {
    /// Its lopsided matches beyond those that the overall share would give it.
    excess: f64,
    dimension: Dimension,
    group: &'a Group,
    breakdown_index: usize,
    segment_index: usize,
}

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor<Analysis>) {
    let Some(quality) = findings.quality() else { return };
    let Some(decision) = &findings.decision else { return };
    let Some(overall) = &quality.overall else { return };
    let place = at!(analysis.match_quality.findings);
    if decision.reason == Reason::TooManyLopsided
        && let Some(share) = decision.lopsided_share
    {
        use text::lopsided::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
        let mut writer = advice.about("match-quality", &at!(analysis.decision));
        writer.risk(Severity::High, RISK, EVIDENCE);
        // Where the simulator has computed what closer pairing gives, its actions stand in place of this one.
        if !findings.queue().is_some_and(super::queue::advises_on_pairing) {
            writer.action(share.value, ACTION, CHANGE, EFFECT);
        }
    }
    if decision.reason == Reason::LobbiesTooWide {
        use text::wide_lobbies::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
        advice
            .about("match-quality", &at!(analysis.decision))
            .risk(Severity::High, RISK, EVIDENCE)
            .action(FIRST, ACTION, CHANGE, EFFECT);
    }
    if decision.reason != Reason::TooFewEstablishedPlayers
        && let Some(worst) = worst_group(quality, overall)
    {
        mend_group(advice, &worst, overall, &place);
    }
    offset_premades(advice, quality, overall, &place);
    offset_side(advice, quality, overall, &place);
    let leaving = quality.leaving_after_blowouts.measured();
    if leaving.is_some_and(|leaving| leaving.difference.low > 0.0) {
        use text::leaving::{EVIDENCE, RISK};
        let leaving = at!(place.leaving_after_blowouts).variant("measured", Finding::Measured);
        advice.about("churn", &leaving).risk(Severity::Medium, RISK, EVIDENCE);
    }
}

fn worst_group<'a>(quality: &'a QualityFindings, overall: &Balance) -> Option<PoorGroup<'a>> {
    let mut poor_groups = Vec::new();
    for (breakdown_index, breakdown) in quality.breakdowns.iter().enumerate() {
        let dimension = breakdown.dimension;
        // Nobody can change a past month.
        if dimension == Dimension::Month {
            continue;
        }
        let Some(segments) = breakdown.segments.measured() else { continue };
        for (segment_index, segment) in segments.iter().enumerate() {
            let Balance { matches, lopsided_share, .. } = segment.balance;
            if lopsided_share.low > overall.lopsided_share.high + SEGMENT_MARGIN {
                let excess = (lopsided_share.value - overall.lopsided_share.value) * matches as f64;
                let group = &segment.group;
                poor_groups.push(PoorGroup {
                    excess,
                    dimension,
                    group,
                    breakdown_index,
                    segment_index,
                });
            }
        }
    }
    poor_groups.into_iter().max_by(|a, b| a.excess.total_cmp(&b.excess))
}

fn mend_group(
    advice: &mut Advice,
    worst: &PoorGroup,
    overall: &Balance,
    place: &Cursor<QualityFindings>,
) {
    use text::group::{self, ACTION, Change, Effect, Evidence, RISK};
    let language = place.language();
    let (topic, remedy) = match (worst.dimension, worst.group) {
        (Dimension::Experience, Group::WithNewcomers) => ("cold-start", group::PLACEMENT),
        // The game has not rated these players yet.
        (Dimension::SkillBand, Group::Unknown) => ("cold-start", group::PLACEMENT),
        (Dimension::Party, _) => ("premades", group::LIKE_PARTIES),
        _ => ("wait-vs-quality", group::WAIT_LONGER),
    };
    let breakdown = at!(place.breakdowns).item(worst.breakdown_index);
    let segments = at!(breakdown.segments).variant("measured", Finding::Measured);
    let segment = segments.item(worst.segment_index);
    let balance = segment.viewed_as::<Balance>();
    let group_place = at!(segment.group);

    // The label keeps its slots, so that a region's name from the log stays a figure.
    let kind = group_place.value()[questline_messages::check::TAG].as_str().unwrap_or_default();
    let Some(label) = GROUPS.named(kind) else { return };
    let dimension = at!(breakdown.dimension).label(DIMENSIONS).text(language);
    let group = &format!("{dimension}: {}", label.wording(language));
    let matches = &slot(&at!(balance.matches), "");
    let interval = &slot(&at!(balance.lopsided_share), "%");
    let share = &slot(&at!(balance.lopsided_share.value), "%");
    let overall_share = &slot(&at!(place.overall.lopsided_share.value), "%");

    let evidence = Evidence { group, matches, share: interval, overall: overall_share };
    let change = Change { group, remedy: &remedy.get(language) };
    let effect = Effect { matches, share, overall: overall_share };
    let priority = worst.excess / overall.matches as f64;
    advice.about(topic, &group_place).risk(Severity::Medium, RISK, evidence.text(language)).action(
        priority,
        ACTION,
        change.text(language),
        effect.text(language),
    );
}

/// The share of all results that an edge decides. `None` when the edge is unsure or small.
fn reach(edge: &Advantage, overall: &Balance) -> Option<f64> {
    let gain = edge.win_rate_gain;
    if gain.low <= 0.0 || gain.value < SMALLEST_EDGE {
        return None;
    }
    Some(gain.value * edge.matches as f64 / overall.matches as f64)
}

fn offset_premades(
    advice: &mut Advice,
    quality: &QualityFindings,
    overall: &Balance,
    place: &Cursor<QualityFindings>,
) {
    use text::premades::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
    let Some(edge) = quality.premade_advantage.measured() else { return };
    let Some(priority) = reach(edge, overall) else { return };
    advice
        .about("premades", &at!(place.premade_advantage).variant("measured", Finding::Measured))
        .risk(Severity::Medium, RISK, EVIDENCE)
        .action(priority, ACTION, CHANGE, EFFECT);
}

/// Advises on the one side whose edge decides the most results.
fn offset_side(
    advice: &mut Advice,
    quality: &QualityFindings,
    overall: &Balance,
    place: &Cursor<QualityFindings>,
) {
    use text::side::{ACTION, CHANGE, EFFECT, EVIDENCE, RISK};
    let Some(sides) = quality.side_advantages.measured() else { return };
    let with_reach = |index: usize| Some((index, reach(&sides[index].advantage, overall)?));
    let widest = (0..sides.len()).filter_map(with_reach).max_by(|a, b| a.1.total_cmp(&b.1));
    let Some((index, reach)) = widest else { return };

    // An edge that makes even equals lopsided cannot be mended by pairing closer.
    let edge = &sides[index].advantage;
    let is_decisive = 0.5 + edge.win_rate_gain.value > quality.lopsided_above;
    let severity = if is_decisive { Severity::High } else { Severity::Medium };
    let priority = if is_decisive { edge.matches as f64 / overall.matches as f64 } else { reach };
    let side = at!(place.side_advantages).variant("measured", Finding::Measured).item(index);
    advice
        .about("match-quality", &side)
        .risk(severity, RISK, EVIDENCE)
        .action(priority, ACTION, CHANGE, EFFECT);
}
