//! Look-ups in an uploaded corpus, which an inspection answers without a report.

use questline_ciphers::{Request, Step, decode};
use questline_core::context::StepContext;
use questline_core::inspection::{Inspection, Lookup, LookupItem};
use questline_core::outcome::{Cause, Failure};
use questline_core::request::Values;
use questline_messages::{Language, messages};
use questline_report::label_text;
use serde_json::Value;

use super::uploads::{open_collection, read_options};
use crate::index::IndexCache;
use crate::report::TIERS;
use crate::retrieval::{Collection, Hit, Phrase, Place, Query};
use crate::searcher::check_length;
use crate::text::names::words::page;
use crate::theory::page::{EntityPage, page as entity_page};
use crate::tier::Tier;

messages!(mod text = "lookups");

pub(crate) const SEARCH: &str = "search";
pub(crate) const PASSAGE: &str = "passage";
pub(crate) const ENTITY: &str = "entity";
pub(crate) const DECODE: &str = "decode";

const MOST_HITS: usize = 20;
/// On each side of a passage.
const NEIGHBOURS: usize = 3;
const MOST_LINKED_NAMES: usize = 5;
/// How many of the corpus's names are tried as a cipher's key.
const MOST_KEYS: usize = 200;

/// Answers the request's look-up. `None` when it has none.
pub(crate) fn answer(
    context: &mut StepContext,
    cache: &IndexCache,
) -> Result<Option<Inspection>, Failure> {
    let Some((input, value)) = asked(&context.run().spec.request.inputs)? else { return Ok(None) };
    let options = read_options(context)?;
    let collection = open_collection(context, &options, cache)?;
    if collection.files.is_empty() && input != DECODE {
        return Err(Failure::new(Cause::BadInput, format!("`{input}` needs a corpus")));
    }
    let reader = Reader { collection: &collection, language: context.language() };
    let lookup = match input {
        SEARCH => reader.search(&value),
        PASSAGE => reader.passage(&value),
        ENTITY => reader.entity(&value),
        _ => reader.decode(value)?,
    };
    Inspection::of_lookup(&lookup).map(Some)
}

fn asked(inputs: &Values) -> Result<Option<(&'static str, String)>, Failure> {
    let refused = |problem: String| Err(Failure::new(Cause::BadInput, problem));
    let given = [SEARCH, PASSAGE, ENTITY, DECODE].map(|name| Some((name, inputs.get(name)?)));
    let (name, value) = match given.into_iter().flatten().collect::<Vec<_>>()[..] {
        [] => return Ok(None),
        [one] => one,
        [(a, _), (b, _), ..] => return refused(format!("give `{a}` or `{b}`, not both")),
    };
    let value = match value {
        Value::String(text) if !text.trim().is_empty() => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => return refused(format!("`{name}` takes one text, which is not blank")),
    };
    if name != DECODE {
        check_length(&value)?;
    }
    Ok(Some((name, value)))
}

struct Reader<'a> {
    collection: &'a Collection,
    language: Language,
}

impl Reader<'_> {
    fn search(&self, query: &str) -> Lookup {
        let terms = Query::new(query, self.collection);
        let found = self.collection.search(&terms, MOST_HITS, |_| true);
        let item = |hit: &Hit| self.item(hit).highlighting(matching_words(query, &hit.quote));
        let items: Vec<_> = self.collection.hits(&terms, found).iter().map(item).collect();
        let heading = match items.len() {
            0 => text::NoHits { query: &query }.text(self.language),
            count => text::Hits { query: &query, count: &count }.text(self.language),
        };
        Lookup::new(heading, items)
    }

    fn whole(&self, place: Place) -> LookupItem {
        self.item(&Hit::new(self.collection, place, &self.collection.passage(place).text, 0.0))
    }

    fn passage(&self, address: &str) -> Lookup {
        let Self { collection, language } = *self;
        let is_wanted = |place: &Place| {
            let own = collection.passage(*place);
            address
                .strip_prefix(&own.id)
                .is_some_and(|rest| rest.is_empty() || address == with_source(&own.id, &own.source))
        };
        let places: Vec<_> = (0..collection.len()).filter(is_wanted).take(MOST_HITS).collect();
        let [place] = places[..] else {
            let heading = match places.len() {
                0 => text::NoPassage { id: &address }.text(language),
                _ => text::SeveralPassages { id: &address }.text(language),
            };
            return Lookup::new(
                heading,
                places.into_iter().map(|place| self.whole(place)).collect(),
            );
        };
        let own = collection.passage(place);
        let around = place.saturating_sub(NEIGHBOURS)..collection.len().min(place + NEIGHBOURS + 1);
        let in_same_file = around.filter(|other| collection.passage(*other).source == own.source);
        let item = |other| self.whole(other).highlighting((other == place).then_some(&own.text));
        Lookup::new(format!("{}, {}", own.source, own.location), in_same_file.map(item).collect())
    }

    fn entity(&self, name: &str) -> Lookup {
        let language = self.language;
        // A page fails only for a name that the corpus lacks.
        let Ok(found) = entity_page(self.collection, name) else {
            let advice = LookupItem::new(name, text::TRY_SEARCH.get(language)).link(
                text::SEARCH.get(language),
                SEARCH,
                name,
            );
            return Lookup::new(text::NoEntity { name: &name }.text(language), vec![advice]);
        };
        let quote = |title: String, hit: &Hit, name: &str| {
            let mut item = self.item(hit).highlighting(matching_words(name, &hit.quote));
            item.title = format!("{title} · {}", item.title);
            item
        };
        let mut items = vec![self.summary(&found)];
        let statement = |hit| quote(page::STATEMENTS.get(language).to_owned(), hit, &found.name);
        items.extend(found.statements.iter().map(statement));
        for relation in &found.relations {
            let title = format!("{} {}", page::RELATIONS.get(language), relation.name);
            items.extend(
                relation.quotes.iter().map(|hit| quote(title.clone(), hit, &relation.name)),
            );
        }
        for event in &found.timeline {
            let title = format!("{}: {}", page::TIMELINE.get(language), event.when);
            items.push(quote(title, &event.evidence, &event.when));
        }
        Lookup::new(found.name.clone(), items)
    }

    fn summary(&self, found: &EntityPage) -> LookupItem {
        let language = self.language;
        let counts = page::Counts { canon: &found.canon_passages, other: &found.other_passages };
        let mut lines = vec![counts.text(language)];
        if !found.aliases.is_empty() {
            lines.push(page::Aliases { names: &found.aliases.join(", ") }.text(language));
        }
        if !found.see_also.is_empty() {
            lines.push(page::SeeAlso { names: &found.see_also.join(", ") }.text(language));
        }
        let item =
            LookupItem::new(&found.name, lines.join("\n")).noting(page::CAVEAT.get(language));
        let item = item.link(text::SEARCH.get(language), SEARCH, &found.name);
        let names = found.see_also.iter().chain(found.relations.iter().map(|own| &own.name));
        names.fold(item, |item, name| item.link(name, ENTITY, name))
    }

    /// A quote with its place, and links to its passage and to the names in it.
    fn item(&self, hit: &Hit) -> LookupItem {
        let Self { collection, language } = *self;
        let heading = [&hit.speaker, &hit.title].into_iter().flatten().cloned().collect::<Vec<_>>();
        let title = if heading.is_empty() { hit.source.clone() } else { heading.join(", ") };
        let tier = Tier::parse(hit.tier)
            .map_or_else(|_| hit.tier.to_owned(), |tier| label_text(TIERS, &tier, language));
        let is_shared = collection.passages().filter(|own| own.id == hit.id).nth(1).is_some();
        let address = if is_shared { with_source(&hit.id, &hit.source) } else { hit.id.clone() };
        let item = LookupItem::new(title, &hit.quote)
            .noting(format!("{}, {} ({tier})", hit.source, hit.location))
            .link(text::IN_PLACE.get(language), PASSAGE, address);
        let names = collection.names_in(&hit.quote).into_iter().take(MOST_LINKED_NAMES);
        names.fold(item, |item, name| item.link(name, ENTITY, name))
    }

    fn decode(&self, ciphertext: String) -> Result<Lookup, Failure> {
        let language = self.language;
        let wordlist =
            self.collection.names().into_iter().take(MOST_KEYS).map(str::to_owned).collect();
        let request = Request { text: ciphertext, wordlist, ..Request::default() };
        let decoded = decode(&request).map_err(|error| Failure::new(Cause::BadInput, error))?;
        let Some(plaintext) = decoded.plaintext else {
            return Ok(Lookup::new(text::UNSOLVED.get(language), Vec::new()));
        };
        let mut reading = LookupItem::new(text::PLAINTEXT.get(language), &plaintext);
        if !decoded.unsure_words.is_empty() {
            reading = reading
                .noting(text::Unsure { words: &decoded.unsure_words.join(", ") }.text(language));
        }
        if !self.collection.files.is_empty() {
            reading = reading.link(text::SEARCH.get(language), SEARCH, &plaintext);
        }
        let layer = |Step { cipher, key, output }: &Step| {
            let title = match key {
                Some(key) => text::WithKey { cipher, key }.text(language),
                None => text::WithoutKey { cipher }.text(language),
            };
            LookupItem::new(title, output)
        };
        let items = [reading].into_iter().chain(decoded.steps.iter().map(layer));
        Ok(Lookup::new(text::SOLVED.get(language), items.collect()))
    }
}

/// How a link names a passage whose id another file uses too.
fn with_source(id: &str, source: &str) -> String {
    format!("{id} @ {source}")
}

/// The whole of `wanted` as `text` writes it, or else the longest of its words that is there.
fn matching_words<'t>(wanted: &str, text: &'t str) -> Option<&'t str> {
    let find = |words: &str| Some(Phrase::new(words)).filter(|phrase| phrase.len() > 0)?.find(text);
    let longest_word =
        || wanted.split_whitespace().filter_map(find).max_by_key(|bytes| bytes.len());
    Some(&text[find(wanted).or_else(longest_word)?])
}
