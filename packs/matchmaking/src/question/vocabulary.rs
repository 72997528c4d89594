//! The phrases by which a question is understood. They are all in the catalogue.

use std::cmp::Reverse;

use questline_messages::{Language, Words as Phrases, language, messages};

use super::plan::Metric;
use super::words::Words;

messages!(mod list = "question_words");

pub(super) const ARM: &str = "arm";
pub(crate) const PATCH: &str = "patch";
pub(super) const REGION: &str = "region";
pub(super) const MODE: &str = "mode";
pub(super) const PLATFORM: &str = "platform";
pub(crate) const MAP: &str = "map";
pub(crate) const HERO: &str = "hero";

/// What a phrase tells of the question.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cue {
    /// Nothing.
    Ordinary,
    /// It asks for an audit in general.
    Audit,
    /// It is about matchmaking.
    Subject,
    Metric(Metric),
    /// It is about something that an audit does not measure.
    Unmeasured,
    BySkill,
    ByHour,
    ByMonth,
    /// A player's name may follow.
    Player,
    /// A field of the canonical log.
    Field(&'static str),
    /// A value that this field often has.
    Usual(&'static str),
    /// The group that another is held against.
    Baseline,
    Compare,
    /// Something that the studio changed, such as "the update".
    Event,
    /// Such as "we changed". The words after it say what was changed.
    Acted,
    /// Such as "improve", which may be a wish as well as a fact.
    Change,
    /// Such as "improved", which is about the past.
    Changed,
    Trend,
    /// Such as "did".
    Past,
    Now,
    Except,
    Since,
    After,
    Before,
    Until,
    Last,
    Of,
    Unit(Unit),
    /// From 1.
    Month(u32),
}

/// What a phrase may tell besides its cue.
#[derive(Debug, Clone, Copy)]
pub(super) enum Hint {
    /// Such as "longer".
    Comparative,
    /// Such as "good", which asks for the verdict when no metric is named.
    General,
    /// A name for the matchmaker or its log.
    Matchmaker,
    /// Such as "not", which leaves out a group or a date that follows it at once.
    Negating,
    /// Such as "which", which asks for one group among many.
    Choosing,
    /// Such as "at", after which a word is not a player's name.
    BeforeNoName,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Day,
    Week,
    Month,
    Year,
}

/// Of two phrases with the same words, the one listed first is taken.
const CUES: &[(Cue, Phrases)] = &[
    (Cue::Metric(Metric::Fairness), list::FAIRNESS),
    (Cue::Metric(Metric::LobbySpread), list::LOBBY_SPREAD),
    (Cue::Metric(Metric::Wait), list::WAIT),
    (Cue::Metric(Metric::Quitting), list::QUITTING),
    (Cue::Metric(Metric::Returning), list::RETURNING),
    (Cue::Metric(Metric::Smurfs), list::SMURFS),
    (Cue::Metric(Metric::WinTrading), list::WIN_TRADING),
    (Cue::Metric(Metric::Deranking), list::DERANKING),
    (Cue::Metric(Metric::Rating), list::RATING),
    (Cue::Metric(Metric::Drift), list::DRIFT),
    (Cue::Metric(Metric::Premades), list::PREMADES),
    (Cue::Metric(Metric::Sides), list::SIDES),
    (Cue::Metric(Metric::Effects), list::EFFECTS),
    (Cue::Metric(Metric::Newcomers), list::NEWCOMERS),
    (Cue::Metric(Metric::Winning), list::WINNING),
    (Cue::Metric(Metric::BestPlayers), list::BEST_PLAYERS),
    (Cue::Metric(Metric::Upsets), list::UPSETS),
    (Cue::Metric(Metric::Count), list::COUNT),
    (Cue::Metric(Metric::Advice), list::ADVICE),
    (Cue::Metric(Metric::Risks), list::RISKS),
    (Cue::Audit, list::AUDIT),
    (Cue::Subject, list::MATCHMAKER),
    (Cue::Subject, list::SUBJECT),
    (Cue::Unmeasured, list::UNMEASURED),
    (Cue::BySkill, list::BY_SKILL),
    (Cue::ByHour, list::BY_HOUR),
    (Cue::ByMonth, list::BY_MONTH),
    (Cue::Player, list::PLAYER),
    (Cue::Field(REGION), list::REGION),
    (Cue::Field(MODE), list::MODE),
    (Cue::Field(PLATFORM), list::PLATFORM),
    (Cue::Field(PATCH), list::PATCH),
    (Cue::Field(ARM), list::ARM),
    (Cue::Field(MAP), list::MAP),
    (Cue::Field(HERO), list::HERO),
    (Cue::Field("role"), list::ROLE),
    (Cue::Usual(REGION), list::USUAL_REGIONS),
    (Cue::Usual(PLATFORM), list::USUAL_PLATFORMS),
    (Cue::Usual(MODE), list::USUAL_MODES),
    (Cue::Baseline, list::BASELINE),
    (Cue::Compare, list::COMPARE),
    (Cue::Event, list::EVENT),
    (Cue::Acted, list::ACTED),
    (Cue::Change, list::CHANGE),
    (Cue::Changed, list::CHANGED),
    (Cue::Trend, list::TREND),
    (Cue::Past, list::PAST),
    (Cue::Now, list::NOW),
    (Cue::Except, list::EXCEPT),
    (Cue::Since, list::SINCE),
    (Cue::After, list::AFTER),
    (Cue::Before, list::BEFORE),
    (Cue::Until, list::UNTIL),
    (Cue::Unit(Unit::Day), list::DAY),
    (Cue::Unit(Unit::Week), list::WEEK),
    (Cue::Unit(Unit::Month), list::MONTH),
    (Cue::Unit(Unit::Year), list::YEAR),
    (Cue::Ordinary, list::ORDINARY),
    (Cue::Ordinary, list::GENERAL),
    (Cue::Last, list::LAST),
    (Cue::Of, list::OF),
];

struct Phrase {
    text: &'static str,
    words: Vec<String>,
    cue: Cue,
    /// The catalogue's entry, which holds the other names for the same thing.
    entry: &'static str,
}

/// The phrases of one language, and English ones too, since jargon is seldom translated.
pub(super) struct Vocabulary {
    language: Language,
    phrases: Vec<Phrase>,
}

impl Vocabulary {
    pub(super) fn of(language: Language) -> Self {
        let mut vocabulary = Self { language, phrases: Vec::new() };
        for (month, entry) in (1..).zip(list::MONTHS.of(language)) {
            vocabulary.add(Cue::Month(month), entry);
        }
        vocabulary.add_lists(language);
        if language != Language::En {
            vocabulary.add_lists(Language::En);
        }
        vocabulary
    }

    fn add_lists(&mut self, language: Language) {
        for (cue, entries) in CUES {
            for entry in entries.of(language) {
                self.add(*cue, entry);
            }
        }
    }

    fn add(&mut self, cue: Cue, entry: &'static str) {
        let phrase = |text| Phrase { text, words: language::words(text), cue, entry };
        self.phrases.extend(entry.split('|').map(phrase));
    }

    fn longest_at(&self, words: &Words, start: usize, cue: Option<Cue>) -> Option<&Phrase> {
        let wanted = self.phrases.iter().filter(|phrase| cue.is_none_or(|cue| phrase.cue == cue));
        let here = wanted.filter(|phrase| {
            words.has_form_at(start, &phrase.words) && words.has_marks_of(start, phrase.text)
        });
        // A word typed with no diacritics is first taken for the word that has none.
        here.min_by_key(|phrase| {
            let typed = words.typed(start..start + phrase.words.len());
            (Reverse(phrase.words.len()), typed.is_ascii() != phrase.text.is_ascii())
        })
    }

    /// The longest phrase that starts at this word, and the index of the word after it.
    pub(super) fn cue_at(&self, words: &Words, start: usize) -> Option<(Cue, usize)> {
        let phrase = self.longest_at(words, start, None)?;
        Some((phrase.cue, start + phrase.words.len()))
    }

    /// The index after a phrase with this cue, if one starts at this word.
    pub(super) fn end_of(&self, cue: Cue, words: &Words, start: usize) -> Option<usize> {
        Some(start + self.longest_at(words, start, Some(cue))?.words.len())
    }

    pub(super) fn is_ordinary(&self, words: &Words, start: usize) -> bool {
        self.end_of(Cue::Ordinary, words, start).is_some()
    }

    /// Every name for the thing that starts at this word.
    pub(super) fn other_names(&self, words: &Words, start: usize) -> Vec<Vec<String>> {
        let entry = self.longest_at(words, start, None).map_or("", |phrase| phrase.entry);
        entry.split('|').map(language::words).collect()
    }

    pub(super) fn is_baseline(&self, value: &str) -> bool {
        self.end_of(Cue::Baseline, &Words::of(value), 0).is_some()
    }

    /// Whether the whole of `typed` is a phrase that gives this hint.
    pub(super) fn hints(&self, hint: Hint, typed: &str) -> bool {
        let entries = match hint {
            Hint::Comparative => list::COMPARATIVE,
            Hint::General => list::GENERAL,
            Hint::Matchmaker => list::MATCHMAKER,
            Hint::Negating => list::NEGATING,
            Hint::Choosing => list::CHOOSING,
            Hint::BeforeNoName => list::BEFORE_NO_NAME,
        };
        let words = Words::of(typed);
        let entries = entries.of(self.language).iter().chain(entries.of(Language::En));
        entries.flat_map(|entry| entry.split('|')).any(|text| {
            let phrase = language::words(text);
            phrase.len() == words.len()
                && words.has_form_at(0, &phrase)
                && words.has_marks_of(0, text)
        })
    }

    /// A small number that is written as a word.
    pub(super) fn number_named(&self, word: &str) -> Option<u32> {
        let mut names = (1..).zip(list::NUMBERS.of(self.language));
        names.find(|(_, name)| language::words(name) == [word]).map(|(number, _)| number)
    }

    pub(super) fn writes_day_first(&self) -> bool {
        list::DATE_ORDER.of(self.language) == ["day first"]
    }
}
