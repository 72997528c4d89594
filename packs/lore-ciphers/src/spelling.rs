//! Chooses the spelling where a code has one sign for several letters, such as I and J.

use crate::language::{self, Language, WordModel};
use crate::letters::Letters;

/// What a code wrote, and what that may stand for, likeliest first.
pub(crate) type Choice = (&'static str, &'static [&'static str]);

/// How many characters on either side of a choice are read with it.
const CONTEXT: usize = 14;
/// Choices in one word depend on each other, so this many are weighed together.
const CHOICES_AT_ONCE: usize = 4;
/// Past this many characters each choice is weighed alone, which bounds the work.
const CAREFUL_CHARS: usize = 2000;
/// The cost of any option but the first.
const OTHER_OPTION_BITS: f32 = 1.0;
/// Below this gain a letter, another cipher may lie beneath, and a changed letter would damage it.
const MIN_RATE: f32 = 0.5;

/// The spelling that reads best, and the bits spent on choosing it.
pub(crate) fn best(text: &str, choices: &[Choice], model: &WordModel) -> (String, f32) {
    let parts = parts(text, choices);
    let usual: String = parts.iter().map(|options| options[0]).collect();
    let opening = Letters::of(usual.chars(), 400);
    let gain_in = |language| model.fit_in(language, &opening).gain;
    let [english, vietnamese] = language::all();
    let language =
        if gain_in(vietnamese) > gain_in(english).max(0.0) { vietnamese } else { english };

    let mut chosen: Vec<&str> = Vec::new();
    let mut bits = 0.0;
    for (at, options) in parts.iter().enumerate() {
        let mut option = 0;
        if options.len() > 1 {
            let before = chosen[at.saturating_sub(CONTEXT)..].concat();
            let rest = &parts[at..parts.len().min(at + CONTEXT)];
            let scorer = Scorer { model, language, is_spaced: opening.is_spaced };
            let depth = if at < CAREFUL_CHARS { CHOICES_AT_ONCE } else { 1 };
            option = scorer.best_option(&before, rest, depth).0;
        }
        if option > 0 {
            bits += OTHER_OPTION_BITS;
        }
        chosen.push(options[option]);
    }
    let best = chosen.concat();
    let reads = model.fit_in(language, &Letters::of(best.chars(), 400)).rate() >= MIN_RATE;
    if reads { (best, bits) } else { (usual, 0.0) }
}

/// The words whose spelling is a guess: they have a letter in doubt, and are in no list.
pub(crate) fn unsure_words(text: &str, choices: &[Choice], model: &WordModel) -> Vec<String> {
    let options =
        || choices.iter().flat_map(|(_, options)| *options).filter(|option| !option.is_empty());
    let mut unsure: Vec<String> = Vec::new();
    // A text with no spaces has no words to tell apart.
    if text.contains(' ') {
        let mut seen = foldhash::HashSet::default();
        for word in text.split(|c: char| !c.is_alphabetic()) {
            if options().any(|option| word.contains(option))
                && !model.knows(word)
                && seen.insert(word)
            {
                unsure.push(word.to_owned());
            }
        }
    }
    unsure
}

/// Cuts the text into parts, each with its options.
fn parts<'a>(text: &'a str, choices: &[Choice]) -> Vec<Vec<&'a str>> {
    let mut parts = Vec::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let choice = choices.iter().find(|(written, _)| rest.starts_with(written));
        let (part, after) =
            rest.split_at(choice.map_or(next.len_utf8(), |(written, _)| written.len()));
        parts.push(choice.map_or(vec![part], |(_, options)| options.to_vec()));
        rest = after;
    }
    parts
}

struct Scorer<'a> {
    model: &'a WordModel,
    language: &'a Language,
    is_spaced: bool,
}

impl Scorer<'_> {
    /// The best option of the first open part in `rest`, and its gain. Past `depth` choices, first options stand.
    fn best_option(&self, before: &str, rest: &[Vec<&str>], depth: usize) -> (usize, f32) {
        let open = rest.iter().position(|options| options.len() > 1).filter(|_| depth > 0);
        let mut text = before.to_owned();
        text.extend(rest[..open.unwrap_or(rest.len())].iter().map(|options| options[0]));
        let Some(open) = open else {
            let letters =
                Letters { is_spaced: self.is_spaced, ..Letters::of(text.chars(), usize::MAX) };
            return (0, self.model.fit_in(self.language, &letters).gain);
        };
        let mut best = (0, f32::NEG_INFINITY);
        for (index, option) in rest[open].iter().enumerate() {
            let (_, gain) =
                self.best_option(&format!("{text}{option}"), &rest[open + 1..], depth - 1);
            let gain = if index == 0 { gain } else { gain - OTHER_OPTION_BITS };
            if gain > best.1 {
                best = (index, gain);
            }
        }
        best
    }
}
