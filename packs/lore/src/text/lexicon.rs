//! Closed classes of words in every language, in lower case.

use std::sync::{LazyLock, OnceLock};

use foldhash::{HashMap, HashSet};
use questline_messages::{Words, messages};

messages!(pub(crate) mod lists = "words");

/// A catalogue's list, for quick look-ups.
pub(crate) struct WordList {
    words: Words,
    set: OnceLock<HashSet<&'static str>>,
}

impl WordList {
    pub(crate) const fn new(words: Words) -> Self {
        Self { words, set: OnceLock::new() }
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        self.set.get_or_init(|| self.words.all().iter().copied().collect()).contains(word)
    }
}

pub(crate) static STOP: WordList = WordList::new(lists::STOP);
pub(crate) static NEGATION: WordList = WordList::new(lists::NEGATION);
pub(crate) static AUXILIARY: WordList = WordList::new(lists::AUXILIARY);
pub(crate) static PREPOSITION: WordList = WordList::new(lists::PREPOSITION);

/// A regular expression for any entry of a list.
pub(crate) fn any_of(words: Words) -> String {
    format!("(?:{})", words.all().join("|"))
}

pub(crate) fn base_form(word: &str) -> &str {
    static BASES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let entries = lists::IRREGULAR.all().iter().filter_map(|entry| entry.split_once(' '));
        entries.flat_map(|(base, forms)| forms.split(' ').map(move |form| (form, base))).collect()
    });
    BASES.get(word).copied().unwrap_or(word)
}
