//! The sentences that sum a comparison up.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use questline_messages::{Message, messages};

use super::findings::{Change, Comparison};

messages! {
    mod text = "comparison_lead";
    date: Comparison,
    arms: Comparison,
    trade: Comparison,
}

fn direction(change: Option<Change>) -> Ordering {
    change.map_or(Equal, |change| change.direction())
}

/// What became of the lopsided share or, where nothing shows, how large a change the log could have shown.
pub(crate) fn lead(comparison: &Comparison) -> Message<Comparison> {
    match (comparison.date, direction(comparison.metrics.lopsided_share)) {
        (Some(_), Less) => text::date::FELL,
        (Some(_), Greater) => text::date::ROSE,
        (Some(_), Equal) => text::date::UNCLEAR,
        (None, Less) => text::arms::FEWER,
        (None, Greater) => text::arms::MORE,
        (None, Equal) => text::arms::UNCLEAR,
    }
}

/// What the change in quality cost in waiting, or saved.
pub(crate) fn trade(comparison: &Comparison) -> Message<Comparison> {
    let metrics = &comparison.metrics;
    let Some(wait) = metrics.wait_p90_seconds else { return text::trade::UNKNOWN };
    let unevenness = direction(metrics.lopsided_share).then(direction(metrics.lobby_spread));
    match (unevenness, wait.direction()) {
        (_, Equal) => text::trade::SAME_WAIT,
        (Less, Greater) => text::trade::CLOSER_BUT_SLOWER,
        (Greater, Less) => text::trade::QUICKER_BUT_WIDER,
        (Less, Less) => text::trade::CLOSER_AND_QUICKER,
        (Greater, Greater) => text::trade::WIDER_AND_SLOWER,
        (Equal, Greater) => text::trade::ONLY_SLOWER,
        (Equal, Less) => text::trade::ONLY_QUICKER,
    }
}
