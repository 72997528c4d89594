//! Removes encodings from a text, then runs the solvers on what is left, the quick ones first.

use crate::acrostic::Acrostic;
use crate::api::Decoded;
use crate::judge::{self, Decoding, Judged};
use crate::keys;
use crate::language::{Fit, WordModel};
use crate::layer::{Cipher, Code, Layer};
use crate::solvers::{self, Guess, Keywords, Puzzle};

const MAX_LAYERS: usize = 3;
/// The work budget: how many texts are kept as encodings are removed, and how many get the slow solvers.
const MAX_TEXTS: usize = 16;
const MAX_SLOW_TEXTS: usize = 2;
const MAX_READINGS: usize = 64;
const MIN_HIDDEN_LETTERS: usize = 4;
/// The cost of looking anywhere in a text but at the start of its lines.
const HIDING_PLACE_BITS: f32 = 7.0;

type Solver = fn(&Puzzle) -> Vec<Guess>;

/// Some solvers, how many texts get them, and what reading makes them needless.
type Stage = (&'static [Solver], usize, fn(&Judged) -> bool);

/// The common ciphers may improve on any reading that is not clean. The rare ones run only when none convinces.
const STAGES: [Stage; 6] = [
    (&[solvers::rail_fence], MAX_TEXTS, Judged::is_clean),
    // A few columns can look like a skip with the wrong start, so both are judged.
    (&[solvers::columnar, solvers::skip], MAX_SLOW_TEXTS, Judged::is_convincing),
    // A keyword's result is checked against the free search, which may improve a letter.
    (&[solvers::keywords, solvers::vigenere], MAX_SLOW_TEXTS, Judged::is_clean),
    (&[solvers::vigenere_with_fence], MAX_SLOW_TEXTS, Judged::is_clean),
    (&[solvers::substitution], MAX_SLOW_TEXTS, Judged::is_clean),
    (&[solvers::playfair, solvers::other_tableaus], MAX_SLOW_TEXTS, Judged::is_convincing),
];

pub(crate) struct Search {
    model: WordModel,
    keywords: Keywords,
    /// A cipher that every reading must use.
    required: Option<Cipher>,
    /// The user's key, for each cipher that it fits.
    keyed: Vec<Layer>,
    texts: Vec<Text>,
    readings: Vec<Judged>,
}

/// The input, or what an encoding in it held.
struct Text {
    decoding: Decoding,
    fit: Fit,
    /// What a solver's result has to beat.
    baseline: f32,
}

impl Search {
    pub(crate) fn new(wordlist: &[String]) -> Self {
        Self {
            model: WordModel::new(wordlist),
            keywords: Keywords::new(wordlist),
            required: None,
            keyed: Vec::new(),
            texts: Vec::new(),
            readings: Vec::new(),
        }
    }

    /// Searches with no layer known for sure.
    pub(crate) fn blind(
        mut self,
        text: &str,
        cipher: Option<Cipher>,
        key: Option<&str>,
    ) -> Decoded {
        self.required = cipher;
        self.keyed = key.map(keys::any_layers).unwrap_or_default();
        self.run(Decoding { text: text.to_owned(), ..Decoding::default() });
        judge::verdict(self.readings, None, &self.model)
    }

    /// Removes the best of some variants of a known layer, and searches under it.
    pub(crate) fn under(mut self, text: &str, variants: Vec<Layer>) -> Option<Decoded> {
        let input = Decoding { text: text.to_owned(), ..Decoding::default() };
        let results =
            variants.into_iter().filter_map(|layer| input.without(&[layer], 0.0, &self.model));
        // When none reads, as with another layer beneath, the first stands.
        let gain = |decoding: &Decoding| judge::fit(&decoding.text, &self.model).gain.max(0.0);
        let given = results.min_by(|a, b| gain(b).total_cmp(&gain(a)))?;
        self.run(given.clone());
        Some(judge::verdict(self.readings, Some(given), &self.model))
    }

    fn run(&mut self, input: Decoding) {
        self.find_hidden_message(&input);
        self.remove_encodings(input);
        let mut texts = std::mem::take(&mut self.texts);
        texts.retain(|text| {
            text.decoding.steps.len() < MAX_LAYERS && !judge::reads_cleanly(text.fit)
        });
        // What lies deepest is likeliest to be the message.
        texts.sort_by_key(|text| text.decoding.text.len());
        for text in &texts {
            if self.readings.iter().any(Judged::is_clean) {
                return;
            }
            // A shift of ASCII and a shift of letters each come close on the other's text, so both are judged.
            self.solve(text, solvers::ascii_shift);
            if is_mostly_letters(&text.decoding.text) {
                self.solve(text, solvers::small_keys);
            }
        }
        texts.retain(|text| is_mostly_letters(&text.decoding.text));
        for (solvers, most_texts, is_enough) in STAGES {
            for text in texts.iter().take(most_texts) {
                if self.readings.iter().any(is_enough) {
                    break;
                }
                for solver in solvers {
                    self.solve(text, *solver);
                }
            }
        }
    }

    /// Any text has first letters, so they count only when nearly all of them make words.
    fn find_hidden_message(&mut self, input: &Decoding) {
        if input.steps.len() >= MAX_LAYERS || judge::fit(&input.text, &self.model).coverage() < 0.5
        {
            return;
        }
        for layer in Layer::hiding_places() {
            let bits =
                if layer == Layer::Acrostic(Acrostic::Lines) { 1.0 } else { HIDING_PLACE_BITS };
            let Some(hidden) = input.without(&[layer], bits, &self.model) else { continue };
            let letters = judge::judged_letters(&hidden.text);
            let baseline = judge::repetition_gain(&letters).max(judge::frequency_gain(&letters));
            let fit = judge::fit(&hidden.text, &self.model);
            if fit.letters >= MIN_HIDDEN_LETTERS
                && fit.coverage() >= 0.8
                && fit.gain - baseline >= bits + 6.0
            {
                self.record(hidden, baseline);
            }
        }
    }

    fn remove_encodings(&mut self, input: Decoding) {
        self.keep(input);
        let mut next = 0;
        while let Some(decoding) = self.texts.get(next).map(|text| text.decoding.clone()) {
            next += 1;
            let room = MAX_LAYERS - decoding.steps.len();
            let inner = solvers::encodings(&decoding.text, room, &self.keyed);
            for Guess { layers, bits } in inner.into_iter().take(MAX_TEXTS - self.texts.len()) {
                if let Some(inner) = decoding.without(&layers, bits, &self.model) {
                    self.keep(inner);
                }
            }
        }
    }

    fn keep(&mut self, decoding: Decoding) {
        if self.texts.iter().any(|text| text.decoding.text == decoding.text) {
            return;
        }
        let letters = judge::judged_letters(&decoding.text);
        let fit = judge::fit(&decoding.text, &self.model);
        let repetition = judge::repetition_gain(&letters);
        if !decoding.steps.is_empty() {
            self.record(decoding.clone(), repetition - form_evidence(&decoding));
        }
        let baseline = repetition.max(fit.gain).max(judge::frequency_gain(&letters));
        self.texts.push(Text { decoding, fit, baseline });
    }

    fn solve(&mut self, text: &Text, solver: Solver) {
        let room = MAX_LAYERS - text.decoding.steps.len();
        let Self { model, keywords, keyed, required, .. } = &*self;
        let required = required.filter(|cipher| !text.decoding.uses(*cipher));
        let puzzle = Puzzle { text: &text.decoding.text, room, model, keywords, keyed, required };
        for Guess { layers, bits } in solver(&puzzle) {
            if let Some(decoding) = text.decoding.without(&layers, bits, &self.model) {
                self.record(decoding, text.baseline);
            }
        }
    }

    fn record(&mut self, decoding: Decoding, baseline: f32) {
        if decoding.steps.len() > MAX_LAYERS
            || self.required.is_some_and(|cipher| !decoding.uses(cipher))
        {
            return;
        }
        self.readings.push(Judged::new(decoding, baseline, &self.model));
        if self.readings.len() > MAX_READINGS {
            self.readings.sort_by(|a, b| b.score().total_cmp(&a.score()));
            if let Some(worst) = self.readings.iter().rposition(|r| !r.is_only_decoded()) {
                self.readings.remove(worst);
            }
        }
    }
}

/// Ordinary text is seldom valid Morse or printable bytes, so being so counts for something.
/// It is capped, since it shows that a layer is there, and not that it is the last.
fn form_evidence(decoding: &Decoding) -> f32 {
    let per_character = match decoding.steps.last() {
        // Any list of small numbers is valid in these.
        Some((Layer::Code(Code::A1z26 | Code::Tap | Code::MultiTap) | Layer::Polybius(_), _)) => {
            0.0
        }
        Some((Layer::Bytes(_) | Layer::Code(_) | Layer::Bacon(_), _)) => 1.4,
        _ => 0.0,
    };
    (per_character * decoding.text.len() as f32).min(8.0)
}

fn is_mostly_letters(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let others = text.chars().filter(|c| !c.is_alphabetic() && !c.is_whitespace()).count();
    text.contains(|c: char| c.is_ascii_alphabetic()) && letters >= 3 && letters > others
}
