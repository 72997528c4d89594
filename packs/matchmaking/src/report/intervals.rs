//! The figures on quality and on a comparison, as the top of report.json names them.

use std::collections::BTreeMap;

use chrono::{DateTime, SecondsFormat};
use questline_report::measures::{self, Interval};

use crate::comparison::{Change, Comparison};
use crate::estimate::Estimate;
use crate::quality::{Period, QualityFindings};

pub(super) fn quality(found: &QualityFindings) -> Option<measures::Quality> {
    let overall = found.overall?;
    let period = |period: &Period| measures::Period {
        from: period.from.and_then(timestamp),
        to: period.to.and_then(timestamp),
        matches: period.balance.matches,
        lopsided_share: interval(period.balance.lopsided_share),
    };
    Some(measures::Quality {
        lopsided_share: interval(overall.lopsided_share),
        lobby_spread: interval(overall.lobby_spread?),
        periods: found.periods.iter().map(period).collect(),
    })
}

pub(super) fn comparison(found: Comparison) -> measures::Comparison {
    let named = [
        ("lopsided_share", found.metrics.lopsided_share),
        ("lobby_spread", found.metrics.lobby_spread),
        ("wait_p90_seconds", found.metrics.wait_p90_seconds),
        ("wait_median_seconds", found.metrics.wait_median_seconds),
        ("abandon_rate", found.metrics.abandon_rate),
        ("quit_rate", found.metrics.quit_rate),
        ("return_rate", found.metrics.return_rate),
    ];
    let mut metrics = BTreeMap::new();
    for (name, change) in named {
        if let Some(Change { a, b, difference, detectable }) = change {
            let [a, b, difference] = [a, b, difference].map(interval);
            metrics.insert(name.to_owned(), measures::Change { a, b, difference, detectable });
        }
    }
    let date = found.date.and_then(timestamp);
    measures::Comparison { by: found.by, date, a: found.a.label, b: found.b.label, metrics }
}

fn interval(Estimate { value, low, high }: Estimate) -> Interval {
    Interval { estimate: value, low, high }
}

fn timestamp(seconds: i64) -> Option<String> {
    Some(DateTime::from_timestamp(seconds, 0)?.to_rfc3339_opts(SecondsFormat::Secs, true))
}
