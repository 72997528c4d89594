//! Cuts a question into terms: dates, the log's own names, known phrases, and words that are none of these.

use chrono::NaiveDate;
use questline_messages::language;

use super::contents::{Contents, LABEL_FIELDS};
use super::dates::DateReader;
use super::period::Period;
use super::plan::Metric;
use super::vocabulary::{ARM, Cue, Hint, PATCH, Vocabulary};
use super::words::Words;

/// A run of words with one meaning.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Term<'a> {
    pub meaning: Meaning,
    /// As the user typed it.
    pub typed: &'a str,
}

impl Term<'_> {
    pub(super) fn is_unknown(&self) -> bool {
        self.meaning == Meaning::Unknown
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Meaning {
    Cue(Cue),
    Date(Period),
    /// A column, which the log may lack.
    Field(String),
    /// A column's value, which the log may lack.
    Value {
        field: String,
        value: String,
    },
    Player(String),
    Unknown,
}

/// Something of the log's that the question holds, with its words.
struct Name {
    words: Vec<String>,
    text: String,
    meaning: Meaning,
}

struct Cutter<'a, 'c> {
    words: &'c Words<'a>,
    vocabulary: &'c Vocabulary,
    contents: &'c Contents<'c>,
    names: Vec<Name>,
    terms: Vec<Term<'a>>,
}

pub(super) fn cut<'a>(
    question: &'a str,
    vocabulary: &Vocabulary,
    contents: &Contents,
) -> Vec<Term<'a>> {
    let words = Words::of(question);
    let any_day = Period { first: NaiveDate::default(), last: NaiveDate::default() };
    let dates = DateReader { words: &words, vocabulary, log: contents.days.unwrap_or(any_day) };
    let names = names_in(&words, contents);
    let mut cutter = Cutter { words: &words, vocabulary, contents, names, terms: Vec::new() };
    let mut ends_clause = Vec::new();
    let mut start = 0;
    while start < words.len() {
        let date = dates.read(start).map(|(period, end)| (Meaning::Date(period), end));
        // Of equal lengths, the last one wins.
        let readings = [cutter.cue_at(start), date, cutter.name_at(start)];
        let longest = readings.into_iter().flatten().max_by_key(|(_, end)| *end);
        let (meaning, end) = cutter.whole_word(start, longest);
        cutter.terms.push(Term { meaning, typed: words.typed(start..end) });
        ends_clause.push(words.gap_after(end - 1).contains(['.', ',', ';', ':', '\u{2014}']));
        start = end;
    }
    let mut terms = cutter.terms;
    for index in 0..terms.len() {
        if terms[index].meaning == Meaning::Cue(Cue::Acted) {
            pass_over_description(&mut terms[index..], &ends_clause[index..]);
        }
    }
    terms
}

/// In "we changed the rating system on March 1", the rating system is what was changed, and not what is asked about.
fn pass_over_description(terms: &mut [Term], ends_clause: &[bool]) {
    terms[0].meaning = Meaning::Cue(Cue::Event);
    let is_date = |term: &Term| matches!(term.meaning, Meaning::Date(_));
    let Some(last) = (0..terms.len()).find(|&index| ends_clause[index] || is_date(&terms[index]))
    else {
        return;
    };
    for term in &mut terms[1..=last] {
        let describes = match &term.meaning {
            Meaning::Cue(cue) => {
                matches!(cue, Cue::Metric(_) | Cue::Unmeasured | Cue::BySkill | Cue::Baseline)
            }
            Meaning::Field(field) => field != ARM && field != PATCH,
            // A capital may start the name of a group that the log lacks.
            Meaning::Unknown => !term.typed.starts_with(char::is_uppercase),
            _ => false,
        };
        if describes {
            term.meaning = Meaning::Cue(Cue::Ordinary);
        }
    }
}

fn names_in(words: &Words, contents: &Contents) -> Vec<Name> {
    let mut names = Vec::new();
    let mut add = |text: &str, meaning: &dyn Fn() -> Meaning| {
        if words.holds(text) {
            names.push(Name {
                words: language::words(text),
                text: text.into(),
                meaning: meaning(),
            });
        }
    };
    for id in 0..contents.players.len() as u32 {
        let player = contents.players.name(id);
        add(player, &|| Meaning::Player(player.to_owned()));
    }
    for column in &contents.columns {
        for value in &column.values {
            add(value, &|| Meaning::Value { field: column.name.clone(), value: value.clone() });
        }
    }
    names
}

impl Cutter<'_, '_> {
    fn cue_at(&self, start: usize) -> Option<(Meaning, usize)> {
        let known = self.vocabulary.cue_at(self.words, start).map(|(cue, end)| match cue {
            Cue::Field(field) => (Meaning::Field(field.to_owned()), end),
            Cue::Usual(field) => (self.usual_value(field, start, end), end),
            // On their own, outside a date, these say nothing that can be used.
            Cue::Unit(_) => (Meaning::Unknown, end),
            Cue::Month(_) | Cue::Last | Cue::Of => (Meaning::Cue(Cue::Ordinary), end),
            _ => (Meaning::Cue(cue), end),
        });
        let column = self.contents.columns.iter().find_map(|column| {
            let name = language::words(&column.name);
            let found = (Meaning::Field(column.name.clone()), start + name.len());
            self.words.has_form_at(start, &name).then_some(found)
        });
        // "League" and "tier" mean the log's own column where it has one. Of equal lengths, the last one wins.
        let is_loose = matches!(known, Some((Meaning::Cue(Cue::Subject | Cue::BySkill), _)));
        let readings = if is_loose { [known, column] } else { [column, known] };
        readings.into_iter().flatten().max_by_key(|(_, end)| *end)
    }

    /// The log's own name for a well-known value, or else the value as it was typed.
    fn usual_value(&self, field: &str, start: usize, end: usize) -> Meaning {
        let other_names = self.vocabulary.other_names(self.words, start);
        let mut values = self.contents.values(field).iter();
        let logged = values.find(|value| other_names.contains(&language::words(value)));
        let value = logged.map_or(self.words.typed(start..end), String::as_str);
        Meaning::Value { field: field.to_owned(), value: value.to_owned() }
    }

    fn name_at(&self, start: usize) -> Option<(Meaning, usize)> {
        let here = self.names.iter().filter(|name| self.words.has_at(start, &name.words));
        let meant =
            here.filter(|name| self.is_introduced(name, start) || self.is_distinct(name, start));
        let best = meant.max_by_key(|name| {
            let is_exact = self.words.typed(start..start + name.words.len()) == name.text;
            // In a football log, Brazil is a team before it is a value of the column of host countries.
            let is_main = match &name.meaning {
                Meaning::Value { field, .. } => LABEL_FIELDS.contains(&field.as_str()),
                _ => true,
            };
            (name.words.len(), self.is_introduced(name, start), is_exact, is_main)
        })?;
        Some((best.meaning.clone(), start + best.words.len()))
    }

    /// Whether the words around say what it is: "arm A", "the top role", "player 1234", or "and B" after "arm A".
    fn is_introduced(&self, name: &Name, start: usize) -> bool {
        let previous = self.terms.last().map(|term| &term.meaning);
        let Meaning::Value { field, .. } = &name.meaning else {
            // "Players wait" does not name a player called wait.
            let is_word = self.vocabulary.cue_at(self.words, start).is_some();
            let is_capital = self.words.typed(start..start + 1).starts_with(char::is_uppercase);
            return previous == Some(&Meaning::Cue(Cue::Player)) && (is_capital || !is_word);
        };
        let its_field = Meaning::Field(field.clone());
        let next = self.cue_at(start + name.words.len()).map(|(meaning, _)| meaning);
        let is_listed = self.terms.iter().rev().take(2).any(
            |term| matches!(&term.meaning, Meaning::Value { field: earlier, .. } if earlier == field),
        );
        let is_beside = previous == Some(&its_field) || next == Some(its_field);
        (is_beside || is_listed) && self.is_name_like(name, start)
    }

    /// In "is a region unfair" and "players in Europe", the short words are not the arm A or the region IN.
    fn is_name_like(&self, name: &Name, start: usize) -> bool {
        let typed = self.words.typed(start..start + name.words.len());
        let follows_field =
            matches!(self.terms.last(), Some(Term { meaning: Meaning::Field(_), .. }));
        let is_capital = start > 0 && typed.starts_with(char::is_uppercase);
        let is_listed_letter = typed.len() == 1 && typed != "a";
        !self.vocabulary.is_ordinary(self.words, start)
            || name.words.len() > 1
            || is_capital
            || is_listed_letter
            || (follows_field && (typed == name.text || typed.len() == 1))
    }

    /// Whether it can only be meant as the log's name, and not as a number or a word of the language.
    fn is_distinct(&self, name: &Name, start: usize) -> bool {
        let end = start + name.words.len();
        let typed = self.words.typed(start..end);
        if name.words.len() == 1 && typed.parse::<f64>().is_ok() {
            return false;
        }
        let is_value = matches!(name.meaning, Meaning::Value { .. });
        // Among many players, one is sure to be called "night".
        let follows_article = (self.terms.last())
            .is_some_and(|term| self.vocabulary.hints(Hint::BeforeNoName, term.typed));
        if !is_value && follows_article && typed.chars().all(char::is_lowercase) {
            return false;
        }
        let is_abbreviation =
            typed.len() > 1 && typed == name.text && typed == typed.to_uppercase();
        // A mode may be called "normal". Shorter words mostly hold the sentence together.
        let is_kind_of_match = typed.len() > 3
            && matches!(&name.meaning, Meaning::Value { field, .. } if LABEL_FIELDS.contains(&field.as_str()));
        match self.vocabulary.cue_at(self.words, start) {
            None => true,
            Some((_, cue_end)) if cue_end < end => true,
            Some((Cue::Usual(_), _)) => true,
            Some((Cue::Subject | Cue::Baseline | Cue::Metric(Metric::Premades), _)) => is_value,
            Some((Cue::Ordinary, _)) => is_abbreviation || is_kind_of_match,
            Some(_) => false,
        }
    }

    /// `14.3` and `dark_knight` are each one word, even when a part of them means something alone.
    fn whole_word(&self, start: usize, reading: Option<(Meaning, usize)>) -> (Meaning, usize) {
        let is_joined = |index| matches!(self.words.gap_after(index), "_" | "." | "#");
        let mut end = match reading {
            Some((meaning, end)) if !is_joined(end - 1) => return (meaning, end),
            _ => start + 1,
        };
        let is_number = |index| self.words.get(index).parse::<u32>().is_ok();
        let joins_numbers = |index| {
            is_number(index)
                && is_number(index + 1)
                && matches!(self.words.gap_after(index), "/" | "-")
        };
        while is_joined(end - 1) || joins_numbers(end - 1) {
            end += 1;
        }
        (Meaning::Unknown, end)
    }
}
