//! The section on waits, and the simulated policies.

use questline_messages::{Text, messages};
use questline_report::chart::Shape;
use questline_report::{
    Axis, Block, Cursor, Curve, Curves, Guide, Line, Panel, Point, Ranges, Reference, Section, at,
};

use self::text::head;
use super::charts;
use super::formats::{HUNDREDTHS, PERCENT, TENTHS, WHOLE};
use crate::advice;
use crate::findings::Analysis;
use crate::queue::{
    Basis, CheckedFigure, Outcome, Policy, QueueFindings, SegmentKind, Simulation,
    SimulationInputs, WaitSegment, Waits,
};

messages! {
    mod text = "queue";
    findings: QueueFindings,
    waits: Waits,
    inputs: SimulationInputs,
    segment_kind: enum SegmentKind,
    basis: enum Basis,
    checked_figure: enum CheckedFigure,
}

pub(super) fn write(analysis: &Cursor<Analysis>, section: &mut Section) {
    let queue = &at!(analysis.queue_tuning.findings);
    write_waits(queue, charts::wait_target(analysis), section);
    let simulation = at!(queue.simulation);
    if !simulation.exists() {
        return section.blocks.push(Block::Claim(queue.say(text::TOO_LARGE)));
    }
    let is_worth_changing = at!(simulation.recommendation.worth_changing).read() == Some(true);
    let conclusion = if is_worth_changing { text::CHANGE_ADVISED } else { text::NO_CHANGE_ADVISED };
    section.blocks.push(Block::Subheading(queue.say(text::SIMULATED_POLICIES)));
    section.blocks.push(Block::Remark(queue.say(how_far_to_trust(queue))));
    section.blocks.push(Block::Claim(arrival_rate(&at!(simulation.inputs))));
    section.blocks.push(frontier_chart(&simulation));
    section.blocks.push(policies_table(&simulation));
    if let Some(shortfall) = at!(simulation.shortfall).read() {
        section.blocks.push(Block::Claim(simulation.say(advice::shortfall_cause(&shortfall))));
    }
    section.blocks.push(Block::Remark(queue.say(conclusion)));

    section.detail.push(steps_table(&at!(simulation.recommendation.policy)));
    section.detail.push(inputs_table(&at!(simulation.inputs)));
    if !at!(simulation.checks).is_empty() {
        section.detail.push(checks_table(&simulation));
    }
}

fn write_waits(queue: &Cursor<QueueFindings>, target: Option<Guide>, section: &mut Section) {
    let waits = at!(queue.waits);
    if !waits.exists() {
        return section.blocks.push(Block::Claim(queue.say(text::NO_WAITS)));
    }
    section.blocks.push(Block::Claim(queue.say(text::findings::WAITS)));
    if at!(waits.past_target_share).exists() {
        section.blocks.push(Block::Claim(waits.say(text::waits::PAST_TARGET)));
    }
    let segments = at!(waits.segments);
    if !segments.is_empty() {
        let row = |segment: Cursor<WaitSegment>| {
            vec![
                at!(segment.kind).label(text::segment_kind::LABELS) + at!(segment.label).plain(),
                at!(segment.waits.count).plain(),
                at!(segment.waits.median.value).show(WHOLE),
                at!(segment.waits.p90).show(WHOLE),
            ]
        };
        let head = [head::GROUP, head::WAITS, head::MEDIAN, head::P90];
        section.blocks.extend(waits_chart(&segments, target));
        section.blocks.push(Block::Folded(
            waits.say(text::table::WAITS),
            waits.table(&head, segments.each().map(row)),
        ));
    }
    if segments.each().any(|segment| at!(segment.kind).read() == Some(SegmentKind::SkillBand)) {
        let is_logged = at!(waits.bands_use_logged_rating).read() == Some(true);
        let scale = if is_logged { text::BANDS_ON_LOGGED_RATING } else { text::BANDS_ON_OWN_SCALE };
        section.blocks.push(Block::Remark(waits.say(scale)));
    }
}

fn waits_chart(segments: &Cursor<Vec<WaitSegment>>, target: Option<Guide>) -> Option<Block> {
    let all: Vec<_> = segments.each().collect();
    let row = |segment: &Cursor<WaitSegment>| {
        Some((at!(segment.label).plain(), at!(segment.waits.p90).measure()?))
    };
    let panel = |alike: &[Cursor<WaitSegment>]| {
        let first = &alike[0];
        let axis = Axis { label: "", format: WHOLE };
        Panel::new(
            at!(first.kind).label(text::segment_kind::LABELS),
            axis,
            alike.iter().filter_map(row),
        )
    };
    let panels = all.chunk_by(|a, b| at!(a.kind).value() == at!(b.kind).value()).map(panel);
    let target = target.map_or(Reference::None, Reference::Limit);
    let ranges = Ranges::new(panels.collect(), target, segments.say(text::ABOVE_TARGET));
    ranges.titled(charts::WAITS, segments.say(text::WAITS_TITLE), segments.say(text::WAITS_CAPTION))
}

fn how_far_to_trust(queue: &Cursor<QueueFindings>) -> Text {
    if at!(queue.simulation.reproduces_log).read() == Some(true) {
        text::REPRODUCES_LOG
    } else if at!(queue.waits).exists() {
        text::ROUGH_GUIDE
    } else {
        text::UNCHECKED
    }
}

pub(super) fn write_scheduled(queue: &Cursor<QueueFindings>, section: &mut Section) {
    section.blocks.push(Block::Claim(queue.say(text::SCHEDULED)));
}

/// Every simulated figure rests on this rate, so the report says where it came from.
fn arrival_rate(inputs: &Cursor<SimulationInputs>) -> Line {
    let has_logged_rate = at!(inputs.logged_players_per_minute).exists();
    inputs.say(match at!(inputs.players_per_minute.basis).read() {
        Some(Basis::Measured) => text::inputs::RATE_LOGGED,
        Some(Basis::Supplied) => text::inputs::RATE_SUPPLIED,
        Some(Basis::Fitted) if has_logged_rate => text::inputs::RATE_FITTED,
        _ => text::inputs::RATE_ASSUMED,
    })
}

fn policies_table(simulation: &Cursor<Simulation>) -> Block {
    let row = |name: Text, outcome: Cursor<Outcome>| {
        vec![
            outcome.say(name),
            at!(outcome.p90_wait).show(WHOLE),
            at!(outcome.skill_range).show(WHOLE),
            at!(outcome.lopsided_share).show(PERCENT),
            at!(outcome.abandoned_share).show(PERCENT),
        ]
    };
    let rows = [
        row(text::CURRENT, at!(simulation.current.outcome)),
        row(text::RECOMMENDED, at!(simulation.recommendation.outcome)),
    ];
    let head = [head::POLICY, head::P90_WAIT, head::SKILL_RANGE, head::LOPSIDED, head::ABANDONED];
    Block::Table(simulation.table(&head, rows))
}

fn wait_and_range(outcome: Cursor<Outcome>) -> Option<Point> {
    Point::at(&at!(outcome.p90_wait), &at!(outcome.skill_range))
}

fn frontier_chart(simulation: &Cursor<Simulation>) -> Block {
    let axis = |title: Text| Axis::new(title, WHOLE, simulation.language());
    let ring = |name: Text, outcome| {
        Curve::new(simulation.say(name), Shape::Ring, wait_and_range(outcome))
    };
    let frontier =
        at!(simulation.frontier).each().filter_map(|point| wait_and_range(at!(point.outcome)));
    let all = vec![
        Curve::new(simulation.say(text::FRONTIER), Shape::JOINED, frontier),
        ring(text::CURRENT, at!(simulation.current.outcome)),
        ring(text::RECOMMENDED, at!(simulation.recommendation.outcome)),
    ];
    let mut curves = Curves::new(axis(head::P90_WAIT), axis(text::RANGE_AXIS), all);
    curves.from_zero = true;
    curves.titled(
        charts::OTHER,
        simulation.say(text::FRONTIER_TITLE),
        simulation.say(text::WAIT_AGAINST_QUALITY),
    )
}

fn steps_table(policy: &Cursor<Policy>) -> Block {
    let rows = at!(policy.steps).each().map(|step| {
        vec![
            at!(step.after_seconds).show(WHOLE),
            at!(step.skill_band).show(WHOLE),
            at!(step.cross_region).plain(),
        ]
    });
    Block::Folded(
        policy.say(text::table::POLICY),
        policy.table(&[head::AFTER, head::SKILL_BAND, head::ACROSS_REGIONS], rows),
    )
}

fn inputs_table(inputs: &Cursor<SimulationInputs>) -> Block {
    let all = [
        (text::input::ARRIVALS, at!(inputs.players_per_minute), HUNDREDTHS),
        (text::input::BUSY_TO_QUIET, at!(inputs.busy_to_quiet), TENTHS),
        (text::input::SETUP, at!(inputs.setup_seconds), WHOLE),
        (text::input::SKILL_SPREAD, at!(inputs.skill_spread), WHOLE),
        (text::input::PARTIES, at!(inputs.party_share), PERCENT),
        (text::input::PATIENCE, at!(inputs.mean_patience_seconds), WHOLE),
        (text::input::BACKFILL, at!(inputs.leave_share), PERCENT),
    ];
    let mut rows = Vec::new();
    for (name, input, format) in all {
        if input.exists() {
            let basis = at!(input.basis).label(text::basis::LABELS);
            rows.push(vec![input.say(name), at!(input.value).show(format), basis]);
        }
    }
    Block::Folded(
        inputs.say(text::table::INPUTS),
        inputs.table(&[head::INPUT, head::VALUE, head::BASIS], rows),
    )
}

fn checks_table(simulation: &Cursor<Simulation>) -> Block {
    let rows = at!(simulation.checks).each().map(|check| {
        let format = match at!(check.figure).read() {
            Some(CheckedFigure::LopsidedShare | CheckedFigure::AbandonedShare) => PERCENT,
            _ => WHOLE,
        };
        vec![
            at!(check.figure).label(text::checked_figure::LABELS),
            at!(check.logged).show(format),
            at!(check.simulated).show(format),
            at!(check.fitted).plain(),
            at!(check.agrees).plain(),
        ]
    });
    let head = [head::CHECK, head::LOGGED, head::SIMULATED, head::FITTED, head::AGREES];
    Block::Folded(simulation.say(text::table::CHECKS), simulation.table(&head, rows))
}
