//! Queue tickets in memory: one array a column, in order of arrival.

use crate::match_log::{Category, pick};

/// A ticket is one party's stay in the queue. `None` is a column that the file lacks; NaN is an empty cell.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Tickets {
    /// Unix seconds, with any fraction; never decreasing.
    pub enqueued_at: Vec<f64>,
    /// Until the ticket was matched or abandoned.
    pub wait_seconds: Option<Vec<f32>>,
    pub rating: Option<Vec<f32>>,
    /// 1 is solo.
    pub party_size: Option<Vec<u8>>,
    pub region: Option<Category>,
    pub mode: Option<Category>,
    pub outcome: Option<Vec<TicketOutcome>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TicketOutcome {
    Matched,
    /// Cancelled or timed out.
    Abandoned,
    /// Still waiting, or not logged.
    Unknown,
}

impl Tickets {
    pub(crate) fn len(&self) -> usize {
        self.enqueued_at.len()
    }

    /// The tickets at `indexes`, which rise.
    pub(crate) fn select(&self, indexes: &[u32]) -> Self {
        Self {
            enqueued_at: pick(&self.enqueued_at, indexes),
            wait_seconds: self.wait_seconds.as_ref().map(|values| pick(values, indexes)),
            rating: self.rating.as_ref().map(|values| pick(values, indexes)),
            party_size: self.party_size.as_ref().map(|values| pick(values, indexes)),
            region: self.region.as_ref().map(|labels| labels.select(indexes)),
            mode: self.mode.as_ref().map(|labels| labels.select(indexes)),
            outcome: self.outcome.as_ref().map(|values| pick(values, indexes)),
        }
    }
}
