//! The lopsided share by group, all on one scale.

use questline_messages::messages;
use questline_report::chart::Shape;
use questline_report::{
    Axis, Block, Cursor, Curve, Curves, Format, Line, Measure, Panel, Point, Ranges, Reference, at,
};

use super::charts;
use super::formats::{HUNDREDTHS, PERCENT, WHOLE};
use crate::estimate::Estimate;
use crate::findings::Analysis;
use crate::labels::{DIMENSIONS, GROUPS};
use crate::quality::{Balance, Breakdown, Dimension, Finding, Segment};

messages!(mod text = "breakdowns");

fn segments<'a>(breakdown: &Cursor<'a, Breakdown>) -> Cursor<'a, Vec<Segment>> {
    at!(breakdown.segments).variant("measured", Finding::Measured)
}

fn share<'a>(segment: &Cursor<'a, Segment>) -> Cursor<'a, Estimate> {
    let balance = segment.viewed_as::<Balance>();
    at!(balance.lopsided_share)
}

fn measured<'a>(analysis: &Cursor<'a, Analysis>) -> Vec<Cursor<'a, Breakdown>> {
    let all = at!(analysis.match_quality.findings.breakdowns).each();
    all.filter(|breakdown| segments(breakdown).exists()).collect()
}

fn is_by(breakdown: &Cursor<Breakdown>, dimension: Dimension) -> bool {
    at!(breakdown.dimension).read() == Some(dimension)
}

/// The highest end of any group's interval, which every chart's scale reaches.
fn reach(analysis: &Cursor<Analysis>) -> Option<Measure> {
    let shares =
        measured(analysis).into_iter().flat_map(|own| segments(&own).each()).map(|own| share(&own));
    let ends = shares.map(|share| at!(share.high));
    ends.max_by(|a, b| a.number().unwrap_or(0.0).total_cmp(&b.number().unwrap_or(0.0)))?.measure()
}

/// The charts, each with its tables.
pub(super) fn all(analysis: &Cursor<Analysis>) -> Vec<Block> {
    let (by_hour, by_group): (Vec<_>, Vec<_>) =
        measured(analysis).into_iter().partition(|breakdown| is_by(breakdown, Dimension::Hour));
    let mut blocks = Vec::from_iter(groups_chart(analysis, &by_group));
    blocks.extend(by_group.iter().map(table));
    for breakdown in &by_hour {
        blocks.extend([hours_chart(analysis, breakdown), table(breakdown)]);
    }
    blocks
}

/// The chart of one breakdown alone.
pub(super) fn one(analysis: &Cursor<Analysis>, dimension: Dimension) -> Option<Block> {
    let mut wanted = measured(analysis);
    wanted.retain(|breakdown| is_by(breakdown, dimension));
    groups_chart(analysis, &wanted)
}

fn groups_chart(analysis: &Cursor<Analysis>, breakdowns: &[Cursor<Breakdown>]) -> Option<Block> {
    let row = |segment: Cursor<Segment>| {
        Some((at!(segment.group).label(GROUPS), share(&segment).measure()?))
    };
    let panel = |breakdown: &Cursor<Breakdown>| {
        let axis = Axis { label: "", format: PERCENT };
        Panel::new(
            at!(breakdown.dimension).label(DIMENSIONS),
            axis,
            segments(breakdown).each().filter_map(row),
        )
    };
    let limit = charts::lopsided_limit(analysis).map_or(Reference::None, Reference::Limit);
    let mut ranges =
        Ranges::new(breakdowns.iter().map(panel).collect(), limit, analysis.say(text::ABOVE_LIMIT));
    ranges.reach = reach(analysis);
    ranges.titled(charts::BREAKDOWNS, analysis.say(text::TITLE), analysis.say(text::CAPTION))
}

fn hours_chart(analysis: &Cursor<Analysis>, breakdown: &Cursor<Breakdown>) -> Block {
    let point = |segment: Cursor<Segment>| {
        Point::at(&at!(segment.group).inside::<u32>("hour"), &share(&segment))
    };
    let points = segments(breakdown).each().filter_map(point);
    let curve = Curve::new(Line::default(), Shape::Line { longest_step: 1.0 }, points);
    let x = Axis::new(text::HOUR, Format::Digits(2), analysis.language());
    let mut curves = Curves::new(x, Axis { label: "", format: PERCENT }, vec![curve]);
    curves.from_zero = true;
    curves.limit = charts::lopsided_limit(analysis);
    curves.reach = reach(analysis);
    curves.titled(charts::HOURS, analysis.say(text::HOURS_TITLE), analysis.say(text::HOURS_CAPTION))
}

fn table(breakdown: &Cursor<Breakdown>) -> Block {
    let rows = segments(breakdown).each().map(|segment| {
        let balance = segment.viewed_as::<Balance>();
        vec![
            at!(segment.group).label(GROUPS),
            at!(balance.matches).plain(),
            at!(balance.quality).show(HUNDREDTHS),
            at!(balance.lobby_spread.value).show(WHOLE),
            at!(balance.lopsided_share).show(PERCENT),
        ]
    });
    let name = at!(breakdown.dimension).label(DIMENSIONS);
    let mut table =
        breakdown.table(&[text::MATCHES, text::QUALITY, text::LOBBY_SPREAD, text::LOPSIDED], rows);
    table.head.insert(0, name.clone());
    Block::Folded(breakdown.say(text::TABLE) + name, table)
}
