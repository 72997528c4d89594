//! The lopsided share from period to period.

use questline_messages::messages;
use questline_report::{Axis, Block, Cursor, Line, Plot, Row, Series, SeriesStyle, Table, at};

use super::formats::{PERCENT, WHOLE};
use crate::quality::{Balance, Period};

messages! {
    mod text = "over_time";
    periods: Period,
}

pub(super) fn table(periods: &Cursor<Vec<Period>>) -> Table {
    let rows = periods.each().map(|period| {
        let balance = period.viewed_as::<Balance>();
        let name =
            if at!(period.from).exists() { text::periods::DATES } else { text::periods::AROUND };
        let cells = vec![
            period.say(name),
            at!(balance.matches).plain(),
            at!(balance.lobby_spread).show(WHOLE),
            at!(balance.lopsided_share).show(PERCENT),
        ];
        Row { cells, bar: at!(balance.lopsided_share).bar() }
    });
    periods.table(&[text::PERIOD, text::MATCHES, text::LOBBY_SPREAD, text::LOPSIDED], rows)
}

/// One line for each of the named runs of periods.
pub(super) fn plot(caption: Line, runs: [(Line, Cursor<Vec<Period>>); 2]) -> Block {
    let first = runs[0].1.item(0);
    let language = first.language();
    let along = if at!(first.from).exists() { text::DAY } else { text::MATCH_NUMBER };
    let point = |period: Cursor<Period>| {
        let balance = period.viewed_as::<Balance>();
        (at!(period.position).figure(WHOLE), at!(balance.lopsided_share.value).figure(PERCENT))
    };
    let series = runs.map(|(name, periods)| Series {
        name,
        style: SeriesStyle::Joined,
        points: periods.each().map(point).collect(),
    });
    Block::Plot(Plot {
        caption,
        x: Axis { label: along.get(language), format: WHOLE },
        y: Axis { label: text::LOPSIDED.get(language), format: PERCENT },
        diagonal: false,
        series: series.into(),
    })
}
