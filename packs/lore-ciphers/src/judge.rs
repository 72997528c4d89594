//! Decides which readings are convincing.

use crate::api::{Candidate, Decoded, Step};
use crate::language::{self, EIGHTHS, Fit, WordModel, sayable};
use crate::layer::{Cipher, Layer};
use crate::letters::{FIXED, GAP, LETTER_BITS, Letters, folded};
use crate::spelling;
use crate::transposition::Transposition;

/// How much of a text is judged.
pub(crate) const JUDGED_SYMBOLS: usize = 2000;
/// Noise scores n bits or more at most once in 2^n tries, and far less often when it is long.
const MIN_EVIDENCE: f32 = 10.0;
/// Enough for a word or two, when every word is known and the key is small.
const MIN_EVIDENCE_OF_WORDS: f32 = 5.5;
const AMPLE_EVIDENCE: f32 = 4.0 * MIN_EVIDENCE;
/// A key that costs more than this has enough freedom to make noise look like words, so more is asked of its result.
const SMALL_KEY_BITS: f32 = 16.0;
const MIN_SAYABLE_EVIDENCE: f32 = 8.0;
const MIN_SAYABLE_LETTERS: usize = 8;
/// The evidence in a row of capitalised words.
const NAMES_BITS: f32 = 7.0;
/// How much an encoding's form counts towards its text being the last layer.
const MAX_FORM_BITS: f32 = 3.0;
const MAX_CANDIDATES: usize = 5;

/// A text, and the way that led to it.
#[derive(Clone, Default)]
pub(crate) struct Decoding {
    pub(crate) text: String,
    pub(crate) steps: Vec<(Layer, String)>,
    /// The cost of naming those ciphers and keys.
    pub(crate) bits: f32,
}

impl Decoding {
    pub(crate) fn without(&self, layers: &[Layer], bits: f32, model: &WordModel) -> Option<Self> {
        let mut decoding = Self { bits: self.bits + bits, ..self.clone() };
        for layer in layers {
            decoding.text = layer.remove(&decoding.text)?;
            if !layer.choices().is_empty() {
                let (text, bits) = spelling::best(&decoding.text, layer.choices(), model);
                decoding.text = text;
                decoding.bits += bits;
            }
            decoding.steps.push((layer.clone(), decoding.text.clone()));
        }
        Some(decoding)
    }

    pub(crate) fn uses(&self, cipher: Cipher) -> bool {
        self.steps.iter().any(|(layer, _)| cipher.includes(layer.cipher()))
    }

    fn unsure_words(&self, model: &WordModel) -> Vec<String> {
        if let Some((last, _)) = self.steps.last()
            && !last.choices().is_empty()
        {
            return spelling::unsure_words(&self.text, last.choices(), model);
        }
        if self.bits <= SMALL_KEY_BITS || !self.uses(Cipher::Substitution) {
            return Vec::new();
        }
        let mut seen = foldhash::HashSet::default();
        let mut words: Vec<_> = self.text.split(|letter: char| !letter.is_alphabetic()).collect();
        words.retain(|word| !word.is_empty() && seen.insert(word.to_lowercase()));
        let has = |word: &str, letter: char| word.contains([letter, letter.to_ascii_uppercase()]);
        let is_lone = |&letter: &char| words.iter().filter(|word| has(word, letter)).count() == 1;
        let lone: Vec<_> = ('a'..='z').filter(is_lone).collect();
        let unsure = words.iter().filter(|word| lone.iter().any(|&letter| has(word, letter)));
        // A text with no spaces has no words to tell apart.
        unsure.filter(|_| words.len() > 1).map(|&word| word.to_owned()).collect()
    }

    fn public_steps(&self) -> Vec<Step> {
        let step = |(layer, output): &(Layer, String)| Step {
            cipher: layer.cipher().name().to_owned(),
            key: layer.key(),
            output: output.clone(),
        };
        self.steps.iter().map(step).collect()
    }
}

/// A decoding, with how well it reads.
pub(crate) struct Judged {
    pub(crate) decoding: Decoding,
    pub(crate) fit: Fit,
    /// What the text would have gained with no cipher removed.
    baseline: f32,
    /// The text is a message whatever its words: an address, or a script we have no model of.
    is_self_evident: bool,
}

impl Judged {
    pub(crate) fn new(decoding: Decoding, baseline: f32, model: &WordModel) -> Self {
        let is_self_evident = match decoding.steps.last() {
            Some((Layer::Bytes(_), _)) => {
                is_address(&decoding.text) || is_in_another_script(&decoding.text)
            }
            Some((Layer::AsciiShift { .. }, _)) => is_address(&decoding.text),
            _ => false,
        };
        Self { fit: fit(&decoding.text, model), decoding, baseline, is_self_evident }
    }

    pub(crate) fn score(&self) -> f32 {
        let gain = if self.is_self_evident {
            self.fit.gain.max(2.0 * MIN_EVIDENCE)
        } else {
            self.fit.gain
        };
        gain - self.decoding.bits
    }

    pub(crate) fn is_only_decoded(&self) -> bool {
        let is_encoding = |layer: &Layer| Layer::encodings().any(|encoding| encoding == *layer);
        self.decoding.steps.iter().all(|(layer, _)| is_encoding(layer))
    }

    fn has_large_key(&self) -> bool {
        let is_flexible = |layer: &Layer| {
            matches!(
                layer,
                Layer::Periodic(..)
                    | Layer::Substitution(_)
                    | Layer::Playfair(_)
                    | Layer::Transposition(Transposition::Columns { .. })
            )
        };
        self.decoding.bits > SMALL_KEY_BITS
            && self.decoding.steps.iter().any(|(layer, _)| is_flexible(layer))
    }

    pub(crate) fn is_convincing(&self) -> bool {
        let evidence = self.score() - self.baseline;
        let rate = self.fit.rate();
        let coverage = self.fit.coverage();
        let is_substitution =
            self.decoding.steps.iter().any(|(layer, _)| matches!(layer, Layer::Substitution(_)));
        // Invented names spoil the rate, but leave the rest of a text as evidence.
        let is_ample = evidence >= AMPLE_EVIDENCE && rate >= 0.9 && coverage >= 0.6;
        if self.is_self_evident || (is_ample && !is_substitution) {
            true
        } else if self.has_large_key() {
            evidence >= MIN_EVIDENCE && rate >= 1.3 && coverage >= 0.75
        } else if self.decoding.bits <= SMALL_KEY_BITS / 2.0 && coverage == 1.0 {
            evidence >= MIN_EVIDENCE_OF_WORDS && rate >= 0.6
        } else if self.is_only_decoded() && evidence >= 2.0 * MIN_EVIDENCE {
            // With no key to choose, spelling like a language is enough, even in made-up words.
            rate >= 0.6
        } else {
            evidence >= MIN_EVIDENCE && rate >= 0.6 && coverage >= 0.4
        }
    }

    /// An encoding held words that are in no list but can be said: invented names, or another language.
    fn sayable_evidence(&self) -> Option<f32> {
        let text = &self.decoding.text;
        let letters = judged_letters(text);
        let is_words = 4 * self.fit.letters
            >= 3 * text.chars().filter(|c| !c.is_whitespace()).take(JUDGED_SYMBOLS).count();
        if !self.is_only_decoded()
            || !is_words
            || !letters.is_spaced
            || self.fit.letters < MIN_SAYABLE_LETTERS
        {
            return None;
        }
        // Only a writer puts capitals at the start of most words, so names need little more.
        let evidence = if is_names(text) {
            sayable::gain_over_noise(&letters) + NAMES_BITS
        } else {
            sayable::gain_over_shuffle(&letters)
        };
        Some(evidence - self.baseline.max(-MAX_FORM_BITS))
            .filter(|&evidence| evidence >= MIN_SAYABLE_EVIDENCE)
    }

    /// So good that a slower solver is unlikely to improve on it.
    pub(crate) fn is_clean(&self) -> bool {
        self.is_convincing() && reads_cleanly(self.fit)
    }

    /// The lead that it needs over any other reading.
    fn margin(&self) -> f32 {
        if self.has_large_key() { 3.0 } else { 1.0 }
    }
}

pub(crate) fn reads_cleanly(fit: Fit) -> bool {
    fit.rate() >= 1.6 && fit.coverage() >= 0.85
}

/// The opening of a text. A letter that is drawn out, as in "noooooo", counts once.
pub(crate) fn judged_letters(text: &str) -> Letters {
    let letters = Letters::of(text.chars(), JUDGED_SYMBOLS);
    let runs = letters.symbols.chunk_by(|a, b| a == b);
    let symbols = runs.flat_map(|run| if run.len() > 3 { &run[..1] } else { run });
    letters.with(symbols.copied().collect())
}

/// Whether most words have a capital first, and small letters after.
fn is_names(text: &str) -> bool {
    let is_name = |word: &&str| {
        let mut letters = word.chars().filter(|c| c.is_alphabetic());
        letters.next().is_some_and(char::is_uppercase)
            && letters.next().is_some_and(char::is_lowercase)
    };
    3 * text.split_whitespace().filter(is_name).count() >= 2 * text.split_whitespace().count()
}

/// Words alone would not notice `tHe 7q`, so a change of case or a digit inside a word costs extra.
pub(crate) fn fit(text: &str, model: &WordModel) -> Fit {
    let mut fit = model.fit(&judged_letters(text));
    let pairs = text.chars().zip(text.chars().skip(1)).take(JUDGED_SYMBOLS);
    let is_odd = |(a, b): &(char, char)| {
        (a.is_lowercase() && b.is_uppercase())
            || (b.is_alphabetic() && (a.is_numeric() || ",;!?^~`{}|\\$%#*+<>=@".contains(*a)))
            || (a.is_alphabetic() && b.is_numeric())
    };
    let opens_oddly = text.starts_with(['.', ',', '!', '?']) && !text.starts_with("..");
    fit.gain -= 3.0 * (pairs.filter(is_odd).count() + usize::from(opens_oddly)) as f32;
    fit
}

/// What a text gains without being a message: by repeating itself.
pub(crate) fn repetition_gain(text: &Letters) -> f32 {
    let letters: Vec<usize> =
        text.symbols.iter().filter(|&&s| s != GAP).map(|s| (s % FIXED) as usize).collect();
    let mut counts = [0.0f32; 26];
    let mut alone = 0.0;
    for (seen, &letter) in letters.iter().enumerate() {
        alone += LETTER_BITS + ((counts[letter] + 0.5) / (seen as f32 + 13.0)).log2();
        counts[letter] += 1.0;
    }
    // Predicts that a pair of letters is followed by what followed it last time.
    let mut last_follower = [None; 26 * 26];
    let mut in_context = 0.0f32;
    for triple in letters.windows(3) {
        match last_follower[triple[0] * 26 + triple[1]].replace(triple[2]) {
            Some(expected) if expected == triple[2] => in_context += LETTER_BITS - 0.2,
            Some(_) => in_context -= 3.0,
            None => {}
        }
    }
    in_context.max(alone).max(0.0)
}

/// What a text gains by having a language's common letters, in any order.
pub(crate) fn frequency_gain(text: &Letters) -> f32 {
    let [english, vietnamese] = frequency_gains(text);
    english.max(vietnamese)
}

/// The same, in each language.
pub(crate) fn frequency_gains(text: &Letters) -> [f32; 2] {
    language::all().map(|language| {
        let letters = text.symbols.iter().filter(|&&s| s != GAP);
        letters
            .map(|&s| LETTER_BITS - language.quadgrams(false).alone(s) as f32 / EIGHTHS)
            .sum::<f32>()
    })
}

pub(crate) fn is_address(text: &str) -> bool {
    ["http://", "https://", "www."].iter().any(|start| text.starts_with(start))
}

fn is_in_another_script(text: &str) -> bool {
    // Random bytes are almost never valid UTF-8 for this long.
    let foreign = text
        .chars()
        .filter(|c| c.is_alphabetic() && crate::letters::symbol(*c) == Some(GAP))
        .count();
    foreign >= 4 && 2 * foreign >= text.chars().count()
}

/// The last resort, when no cipher under an encoding gives words.
fn most_sayable(readings: &[Judged]) -> Option<Decoding> {
    if readings.iter().any(Judged::is_convincing) {
        return None;
    }
    let sayable =
        readings.iter().filter_map(|reading| Some((reading.sayable_evidence()?, reading)));
    let (_, best) = sayable.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(best.decoding.clone())
}

/// `given` is the result of the user's own cipher and key. It stands unless there is more under it.
pub(crate) fn verdict(
    mut readings: Vec<Judged>,
    given: Option<Decoding>,
    model: &WordModel,
) -> Decoded {
    readings.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let mut seen = foldhash::HashSet::default();
    readings.retain(|reading| seen.insert(folded(&reading.decoding.text)));
    let is_found = readings.first().is_some_and(|best| {
        let leads = |rival: &Judged| best.score() - rival.score() >= best.margin();
        best.is_convincing() && readings.get(1).is_none_or(leads)
    });
    let found = if is_found {
        Some(readings.remove(0).decoding)
    } else {
        given.or_else(|| most_sayable(&readings))
    };
    readings
        .retain(|reading| found.as_ref().is_none_or(|found| found.text != reading.decoding.text));
    // That an encoding came off is worth knowing even when what it held scores badly.
    let deepest = readings.iter().enumerate().filter(|(_, reading)| reading.is_only_decoded());
    let deepest = deepest.max_by_key(|(_, reading)| reading.decoding.steps.len());
    if let Some((place @ MAX_CANDIDATES.., _)) = deepest.filter(|_| found.is_none()) {
        readings.swap(MAX_CANDIDATES - 1, place);
    }
    let candidate = |reading: &Judged| Candidate {
        plaintext: reading.decoding.text.clone(),
        steps: reading.decoding.public_steps(),
        score: (f64::from(reading.score()) * 10.0).round() / 10.0,
    };
    Decoded {
        steps: found.as_ref().map(Decoding::public_steps).unwrap_or_default(),
        unsure_words: found.as_ref().map(|found| found.unsure_words(model)).unwrap_or_default(),
        plaintext: found.map(|found| found.text),
        candidates: readings.iter().take(MAX_CANDIDATES).map(candidate).collect(),
    }
}
