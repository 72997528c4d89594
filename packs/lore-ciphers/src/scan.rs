//! Finds the strings in prose that are worth decoding.

use std::ops::Range;
use std::sync::LazyLock;

use crate::bytes::Encoding;
use crate::codes::{a1z26, braille, morse, nato, runes, wingdings};
use crate::judge;
use crate::language::{self, EIGHTHS, ENGLISH, WordModel, chance_bits};
use crate::layer::{Code, Layer};
use crate::letters::{GAP, symbol};

const MIN_ENCODED_CHARS: usize = 12;
const MIN_MORSE_LETTERS: usize = 3;
const MIN_DISTINCT_SIGNS: usize = 4;
const MIN_CODED_BITS: f32 = 8.0;
const MIN_NUMBERS: usize = 5;
const MIN_GIBBERISH_LETTERS: usize = 9;
/// How many bits worse than random letters a run must spell.
const MIN_GIBBERISH_BITS: f32 = 24.0;
/// Invented names spell oddly too, so a capitalised word counts for little.
const MAX_NAME_BITS: f32 = 5.0;
const MAX_NAME_LETTERS: usize = 15;
const WRAPPING: [char; 17] =
    ['"', '\'', '“', '”', '‘', '’', '«', '»', '(', ')', '[', ']', '`', ',', ';', '!', '?'];

struct Token<'a> {
    text: &'a str,
    at: Range<usize>,
}

/// The byte ranges of the cipher-like strings in some prose, in order and without overlap.
pub fn cipher_like(text: &str) -> Vec<Range<usize>> {
    let tokens = text.split_whitespace().map(|word| {
        let quoted = word.strip_suffix('.').filter(|rest| rest.ends_with(WRAPPING));
        let word = quoted.unwrap_or(word).trim_matches(WRAPPING);
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Token { text: word, at: start..start + word.len() }
    });
    let tokens: Vec<Token> = tokens.filter(|token| !token.text.is_empty()).collect();
    let mut found = gibberish(text, &tokens);
    found.extend(runs(&tokens, is_signals).filter(|at| is_morse(&text[at.clone()])));
    for belongs in [is_numbers, is_hex, is_long_token] {
        let bare = runs(&tokens, belongs)
            .map(|at| at.start..at.start + text[at].trim_end_matches(['.', ':']).len());
        found.extend(bare.filter(|at| is_encoded(&text[at.clone()])));
    }
    found.extend(runs(&tokens, is_script).filter(|at| is_in_script(&text[at.clone()])));
    for belongs in [is_signals, is_numbers, is_two_letters, is_nato] {
        found.extend(runs(&tokens, belongs).filter(|at| is_coded_words(&text[at.clone()])));
    }
    found.sort_by_key(|at| (at.start, usize::MAX - at.end));
    found.dedup_by(|later, earlier| later.start < earlier.end);
    found
}

fn runs(tokens: &[Token], belongs: fn(&str) -> bool) -> impl Iterator<Item = Range<usize>> {
    let runs = tokens.split(move |token| !belongs(token.text));
    runs.filter_map(|run| Some(run.first()?.at.start..run.last()?.at.end))
}

fn is_signals(token: &str) -> bool {
    token.chars().all(|c| morse::signal(c).is_some())
}

fn is_numbers(token: &str) -> bool {
    token == "/"
        || (token.contains(|c: char| c.is_ascii_digit()) && !token.contains(char::is_alphabetic))
}

fn is_script(token: &str) -> bool {
    let is_sign = |c| braille::is_cell(c) || runes::is_rune(c) || wingdings::is_sign(c);
    !token.is_ascii() && token.contains(is_sign)
}

/// Bacon's cipher, as it is usually written.
fn is_two_letters(token: &str) -> bool {
    token == "/" || (token.len() >= 5 && token.bytes().all(|byte| b"ABab".contains(&byte)))
}

fn is_nato(token: &str) -> bool {
    token == "/" || (token.len() >= 4 && nato::starts_with_word(token))
}

/// A row of one sign is a decoration.
fn is_in_script(run: &str) -> bool {
    let mut readings = [Code::Braille, Code::Runes, Code::Wingdings]
        .into_iter()
        .filter_map(|code| code.decode(run));
    readings.any(|plain| {
        let letters: foldhash::HashSet<char> =
            plain.chars().filter(|c| c.is_alphabetic()).collect();
        letters.len() >= MIN_DISTINCT_SIGNS
    })
}

/// These codes accept many runs that are no message, so what they give must read as words.
fn is_coded_words(run: &str) -> bool {
    static MODEL: LazyLock<WordModel> = LazyLock::new(|| WordModel::new(&[]));
    let is_lenient = |layer: &Layer| {
        matches!(
            layer,
            Layer::Polybius(_)
                | Layer::Bacon(_)
                | Layer::Code(Code::Tap | Code::MultiTap | Code::Nato)
        )
    };
    let reads = |plain: String| {
        let repetition = judge::repetition_gain(&judge::judged_letters(&plain));
        judge::fit(&plain, &MODEL).gain - repetition >= MIN_CODED_BITS
    };
    run.len() >= MIN_ENCODED_CHARS
        && Layer::encodings().filter(is_lenient).filter_map(|layer| layer.remove(run)).any(reads)
}

fn is_hex(token: &str) -> bool {
    let digits = token.trim_start_matches("0x").trim_end_matches('.');
    digits.len() == 2 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_long_token(token: &str) -> bool {
    let is_word =
        token.bytes().skip(1).all(|byte| byte.is_ascii_lowercase() || b"-.:".contains(&byte));
    token.len() >= MIN_ENCODED_CHARS && token.is_ascii() && !is_word
}

/// Ellipses and rules are valid Morse too, but do not mix dots with dashes.
fn is_morse(run: &str) -> bool {
    let mixes =
        |signals: &str| signals.contains(['.', '·', '•']) && signals.contains(['-', '−', '–', '_']);
    let is_varied = run.split_whitespace().filter(|code| mixes(code)).count() > 1
        || run.contains("... --- ...");
    is_varied && morse::decode(run).is_some_and(|plain| plain.len() >= MIN_MORSE_LETTERS)
}

fn is_encoded(run: &str) -> bool {
    let has_words = |plain: String| {
        let letters = plain.chars().filter(|c| c.is_alphanumeric() || *c == ' ').count();
        letters >= MIN_NUMBERS && 4 * letters >= 3 * plain.chars().count()
    };
    let is_bytes = |run: &str| Encoding::ALL.iter().filter_map(|e| e.decode(run)).any(has_words);
    // Counting, scores and dates stay among the first letters, or in order.
    let is_message = |plain: String| {
        let letters: Vec<char> = plain.chars().filter(char::is_ascii_alphabetic).collect();
        let is_ordered = letters.is_sorted() || letters.iter().rev().is_sorted();
        !is_ordered && letters.len() >= MIN_NUMBERS && letters.iter().any(|&letter| letter > 'L')
    };
    run.len() >= MIN_ENCODED_CHARS
        && (is_bytes(run)
            || is_bytes(&run.chars().rev().collect::<String>())
            || a1z26::decode(run).is_some_and(is_message))
}

/// How a token bears on the question whether it is enciphered.
#[derive(Clone, Copy)]
struct Spelling {
    letters: usize,
    /// Bits by which random letters explain it better than a language does.
    oddness: f32,
    is_known: bool,
}

fn spelling(token: &str) -> Spelling {
    let bare = token.trim_matches(['.', ':', '…']);
    let symbols: Vec<u8> = bare.chars().filter_map(symbol).collect();
    let is_code = bare.contains(['/', '_', '@', '<', '=', '\\', '%', '$'])
        || (bare.contains(char::is_numeric) && bare.contains(char::is_alphabetic));
    let mut spelling = Spelling { letters: 0, oddness: 0.0, is_known: true };
    if is_code {
        return Spelling { oddness: f32::NEG_INFINITY, ..spelling };
    }
    for word in crate::letters::words(&symbols) {
        let listed =
            language::all().iter().filter_map(|l| l.lexicon.word_bits(word)).reduce(f32::min);
        let spelled = || {
            4.0 + ENGLISH.quadgrams(true).total(word.iter().copied().chain([GAP])) as f32 / EIGHTHS
        };
        let oddness = listed.unwrap_or_else(spelled) - chance_bits(word.len());
        // "Aaaargh" and "kssht" are noises.
        let is_noise = word.windows(3).any(|run| run[0] == run[1] && run[1] == run[2]);
        spelling.oddness += if is_noise { oddness.min(0.0) } else { oddness };
        spelling.letters += word.len();
        spelling.is_known &= listed.is_some();
    }
    let is_name = bare.starts_with(char::is_uppercase) && bare.contains(char::is_lowercase);
    if is_name && spelling.letters <= MAX_NAME_LETTERS {
        spelling.oddness = spelling.oddness.min(MAX_NAME_BITS);
    }
    spelling
}

/// Runs of unknown words. A short word may be known by chance, so it does not end a run.
fn gibberish(text: &str, tokens: &[Token]) -> Vec<Range<usize>> {
    let spelled: Vec<(&Token, Spelling)> =
        tokens.iter().map(|token| (token, spelling(token.text))).collect();
    let ends_run = |(_, word): &(&Token, Spelling)| {
        word.oddness < -11.0 || (word.is_known && word.letters > 4)
    };
    let mut found = Vec::new();
    for run in spelled.split(ends_run) {
        let Some(run) = trimmed(text, run) else { continue };
        // One odd name counts once, however often it is repeated.
        let mut seen = foldhash::HashSet::default();
        let distinct =
            run.iter().filter(|(token, _)| seen.insert(token.text.trim_matches(['.', ':'])));
        let mut letters = 0;
        let mut oddness = 0.0;
        for (_, word) in distinct {
            letters += word.letters;
            oddness += word.oddness;
        }
        if letters >= MIN_GIBBERISH_LETTERS
            && oddness >= MIN_GIBBERISH_BITS
            && oddness >= letters as f32
        {
            found.push(run[0].0.at.start..run[run.len() - 1].0.at.end);
        }
    }
    found
}

type Spelled<'a> = (&'a Token<'a>, Spelling);

/// Drops the prose on either side. Next to the cipher, a known word belongs to it only
/// if nothing sets it apart and it is in capitals too, or if it opens or closes the sentence.
fn trimmed<'a>(text: &str, run: &'a [Spelled<'a>]) -> Option<&'a [Spelled<'a>]> {
    let is_odd = |(_, word): &Spelled| !word.is_known && word.oddness > 0.0;
    let mut first = run.iter().position(is_odd)?;
    let mut last = run.iter().rposition(is_odd)?;
    let is_capitals = |token: &Token| !token.text.contains(char::is_lowercase);
    let in_capitals = 2 * run[first..=last].iter().filter(|(token, _)| is_capitals(token)).count()
        > last - first + 1;
    let is_quoted = |left: &Token, right: &Token| {
        left.text.ends_with(':')
            || text[left.at.end..right.at.start].contains(['"', '“', '”', '\'', '(', ')', '\n'])
    };
    let fits = |(token, word): &Spelled, is_at_edge: bool| {
        if in_capitals { is_capitals(token) } else { !word.is_known || is_at_edge }
    };
    while !fits(&run[first], true) && first < last {
        first += 1;
    }
    while !fits(&run[last], true) && first < last {
        last -= 1;
    }
    while first > 0 && !is_quoted(run[first - 1].0, run[first].0) {
        let before = text[..run[first - 1].0.at.start].trim_end();
        if !fits(&run[first - 1], before.is_empty() || before.ends_with([':', '"', '“'])) {
            break;
        }
        first -= 1;
    }
    while last + 1 < run.len() && !is_quoted(run[last].0, run[last + 1].0) {
        let after = text[run[last + 1].0.at.end..].trim_start_matches(['!', '?']);
        if !fits(&run[last + 1], after.is_empty() || after.starts_with(['"', '”'])) {
            break;
        }
        last += 1;
    }
    Some(&run[first..=last])
}
