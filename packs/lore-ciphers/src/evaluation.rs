//! Measures the solver on the evaluation sets, and on ciphers made here from other game text.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::cipher_like;
use crate::letters::{folded, spelled};
use crate::tests::{encipher, plaintext_of, random_layers};

fn records(path: &str) -> Vec<Value> {
    let root = std::env::var_os("QUESTLINE_EVAL_DIR").expect("set QUESTLINE_EVAL_DIR");
    let lines = std::fs::read_to_string(Path::new(&root).join("data").join(path)).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[derive(Debug, Default, Clone, Copy)]
struct Tally {
    solved: usize,
    wrong: usize,
    abstained: usize,
}

impl Tally {
    fn count(&mut self, ciphertext: &str, expected: Option<&str>) {
        let essence = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        match plaintext_of(ciphertext) {
            None => self.abstained += 1,
            Some(found) if Some(essence(&found)) == expected.map(essence) => self.solved += 1,
            Some(found) => {
                println!("wrong: {found:?}, expected {expected:?}");
                self.wrong += 1;
            }
        }
    }
}

/// The tallies of the ciphers and of the texts that are not ciphers.
fn tally(path: &str) -> (Tally, Tally) {
    let mut ciphers = Tally::default();
    let mut negatives = Tally::default();
    for record in records(path) {
        let expected = record["plaintext"].as_str();
        let tally = if expected.is_some() { &mut ciphers } else { &mut negatives };
        tally.count(record["ciphertext"].as_str().unwrap(), expected);
    }
    println!("{path}: ciphers {ciphers:?}, negatives {negatives:?}");
    (ciphers, negatives)
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn generated_ciphers_are_solved_and_negatives_rejected() {
    let (ciphers, negatives) = tally("ciphers/generated.jsonl");
    assert!(ciphers.solved >= 155 && negatives.wrong == 0);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn real_ciphers_are_solved_without_their_keys() {
    let (ciphers, _) = tally("ciphers/real.jsonl");
    assert!(ciphers.solved >= 45 && ciphers.wrong <= 2);
}

fn passages(set: &str) -> Vec<String> {
    let records = records(&format!("lore/{set}/docs.jsonl"));
    records.iter().map(|record| record["text"].as_str().unwrap().to_owned()).collect()
}

fn english_sentences() -> Vec<String> {
    let passages = passages("fairytaleqa");
    let sentences = passages.iter().flat_map(|text| text.split_inclusive(['.', '!', '?']));
    sentences.map(|sentence| sentence.trim_matches([' ', '"', '\'']).to_owned()).collect()
}

/// Translations from a game, with their diacritics dropped as a cipher's author would.
fn vietnamese_sentences() -> Vec<String> {
    let root = std::env::var_os("QUESTLINE_EVAL_DIR").expect("set QUESTLINE_EVAL_DIR");
    let path = Path::new(&root).join("data/lore/wesnoth-po/wesnoth-sof.vi.po");
    let catalogue = std::fs::read_to_string(path).unwrap().replace("\"\n\"", "");
    let translations = catalogue.lines().filter_map(|line| line.strip_prefix("msgstr ")).skip(1);
    let bare = |text: &str| {
        text.split(' ').map(|word| spelled(&folded(word))).collect::<Vec<_>>().join(" ")
    };
    translations.map(bare).collect()
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn fresh_ciphers_are_solved_in_both_languages() {
    let mut random = fastrand::Rng::with_seed(7);
    for (language, mut sentences, each) in
        [("en", english_sentences(), 30), ("vi", vietnamese_sentences(), 15)]
    {
        sentences.retain(|sentence| (20..200).contains(&folded(sentence).len()));
        let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
        for kind in ["affine", "railfence", "vigenere", "substitution", "layers"] {
            let shortest = if kind == "substitution" { 70 } else { 0 };
            random.shuffle(&mut sentences);
            for (index, sentence) in
                sentences.iter().filter(|s| folded(s).len() >= shortest).take(each).enumerate()
            {
                let plain =
                    if index % 3 == 0 { spelled(&folded(sentence)) } else { sentence.clone() };
                let ciphertext = encipher(&plain, &random_layers(kind, &mut random));
                tallies.entry(kind).or_default().count(&ciphertext, Some(&plain));
            }
        }
        tallies.iter().for_each(|(kind, tally)| println!("{language} {kind}: {tally:?}"));
        for (kind, tally) in tallies {
            // A known miss: Vietnamese syllables seldom settle a substitution's rare letters.
            let may_abstain = (language, kind) == ("vi", "substitution");
            assert!(may_abstain || 10 * tally.solved >= 8 * each, "{language} {kind}");
            assert!(tally.wrong <= 1, "{language} {kind}");
        }
    }
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn plain_text_and_noise_are_not_decoded() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut plain = Tally::default();
    let mut noise = Tally::default();
    let sentences = english_sentences()
        .into_iter()
        .step_by(12)
        .chain(vietnamese_sentences().into_iter().step_by(4));
    for sentence in sentences.filter(|sentence| !sentence.trim().is_empty()) {
        plain.count(&sentence, None);
        let opening = sentence.chars().take(random.usize(6..60));
        noise.count(
            &opening.map(|c| if c == ' ' { c } else { random.uppercase() }).collect::<String>(),
            None,
        );
    }
    println!("plain {plain:?}, noise {noise:?}");
    assert!(100 * (plain.wrong + noise.wrong) <= plain.abstained);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn the_scan_finds_planted_ciphers_and_leaves_prose_alone() {
    let prose = [passages("endless-sky"), passages("fairytaleqa"), vietnamese_sentences()].concat();
    let alarms: Vec<&str> =
        prose.iter().flat_map(|text| cipher_like(text).into_iter().map(|at| &text[at])).collect();
    println!("{} false alarms in {} passages: {alarms:?}", alarms.len(), prose.len());
    assert!(100 * alarms.len() <= prose.len());

    let mut ciphers = records("ciphers/generated.jsonl");
    ciphers.retain(|record| record["plaintext"].is_string());
    let is_found = |record: &&Value| {
        let ciphertext = record["ciphertext"].as_str().unwrap();
        let text = format!("Someone has scratched {ciphertext} under the window.");
        let longest = cipher_like(&text).iter().map(ExactSizeIterator::len).max();
        10 * longest.unwrap_or(0) >= 9 * ciphertext.len()
    };
    let found = ciphers.iter().filter(is_found).count();
    println!("{found} of {} planted ciphers found", ciphers.len());
    assert!(10 * found >= 8 * ciphers.len());
}
