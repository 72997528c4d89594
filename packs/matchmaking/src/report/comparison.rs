//! The section on two sets of matches: did the change work?

use questline_messages::{Text, messages};
use questline_report::chart::Shape;
use questline_report::{
    Axis, Block, Cursor, Curve, Curves, Format, Line, Panel, Point, Ranges, Reference, Row,
    Section, Table, Tile, at,
};

use super::formats::{PERCENT, WHOLE};
use super::{charts, over_time};
use crate::comparison::{Change, Comparison, Warning, lead, trade};
use crate::estimate::Estimate;
use crate::findings::Analysis;

messages! {
    mod text = "comparison";
    comparison: Comparison,
    warning: enum Warning,
}

/// How a side's figure is shown, and how a difference is.
const SHARE: [Format; 2] = [PERCENT, Format::Points];
const AMOUNT: [Format; 2] = [WHOLE, Format::Signed(0)];

/// The key figures show this many measures.
const MAX_TILES: usize = 4;

pub(super) fn write(analysis: &Cursor<Analysis>, section: &mut Section) {
    let comparison = &at!(analysis.comparison);
    let Some(found) = comparison.read() else {
        return section.blocks.push(Block::Claim(Line::unavailable()));
    };
    let [a, b] = names(comparison);
    let runs = [(a, at!(comparison.a.periods)), (b, at!(comparison.b.periods))];
    let blocks = &mut section.blocks;
    blocks.push(Block::Claim(comparison.say(lead(&found)) + comparison.say(trade(&found))));
    blocks.extend(differences_chart(comparison));
    let over_time = over_time::of_sides(analysis, runs);
    blocks.push(over_time.titled(
        charts::OTHER,
        comparison.say(text::OVER_TIME),
        comparison.say(text::OVER_TIME_CAPTION),
    ));
    blocks.push(Block::Folded(comparison.say(text::TABLE), table(comparison)));
    blocks.push(Block::Remark(comparison.say(text::HOW_TO_READ)));
    blocks.push(match found.return_days {
        Some(_) => Block::Remark(comparison.say(text::comparison::RETURN_WINDOW)),
        None => Block::Claim(comparison.say(text::NO_RETURNS)),
    });
    if found.metrics.wait_p90_seconds.is_some() {
        blocks.push(trade_chart(comparison));
    }
    if !found.warnings.is_empty() {
        blocks.push(Block::Subheading(comparison.say(text::CAUTIONS)));
    }
    for warning in at!(comparison.warnings).each() {
        blocks.push(Block::Remark(warning.label(text::warning::LABELS)));
    }
}

fn names(comparison: &Cursor<Comparison>) -> [Line; 2] {
    if at!(comparison.date).exists() {
        return [comparison.say(text::BEFORE), comparison.say(text::AFTER)];
    }
    [at!(comparison.a.label).plain(), at!(comparison.b.label).plain()]
}

/// Each measure that the files support, with its name and its formats.
fn changes<'a>(
    comparison: &Cursor<'a, Comparison>,
) -> Vec<(Text, Cursor<'a, Change>, [Format; 2])> {
    let metrics = at!(comparison.metrics);
    let changes = [
        (text::LOPSIDED_SHARE, at!(metrics.lopsided_share), SHARE),
        (text::LOBBY_SPREAD, at!(metrics.lobby_spread), AMOUNT),
        (text::WAIT_P90, at!(metrics.wait_p90_seconds), AMOUNT),
        (text::WAIT_MEDIAN, at!(metrics.wait_median_seconds), AMOUNT),
        (text::ABANDON_RATE, at!(metrics.abandon_rate), SHARE),
        (text::QUIT_RATE, at!(metrics.quit_rate), SHARE),
        (text::RETURN_RATE, at!(metrics.return_rate), SHARE),
    ];
    changes.into_iter().filter(|(_, change, _)| change.exists()).collect()
}

/// The second side's figures, each beside the first side's.
pub(super) fn key_figures(comparison: &Cursor<Comparison>) -> Block {
    let [a, b] = names(comparison);
    let tile = |(name, change, [format, _]): (Text, Cursor<Change>, [Format; 2])| Tile {
        label: change.say(name) + Line::term("·") + b.clone(),
        value: at!(change.b.value).show(format),
        note: a.clone() + Line::term("·") + at!(change.a.value).show(format),
    };
    Block::Tiles(changes(comparison).into_iter().take(MAX_TILES).map(tile).collect())
}

/// Measures in the same unit share a panel.
fn differences_chart(comparison: &Cursor<Comparison>) -> Option<Block> {
    let mut panels: Vec<Panel> = Vec::new();
    for (name, change, [_, format]) in changes(comparison) {
        let unit = match format {
            Format::Points => text::IN_POINTS,
            _ if name == text::LOBBY_SPREAD => text::IN_ELO,
            _ => text::IN_SECONDS,
        };
        let axis = Axis::new(unit, format, comparison.language());
        let row = (change.say(name), at!(change.difference).measure()?);
        match panels.iter_mut().find(|panel| panel.axis == axis) {
            Some(panel) => panel.rows.push(row),
            None => panels.push(Panel::new(Line::default(), axis, [row])),
        }
    }
    let title = if at!(comparison.date).exists() {
        comparison.say(text::AFTER_LESS_BEFORE)
    } else {
        comparison.say(text::comparison::B_LESS_A)
    };
    let ranges = Ranges::new(
        panels,
        Reference::Zero(comparison.say(text::NO_DIFFERENCE)),
        comparison.say(text::CLEAR),
    );
    ranges.titled(charts::DIFFERENCES, title, comparison.say(text::DIFFERENCES_CAPTION))
}

fn table(comparison: &Cursor<Comparison>) -> Table {
    let changes = changes(comparison).into_iter();
    let mut rows: Vec<_> =
        changes.map(|(name, change, formats)| change_row(name, &change, formats)).collect();
    let counts = [
        (text::MATCHES, at!(comparison.a.matches), at!(comparison.b.matches)),
        (text::PLAYERS, at!(comparison.a.players), at!(comparison.b.players)),
    ];
    for (name, a, b) in counts {
        rows.push(
            vec![comparison.say(name), a.plain(), b.plain(), Line::default(), Line::default()]
                .into(),
        );
    }
    let mut table = comparison.table(&[text::MEASURE, text::DIFFERENCE, text::DETECTABLE], rows);
    table.head.splice(1..1, names(comparison));
    table
}

fn change_row(name: Text, change: &Cursor<Change>, [of_side, of_difference]: [Format; 2]) -> Row {
    Row::from(vec![
        change.say(name),
        at!(change.a).show(of_side),
        at!(change.b).show(of_side),
        at!(change.difference).show(of_difference),
        at!(change.detectable).show(of_difference),
    ])
}

fn trade_chart(comparison: &Cursor<Comparison>) -> Block {
    let language = comparison.language();
    let wait = at!(comparison.metrics.wait_p90_seconds);
    let share = at!(comparison.metrics.lopsided_share);
    let ring = |name, wait: Cursor<Estimate>, share: Cursor<Estimate>| {
        Curve::new(name, Shape::Ring, Point::at(&wait, &share))
    };
    let [a, b] = names(comparison);
    let sides = vec![ring(a, at!(wait.a), at!(share.a)), ring(b, at!(wait.b), at!(share.b))];
    let x = Axis::new(text::WAIT_P90, WHOLE, language);
    let mut curves = Curves::new(x, Axis::new(text::LOPSIDED_SHARE, PERCENT, language), sides);
    curves.from_zero = true;
    curves.across_from_zero = true;
    curves.titled(charts::OTHER, comparison.say(text::TRADE_TITLE), comparison.say(text::TRADE_OFF))
}
