//! Leaves out results that are off the topic.

use questline_knowledge::Source;
use questline_messages::language::{mentions, words};

/// "Rating" and "queue" alone would let in credit ratings and call centres.
const GAME_WORDS: [&str; 11] = [
    "game",
    "gaming",
    "gamer",
    "videogame",
    "player",
    "esport",
    "multiplayer",
    "elo",
    "glicko",
    "cipher",
    "lore",
];
const RELEASE_WORDS: [&str; 4] = ["patch note", "hotfix", "changelog", "release note"];
const FILLER: [&str; 10] = ["a", "an", "and", "for", "in", "of", "on", "or", "the", "to"];

fn text_of(entry: &Source) -> Vec<String> {
    words(&format!("{} {}", entry.title, entry.finding.as_deref().unwrap_or_default()))
}

/// Whether the text holds at least two thirds of the query's words.
fn answers(text: &[String], query: &str) -> bool {
    let terms: Vec<_> =
        words(query).into_iter().filter(|word| !FILLER.contains(&word.as_str())).collect();
    let stem = |term: &'_ String| {
        term.strip_suffix('s').filter(|stem| stem.len() > 3).unwrap_or(term).to_owned()
    };
    let found = terms.iter().filter(|term| mentions(text, &stem(term))).count();
    !terms.is_empty() && 3 * found >= 2 * terms.len()
}

pub(crate) fn is_paper_on(entry: &Source, query: &str) -> bool {
    let text = text_of(entry);
    answers(&text, query) && GAME_WORDS.iter().any(|word| mentions(&text, word))
}

/// With no query, news must hold one of its pack's keywords, name an open gap, or be about a release.
pub(crate) fn is_news_on(
    entry: &Source,
    query: Option<&str>,
    keywords: &[&str],
    gaps: &[String],
) -> bool {
    let text = text_of(entry);
    let by_keyword = || keywords.iter().chain(&RELEASE_WORDS).any(|phrase| mentions(&text, phrase));
    query.map_or_else(by_keyword, |query| answers(&text, query))
        || gaps.iter().any(|gap| mentions(&text, &words(gap).join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paper_needs_the_query_and_a_game() {
        let is_on = |title| is_paper_on(&Source::new("", title, ""), "skill ratings");
        assert!(is_on("A Skill Rating for Multiplayer Games"));
        assert!(!is_on("Rating the skill of surgeons") && !is_on("Game engines"));
    }
}
