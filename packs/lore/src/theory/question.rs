//! What a question asks: a theory to test, a person to find, or something open.

use std::sync::LazyLock;

use questline_messages::{Words, messages};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::text::lexicon::{AUXILIARY, PREPOSITION, WordList, any_of};
use crate::text::sentences::sentences;
use crate::text::{lower, spaced, words};

messages!(mod lists = "questions");

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Question {
    /// Without the words that only frame it.
    pub text: String,
    pub kind: Kind,
    /// The sentence that asks.
    pub sentence: String,
}

/// The kind of answer that an open question asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asked {
    Person,
    Place,
    Number,
    Time,
    Reason,
    Thing,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Kind {
    /// One statement, or several to choose between.
    Theories(Vec<String>),
    /// What someone did: a name before it makes a statement.
    Who(String),
    Open,
}

static OPENER: WordList = WordList::new(lists::OPENER);
static DETERMINER: WordList = WordList::new(lists::DETERMINER);
static MODIFIER: WordList = WordList::new(lists::MODIFIER);

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Words around a theory that are no part of it.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    let label = any_of(lists::frame::LABEL);
    let opening = any_of(lists::frame::OPENING);
    pattern(&format!(r"(?i)^(?:{label}\s*[:,]|{opening}\s)\s*"))
});
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?i){}\s*\?$", any_of(lists::frame::ENDING))));
static OPEN_ANYWHERE: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?i)\b{}\b", any_of(lists::OPEN_ANYWHERE))));
static VERSUS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i),? (?:vs\.?|versus) "));
static EITHER_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"\p{Lu}[\p{L}'’-]*(?: \p{Lu}[\p{L}'’-]*)*";
    pattern(&format!("({name}) {} ({name})", any_of(lists::OR)))
});

impl Question {
    pub(crate) fn parse(query: &str) -> Self {
        let composed: String = query.trim().nfc().collect();
        let text = unframed(&composed);
        // "Some background. Did she do it?" asks only its last question.
        let all = sentences(text);
        let asking =
            all.into_iter().map(|range| &text[range]).rfind(|sentence| sentence.ends_with('?'));
        let is_framed = text.len() < composed.len();
        let sentence = asking.map_or(text, unframed);
        Self {
            text: text.to_owned(),
            kind: kind(sentence, is_framed),
            sentence: sentence.to_owned(),
        }
    }

    /// `None` for a theory, and for a request such as "explain the wreck".
    pub(crate) fn asked(&self) -> Option<Asked> {
        if matches!(self.kind, Kind::Theories(_)) {
            return None;
        }
        let kinds = [
            (lists::asks::NUMBER, Asked::Number),
            (lists::asks::PERSON, Asked::Person),
            (lists::asks::PLACE, Asked::Place),
            (lists::asks::TIME, Asked::Time),
            (lists::asks::REASON, Asked::Reason),
            (lists::asks::THING, Asked::Thing),
        ];
        // The earliest question word decides, as in "On which planet ...".
        let sentence = spaced(&self.sentence);
        let first = |list: Words| {
            list.all().iter().filter_map(|phrase| sentence.find(&spaced(phrase))).min()
        };
        let found = kinds.into_iter().filter_map(|(list, asked)| Some((first(list)?, asked)));
        found.min_by_key(|(at, _)| *at).map(|(_, asked)| asked)
    }

    /// A "who" question with a name in the place of "who".
    pub(crate) fn answered_by(&self, name: &str) -> Option<String> {
        let Kind::Who(deed) = &self.kind else { return None };
        let (verb, rest) = deed.split_once(' ').unwrap_or((deed, ""));
        // "Who is Ilse married to?" asks for the object.
        let is_object =
            AUXILIARY.has(verb) && words(rest).last().is_some_and(|last| PREPOSITION.has(last));
        Some(if is_object {
            format!("{} {name}", uninvert(verb, rest))
        } else {
            format!("{name} {deed}")
        })
    }

    /// The question as a statement with this name in it, for the forms of "who", "what" and "where" that allow one.
    pub(super) fn stated_with(&self, name: &str) -> Option<String> {
        if self.kind != Kind::Open {
            return self.answered_by(name);
        }
        let (_, asked) = self.sentence.trim_end_matches('?').split_once(' ')?;
        let (verb, rest) = asked.split_once(' ').filter(|(verb, _)| AUXILIARY.has(verb))?;
        let is_being = matches!(verb, "is" | "are" | "was" | "were");
        match (self.asked()?, rest.split_once(" from")) {
            (Asked::Thing, _) if is_being => {
                Some(format!("{name} {verb} {}", rest.trim_end_matches(" called")))
            }
            (Asked::Place, Some((subject, _))) => {
                Some(format!("{} from {name}", uninvert(verb, subject)))
            }
            (Asked::Place, None) if is_being && !ends_in_participle(rest) => {
                Some(format!("{rest} {verb} in {name}"))
            }
            (Asked::Place, None) => Some(format!("{} in {name}", uninvert(verb, rest))),
            _ => None,
        }
    }
}

/// As "the Ember Blade forged" does: a word in lower case straight after a name.
fn ends_in_participle(text: &str) -> bool {
    let mut from_end = text.split(' ').rev();
    let is_word = from_end.next().is_some_and(|last| last.starts_with(char::is_lowercase));
    let is_name = |word: &str| word.starts_with(char::is_uppercase) && !word.contains(['\'', '’']);
    is_word && (text.ends_with("ed") || from_end.next().is_some_and(is_name))
}

fn unframed(mut text: &str) -> &str {
    while let Some(frame) = FRAME.find(text).filter(|frame| frame.end() < text.len()) {
        text = &text[frame.end()..];
    }
    text
}

fn kind(sentence: &str, is_framed: bool) -> Kind {
    let untagged = TAG.replace(sentence, "");
    let is_tagged = untagged.len() < sentence.len();
    let body = untagged.trim_end_matches(['?', '.', '!', ' ']);
    let Some((first, rest)) = body.split_once(' ') else { return Kind::Open };
    let opener = lower(first);
    let second = words(rest).next().map(lower).unwrap_or_default();
    if lists::WHO.all().contains(&&*opener) && !matches!(&*second, "do" | "does" | "did") {
        return Kind::Who(rest.to_owned());
    }
    if OPENER.has(&opener) && (sentence.ends_with('?') || !body.contains(','))
        || OPEN_ANYWHERE.is_match(&body.replace("AI", "")) && !body.is_ascii()
        || words(body).all(|word| !word.starts_with(char::is_lowercase))
    {
        return Kind::Open;
    }
    // "Will" and "May" open statements too, as names.
    let is_inverted =
        AUXILIARY.has(&opener) && (sentence.ends_with('?') || !matches!(&*opener, "will" | "may"));
    if !is_inverted && sentence.ends_with('?') && !is_framed && !is_tagged {
        return Kind::Open;
    }
    let alternatives = VERSUS.split(if is_inverted { rest } else { body }).flat_map(either);
    let statements: Vec<_> = alternatives
        .map(|words| if is_inverted { uninvert(&opener, &words) } else { words })
        .map(|statement| if is_tagged { without_inner_tag(statement) } else { statement })
        .collect();
    // "Ilse vs Tobin" names two subjects, and states nothing.
    let says_something = |statement: &String| {
        words(statement).skip(1).any(|word| word.starts_with(char::is_lowercase))
    };
    if statements.iter().all(says_something) { Kind::Theories(statements) } else { Kind::Open }
}

fn without_inner_tag(mut statement: String) -> String {
    for word in lists::INNER_TAG.all() {
        statement = statement.replacen(&format!(" {word} "), " ", 1);
    }
    statement
}

/// "Ilse or Tobin lied" is two statements.
fn either(statement: &str) -> Vec<String> {
    let is_denial = words(statement)
        .any(|word| matches!(word, "not" | "never" | "no") || word.ends_with("n't"));
    match EITHER_NAME.is_match(statement) && !is_denial {
        true => ["$1", "$2"].map(|name| EITHER_NAME.replace(statement, name).into_owned()).into(),
        false => vec![statement.to_owned()],
    }
}

/// Puts the auxiliary of a yes-or-no question back after its subject.
fn uninvert(auxiliary: &str, rest: &str) -> String {
    let mut words: Vec<_> =
        rest.split_whitespace().filter(|word| !matches!(*word, "ever" | "really")).collect();
    let is_name =
        |at: usize| words.get(at).is_some_and(|word| word.starts_with(char::is_uppercase));
    let leads_on = |word: &str| {
        DETERMINER.has(&lower(word))
            || MODIFIER.has(word)
            || word.ends_with("'s")
            || word.ends_with("’s")
    };
    let mut end = 1;
    while end < words.len() {
        let joins = |at: usize| matches!(words[at], "of" | "and");
        if !(leads_on(words[end - 1])
            || joins(end - 1)
            || joins(end)
            || (is_name(end - 1) && is_name(end)))
        {
            break;
        }
        end += 1;
    }
    words.insert(end.min(words.len()), auxiliary);
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn theories_come_out_as_statements() {
        for (query, statements) in [
            ("The keeper lied.", &["The keeper lied"][..]),
            ("Theory: Ilse lied", &["Ilse lied"]),
            ("Is it true that Ilse lied?", &["Ilse lied"]),
            ("I wonder. Did the old keeper ever lie?", &["the old keeper did lie"]),
            ("Was Ilse Marrow's brother a pilot?", &["Ilse Marrow's brother was a pilot"]),
            ("Did Ilse or Tobin Reed lie?", &["Ilse did lie", "Tobin Reed did lie"]),
            ("Compare: Ilse lied vs Tobin lied", &["Ilse lied", "Tobin lied"]),
            ("When the bell rang, Ilse lied.", &["When the bell rang, Ilse lied"]),
            ("Có phải Lan đã tắt đèn không?", &["Lan đã tắt đèn"]),
        ] {
            let statements = statements.iter().map(|&statement| statement.to_owned()).collect();
            assert_eq!(Question::parse(query).kind, Kind::Theories(statements), "{query}");
        }
    }

    #[test]
    fn an_answer_makes_a_statement_of_its_question() {
        for (query, statement) in [
            ("What is the old town called?", Some("Varn is the old town")),
            ("Where is Ilse from?", Some("Ilse is from Varn")),
            ("Where is the mill?", Some("the mill is in Varn")),
            ("Where was the Sun Spear made?", Some("the Sun Spear was made in Varn")),
            ("Where did Ilse live?", Some("Ilse did live in Varn")),
            ("Why did Ilse leave?", None),
        ] {
            assert_eq!(Question::parse(query).stated_with("Varn").as_deref(), statement);
        }
    }

    #[test]
    fn other_questions_state_nothing() {
        assert_eq!(Question::parse("Who rang the bell?").kind, Kind::Who("rang the bell".into()));
        assert_eq!(Question::parse("Ai đã tắt đèn?").kind, Kind::Who("đã tắt đèn".into()));
        for query in [
            "Why did Ilse lie?",
            "decode the bell mystery",
            "Ilse vs Tobin",
            "Tại sao Lan tắt đèn",
            "?",
            "Is ?",
        ] {
            assert_eq!(Question::parse(query).kind, Kind::Open, "{query}");
        }
    }
}
