//! Puts the whole answer together: each metric's part, what it rests on, and how the question was understood.

use questline_messages::{Text, messages};
use questline_report::{AnswerStatus, Block, Cursor, Line, at, label_text};

use super::reply::Reply;
use super::{figures, groups};
use crate::comparison;
use crate::findings::Analysis;
use crate::question::{Gap, Grouping, HERO, MAP, Metric, PATCH, Understanding};
use crate::queue::WaitSource;
use crate::report::outputs::Outputs;
use crate::report::player;
use crate::watch::Worsened;

messages! {
    mod text = "answer";
    analysis: Analysis,
    metric: enum Metric,
    gap: enum Gap,
}

pub(crate) fn of(outputs: &Outputs) -> Reply {
    let mut reply = gather(outputs);
    reply.warning = match reply.status() {
        AnswerStatus::Answered => Line::default(),
        AnswerStatus::Partly => outputs.analysis.say(text::PARTLY),
        _ => outputs.analysis.say(text::CANNOT),
    };
    reply
}

fn gather(outputs: &Outputs) -> Reply {
    let analysis = &outputs.analysis;
    let place = at!(analysis.question);
    let mut reply = Reply::default();
    let Some(question) = place.read().filter(|_| outputs.conclusion.is_some()) else {
        reply.lacks(analysis.say(text::ANALYSIS_FAILED));
        return reply;
    };
    let is_about_matches = !question.gaps.contains(&Gap::NotAboutMatches);
    if is_about_matches && !outputs.has_log() {
        without_log(&question, outputs, &mut reply);
        return reply;
    }
    for gap in at!(place.gaps).each() {
        reply.lacks(gap.label(text::gap::LABELS));
    }
    if !question.gaps.iter().any(Gap::prevents_answer) {
        with_log(&question, outputs, &mut reply);
    }
    if reply.findings.is_empty() && outputs.has_log() {
        reply.notes = vec![analysis.say(text::NO_SUBSTITUTE)];
    } else {
        reply.findings.splice(..0, Worsened::lines(&at!(analysis.worsened)));
    }
    if is_about_matches {
        reply.understood = how_understood(&question, &place);
    }
    reply
}

/// For a section that the choice of matches does not narrow.
pub(crate) fn whole_log_remark(analysis: &Cursor<Analysis>) -> Option<Block> {
    let is_selection = at!(analysis.question.is_selection).read()?;
    is_selection.then(|| Block::Remark(analysis.say(text::WHOLE_LOG_PART)))
}

/// Tickets alone can answer a plain question on waits, and stated values give rules of thumb.
fn without_log(question: &Understanding, outputs: &Outputs, reply: &mut Reply) {
    let analysis = &outputs.analysis;
    let is_plain = question.flags.is_empty() && question.gaps.is_empty() && question.by.is_none();
    if is_plain && question.metrics.contains(&Metric::Wait) && at!(analysis.tickets).exists() {
        figures::answer(Metric::Wait, outputs, reply);
        if question.metrics == [Metric::Wait] {
            return;
        }
    }
    reply.lacks(analysis.say(text::NEEDS_LOG));
    if !at!(analysis.rules_of_thumb.used).is_empty() {
        reply.notes.push(analysis.say(text::FROM_STATED_VALUES));
    }
}

fn with_log(question: &Understanding, outputs: &Outputs, reply: &mut Reply) {
    let analysis = &outputs.analysis;
    let compared = at!(analysis.comparison);
    if at!(analysis.competition).exists() {
        about_competition(question, analysis, reply);
    }
    if at!(analysis.player).exists() {
        about_player(question, analysis, reply);
    } else if compared.exists() {
        about_sides(question, outputs, reply);
        reply.notes.push(groups::basis(&compared));
        if question.on_neither_side > 0 {
            reply.notes.push(analysis.say(text::analysis::ON_NEITHER_SIDE));
        }
    } else {
        about_matches(question, outputs, reply);
        if !question.is_selection {
            reply.notes.push(analysis.say(text::analysis::WHOLE_LOG));
        }
    }
    let is_whole_log_figure = |&metric: &Metric| comes_from_whole_log(metric);
    let rests_on_choice = !metrics(question).iter().all(is_whole_log_figure);
    if question.is_selection && (rests_on_choice || at!(analysis.player).exists()) {
        reply.notes.push(analysis.say(text::analysis::SELECTION));
        let wait_source = at!(analysis.queue_tuning.findings.waits.source).read();
        if at!(analysis.tickets).exists() && wait_source != Some(WaitSource::Tickets) {
            reply.notes.push(analysis.say(text::TICKETS_SET_ASIDE));
        }
    }
    if at!(analysis.window_days).exists() {
        reply.notes.push(analysis.say(text::analysis::WINDOW));
    }
    if question.has_mixed_matches {
        reply.notes.push(analysis.say(text::MIXED_MATCHES));
    }
}

/// Fixtures can be uneven, but no matchmaker made them and nobody queued for them.
fn about_competition(question: &Understanding, analysis: &Cursor<Analysis>, reply: &mut Reply) {
    let no_matchmaker = analysis.say(text::NO_MATCHMAKER);
    let of_a_queue = [Metric::Fairness, Metric::LobbySpread, Metric::Wait];
    if question.metrics.iter().any(|metric| of_a_queue.contains(metric)) {
        reply.lacks(no_matchmaker);
    } else if question.metrics.is_empty() {
        reply.notes.push(no_matchmaker);
    }
}

/// A general question is about fairness, which the verdict judges.
fn metrics(question: &Understanding) -> &[Metric] {
    if question.metrics.is_empty() { &[Metric::Fairness] } else { &question.metrics }
}

fn naming(lead: Text, metric: Metric, analysis: &Cursor<Analysis>) -> Line {
    analysis.say(lead)
        + Line::term(label_text(text::metric::LABELS, &metric, analysis.language()) + ".")
}

fn about_matches(question: &Understanding, outputs: &Outputs, reply: &mut Reply) {
    let analysis = &outputs.analysis;
    // A competition has no matchmaker to judge, so a general question gets its standings and upsets.
    let has_upsets = !at!(analysis.competition.upsets).is_empty();
    let is_general = question.metrics.is_empty() && question.by.is_none();
    let asked = if has_upsets && is_general {
        &[Metric::BestPlayers, Metric::Upsets]
    } else {
        metrics(question)
    };
    for &metric in asked {
        let is_by_map = metric == Metric::Sides && !at!(analysis.lookups.maps).is_empty();
        match question.by {
            Some(by) if metric != Metric::Advice && !is_by_map => {
                if !groups::rank(metric, by, analysis, reply) {
                    reply.lacks(naming(groups::text::NOT_BY_GROUP, metric, analysis));
                }
            }
            _ => figures::answer(metric, outputs, reply),
        }
        if metric == Metric::Fairness {
            // A map can be unfair although its matches are between equals.
            reply.findings.extend(figures::maps(analysis));
        }
        if question.is_selection && ignores_a_flag(metric, is_by_map, question) {
            reply.lacks(analysis.say(figures::text::WHOLE_LOG));
        }
    }
    let asks = |any: &[Metric]| any.iter().any(|metric| question.metrics.contains(metric));
    let names_group = asks(&[Metric::Newcomers, Metric::Premades, Metric::Sides]);
    let names_rate =
        asks(&[Metric::Wait, Metric::Quitting, Metric::Returning, Metric::LobbySpread]);
    if question.metrics.len() == 2 && names_group && names_rate {
        reply.lacks(analysis.say(figures::text::ALL_PLAYERS));
    }
    if asks(&[Metric::Wait]) && asks(&[Metric::Quitting, Metric::Returning]) {
        reply.lacks(analysis.say(figures::text::NO_LINK));
    }
}

fn comes_from_whole_log(metric: Metric) -> bool {
    use Metric::{Deranking, Drift, Effects, Premades, Rating, Sides, WinTrading};
    matches!(metric, Rating | WinTrading | Deranking | Premades | Sides | Drift | Effects)
}

/// An effect is fitted to the whole log, but there is one for each hero or map, in each patch.
fn ignores_a_flag(metric: Metric, is_by_map: bool, question: &Understanding) -> bool {
    let followed: &[&str] = match metric {
        Metric::Effects => &[HERO, PATCH],
        _ if is_by_map => &[MAP, PATCH],
        _ => &[],
    };
    let is_followed =
        |flag: &String| followed.iter().any(|field| flag.contains(&format!("{field}=")));
    comes_from_whole_log(metric) && !question.flags.iter().all(is_followed)
}

fn about_sides(question: &Understanding, outputs: &Outputs, reply: &mut Reply) {
    let analysis = &outputs.analysis;
    let compared = at!(analysis.comparison);
    for &metric in metrics(question) {
        let compared_as = match metric {
            Metric::Advice | Metric::Risks | Metric::Count if question.metrics.len() == 1 => {
                Metric::Fairness
            }
            _ => metric,
        };
        let is_answered = match metric {
            Metric::Winning if !at!(compared.date).exists() => {
                groups::rank(metric, Grouping::Column, analysis, reply)
            }
            _ => groups::compare(compared_as, &compared, reply),
        };
        if !is_answered {
            reply.lacks(naming(groups::text::NOT_COMPARED, metric, analysis));
        }
    }
    if question.by.is_some() {
        reply.lacks(naming(groups::text::NOT_BY_GROUP, metrics(question)[0], analysis));
    }
    // Closer matches are usually bought with longer waits, so the price belongs in the answer.
    if metrics(question) == [Metric::Fairness]
        && let Some(comparison) = compared.read()
    {
        reply.found(compared.say(comparison::trade(&comparison)));
    }
}

fn about_player(question: &Understanding, analysis: &Cursor<Analysis>, reply: &mut Reply) {
    let page = at!(analysis.player);
    let was_judged = at!(page.smurf_probability).exists();
    if question.metrics.contains(&Metric::Smurfs) && was_judged {
        reply.found(player::smurf_flag(&page));
    } else if question.metrics.contains(&Metric::Smurfs) {
        reply.lacks(player::smurf_flag(&page));
    }
    if question
        .metrics
        .iter()
        .any(|metric| matches!(metric, Metric::WinTrading | Metric::Deranking))
    {
        reply.findings.extend(player::other_flags(&page));
    }
    reply.found(player::summary(&page));
    for &metric in &question.metrics {
        use Metric::{Count, Deranking, Drift, Fairness, Rating, Smurfs, WinTrading, Winning};
        if !matches!(
            metric,
            Fairness | Smurfs | WinTrading | Deranking | Rating | Drift | Count | Winning
        ) {
            reply.lacks(naming(player::text::NOT_ON_PAGE, metric, analysis));
        }
    }
    if at!(analysis.comparison).exists() || question.by.is_some() {
        reply.lacks(analysis.say(player::text::NO_COMPARISON));
    }
}

fn how_understood(question: &Understanding, place: &Cursor<Understanding>) -> Line {
    let language = place.language();
    let name = |metric| label_text(text::metric::LABELS, metric, language);
    let mut subjects: Vec<_> = question.metrics.iter().map(name).collect();
    if subjects.is_empty() {
        subjects.push(text::IN_GENERAL.get(language).to_owned());
    }
    let mut line = place.say(text::ASKED_ABOUT) + Line::term(subjects.join(", ") + ".");
    if question.by_model {
        line = line + place.say(text::BY_MODEL);
    }
    if question.flags.is_empty() {
        line + place.say(text::NO_FLAGS)
    } else {
        // They are parted by spaces alone, so that they can be pasted.
        at!(place.flags).each().fold(line + place.say(text::FLAGS), |all, flag| all + flag.plain())
    }
}
