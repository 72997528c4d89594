//! The passages that an investigation has gathered, and the searches that add to them.

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

use super::evidence::{Evidence, Round};
use super::reader::Reader;
use crate::retrieval::{Collection, Hybrid, Place, Query};
use crate::tier::Tier;

/// How many passages a further search gives, and how far down it looks for canon.
const FURTHER: usize = 5;
const FURTHER_DEPTH: usize = 100;

/// Evidence, with each item's place in the collection.
#[derive(Default)]
pub(crate) struct Trail {
    pub places: Vec<Place>,
    pub items: Vec<Evidence>,
}

impl Trail {
    pub(crate) fn position(&self, place: Place) -> Option<usize> {
        self.places.iter().position(|&own| own == place)
    }

    /// Gives the item's position. An item of the same passage stands for it, if it holds the same quote.
    pub(crate) fn add(&mut self, place: Place, item: Evidence) -> usize {
        let holds_it =
            |&at: &usize| self.places[at] == place && self.items[at].passage.contains(&item.quote);
        (0..self.items.len()).find(holds_it).unwrap_or_else(|| {
            self.places.push(place);
            self.items.push(item);
            self.items.len() - 1
        })
    }

    /// Takes over an item of another trail for the sake of a quote, and gives its position here.
    pub(crate) fn adopt(&mut self, other: &Self, position: usize, quote: &str) -> usize {
        let item = Evidence {
            quote: quote.to_owned(),
            found_by: Round::Further,
            ..other.items[position].clone()
        };
        self.add(other.places[position], item)
    }
}

/// What an investigation searches and reads with.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub collection: &'a Collection,
    /// Absent without the models.
    pub hybrid: Option<&'a Hybrid>,
    pub monitor: &'a dyn Monitor,
}

impl<'a> Sources<'a> {
    pub(crate) fn reader(&self) -> Option<Reader<'a>> {
        self.hybrid.map(|hybrid| Reader { models: &*hybrid.models, monitor: self.monitor })
    }

    /// The canon passages closest to a text, by a search that is quick enough to repeat.
    pub(crate) fn canon_on(&self, text: &str) -> Result<Trail, Failure> {
        self.monitor.check()?;
        let collection = self.collection;
        let query = Query::new(text, collection);
        let is_canon = |place| collection.tier(place) == Tier::Canon;
        let found = match self.hybrid.filter(|hybrid| hybrid.has_embedded_all()) {
            Some(hybrid) => hybrid.fused(collection, text, FURTHER_DEPTH, self.monitor)?,
            None => collection.search(&query, FURTHER, is_canon),
        };
        let mut trail = Trail::default();
        for place in
            found.into_iter().map(|(place, _)| place).filter(|&place| is_canon(place)).take(FURTHER)
        {
            let quote = query.quote(&collection.passage(place).text);
            if !quote.is_empty() {
                trail.add(place, Evidence::new(collection, place, quote, Round::Question));
            }
        }
        Ok(trail)
    }
}
