//! The first screen: the answer, the key figures with their trends, and the one chart that makes the point.

use questline_report::{AnswerStatus, Block, Cursor, Section, at};

use super::outline::Topic;
use super::outputs::Outputs;
use super::{answer, breakdowns, charts, comparison, opening};
use crate::findings::Analysis;
use crate::quality::Dimension;
use crate::question::{Grouping, Metric};

/// Fills the answer's section, and moves into it what the other sections show best.
pub(super) fn compose(outputs: &Outputs, sections: &mut [Section]) {
    let analysis = &outputs.analysis;
    let reply = answer::of(outputs);
    // A figure beside a question that it does not answer would be taken for the answer.
    let is_answered = reply.status() != AnswerStatus::Cannot;
    let is_compared = at!(analysis.comparison).exists();
    let is_about_all = !is_compared && !at!(analysis.player).exists();
    let mut shown = Vec::new();
    if outputs.has_log() {
        let figures = opening::key_figures(analysis);
        if is_answered && is_about_all {
            shown.push(figures);
        } else if let Some(verdict) = find(sections, Topic::Verdict) {
            verdict.blocks.push(figures);
        }
    }
    if is_answered && is_compared && !at!(analysis.player).exists() {
        shown.push(comparison::key_figures(&at!(analysis.comparison)));
    }
    if is_answered {
        shown.extend(key_chart(analysis, sections));
    }
    if let Some(section) = find(sections, Topic::Answer) {
        section.blocks = reply.blocks(shown);
    }
}

fn find(sections: &mut [Section], topic: Topic) -> Option<&mut Section> {
    sections.iter_mut().find(|section| section.id == topic.heading().id())
}

/// `None` when no chart bears on the question.
fn key_chart(analysis: &Cursor<Analysis>, sections: &mut [Section]) -> Option<Block> {
    let question = at!(analysis.question).read()?;
    let is_competition = at!(analysis.competition).exists();
    let wanted: &[&str] = match (question.metrics.first(), question.by) {
        _ if at!(analysis.player).exists() => &[charts::PLAYER],
        _ if at!(analysis.comparison).exists() => &[charts::DIFFERENCES],
        (None | Some(Metric::Fairness), Some(Grouping::Hour)) => &[charts::HOURS],
        (None | Some(Metric::Fairness), Some(by)) => {
            return breakdowns::one(analysis, dimension(by)?);
        }
        (Some(Metric::Wait), _) => &[charts::WAITS],
        (Some(Metric::Effects), _) => &[charts::EFFECTS],
        (_, Some(_)) => &[],
        (None | Some(Metric::BestPlayers), _) if is_competition => &[charts::STANDINGS],
        (None | Some(Metric::Fairness | Metric::Advice | Metric::Risks), _) => {
            &[charts::TREND, charts::WIN_CHANCES]
        }
        (Some(Metric::LobbySpread), _) => &[charts::LOBBY_SPREAD],
        (Some(Metric::Smurfs), _) => &[charts::SMURFS],
        (Some(Metric::Rating), _) => &[charts::SYSTEMS],
        (Some(Metric::Newcomers), _) => &[charts::NEWCOMERS],
        (Some(Metric::Premades | Metric::Sides), _) => &[charts::ADVANTAGES],
        (Some(_), _) => &[],
    };
    wanted.iter().find_map(|id| charts::take(sections, id))
}

fn dimension(by: Grouping) -> Option<Dimension> {
    match by {
        Grouping::Skill => Some(Dimension::SkillBand),
        Grouping::Hour => Some(Dimension::Hour),
        Grouping::Month => Some(Dimension::Month),
        Grouping::Region => Some(Dimension::Region),
        Grouping::Mode => Some(Dimension::Mode),
        Grouping::Party => Some(Dimension::Party),
        Grouping::Column => None,
    }
}
