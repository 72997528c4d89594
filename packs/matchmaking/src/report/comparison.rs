//! The section on two sets of matches: did the change work?

use questline_messages::{Text, messages};
use questline_report::{
    Axis, Block, Cursor, Format, Line, Plot, Row, Section, Series, SeriesStyle, Table, at,
};

use super::formats::{PERCENT, WHOLE};
use super::over_time;
use crate::comparison::{Change, Comparison, Warning, lead, trade};
use crate::estimate::Estimate;

messages! {
    mod text = "comparison";
    comparison: Comparison,
    warning: enum Warning,
}

/// How a side's figure is shown, and how a difference is.
const SHARE: [Format; 2] = [PERCENT, Format::Points];
const AMOUNT: [Format; 2] = [WHOLE, Format::Signed(0)];

pub(super) fn write(comparison: &Cursor<Comparison>, section: &mut Section) {
    let Some(found) = comparison.read() else {
        return section.blocks.push(Block::Claim(Line::unavailable()));
    };
    let [a, b] = names(comparison);
    let runs = [(a, at!(comparison.a.periods)), (b, at!(comparison.b.periods))];
    let blocks = &mut section.blocks;
    blocks.push(Block::Claim(comparison.say(lead(&found)) + comparison.say(trade(&found))));
    blocks.push(over_time::plot(comparison.say(text::OVER_TIME), runs));
    blocks.push(Block::Table(table(comparison)));
    blocks.push(Block::Remark(comparison.say(text::HOW_TO_READ)));
    blocks.push(match found.return_days {
        Some(_) => Block::Remark(comparison.say(text::comparison::RETURN_WINDOW)),
        None => Block::Claim(comparison.say(text::NO_RETURNS)),
    });
    if found.metrics.quit_rate.is_none() {
        blocks.push(Block::Claim(comparison.say(text::NO_QUITS)));
    }
    if found.metrics.wait_p90_seconds.is_some() {
        blocks.push(trade_plot(comparison));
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

fn table(comparison: &Cursor<Comparison>) -> Table {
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
    let mut rows = Vec::new();
    for (name, change, formats) in changes {
        if change.exists() {
            rows.push(change_row(name, &change, formats));
        }
    }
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

fn trade_plot(comparison: &Cursor<Comparison>) -> Block {
    let language = comparison.language();
    let wait = at!(comparison.metrics.wait_p90_seconds);
    let share = at!(comparison.metrics.lopsided_share);
    let ring = |name, wait: Cursor<Estimate>, share: Cursor<Estimate>| Series {
        name,
        style: SeriesStyle::Ring,
        points: vec![(at!(wait.value).figure(WHOLE), at!(share.value).figure(PERCENT))],
    };
    let [a, b] = names(comparison);
    Block::Plot(Plot {
        caption: comparison.say(text::TRADE_OFF),
        x: Axis { label: text::WAIT_AXIS.get(language), format: WHOLE },
        y: Axis { label: text::LOPSIDED_SHARE.get(language), format: PERCENT },
        diagonal: false,
        series: vec![ring(a, at!(wait.a), at!(share.a)), ring(b, at!(wait.b), at!(share.b))],
    })
}
