//! When a source is crawled again after a failure that may pass, ahead of its schedule.

use std::time::Duration;

use questline_core::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::CrawlError;

const FIRST_PAUSE: Duration = Duration::from_secs(15 * 60);
const LONGEST_PAUSE: Duration = Duration::from_secs(6 * 3_600);
/// A host's own wish for a longer pause counts up to this.
const LONGEST_ASKED: Duration = Duration::from_secs(86_400);

/// Replicas share it, and it outlives a restart.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Retry {
    /// Failures in a row that may pass.
    failures: u32,
    due_at: Option<Timestamp>,
}

impl Retry {
    pub(crate) fn is_due(self, now: Timestamp) -> bool {
        self.due_at.is_some_and(|due_at| due_at <= now)
    }

    /// After a crawl that ended at `now`. Each failure in a row doubles the pause.
    pub(crate) fn after(self, error: Option<&CrawlError>, now: Timestamp) -> Self {
        let Some(asked) = error.and_then(CrawlError::passes_after) else { return Self::default() };
        let doubled = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(self.failures));
        let pause = doubled.min(LONGEST_PAUSE).max(asked.min(LONGEST_ASKED));
        Self {
            failures: self.failures.saturating_add(1),
            due_at: Some(now + pause.as_millis() as u64),
        }
    }
}

#[cfg(test)]
mod tests {
    use questline_net::web::WebError;

    use super::*;

    #[test]
    fn only_a_passing_failure_is_retried_and_the_pauses_grow() {
        let throttled = |wait| CrawlError::Web(WebError::Transient(String::new(), wait));
        let mut retry = Retry::default();
        for minutes in [15, 30, 60, 120, 240, 360, 360] {
            retry = retry.after(Some(&throttled(None)), 0);
            assert!(retry.is_due(minutes * 60_000) && !retry.is_due(minutes * 60_000 - 1));
        }
        let asked = retry.after(Some(&throttled(Some(Duration::from_secs(50_000)))), 0);
        assert_eq!(asked.due_at, Some(50_000_000));
        let refused = CrawlError::Web(WebError::Refused(String::new()));
        assert_eq!([retry.after(Some(&refused), 0).due_at, retry.after(None, 0).due_at], [None; 2]);
    }
}
