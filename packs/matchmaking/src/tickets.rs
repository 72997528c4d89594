//! Queue tickets in memory: one array a column, in order of arrival.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::match_log::{Category, pick};

/// A ticket is one party's stay in the queue. `None` is a column that the file lacks; NaN is an empty cell.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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

    /// Several files' tickets as one. A ticket that an earlier file has too, by its time, wait and rating, counts once.
    pub(crate) fn joined(sets: &[Self]) -> Self {
        let all = Self {
            enqueued_at: sets.iter().flat_map(|set| &set.enqueued_at).copied().collect(),
            wait_seconds: joined_column(sets, |set| set.wait_seconds.as_deref(), f32::NAN),
            rating: joined_column(sets, |set| set.rating.as_deref(), f32::NAN),
            party_size: joined_column(sets, |set| set.party_size.as_deref(), 1),
            region: joined_labels(sets, |set| set.region.as_ref()),
            mode: joined_labels(sets, |set| set.mode.as_ref()),
            outcome: joined_column(sets, |set| set.outcome.as_deref(), TicketOutcome::Unknown),
        };
        let set_of_ticket = (0..).zip(sets).flat_map(|(number, set)| vec![number; set.len()]);
        let mut first_set = HashMap::<_, u32>::default();
        let mut kept = Vec::new();
        for (ticket, set) in set_of_ticket.enumerate() {
            let bits = |column: &Option<Vec<f32>>| column.as_ref().map(|all| all[ticket].to_bits());
            let looks =
                (all.enqueued_at[ticket].to_bits(), bits(&all.wait_seconds), bits(&all.rating));
            if *first_set.entry(looks).or_insert(set) == set {
                kept.push(ticket as u32);
            }
        }
        kept.sort_by(|&a, &b| all.enqueued_at[a as usize].total_cmp(&all.enqueued_at[b as usize]));
        all.select(&kept)
    }

    /// The tickets at `indexes`, in that order.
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

/// `None` when no set has the column.
fn joined_column<T: Copy>(
    sets: &[Tickets],
    column: fn(&Tickets) -> Option<&[T]>,
    missing: T,
) -> Option<Vec<T>> {
    let of_set = |set| column(set).map_or_else(|| vec![missing; set.len()], <[T]>::to_vec);
    let is_given = sets.iter().any(|set| column(set).is_some());
    is_given.then(|| sets.iter().flat_map(of_set).collect())
}

fn joined_labels(sets: &[Tickets], column: fn(&Tickets) -> Option<&Category>) -> Option<Category> {
    let mut all = Category::default();
    for set in sets {
        for ticket in 0..set.len() {
            let label = column(set).and_then(|labels| labels.label(ticket));
            all.ids.push(label.map_or(Category::MISSING, |label| all.names.intern(label)));
        }
    }
    (!all.names.is_empty()).then_some(all)
}
