//! One run in the in-process store.

use std::collections::BTreeMap;
use std::time::Instant;

use questline_core::Timestamp;
use questline_core::id::ContentHash;
use questline_core::port::{Card, Change, Progress, SlotChange};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) spec: Text,
    pub(super) state: Text,
    pub(super) slots: BTreeMap<usize, Slot>,
    pub(super) outputs: BTreeMap<usize, Text>,
    /// One for each version.
    pub(super) events: Vec<Text>,
    #[serde(default)]
    pub(super) receipt: Option<Text>,
    #[serde(skip)]
    pub(super) card: Option<Card>,
    pub(super) created_at: Timestamp,
    pub(super) retired_at: Option<Timestamp>,
    /// The batch whose window the run takes a place in, until it ends.
    pub(super) counts_against: Option<ContentHash>,
    pub(super) is_dead: bool,
}

/// Only the dispatch is archived. After a restart, the step simply runs again.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Slot {
    pub(super) dispatch: u32,
    /// A token and its expiry.
    #[serde(skip)]
    pub(super) holder: Option<(u64, Instant)>,
    #[serde(skip)]
    pub(super) progress: Progress,
    #[serde(skip)]
    pub(super) outcome: Option<Vec<u8>>,
}

impl Entry {
    pub(super) fn version(&self) -> u64 {
        self.events.len() as u64
    }

    pub(super) fn apply(&mut self, change: &Change) {
        self.state.0.clone_from(&change.state);
        self.events.push(Text(change.events.clone()));
        for &(step, slot) in &change.slots {
            match slot {
                SlotChange::Open(dispatch) => {
                    self.slots.insert(step, Slot { dispatch, ..Default::default() })
                }
                SlotChange::Close => self.slots.remove(&step),
            };
        }
        if change.has_ended {
            self.counts_against = None;
        }
        if change.is_revived {
            self.retired_at = None;
        }
        if change.card.is_some() {
            self.card.clone_from(&change.card);
        }
        self.is_dead = change.is_dead;
    }
}

/// The store's opaque values are JSON text, and are kept as text.
#[derive(Debug, Clone, Default)]
pub(super) struct Text(pub(super) Vec<u8>);

impl Serialize for Text {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(str::from_utf8(&self.0).map_err(serde::ser::Error::custom)?)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self(text.into_bytes()))
    }
}
