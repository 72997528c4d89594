//! Removes encodings from a text, then runs the solvers on what is left, the quick ones first.

use crate::api::Decoded;
use crate::judge::{self, Decoding, JUDGED_SYMBOLS, Judged};
use crate::keys;
use crate::language::{Fit, WordModel};
use crate::layer::{Cipher, Layer};
use crate::letters::Letters;
use crate::solvers::{self, Guess, Keywords, Puzzle};

const MAX_LAYERS: usize = 3;
/// The work budget: how many texts are kept as encodings are removed, and how many get the slow solvers.
const MAX_TEXTS: usize = 16;
const MAX_SLOW_TEXTS: usize = 2;
const MAX_READINGS: usize = 64;

type Solver = fn(&Puzzle) -> Vec<Guess>;

/// The search ends after the first stage that gives a clean reading.
const STAGES: [(&[Solver], usize); 5] = [
    (&[solvers::small_keys], MAX_TEXTS),
    (&[solvers::rail_fence], MAX_TEXTS),
    // A keyword's result is checked against the free search, which may improve a letter.
    (&[solvers::keywords, solvers::vigenere], MAX_SLOW_TEXTS),
    (&[solvers::vigenere_with_fence], MAX_SLOW_TEXTS),
    (&[solvers::substitution], MAX_SLOW_TEXTS),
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
        judge::verdict(self.readings, None)
    }

    /// Removes the best of some variants of a known layer, and searches under it.
    pub(crate) fn under(mut self, text: &str, variants: Vec<Layer>) -> Option<Decoded> {
        let input = Decoding { text: text.to_owned(), ..Decoding::default() };
        let results = variants.into_iter().filter_map(|layer| input.without(&[layer], 0.0));
        // When none reads, as with another layer beneath, the first stands.
        let gain = |decoding: &Decoding| judge::fit(&decoding.text, &self.model).gain.max(0.0);
        let given = results.min_by(|a, b| gain(b).total_cmp(&gain(a)))?;
        self.run(given.clone());
        Some(judge::verdict(self.readings, Some(given)))
    }

    fn run(&mut self, input: Decoding) {
        self.remove_encodings(input);
        let mut texts = std::mem::take(&mut self.texts);
        texts.retain(|text| {
            text.decoding.steps.len() < MAX_LAYERS && is_mostly_letters(&text.decoding.text)
        });
        // What lies deepest is likeliest to be the message.
        texts.sort_by_key(|text| text.decoding.text.len());
        texts.retain(|text| !judge::reads_cleanly(text.fit));
        for (solvers, most_texts) in STAGES {
            for text in texts.iter().take(most_texts) {
                if self.readings.iter().any(Judged::is_clean) {
                    return;
                }
                for solver in solvers {
                    self.solve(text, *solver);
                }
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
                if let Some(inner) = decoding.without(&layers, bits) {
                    self.keep(inner);
                }
            }
        }
    }

    fn keep(&mut self, decoding: Decoding) {
        if self.texts.iter().any(|text| text.decoding.text == decoding.text) {
            return;
        }
        let letters = Letters::of(decoding.text.chars(), JUDGED_SYMBOLS);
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
            if let Some(decoding) = text.decoding.without(&layers, bits) {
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
        Some((Layer::Bytes(_) | Layer::Morse, _)) => 1.4,
        _ => 0.0,
    };
    (per_character * decoding.text.len() as f32).min(8.0)
}

fn is_mostly_letters(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let others = text.chars().filter(|c| !c.is_alphabetic() && !c.is_whitespace()).count();
    text.contains(|c: char| c.is_ascii_alphabetic()) && letters >= 3 && letters > others
}
