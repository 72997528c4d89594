//! Lets one task at a time do a slow thing, such as storing one file or planning one run.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;

/// The keys whose turn it is, each with a note.
pub(crate) struct Turns<Key, Note = ()> {
    taken: Mutex<HashMap<Key, Note>>,
    ended: Notify,
}

/// The turn lasts until this is dropped.
pub(crate) struct Turn<'a, Key: Eq + Hash, Note> {
    turns: &'a Turns<Key, Note>,
    key: Key,
}

impl<Key, Note> Default for Turns<Key, Note> {
    fn default() -> Self {
        Self { taken: Mutex::default(), ended: Notify::new() }
    }
}

impl<Key: Eq + Hash, Note> Turns<Key, Note> {
    pub(crate) fn taken(&self) -> MutexGuard<'_, HashMap<Key, Note>> {
        self.taken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<Key: Eq + Hash + Clone, Note: Default> Turns<Key, Note> {
    /// Waits until no other task has this key's turn.
    pub(crate) async fn take(&self, key: &Key) -> Turn<'_, Key, Note> {
        loop {
            let ended = self.ended.notified();
            {
                let mut taken = self.taken();
                if !taken.contains_key(key) {
                    taken.insert(key.clone(), Note::default());
                    return Turn { turns: self, key: key.clone() };
                }
            }
            ended.await;
        }
    }
}

impl<Key: Eq + Hash, Note> Drop for Turn<'_, Key, Note> {
    fn drop(&mut self) {
        self.turns.taken().remove(&self.key);
        self.turns.ended.notify_waiters();
    }
}
