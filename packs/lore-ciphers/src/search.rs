//! Peels encodings off a text, then sets the solvers on what is left, the quick ones first.

use crate::api::Decoded;
use crate::judge::{self, JUDGED_SYMBOLS, Peeled, Reading};
use crate::keys;
use crate::language::{Fit, Reader};
use crate::layer::{Cipher, Layer};
use crate::letters::Letters;
use crate::solvers::{self, Guess, Keywords, Puzzle};

const MAX_LAYERS: usize = 3;
/// The work budget: how many texts are kept from peeling, and how many get the slow solvers.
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
    reader: Reader,
    keywords: Keywords,
    /// A cipher that every reading must use.
    required: Option<Cipher>,
    /// The user's key, for each cipher that it fits.
    keyed: Vec<Layer>,
    texts: Vec<Text>,
    readings: Vec<Reading>,
}

/// The input, or what an encoding in it held.
struct Text {
    peeled: Peeled,
    fit: Fit,
    /// What a solver's result has to beat.
    baseline: f32,
}

impl Search {
    pub(crate) fn new(wordlist: &[String]) -> Self {
        let (required, keyed, texts, readings) = Default::default();
        Self {
            reader: Reader::new(wordlist),
            keywords: Keywords::new(wordlist),
            required,
            keyed,
            texts,
            readings,
        }
    }

    pub(crate) fn blind(
        mut self,
        text: &str,
        cipher: Option<Cipher>,
        key: Option<&str>,
    ) -> Decoded {
        self.required = cipher;
        self.keyed = key.map(keys::any_layers).unwrap_or_default();
        self.run(Peeled { text: text.to_owned(), ..Peeled::default() });
        judge::verdict(self.readings, None)
    }

    /// Removes the best of some variants of a known layer, and searches under it.
    pub(crate) fn under(mut self, text: &str, variants: Vec<Layer>) -> Option<Decoded> {
        let input = Peeled { text: text.to_owned(), ..Peeled::default() };
        let results = variants.into_iter().filter_map(|layer| input.without(&[layer], 0.0));
        // When none reads, as with another layer beneath, the first stands.
        let gain = |peeled: &Peeled| judge::fit(&peeled.text, &self.reader).gain.max(0.0);
        let given = results.min_by(|a, b| gain(b).total_cmp(&gain(a)))?;
        self.run(given.clone());
        Some(judge::verdict(self.readings, Some(given)))
    }

    fn run(&mut self, input: Peeled) {
        self.peel(input);
        let mut texts = std::mem::take(&mut self.texts);
        texts.retain(|text| {
            text.peeled.steps.len() < MAX_LAYERS && is_mostly_letters(&text.peeled.text)
        });
        // What lies deepest is likeliest to be the message.
        texts.sort_by_key(|text| text.peeled.text.len());
        texts.retain(|text| !judge::reads_cleanly(text.fit));
        for (solvers, most_texts) in STAGES {
            for text in texts.iter().take(most_texts) {
                if self.readings.iter().any(Reading::is_clean) {
                    return;
                }
                solvers.iter().for_each(|solver| self.solve(text, *solver));
            }
        }
    }

    fn peel(&mut self, input: Peeled) {
        self.keep(input);
        let mut next = 0;
        while let Some(peeled) = self.texts.get(next).map(|text| text.peeled.clone()) {
            next += 1;
            let room = MAX_LAYERS - peeled.steps.len();
            let inner = solvers::encodings(&peeled.text, room, &self.keyed);
            for Guess { layers, bits } in inner.into_iter().take(MAX_TEXTS - self.texts.len()) {
                if let Some(inner) = peeled.without(&layers, bits) {
                    self.keep(inner);
                }
            }
        }
    }

    fn keep(&mut self, peeled: Peeled) {
        if self.texts.iter().any(|text| text.peeled.text == peeled.text) {
            return;
        }
        let letters = Letters::of(peeled.text.chars(), JUDGED_SYMBOLS);
        let fit = judge::fit(&peeled.text, &self.reader);
        let repetition = judge::repetition_gain(&letters);
        if !peeled.steps.is_empty() {
            self.record(peeled.clone(), repetition - form_evidence(&peeled));
        }
        let baseline = repetition.max(fit.gain).max(judge::frequency_gain(&letters));
        self.texts.push(Text { peeled, fit, baseline });
    }

    fn solve(&mut self, text: &Text, solver: Solver) {
        let room = MAX_LAYERS - text.peeled.steps.len();
        let Self { reader, keywords, keyed, required, .. } = &*self;
        let required = required.filter(|cipher| !text.peeled.uses(*cipher));
        let puzzle = Puzzle { text: &text.peeled.text, room, reader, keywords, keyed, required };
        for Guess { layers, bits } in solver(&puzzle) {
            if let Some(peeled) = text.peeled.without(&layers, bits) {
                self.record(peeled, text.baseline);
            }
        }
    }

    fn record(&mut self, peeled: Peeled, baseline: f32) {
        if peeled.steps.len() > MAX_LAYERS
            || self.required.is_some_and(|cipher| !peeled.uses(cipher))
        {
            return;
        }
        self.readings.push(Reading::new(peeled, baseline, &self.reader));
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
fn form_evidence(peeled: &Peeled) -> f32 {
    let per_character = match peeled.steps.last() {
        Some((Layer::Bytes(_) | Layer::Morse, _)) => 1.4,
        _ => 0.0,
    };
    (per_character * peeled.text.len() as f32).min(8.0)
}

fn is_mostly_letters(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let others = text.chars().filter(|c| !c.is_alphabetic() && !c.is_whitespace()).count();
    text.contains(|c: char| c.is_ascii_alphabetic()) && letters >= 3 && letters > others
}
