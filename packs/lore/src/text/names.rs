//! Proper names, found by their capitals.

use std::ops::Range;
use std::sync::LazyLock;

use questline_messages::messages;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::lexicon::{STOP, any_of, lists};
use super::words::{lower, word_ranges};

messages!(pub(crate) mod words = "names");

const MOST_WORDS: usize = 4;

/// How a corpus uses a name.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct NameUses {
    pub all: u32,
    /// After a word such as "the" or "in".
    pub as_thing: u32,
}

impl NameUses {
    pub(crate) fn add(&mut self, more: &Self) {
        self.all += more.all;
        self.as_thing += more.as_thing;
    }

    /// A person's name follows such a word seldom, as in "trust in Mara".
    pub(crate) fn is_personal(&self) -> bool {
        self.as_thing * 10 <= self.all
    }
}

/// A run of capitalised words.
pub(crate) struct Capitalised<'a> {
    pub text: &'a str,
    /// It opens a sentence, so its first capital proves nothing.
    pub is_opening: bool,
    /// It follows a word such as "the" or "in".
    pub is_thing: bool,
}

pub(crate) fn capitalised(text: &str) -> Vec<Capitalised<'_>> {
    let mut runs: Vec<(Range<usize>, usize)> = Vec::new();
    for range in word_ranges(text) {
        let word = &text[range.clone()];
        if !word.starts_with(char::is_uppercase) || !word.contains(char::is_lowercase) {
            continue;
        }
        if STOP.has(&lower(word)) {
            continue;
        }
        let bare = word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(word);
        let end = range.start + bare.len();
        match runs.last_mut() {
            Some((run, words)) if matches!(&text[run.end..range.start], " " | "-") => {
                run.end = end;
                *words += 1;
            }
            _ => runs.push((range.start..end, 1)),
        }
    }
    let describe = |(run, _): (Range<usize>, usize)| {
        let before = text[..run.start].trim_end_matches(' ');
        let is_opening = !before.ends_with(|last: char| last.is_alphanumeric() || last == ',');
        let word_before =
            lower(before.rsplit(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default());
        let is_thing = words::BEFORE_THINGS.all().contains(&word_before.as_str());
        Capitalised { text: &text[run], is_opening, is_thing }
    };
    runs.into_iter().filter(|(_, words)| *words <= MOST_WORDS).map(describe).collect()
}

/// `(alias, name)` for each "Ilse Marrow, known as the Heron" and the like.
pub(crate) fn stated_aliases(text: &str) -> impl Iterator<Item = (String, String)> {
    static STATED: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"\p{Lu}[\p{L}'’-]+(?: \p{Lu}[\p{L}'’-]+){0,3}";
        let link = any_of(lists::ALIAS);
        Regex::new(&format!(r#"({name})(?:,| \(| is| was)? ?{link} (?:the )?["“]?({name})"#))
            .expect("the pattern is valid")
    });
    let searched = if lists::ALIAS.all().iter().any(|cue| text.contains(cue)) { text } else { "" };
    STATED.captures_iter(searched).map(|found| (found[2].to_owned(), found[1].to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_leave_out_articles_and_possessives() {
        let found = capitalised("Later, the Grey Heron took Ilse's boat. The Harbour slept.");
        let found: Vec<_> = found.iter().map(|run| (run.text, run.is_opening)).collect();
        assert_eq!(
            found,
            [("Later", true), ("Grey Heron", false), ("Ilse", false), ("Harbour", false)]
        );
    }

    #[test]
    fn an_alias_is_read_from_prose() {
        let found: Vec<_> = stated_aliases("I met Ilse Marrow, known as the Heron.").collect();
        assert_eq!(found, [("Heron".to_owned(), "Ilse Marrow".to_owned())]);
    }
}
