//! What a field of a record is for, told by its name.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use super::markup::{listed, pattern};
use super::split::ends_sentence;

const KEYS: &str = "id key keys uid guid stringid textid lineid contentuid tuid resname";
const TITLES: &str = "title name displayname heading subject";
const TOPICS: &str = "category topic quest chapter";
const SPEAKERS: &str = "speaker speakername character charactername actor npc who author sender";
/// The names under which a string table keeps the one text of an entry.
const MESSAGES: &str = "text str string value message defaultmessage defaulttext sourcestring \
    sourcetext translation";
const TEXTS: &str = "texts line lines body content description desc dialogue dialog quote lore \
    flavor flavour flavortext flavourtext caption subtitle note notes seg femaletext";
const TRANSLATED: &str = "source target sourcestring sourcetext translation defaultmessage";
const SETTINGS: &str = "ctxt context lang language locale space version encoding datatype state \
    translatable formatted mimetype";
/// A name that ends in one of these holds notes.
const NOTE_ENDINGS: &str = "comment comments commentary annotation annotations todo fixme";
/// So does a name that ends in one of these, after one of [`MAKERS`].
const REMARKS: &str = "note notes remark remarks hint hints info description context instruction \
    instructions";
const MAKERS: &str = "translator translators translation loc localization localisation dev \
    developer developers design designer writer writers editor internal vo voice acting audio qa";
/// Beside a text, a name that starts with one of these holds notes, as `Writer intent` does.
const AUTHORS: &str = "writer writers translator translators dev designer editor internal qa";
const LANGUAGE_NAMES: &str = "english vietnamese french german spanish italian portuguese \
    russian polish turkish japanese korean chinese dutch czech ukrainian thai arabic \
    indonesian swedish hungarian deutsch italiano polski";

/// `en`, `pt_BR` or `French(fr)`.
static LOCALE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:^|\()(?:en|vi|fr|de|es|it|pt|ru|pl|tr|ja|ko|zh|nl|cs|uk)(?:[-_]?[a-z]{2}|[-_][a-z]{4}\))?\)?$",
    )
});
static NAME_WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Lu}?\p{Ll}+|\p{Lu}+"));
/// `snake_case`, `dotted.path`, `some/file.png`, `mod:item`, `#ff00ff` or a GUID.
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:[A-Za-z0-9]+(?:_+[A-Za-z0-9]+)+|[\w/\\:-]+(?:\.[A-Za-z][\w/-]+)+|[a-z_]+:[a-z_/]+|#[[:xdigit:]]{3,8}|\{?[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\}?)$",
    )
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    Key,
    Title,
    /// Names a group of texts, and serves as their title where there is no other.
    Topic,
    /// A topic that is a scene of the story.
    Scene,
    Speaker,
    Text,
    /// Its value is not shown to players, but it may wrap records that are.
    Setting,
    /// Written for the game's makers. Nothing inside it is read.
    Note,
    Other,
}

impl Role {
    pub(super) fn of(name: &str) -> Self {
        if is_note(name) {
            return Self::Note;
        }
        let roles = [
            (MESSAGES, Self::Text),
            (TEXTS, Self::Text),
            (KEYS, Self::Key),
            (TITLES, Self::Title),
            (TOPICS, Self::Topic),
            ("scene", Self::Scene),
            (SPEAKERS, Self::Speaker),
            (SETTINGS, Self::Setting),
        ];
        let letters = letters_of(name);
        match roles.iter().find(|(names, _)| listed(names, &letters)) {
            Some((_, role)) => *role,
            None if is_language(name) => Self::Text,
            None => Self::Other,
        }
    }

    pub(super) fn is_read(self) -> bool {
        !matches!(self, Self::Setting | Self::Note)
    }
}

/// A name in lower case, without its punctuation.
fn letters_of(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn words_of(name: &str) -> Vec<String> {
    NAME_WORD.find_iter(name).map(|word| word.as_str().to_lowercase()).collect()
}

fn last_word(name: &str) -> Option<String> {
    NAME_WORD.find_iter(name).last().map(|word| word.as_str().to_lowercase())
}

/// Whether a field shows that its record is from a table for translators.
pub(super) fn is_for_translation(name: &str) -> bool {
    is_language(name) || listed(TRANSLATED, &letters_of(name))
}

/// Whether a field beside a language's column may be a note under a name that is not known.
pub(super) fn may_be_note(name: &str, role: Role) -> bool {
    let names_text =
        |word: String| [MESSAGES, TEXTS, TRANSLATED].iter().any(|names| listed(names, &word));
    role == Role::Other && name.is_ascii() && !words_of(name).into_iter().any(names_text)
}

fn is_note(name: &str) -> bool {
    if name.starts_with("//") || matches!(name, "$schema" | "#" | "placeholders") {
        return true;
    }
    let words = words_of(name);
    let Some((last, before)) = words.split_last() else { return false };
    let is_for_makers = name.starts_with(['_', '#'])
        || name.contains("__")
        || before.iter().any(|word| listed(MAKERS, word));
    // As in `Notes for translators`, and in `Comment (en)`, which would pass for a language.
    let is_for_a_language = listed("comment comments note notes", &words[0]) && is_language(last);
    let opens_as_note = is_for_a_language || (listed(REMARKS, &words[0]) && listed(MAKERS, last));
    listed(NOTE_ENDINGS, last)
        || (last == "context" && !before.is_empty())
        || opens_as_note
        || (is_for_makers && listed(REMARKS, last))
}

fn is_language(name: &str) -> bool {
    // "deck" and "item" would pass for a language and a country.
    let is_plain_word = name.len() == 4 && name.chars().skip(2).all(char::is_lowercase);
    (LOCALE.is_match(name.trim()) && !is_plain_word)
        || name
            .split([' ', '(', '['])
            .next()
            .is_some_and(|first| listed(LANGUAGE_NAMES, &first.to_lowercase()))
}

/// What the names in a record say of its `notes` and its `description`. Either is the game's text
/// in an item or a quest, and a note to translators beside the text of a string table.
#[derive(Default)]
pub(super) struct Neighbours {
    has_title: bool,
    has_text: bool,
    has_message: bool,
    names: HashSet<String>,
}

impl Neighbours {
    pub(super) fn add(&mut self, name: &str, role: Role) {
        self.names.insert(letters_of(name));
        self.has_title |= role == Role::Title;
        self.has_text |= last_word(name).is_some_and(|word| listed("text dialogue", &word));
        if role == Role::Text {
            let letters = letters_of(name);
            self.has_text |= !listed("note notes", &letters);
            self.has_message |= listed(MESSAGES, &letters) || is_language(name);
        }
    }

    pub(super) fn makes_a_note_of(&self, name: &str) -> bool {
        let words = words_of(name);
        let Some((last, before)) = words.split_last() else { return false };
        let is_remark = listed("note notes remark remarks memo direction directions", last);
        // As `intro_note` is of `intro`.
        if is_remark && !before.is_empty() && self.names.contains(&before.concat()) {
            return true;
        }
        if !self.has_text {
            return false;
        }
        let is_by_a_maker = before.first().is_some_and(|first| listed(AUTHORS, first))
            && Role::of(last) == Role::Other;
        let explanations =
            "description desc info instruction instructions meaning usage explanation guidance";
        is_remark
            || is_by_a_maker
            || (self.has_message && !self.has_title && listed(explanations, &letters_of(name)))
    }
}

pub(super) fn is_identifier(value: &str) -> bool {
    IDENTIFIER.is_match(value)
}

pub(super) fn is_prose(value: &str) -> bool {
    let words = value.split_whitespace().take(6).count();
    words > 5 || (words > 1 && ends_sentence(value)) || value.len() > 60
}
