//! Searching and paging a list that the router holds whole.

use questline_api::Paged;
use questline_messages::language::words;

use crate::RouterError;

const USUAL_PAGE: usize = 50;
const LARGEST_PAGE: usize = 1_000;

/// Words to look for, in any case and with or without diacritics.
pub(crate) struct Search(Vec<String>);

impl Search {
    pub(crate) fn of(query: &str) -> Self {
        Self(words(query))
    }

    /// Whether each word is somewhere in the texts.
    pub(crate) fn finds<'a>(&self, texts: impl IntoIterator<Item = &'a String>) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let all: Vec<_> = texts.into_iter().flat_map(|text| words(text)).collect();
        self.0.iter().all(|wanted| all.iter().any(|word| word.contains(wanted)))
    }
}

pub(crate) struct Paging {
    offset: usize,
    limit: usize,
}

impl Paging {
    pub(crate) fn of(offset: usize, limit: Option<usize>) -> Result<Self, RouterError> {
        match limit.unwrap_or(USUAL_PAGE) {
            limit @ ..=LARGEST_PAGE => Ok(Self { offset, limit }),
            _ => Err(RouterError::Invalid(format!(
                "limit is {LARGEST_PAGE} at most; narrow the search, or over HTTP page with `offset`"
            ))),
        }
    }

    pub(crate) fn apply<T>(&self, all: Vec<T>) -> Paged<T> {
        Paged {
            total: all.len(),
            items: all.into_iter().skip(self.offset).take(self.limit).collect(),
        }
    }
}
