//! Replaces what a game fills in while it runs: `%s`, `{0}`, `$gold` and the like.

use std::sync::LazyLock;

use regex::Regex;

use super::branches::{CLOSE, OPEN, OR};
use super::error::MAX_NESTING;
use crate::text::SLOT;

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let forms = r"(?x)
        \{\{\s*[\w.$-]+(?:,[^{}]*)?\s*\}\}                                # i18next, Mustache
        | \{\w+\}\|\w+\([^()]*\)                                          # Unreal
        | [$%\#]?\{\s*\$?[\w.]*(?:[:,|](?:[^{}]|\{[^{}]*\})*)?\s*\}       # .NET, ICU, Unity, Ruby
        | \$[A-Za-z_][\w.]*(?:\|[^$\s]*)?\$                               # Paradox, Chrome
        | \B\$[A-Za-z_]\w*(?:\.\w+|\[\w+\])*\|?                           # Wesnoth, Twine
        | \B%(?:\d+\$|\(\w+\))?[-+0]?\d*(?:\.\d+)?l{0,2}(?:[sdifu]\b|@)   # printf
        | \B%\#@\w+@ | \B%[A-Za-z_]\w+% | \B%[1-9n]\b                     # Apple, Windows, Qt
        | \\[NnVvPp]\[\d+\]                                               # RPG Maker
        | __\d+__ | __[A-Z]+__[\w-]+?__                                   # Factorio
        | \[[A-Za-z]\w*(?:[._]\w+)+(?:[!|:][^\]\s]*)?\]                   # [player_name]
        ";
    Regex::new(forms).expect("the pattern is valid")
});
/// The opening of ICU's `{count, plural, one {# ship} other {# ships}}`.
static SELECTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\A\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,")
        .expect("the pattern is valid")
});

pub(super) fn replace(text: &str) -> String {
    PLACEHOLDER.replace_all(&mark_selections(text), SLOT).into_owned()
}

#[derive(Clone, Copy, PartialEq)]
enum Brace {
    /// Between the cases of a selection, after this many of them.
    Selection(usize),
    Case,
    Other,
}

/// Turns each case of an ICU selection into a wording of its own.
fn mark_selections(text: &str) -> String {
    let mut marked = String::new();
    let mut open: Vec<Brace> = Vec::new();
    for (at, letter) in text.char_indices() {
        let is_too_deep = open.len() >= MAX_NESTING;
        match (letter, open.last_mut()) {
            ('{', Some(Brace::Selection(cases))) => {
                marked.push(if *cases == 0 { OPEN } else { OR });
                *cases += 1;
                open.push(Brace::Case);
            }
            ('{', _) if !is_too_deep && SELECTION.is_match(&text[at..]) => {
                open.push(Brace::Selection(0));
            }
            ('{', _) => {
                marked.push(letter);
                open.push(Brace::Other);
            }
            ('}', _) => match open.pop() {
                Some(Brace::Selection(_)) => marked.push(CLOSE),
                Some(Brace::Case) => {}
                _ => marked.push(letter),
            },
            (_, Some(Brace::Selection(_))) => {}
            ('#', Some(Brace::Case)) => marked.push_str(SLOT),
            _ => marked.push(letter),
        }
    }
    marked
}
