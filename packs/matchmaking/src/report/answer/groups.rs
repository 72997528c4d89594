//! Answers that set groups of matches against each other: two sides, or the best and the worst of many.

use std::cmp::Ordering;

use questline_messages::{Text, messages};
use questline_report::{Cursor, Format, Line, Span, at};

use super::figures::text::{RAW_WIN_RATES, supply};
use super::reply::Reply;
use crate::comparison::{self, Change, Comparison, Warning};
use crate::estimate::Estimate;
use crate::findings::Analysis;
use crate::labels::GROUPS;
use crate::lookups::ValueFigures;
use crate::quality::{Balance, Dimension, Finding, Group};
use crate::question::{Grouping, Metric};
use crate::queue::SegmentKind;
use crate::report::formats::{PERCENT, WHOLE};

messages! {
    pub(super) mod text = "answer_groups";
    date: Comparison,
    arms: Comparison,
    change: Change,
}

/// With more groups than this between the best and the worst, only the section's table lists them.
const MAX_IN_BETWEEN: usize = 4;

/// Returns false for a metric that a comparison does not have.
pub(super) fn compare(metric: Metric, place: &Cursor<Comparison>, reply: &mut Reply) -> bool {
    let Some(comparison) = place.read() else { return false };
    let metrics = at!(place.metrics);
    let (name, change, otherwise) = match metric {
        Metric::Fairness => {
            reply.found(place.say(comparison::lead(&comparison)));
            return true;
        }
        Metric::LobbySpread => (text::LOBBY_SPREAD, at!(metrics.lobby_spread), supply::MATCHES),
        Metric::Wait => (text::WAIT, at!(metrics.wait_p90_seconds), supply::WAITS),
        Metric::Quitting => (text::QUIT_RATE, at!(metrics.quit_rate), supply::QUITS),
        Metric::Returning => (text::RETURN_RATE, at!(metrics.return_rate), supply::RETURNS),
        _ => return false,
    };
    let Some(direction) = change.read().map(|change| change.direction()) else {
        reply.lacks(place.say(otherwise));
        return true;
    };
    let finding = match (comparison.date, direction) {
        (Some(_), Ordering::Greater) => text::date::HIGHER,
        (Some(_), Ordering::Less) => text::date::LOWER,
        (Some(_), Ordering::Equal) => text::date::UNCLEAR,
        (None, Ordering::Greater) => text::arms::HIGHER,
        (None, Ordering::Less) => text::arms::LOWER,
        (None, Ordering::Equal) => text::arms::UNCLEAR,
    };
    let (figures, detectable) = match metric {
        Metric::Quitting | Metric::Returning => {
            (text::change::SHARE, text::change::DETECTABLE_SHARE)
        }
        _ => (text::change::WHOLE, text::change::DETECTABLE_WHOLE),
    };
    let mut line = place.say(name) + place.say(finding) + change.say(figures);
    if direction == Ordering::Equal {
        line = line + change.say(detectable);
    }
    reply.found(line);
    true
}

/// What a comparison rests on, and why it may mislead.
pub(super) fn basis(place: &Cursor<Comparison>) -> Line {
    let mut line = if at!(place.date).exists() {
        place.say(text::date::SIZES) + place.say(text::NO_EXPERIMENT)
    } else {
        place.say(text::arms::SIZES)
    };
    let warnings = at!(place.warnings).read().unwrap_or_default();
    if warnings.iter().any(|warning| *warning != Warning::NoExperiment) {
        line = line + place.say(text::SEE_WARNINGS);
    }
    line
}

/// A group's name and its figure.
type Ranked<'a> = (Line, Cursor<'a, Estimate>);

/// Returns false for a metric that is not broken down.
pub(super) fn rank(
    metric: Metric,
    by: Grouping,
    analysis: &Cursor<Analysis>,
    reply: &mut Reply,
) -> bool {
    let values = at!(analysis.lookups.values);
    // Regions and modes have breakdowns of their own, in which tickets count too.
    let is_column = by == Grouping::Column;
    let has_values = is_column || matches!(by, Grouping::Region | Grouping::Mode);
    let most_lopsided = [text::MOST_LOPSIDED, text::LEAST_LOPSIDED];
    let longest_waits = [text::LONGEST_WAITS, text::SHORTEST_WAITS];
    let ranked = match metric {
        Metric::Fairness if is_column => {
            let shares = of_values(&values, |value| at!(value.lopsided_share));
            worst_and_best(shares, most_lopsided, PERCENT)
        }
        Metric::Fairness => worst_and_best(lopsided_shares(by, analysis), most_lopsided, PERCENT),
        Metric::Wait if !at!(analysis.queue_tuning.findings.waits).exists() => Err(supply::WAITS),
        Metric::Wait if is_column => {
            let waits = of_values(&values, |value| at!(value.wait_p90_seconds));
            worst_and_best(waits, longest_waits, WHOLE)
        }
        Metric::Wait if by != Grouping::Month => {
            worst_and_best(waits(by, analysis), longest_waits, WHOLE)
        }
        Metric::LobbySpread if has_values => {
            let spreads = of_values(&values, |value| at!(value.lobby_spread));
            worst_and_best(spreads, [text::WIDEST_LOBBIES, text::NARROWEST_LOBBIES], WHOLE)
        }
        Metric::Winning if has_values => {
            let rates = of_values(&values, |value| at!(value.win_rate));
            worst_and_best(rates, [text::MOST_WINS, text::FEWEST_WINS], PERCENT)
                .map(|line| line + analysis.say(RAW_WIN_RATES))
        }
        Metric::Quitting if !at!(analysis.lookups.quit_rate).exists() => Err(supply::QUITS),
        Metric::Quitting if has_values => {
            let rates = of_values(&values, |value| at!(value.quit_rate));
            worst_and_best(rates, [text::MOST_QUITTING, text::LEAST_QUITTING], PERCENT)
        }
        _ => return false,
    };
    match ranked {
        Ok(line) => reply.found(line),
        Err(supply) => reply.lacks(analysis.say(supply)),
    }
    true
}

fn of_values<'a>(
    values: &Cursor<'a, Vec<ValueFigures>>,
    figure: fn(&Cursor<'a, ValueFigures>) -> Cursor<'a, Estimate>,
) -> Vec<Ranked<'a>> {
    let named = values.each().map(|value| (at!(value.name).plain(), figure(&value)));
    named.filter(|(_, figure)| figure.exists()).collect()
}

fn lopsided_shares<'a>(by: Grouping, analysis: &Cursor<'a, Analysis>) -> Vec<Ranked<'a>> {
    let dimension = match by {
        Grouping::Skill => Dimension::SkillBand,
        Grouping::Hour => Dimension::Hour,
        Grouping::Month => Dimension::Month,
        Grouping::Region => Dimension::Region,
        Grouping::Mode => Dimension::Mode,
        Grouping::Party => Dimension::Party,
        Grouping::Column => return Vec::new(),
    };
    let mut groups = Vec::new();
    let breakdowns = at!(analysis.match_quality.findings.breakdowns).each();
    for breakdown in
        breakdowns.filter(|breakdown| at!(breakdown.dimension).read() == Some(dimension))
    {
        for segment in at!(breakdown.segments).variant("measured", Finding::Measured).each() {
            let group = at!(segment.group);
            let balance = segment.viewed_as::<Balance>();
            // What is left over from the named groups is no answer to "which".
            if !matches!(group.read(), Some(Group::Unknown | Group::Other | Group::EarlierMonths)) {
                groups.push((group.label(GROUPS), at!(balance.lopsided_share)));
            }
        }
    }
    groups
}

fn waits<'a>(by: Grouping, analysis: &Cursor<'a, Analysis>) -> Vec<Ranked<'a>> {
    let kind = match by {
        Grouping::Skill => SegmentKind::SkillBand,
        Grouping::Hour => SegmentKind::HourUtc,
        Grouping::Region => SegmentKind::Region,
        Grouping::Mode => SegmentKind::Mode,
        Grouping::Party => SegmentKind::PartySize,
        Grouping::Month | Grouping::Column => return Vec::new(),
    };
    let segments = at!(analysis.queue_tuning.findings.waits.segments).each();
    let wanted = segments.filter(|segment| at!(segment.kind).read() == Some(kind));
    wanted.map(|segment| (at!(segment.label).plain(), at!(segment.waits.p90))).collect()
}

fn worst_and_best(mut groups: Vec<Ranked>, names: [Text; 2], format: Format) -> Result<Line, Text> {
    let value = |(_, figure): &Ranked| at!(figure.value).number().unwrap_or_default();
    groups.sort_by(|a, b| value(b).total_cmp(&value(a)));
    let [(worst_name, worst), between @ .., (best_name, best)] = &groups[..] else {
        return Err(text::NO_GROUPS);
    };
    let entry = |name: &Line, figure: &Cursor<Estimate>| {
        let mut line = name.clone() + Line::term("—") + figure.show(format);
        line.0.push(Span::Term(".".into()));
        line
    };
    let mut line = worst.say(names[0]) + entry(worst_name, worst);
    line = line + best.say(names[1]) + entry(best_name, best);
    if (1..=MAX_IN_BETWEEN).contains(&between.len()) {
        line = line + worst.say(text::IN_BETWEEN);
        for (name, figure) in between {
            line = line + entry(name, figure);
        }
    }
    if at!(worst.low).number() <= at!(best.high).number() {
        line = line + worst.say(text::MAY_BE_ALIKE);
    }
    Ok(line)
}
