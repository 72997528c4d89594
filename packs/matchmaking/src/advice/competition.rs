//! Advice for a scheduled competition, which has no matchmaker to change.

use questline_messages::{Message, messages};
use questline_report::Cursor;

use super::conclusion::Severity;
use super::list::{Advice, FIRST};
use crate::competition::Competition;

messages! {
    mod text = "competition_advice";
    competition: Competition,
}

/// How often a clear favourite lost.
pub(crate) const UPSETS: Message<Competition> = text::competition::UPSETS;

pub(super) fn advise(advice: &mut Advice, place: &Cursor<Competition>) {
    use text::competition::{ACTION, CHANGE, EFFECT, RISK};
    advice
        .about("rating", place)
        .risk(Severity::Low, RISK, UPSETS)
        .action(FIRST, ACTION, CHANGE, EFFECT);
}
