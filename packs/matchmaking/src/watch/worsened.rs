//! What a title's report says of its open alerts.

use questline_core::watch::{Signal, SignalKind};
use questline_messages::messages;
use questline_report::{Cursor, Line, at};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::metric::Metric;
use super::window::start_of;

messages! {
    mod text = "worsened";
    worsened: Worsened,
}

/// A figure of a watched title that has got worse, as it was when its alert was raised.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Worsened {
    metric: Metric,
    /// The start of the first day concerned, in Unix seconds.
    since: i64,
    before: f64,
    after: f64,
    /// As `FIELD=VALUE`, when the change is confined to one.
    segment: Option<String>,
}

impl Worsened {
    pub(super) fn of(signal: &Signal) -> Option<Self> {
        let SignalKind::Moved { change, segment } = &signal.kind else { return None };
        Some(Self {
            metric: Metric::ALL.into_iter().find(|metric| metric.name() == signal.metric)?,
            since: start_of(signal.since),
            before: change.before.estimate,
            after: change.after.estimate,
            segment: segment.as_ref().map(|segment| format!("{}={}", segment.field, segment.value)),
        })
    }

    /// The whole window's figures would hide a change of its last days, so an answer opens with these.
    pub(crate) fn lines(all: &Cursor<Vec<Self>>) -> Vec<Line> {
        let mut lines: Vec<_> = all.each().filter_map(|one| Self::line(&one)).collect();
        if let Some(last) = lines.pop() {
            lines.push(last + all.say(text::WHOLE_WINDOW));
        }
        lines
    }

    fn line(one: &Cursor<Self>) -> Option<Line> {
        let message = match at!(one.metric).read()? {
            Metric::Lopsided => text::worsened::LOPSIDED,
            Metric::Spread => text::worsened::SPREAD,
            Metric::Wait => text::worsened::WAIT,
            Metric::Quit => text::worsened::QUIT,
            Metric::Stay => text::worsened::STAY,
        };
        let line = one.say(message);
        Some(if at!(one.segment).exists() { line + one.say(text::worsened::SEGMENT) } else { line })
    }
}
