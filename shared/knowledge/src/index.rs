//! The index that all versions share. Entries are only appended, so a version is the first so many of them.

use std::collections::HashMap;

use questline_messages::language;

use crate::entry::{Source, StoredNote};

const STOP_WORDS: [&str; 16] = [
    "a", "an", "and", "are", "for", "how", "in", "is", "of", "on", "the", "to", "what", "with",
    "cua", "va",
];

/// An entry's number, and a term's weight in it.
pub(crate) type Posting = (usize, f64);

#[derive(Debug, Default)]
pub(crate) struct Index {
    /// The number of the next entry.
    end: usize,
    by_id: HashMap<String, usize>,
    /// Each list is in the order of the entries.
    by_term: HashMap<String, Vec<Posting>>,
}

pub(crate) fn terms(text: &str) -> impl Iterator<Item = String> + use<> {
    let words = language::words(text).into_iter();
    words.filter(|word| !STOP_WORDS.contains(&word.as_str())).map(|mut word| {
        if word.len() > 3 && word.ends_with('s') {
            word.pop();
        }
        word
    })
}

impl Index {
    /// An empty index whose first entry will have this number.
    pub(crate) fn starting_at(end: usize) -> Self {
        Self { end, ..Self::default() }
    }

    pub(crate) fn end(&self) -> usize {
        self.end
    }

    pub(crate) fn push(&mut self, source: &Source, notes: &[StoredNote]) {
        let number = self.end;
        self.end += 1;
        self.by_id.insert(source.id.clone(), number);
        let mut add = |text: &str, weight: f64| {
            for term in terms(text) {
                let postings = self.by_term.entry(term).or_default();
                match postings.last_mut() {
                    Some((last, total)) if *last == number => *total += weight,
                    _ => postings.push((number, weight)),
                }
            }
        };
        source.topics.iter().for_each(|topic| add(topic, 3.0));
        source.authors.iter().for_each(|author| add(author, 1.0));
        add(&source.title, 2.0);
        add(source.finding.as_deref().unwrap_or_default(), 1.0);
        // Sources are in English. Their notes let a search in another language find them.
        let own_notes = notes.iter().filter(|note| note.sources.contains(&source.id));
        for translation in own_notes.flat_map(|note| note.translations.values()) {
            add(&translation.title, 2.0);
            add(&translation.text, 0.5);
        }
    }

    /// `later` starts where this ends.
    pub(crate) fn append(&mut self, later: Self) {
        self.end = later.end;
        self.by_id.extend(later.by_id);
        for (term, postings) in later.by_term {
            self.by_term.entry(term).or_default().extend(postings);
        }
    }

    /// A copy with only the first `count` entries.
    pub(crate) fn first(&self, count: usize) -> Self {
        let mut by_id = self.by_id.clone();
        by_id.retain(|_, number| *number < count);
        let copy = |term: &String| (term.clone(), self.postings(term, count).to_vec());
        Self { end: count, by_id, by_term: self.by_term.keys().map(copy).collect() }
    }

    /// The number of the entry with this id, among the first `count`.
    pub(crate) fn number_of(&self, id: &str, count: usize) -> Option<usize> {
        self.by_id.get(id).copied().filter(|number| *number < count)
    }

    /// Those of the first `count` entries that have the term.
    pub(crate) fn postings(&self, term: &str, count: usize) -> &[Posting] {
        let all = self.by_term.get(term).map_or(&[][..], Vec::as_slice);
        &all[..all.partition_point(|(number, _)| *number < count)]
    }

    /// Those of the first `count` entries that have every term of a topic.
    pub(crate) fn covering(&self, topic: &str, count: usize) -> impl Iterator<Item = usize> {
        let mut lists: Vec<_> = terms(topic).map(|term| self.postings(&term, count)).collect();
        lists.sort_by_key(|postings| std::cmp::Reverse(postings.len()));
        let shortest = lists.pop().unwrap_or_default();
        shortest.iter().map(|(number, _)| *number).filter(move |number| {
            lists.iter().all(|list| list.binary_search_by_key(number, |posting| posting.0).is_ok())
        })
    }
}
