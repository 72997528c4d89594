//! A run's files, of every tier, as one numbered list of passages.

use std::ops::Range;
use std::sync::Arc;

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

use crate::corpus::Passage;
use crate::index::{Index, Shelf, Upload};
use crate::text::names::capitalised;
use crate::text::spaced;
use crate::tier::Tier;

/// A passage's number in its library.
pub(crate) type Place = usize;

pub(crate) struct Volume {
    pub tier: Tier,
    pub name: String,
    pub index: Arc<Index>,
    /// The place of its first passage.
    pub start: Place,
}

pub(crate) struct Library {
    /// By tier.
    pub volumes: Vec<Volume>,
    pub(super) mean_length: f32,
}

impl Library {
    pub(crate) fn open(
        mut uploads: Vec<Upload>,
        shelf: &Shelf,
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
        let (mut volumes, mut start, mut terms) = (Vec::new(), 0, 0);
        for upload in uploads {
            let (tier, name) = (upload.tier, upload.name.clone());
            let index = shelf.index(upload, monitor)?;
            let count = index.passages.len();
            terms += index.postings.lengths.iter().map(|&length| u64::from(length)).sum::<u64>();
            volumes.push(Volume { tier, name, index, start });
            start += count;
        }
        Ok(Self { volumes, mean_length: (terms as f32 / start.max(1) as f32).max(1.0) })
    }

    pub(crate) fn len(&self) -> usize {
        self.volumes.last().map_or(0, |last| last.start + last.index.passages.len())
    }

    fn volume(&self, place: Place) -> &Volume {
        &self.volumes[self.volumes.partition_point(|volume| volume.start <= place) - 1]
    }

    pub(crate) fn passage(&self, place: Place) -> &Passage {
        let volume = self.volume(place);
        &volume.index.passages[place - volume.start]
    }

    pub(crate) fn tier(&self, place: Place) -> Tier {
        self.volume(place).tier
    }

    /// The passages just before and after this one, where they are part of the same titled text.
    pub(crate) fn neighbours(&self, place: Place) -> impl Iterator<Item = Place> {
        let (own, volume) = (self.passage(place), self.volume(place));
        let inside = volume.start..volume.start + volume.index.passages.len();
        [place.wrapping_sub(1), place + 1].into_iter().filter(move |&other| {
            inside.contains(&other) && own.title.is_some() && {
                let other = self.passage(other);
                (&other.title, &other.source) == (&own.title, &own.source)
            }
        })
    }

    /// Every cipher-like string, as a byte range in its passage.
    pub(crate) fn ciphers(&self) -> impl Iterator<Item = (Place, Range<usize>)> {
        self.volumes.iter().flat_map(|volume| {
            volume
                .index
                .ciphers
                .iter()
                .map(|(number, range)| (volume.start + number, range.clone()))
        })
    }

    fn is_name(&self, name: &str) -> bool {
        self.volumes.iter().any(|volume| volume.index.names.contains_key(name))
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
            names.extend(name.filter(|name| !names.contains(name)));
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
        let mut names: Vec<_> =
            self.volumes.iter().flat_map(|volume| &volume.index.names).collect();
        names.sort_by_key(|(_, uses)| std::cmp::Reverse(**uses));
        names.into_iter().map(|(name, _)| name.as_str()).collect()
    }
}
