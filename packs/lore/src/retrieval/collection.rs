//! A run's files, of every tier, as one numbered list of passages.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;
use questline_messages::Language;

use super::sources;
use crate::corpus::{Passage, ReadOptions, SkippedFile};
use crate::index::{Index, IndexCache, Upload};
use crate::text::aliases::Aliases;
use crate::text::names::{NameUses, capitalised};
use crate::text::spaced;
use crate::text::terms::Term;
use crate::tier::Tier;

/// A passage's number in its collection.
pub(crate) type Place = usize;

/// One file or folder of a collection.
pub(crate) struct IndexedFile {
    pub tier: Tier,
    pub name: String,
    pub index: Arc<Index>,
    /// The place of its first passage.
    pub start: Place,
}

/// Every passage that a run may search.
pub(crate) struct Collection {
    /// By tier.
    pub files: Vec<IndexedFile>,
    pub(super) mean_length: f32,
    aliases: OnceLock<Aliases>,
}

impl Collection {
    pub(crate) fn open(
        mut uploads: Vec<Upload>,
        options: &ReadOptions,
        cache: &IndexCache,
        monitor: &dyn Monitor,
    ) -> Result<Self, Failure> {
        // A file given twice in one tier would corroborate itself.
        let mut seen = Vec::new();
        uploads.retain(|upload| {
            let identity = (upload.tier, upload.hash.clone(), upload.name.clone());
            let is_new = !seen.contains(&identity);
            seen.push(identity);
            is_new
        });
        uploads.sort_by_key(|upload| upload.tier);
        let mut files = Vec::new();
        let mut start = 0;
        let mut terms = 0;
        for upload in uploads {
            let tier = upload.tier;
            let name = upload.name.clone();
            let index = cache.index(upload, options, monitor)?;
            let count = index.passages.len();
            terms += index.postings.lengths.iter().map(|&length| u64::from(length)).sum::<u64>();
            files.push(IndexedFile { tier, name, index, start });
            start += count;
        }
        sources::tell_apart(
            files.iter_mut().map(|file| (&mut file.name, &mut file.index)).collect(),
        );
        let mean_length = (terms as f32 / start.max(1) as f32).max(1.0);
        Ok(Self { files, mean_length, aliases: OnceLock::new() })
    }

    pub(crate) fn passages(&self) -> impl Iterator<Item = &Passage> {
        self.files.iter().flat_map(|file| &file.index.passages)
    }

    pub(crate) fn skipped(&self, language: Language) -> Vec<SkippedFile> {
        let skipped = self.files.iter().flat_map(|file| &file.index.skipped);
        skipped.map(|skipped| skipped.in_words(language)).collect()
    }

    /// The names that stand for one thing. What players wrote gives no alias.
    pub(crate) fn aliases(&self) -> &Aliases {
        self.aliases.get_or_init(|| {
            let mut names = BTreeMap::<&str, NameUses>::new();
            let mut stated = Vec::new();
            for file in self.files.iter().filter(|file| file.tier != Tier::Community) {
                for (name, uses) in &file.index.names {
                    names.entry(name).or_default().add(uses);
                }
                stated.extend(
                    file.index.stated_aliases.iter().map(|(alias, name)| (&**alias, &**name)),
                );
            }
            Aliases::new(&names, &stated)
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.files.last().map_or(0, |last| last.start + last.index.passages.len())
    }

    fn file(&self, place: Place) -> &IndexedFile {
        &self.files[self.files.partition_point(|file| file.start <= place) - 1]
    }

    pub(crate) fn passage(&self, place: Place) -> &Passage {
        let file = self.file(place);
        &file.index.passages[place - file.start]
    }

    /// BM25's inverse document frequency.
    pub(super) fn rarity(&self, term: Term) -> f32 {
        let holders: usize = self.files.iter().map(|file| file.index.postings.of(term).len()).sum();
        libm::log1pf(((self.len() - holders) as f32 + 0.5) / (holders as f32 + 0.5))
    }

    /// The share of its score that a passage keeps.
    pub(super) fn substance(&self, place: Place) -> f32 {
        let file = self.file(place);
        file.index.postings.substance[place - file.start]
    }

    pub(crate) fn tier(&self, place: Place) -> Tier {
        self.file(place).tier
    }

    /// The passages just before and after this one, where they are part of the same titled text.
    pub(crate) fn neighbours(&self, place: Place) -> impl Iterator<Item = Place> {
        let own = self.passage(place);
        let file = self.file(place);
        let inside = file.start..file.start + file.index.passages.len();
        [place.wrapping_sub(1), place + 1].into_iter().filter(move |&other| {
            inside.contains(&other) && own.title.is_some() && {
                let other = self.passage(other);
                (&other.title, &other.source) == (&own.title, &own.source)
            }
        })
    }

    /// Every cipher-like string, as a byte range in its passage.
    pub(crate) fn ciphers(&self) -> impl Iterator<Item = (Place, Range<usize>)> {
        self.files.iter().flat_map(|file| {
            file.index.ciphers.iter().map(|(number, range)| (file.start + number, range.clone()))
        })
    }

    pub(crate) fn is_name(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.index.names.contains_key(name))
    }

    /// The corpus's names that a text uses, each once, in order.
    pub(crate) fn names_in<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let mut names = Vec::new();
        for run in capitalised(text) {
            let without_opener =
                run.text.split_once(' ').filter(|_| run.is_opening).map(|split| split.1);
            let name = [Some(run.text), without_opener]
                .into_iter()
                .flatten()
                .find(|name| self.is_name(name));
            if let Some(name) = name
                && !names.contains(&name)
            {
                names.push(name);
            }
        }
        names
    }

    /// As [`Self::names_in`], for a text whose capitals mean nothing, such as a solved cipher.
    pub(crate) fn names_in_any_case(&self, text: &str) -> Vec<&str> {
        let text = spaced(text);
        let mut names = self.names();
        names.retain(|name| text.contains(&spaced(name)));
        names
    }

    /// The most used first.
    pub(crate) fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.files.iter().flat_map(|file| &file.index.names).collect();
        names.sort_by_key(|(_, uses)| std::cmp::Reverse(uses.all));
        names.into_iter().map(|(name, _)| name.as_str()).collect()
    }
}
