//! The search: the question's words, then the names that they turn up, then whatever might speak against it.

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;
use questline_messages::language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cues::lists::{OPPOSITES, REVERSALS};
use super::evidence::{Evidence, Round};
use super::{stances, wording};
use crate::retrieval::{Collection, Hybrid, Place, Query, Scored};
use crate::text::terms::{stem, terms};
use crate::text::{lower, words};
use crate::tier::Tier;

/// How many passages the first round gives, and how many of them come before any other round's.
const FIRST_ROUND: usize = 16;
pub(super) const LEADING: usize = 12;
const LATER_ROUND: usize = 4;
/// Each tier gets a few places, so that a large one cannot hide the others.
const EACH_TIER: usize = 3;
const NAMES_FOLLOWED: usize = 3;
/// How many of the passages closest to a statement are read for its very words.
const READ_FOR_WORDING: usize = 1_000;

/// One search, as the report accounts for it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Search {
    pub round: Round,
    pub query: String,
    /// The passages that it added to the evidence.
    pub added: usize,
}

pub(super) struct Find {
    pub place: Place,
    pub round: Round,
    /// Picks its quote.
    pub query: Query,
}

pub(super) struct Rounds<'a> {
    collection: &'a Collection,
    hybrid: Option<&'a Hybrid>,
    monitor: &'a dyn Monitor,
    pub finds: Vec<Find>,
    pub searches: Vec<Search>,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(
        collection: &'a Collection,
        hybrid: Option<&'a Hybrid>,
        monitor: &'a dyn Monitor,
    ) -> Self {
        Self { collection, hybrid, monitor, finds: Vec::new(), searches: Vec::new() }
    }

    fn is_new(&self, place: Place) -> bool {
        self.finds.iter().all(|find| find.place != place)
    }

    fn record(
        &mut self,
        round: Round,
        text: String,
        query: &Query,
        found: Vec<Scored>,
    ) -> Result<(), Failure> {
        let before = self.finds.len();
        for (place, _) in found {
            if self.is_new(place) {
                self.finds.push(Find { place, round, query: query.clone() });
            }
        }
        self.searches.push(Search { round, query: text, added: self.finds.len() - before });
        Ok(self.monitor.check()?)
    }

    pub(super) fn ask(&mut self, text: &str) -> Result<(), Failure> {
        let collection = self.collection;
        let query = Query::new(text, collection);
        let mut found = match self.hybrid {
            Some(hybrid) => hybrid.search(collection, text, FIRST_ROUND, self.monitor)?,
            None => collection.search(&query, FIRST_ROUND, |_| true),
        };
        for tier in Tier::ALL {
            found.extend(
                collection.search(&query, EACH_TIER, |place| collection.tier(place) == tier),
            );
        }
        self.record(Round::Question, text.to_owned(), &query, found)
    }

    /// A short search for a rival theory, or for what a cipher says.
    pub(super) fn also_ask(&mut self, round: Round, text: &str) -> Result<(), Failure> {
        let query = Query::new(text, self.collection);
        let found = self.collection.search(&query, LATER_ROUND, |_| true);
        self.record(round, text.to_owned(), &query, found)
    }

    /// The names in the leading quotes that the question does not use, most prominent first.
    pub(super) fn new_names(&self, question: &str, readings: &[&'a str]) -> Vec<&'a str> {
        let collection = self.collection;
        let asked = terms(question);
        let leading = self.finds.iter().take(LEADING / 2);
        let quotes = leading.map(|find| find.query.quote(&collection.passage(find.place).text));
        let mut names: Vec<(&str, f32)> = Vec::new();
        let decoded = readings.iter().map(|reading| collection.names_in_any_case(reading));
        for (rank, found) in
            decoded.chain(quotes.map(|quote| collection.names_in(quote))).enumerate()
        {
            for name in found {
                let weight = 1.0 / (rank + 2) as f32;
                match names.iter_mut().find(|known| known.0 == name) {
                    Some(known) => known.1 += weight,
                    None => names.push((name, weight)),
                }
            }
        }
        names.retain(|(name, _)| !terms(name).iter().any(|term| asked.contains(term)));
        names.sort_by(|a, b| b.1.total_cmp(&a.1));
        names.into_iter().map(|(name, _)| name).collect()
    }

    pub(super) fn follow(&mut self, question: &str, names: &[&str]) -> Result<(), Failure> {
        for name in names.iter().take(NAMES_FOLLOWED) {
            let mut query = Query::new(name, self.collection);
            let mentions = self.collection.scores(&query);
            query.add(question, 0.5, self.collection);
            let found = self
                .collection
                .search(&query, 2, |place| mentions[place] > 0.0 && self.is_new(place));
            self.record(Round::Names, (*name).to_owned(), &query, found)?;
        }
        Ok(())
    }

    /// Looks for reversals and opposites beside the question's names, and beside the passages that led.
    pub(super) fn counter(&mut self, question: &str, followed: &[&str]) -> Result<(), Failure> {
        let collection = self.collection;
        let mut names = collection.names_in(question);
        names.extend(followed.iter().take(NAMES_FOLLOWED));
        let subject = if names.is_empty() { question.to_owned() } else { names.join(" ") };
        let cues = opposites(question)
            .chain(REVERSALS.all().iter().copied())
            .collect::<Vec<_>>()
            .join(" ");
        let mut query = Query::new(&subject, collection);
        let mut on_subject: Vec<_> =
            collection.scores(&query).into_iter().map(|score| score > 0.0).collect();
        for find in self.finds.iter().take(LATER_ROUND) {
            collection.neighbours(find.place).for_each(|place| on_subject[place] = true);
        }
        let reverses = collection.scores(&Query::new(&cues, collection));
        opposites(question).for_each(|opposite| query.add(opposite, 1.0, collection));
        query.add(question, 0.6, collection);
        query.add(&cues, 0.4, collection);
        let is_wanted = |place| on_subject[place] && reverses[place] > 0.0 && self.is_new(place);
        let found = collection.search(&query, LATER_ROUND, is_wanted);
        // The report lists only the cues of the question's own language.
        let own_cues = REVERSALS.of(language::detect(question)).iter().copied();
        let listed: Vec<_> = opposites(question).chain(own_cues).collect();
        self.record(Round::Counter, format!("{subject} + {}", listed.join(" ")), &query, found)
    }

    /// Finds each tier's first statement and first denial, so that many repeats of one cannot hide the other.
    pub(super) fn verbatim(&mut self, statement: &str) -> Result<(), Failure> {
        let collection = self.collection;
        let stance_in = wording::finder(statement);
        let query = Query::new(statement, collection);

        let mut seen = Vec::new();
        let mut found = Vec::new();
        for (place, score) in collection.closest(&query, READ_FOR_WORDING) {
            let text = &collection.passage(place).text;
            let tier = collection.tier(place);
            if stance_in(text).is_none_or(|stance| seen.contains(&(tier, stance))) {
                continue;
            }
            let item = Evidence::new(collection, place, query.quote(text), Round::Counter);
            let judged = stances::judge(statement, &[item], None)?;
            seen.extend(judged.iter().map(|judgement| (tier, judgement.stance)));
            if !judged.is_empty() && self.is_new(place) {
                found.push((place, score));
            }
        }
        match found.is_empty() {
            true => Ok(self.monitor.check()?),
            false => self.record(Round::Counter, statement.to_owned(), &query, found),
        }
    }
}

pub(super) fn opposites(text: &str) -> impl Iterator<Item = &'static str> {
    let stems: Vec<_> = words(text).map(|word| stem(&lower(word))).collect();
    let pairs = OPPOSITES.all().iter().filter_map(|pair| pair.split_once(' '));
    pairs
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .filter(move |(own, _)| stems.contains(&stem(own)))
        .map(|pair| pair.1)
}
