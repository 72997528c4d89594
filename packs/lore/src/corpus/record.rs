//! Finds the text, title and speaker among the named fields of a JSON, CSV or XML record.

use std::sync::LazyLock;

use regex::Regex;

use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::markup::{self, listed, pattern};
use super::prose::fact;
use super::split::ends_sentence;

const KEYS: &str = "id key uid guid stringid textid lineid contentuid tuid resname";
const TITLES: &str = "title name displayname heading subject";
/// These name a group of texts, and serve as the title where there is no other.
const TOPICS: &str = "category topic quest chapter scene";
const SPEAKERS: &str = "speaker speakername character charactername actor npc who author sender";
const TEXTS: &str = "text texts str string value line lines body content description desc dialogue \
    dialog message quote lore flavor flavour flavortext flavourtext caption subtitle note seg \
    defaulttext femaletext sourcestring translation en enus engb english vi vivn vietnamese";
/// Notes for tools and translators, which no player sees.
const UNSEEN: &str = "comment comments ctxt context lang language locale space version encoding \
    datatype state translatable formatted mimetype";

/// `snake_case`, `dotted.path`, `some/file.png`, `#ff00ff` or a GUID.
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:[A-Za-z0-9]+(?:_+[A-Za-z0-9]+)+|[\w/\\:-]+(?:\.[A-Za-z][\w/-]+)+|#[[:xdigit:]]{3,8}|\{?[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\}?)$",
    )
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    Key,
    Title,
    Topic,
    Speaker,
    Text,
    Unseen,
    Other,
}

impl Role {
    pub(super) fn of(name: &str) -> Self {
        if name.starts_with("//") || name == "$schema" {
            return Self::Unseen;
        }
        let letters = name.chars().filter(|c| c.is_alphanumeric());
        let name: String = letters.flat_map(char::to_lowercase).collect();
        let roles = [
            (TEXTS, Self::Text),
            (KEYS, Self::Key),
            (TITLES, Self::Title),
            (TOPICS, Self::Topic),
            (SPEAKERS, Self::Speaker),
            (UNSEEN, Self::Unseen),
        ];
        roles.iter().find(|(names, _)| listed(names, &name)).map_or(Self::Other, |role| role.1)
    }
}

pub(super) struct Field<'a> {
    name: &'a str,
    role: Role,
    value: String,
    location: String,
}

impl<'a> Field<'a> {
    pub(super) fn new(name: &'a str, role: Role, value: &str, location: String) -> Self {
        Self { name, role, value: markup::strip(value), location }
    }
}

pub(super) fn is_identifier(value: &str) -> bool {
    IDENTIFIER.is_match(value)
}

pub(super) fn is_prose(value: &str) -> bool {
    let words = value.split_whitespace().take(6).count();
    words > 5 || (words > 1 && ends_sentence(value)) || value.len() > 60
}

/// The fields that say what a record is, rather than hold its text.
struct LabelFields<'a> {
    key: Option<&'a Field<'a>>,
    /// The record's own name.
    name: Option<&'a Field<'a>>,
    /// Its name, or else its topic.
    title: Option<&'a Field<'a>>,
    speaker: Option<&'a Field<'a>>,
}

impl<'a> LabelFields<'a> {
    fn among(fields: &[&'a Field<'a>]) -> Self {
        // A sentence under a key such as "character" is a text in a string table, not a name.
        let first = |role| {
            let fits = |field: &Field| role == Role::Title || !is_prose(&field.value);
            fields.iter().copied().find(|field| field.role == role && fits(field))
        };
        let name = first(Role::Title);
        Self {
            key: first(Role::Key),
            name,
            title: name.or(first(Role::Topic)),
            speaker: first(Role::Speaker),
        }
    }

    fn all(&self) -> impl Iterator<Item = &'a Field<'a>> {
        [self.key, self.title, self.speaker].into_iter().flatten()
    }

    /// A label that the record lacks comes from the record around it.
    fn labels(&self, outer: &Labels) -> Labels {
        let mut labels = outer.clone();
        if let Some(key) = self.key {
            labels.key = Some(key.value.clone());
        }
        if let Some(title) = self.title {
            labels.title = Some(title.value.replace('_', " "));
        }
        if let Some(speaker) = self.speaker {
            labels.speaker = Some(speaker.value.clone());
        }
        labels
    }
}

/// Adds a record's texts, and its short fields as one passage of facts.
/// Returns the labels that the records inside it inherit.
pub(super) fn add(
    fields: &[Field],
    outer: &Labels,
    location: &str,
    out: &mut Collector,
) -> Result<Labels, ReadError> {
    let fields: Vec<&Field> = fields.iter().filter(|field| !field.value.is_empty()).collect();
    let own = LabelFields::among(&fields);
    let labels = own.labels(outer);
    let is_label = |field: &Field| own.all().any(|label| std::ptr::eq(label, field));
    let describes_something = own.all().next().is_some()
        || labels.title.is_some()
        || fields.iter().any(|field| field.role == Role::Text);

    let mut facts = Vec::new();
    let mut has_text = false;
    for field in fields.iter().filter(|field| !is_label(field) && field.role != Role::Unseen) {
        let is_number = field.value.parse::<f64>().is_ok();
        if field.role == Role::Text && !is_number || is_prose(&field.value) {
            out.add(&field.value, &labels, &field.location)?;
            has_text = true;
        } else if is_identifier(&field.value) || (is_number && labels.title.is_none()) {
            continue;
        } else if !describes_something {
            out.add(&field.value, &labels, &field.location)?;
        } else if own.name.is_some() || !listed("type kind class", &field.name.to_lowercase()) {
            facts.push(fact(field.name, &field.value));
        }
    }
    if let Some(name) = own.name.filter(|name| !is_identifier(&name.value)) {
        let is_only_text = !has_text && is_prose(&name.value);
        if is_only_text || !facts.is_empty() {
            facts.insert(0, fact(name.name, &name.value));
        }
    }
    out.add(&facts.join("\n"), &labels, location)?;
    Ok(labels)
}
