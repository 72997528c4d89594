//! Each kind of cipher in its usual variants. The ciphertexts are published examples, or are made here with no help from the solver.

use questline_ciphers::{Decoded, Key, Request, cipher_like, decode};
use serde::Deserialize;

/// It has the letters that some codes lack: J, K, Q, V, X and Y.
const AWKWARD: &str = "JOIN THE QUEEN AND KEEP SIX VOICES QUIET BY THE BRICK WALL";
const LONG: &str = "NOBODY IN THE VILLAGE WOULD SAY WHY THE OLD KEEPER CLIMBED THE TOWER EVERY NIGHT \
    OR WHAT HE EXPECTED TO FIND WHEN THE FOG FINALLY LIFTED FROM THE BAY";

const RUNES: &str = "ᚨ ᛒ ᚲ ᛞ ᛖ ᚠ ᚷ ᚺ ᛁ ᛃ ᚲ ᛚ ᛗ ᚾ ᛟ ᛈ ᚲ ᚱ ᛊ ᛏ ᚢ ᚹ ᚹ ᚲᛊ ᛃ ᛉ";

fn essence(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_uppercase).collect()
}

fn request(text: &str) -> Request {
    Request { text: text.into(), ..Request::default() }
}

fn told(text: &str, cipher: &str, key: &str) -> Decoded {
    let key = Some(Key::Text(key.into()));
    decode(&Request { cipher: Some(cipher.into()), key, ..request(text) }).unwrap()
}

/// The text is solved with no hint, and the step that is reported gives the same result when it is asked for.
#[track_caller]
fn assert_solved(text: &str, cipher: &str, plain: &str) {
    let decoded = decode(&request(text)).unwrap();
    assert_eq!(
        decoded.plaintext.as_deref().map(essence),
        Some(essence(plain)),
        "{text}: {decoded:?}"
    );
    let step = &decoded.steps[0];
    assert_eq!(step.cipher, cipher, "{text}");
    let replayed = told(text, cipher, step.key.as_deref().unwrap_or_default());
    assert_eq!(replayed.steps[0].output, step.output, "{text}");
}

/// Writes each letter by its place in the alphabet, with these gaps between letters and words.
fn spell(plain: &str, [in_word, between]: [&str; 2], sign: impl Fn(usize) -> String) -> String {
    let word = |word: &str| {
        word.bytes()
            .map(|letter| sign(usize::from(letter - b'A')))
            .collect::<Vec<_>>()
            .join(in_word)
    };
    plain.split(' ').map(word).collect::<Vec<_>>().join(between)
}

fn from_table(table: &str) -> impl Fn(usize) -> String {
    move |letter| table.split(' ').nth(letter).unwrap().to_owned()
}

fn polybius(letter: usize) -> String {
    let place = letter - usize::from(letter >= 9);
    format!("{}{}", place / 5 + 1, place % 5 + 1)
}

fn tap_place(letter: usize) -> usize {
    if letter == 10 { 2 } else { letter - usize::from(letter > 10) }
}

fn old_bacon_place(letter: usize) -> usize {
    letter - usize::from(letter >= 9) - usize::from(letter >= 21)
}

fn shifted_by(plain: &str, key: Vec<u8>) -> String {
    let sum = |(letter, key): (u8, u8)| char::from(b'A' + (letter - b'A' + key - b'A') % 26);
    plain.bytes().zip(key).map(sum).collect()
}

fn in_columns(plain: &str, key: &str) -> String {
    let mut columns: Vec<_> = key.bytes().zip(0..).collect();
    columns.sort_unstable();
    columns
        .into_iter()
        .flat_map(|(_, first)| plain.chars().skip(first).step_by(key.len()))
        .collect()
}

#[test]
fn the_recorded_cases_are_solved() {
    #[derive(Deserialize)]
    struct Case {
        name: String,
        input: Request,
        plaintext: String,
    }
    for line in include_str!("cases.jsonl").lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let decoded = decode(&case.input).unwrap();
        let found = decoded.plaintext.as_deref().map(essence);
        assert_eq!(found, Some(essence(&case.plaintext)), "{}: {decoded:?}", case.name);
    }
}

#[test]
fn squares_restore_the_letter_that_they_lack() {
    for gaps in [[" ", " / "], ["", " "], ["-", " "], ["", ""], [" ", " "]] {
        assert_solved(&spell(AWKWARD, gaps, polybius), "polybius", AWKWARD);
    }
    for (mark, gaps) in [(".", ["  ", " / "]), ("•", [" ", " "]), ("x", [" / ", " // "])] {
        let taps = |letter| {
            format!(
                "{} {}",
                mark.repeat(tap_place(letter) / 5 + 1),
                mark.repeat(tap_place(letter) % 5 + 1)
            )
        };
        assert_solved(&spell(AWKWARD, gaps, taps), "tap", AWKWARD);
    }
    let in_digits = |letter| format!("{},{}", tap_place(letter) / 5 + 1, tap_place(letter) % 5 + 1);
    assert_solved(&spell(AWKWARD, [" ", " / "], in_digits), "tap", AWKWARD);
    let with_a_name =
        decode(&request(&spell("THE KING OF THE SEA IS CALLED RYNJIX", [" ", " / "], polybius)))
            .unwrap();
    assert_eq!(with_a_name.unsure_words.len(), 1, "{with_a_name:?}");
    let keyed = told("45 25 12 / 34 15 42", "polybius", "zebra");
    assert_eq!(keyed.plaintext.as_deref(), Some("THE MAP"));
}

#[test]
fn bacon_is_read_in_either_alphabet_and_any_two_signs() {
    for (is_old, [a, b], gaps) in [
        (true, ["A", "B"], [" ", " / "]),
        (false, ["a", "b"], ["", ""]),
        (false, ["1", "0"], [" ", " "]),
        (true, ["○", "●"], ["", " "]),
    ] {
        let code = |letter| {
            let bits = format!("{:05b}", if is_old { old_bacon_place(letter) } else { letter });
            bits.chars().map(|bit| if bit == '0' { a } else { b }).collect()
        };
        assert_solved(&spell(AWKWARD, gaps, code), "bacon", AWKWARD);
    }
    let bits = spell("RUN TO THE RIVER", ["", ""], |letter| format!("{letter:05b}"));
    let mut bits = bits.chars();
    let in_case =
        |c: char| if c != ' ' && bits.next() != Some('1') { c.to_ascii_lowercase() } else { c };
    assert_solved(&LONG.chars().map(in_case).collect::<String>(), "bacon", "RUN TO THE RIVER");
}

#[test]
fn signs_and_spelling_alphabets_are_read_and_found_in_prose() {
    let nato = "Alpha Bravo Charlie Delta Echo Foxtrot Golf Hotel India Juliet Kilo Lima Mike November \
        Oscar Papa Quebec Romeo Sierra Tango Uniform Victor Whiskey X-ray Yankee Zulu";
    let keypad =
        "2 22 222 3 33 333 4 44 444 5 55 555 6 66 666 7 77 777 7777 8 88 888 9 99 999 9999";
    let capitals = "✌︎ 👌︎ 👍︎ 👎︎ ☜︎ ☞︎ ☝︎ ☟︎ ✋︎ ☺︎ 😐︎ ☹︎ 💣︎ ☠︎ ⚐︎ 🏱︎ ✈︎ ☼︎ 💧︎ ❄︎ 🕆︎ ✞︎ 🕈︎ ✠︎ ✡︎ ☪︎";
    let small = "♋ ♌ ♍ ♎ ♏ ♐ ♑ ♒ ♓ 🙰 🙵 ● ❍ ■ □ ◻ ❑ ❒ ⬧ ⧫ ◆ ❖ ⬥ ⌧ ⍓ ⌘";
    for (cipher, table, gaps) in [
        ("nato", nato, [" ", " / "]),
        ("nato", nato, [" ", " "]),
        ("multitap", keypad, [" ", " 0 "]),
        ("multitap", keypad, ["-", " "]),
        ("runes", RUNES, ["", " "]),
        ("runes", RUNES, ["", "᛫"]),
        ("wingdings", capitals, ["", " "]),
        ("wingdings", small, ["", " "]),
    ] {
        let text = spell(AWKWARD, gaps, from_table(table));
        assert_solved(&text, cipher, AWKWARD);
        let prose = format!("On the wall it says {text} in red.");
        assert_eq!(
            cipher_like(&prose).into_iter().map(|at| &prose[at]).collect::<Vec<_>>(),
            [&text]
        );
    }
    let private = |letter| char::from_u32(0xF041 + letter as u32).unwrap().to_string();
    assert_solved(&spell(AWKWARD, ["", " "], private), "wingdings", AWKWARD);
    let braille = decode(&request("⠠⠍⠑⠑⠞⠀⠁⠞⠀⠛⠁⠞⠑⠀⠼⠁⠚⠂⠀⠠⠠⠝⠕⠺⠖")).unwrap();
    assert_eq!(braille.plaintext.as_deref(), Some("Meet at gate 10, NOW!"));
    assert_eq!(
        cipher_like("Signs: ● ● ● ■ ■, an Echo in a Golf Hotel, and 11 22 33 44 55 11."),
        []
    );
}

#[test]
fn a_cipher_under_a_code_is_solved_too() {
    let shifted =
        |letter: usize| char::from_u32(0xF041 + (letter as u32 + 7) % 26).unwrap().to_string();
    assert_solved(&spell(AWKWARD, ["", " "], shifted), "wingdings", AWKWARD);
}

#[test]
fn published_examples_decipher_under_their_keys() {
    for (text, cipher, key, plain) in [
        ("BMODZBXDNABEKUDMUIXMMOUVIF", "playfair", "playfair example", "HIDETHEGOLDINTHETREESTUMP"),
        ("QNXEPVYTWTWP", "autokey", "QUEENLY", "ATTACKATDAWN"),
        ("EVLNACDTESEAROFODEECWIREE", "columnar", "ZEBRAS", "WEAREDISCOVEREDFLEEATONCE"),
        ("EVLNA CDTES EAROF ODEEC WIREE", "columnar", "632415", "WEAREDISCOVEREDFLEEATONCE"),
        (
            "CKMPVCPVWPIWUJOGIUAPVWRIWUUK",
            "beaufort",
            "FORTIFICATION",
            "DEFENDTHEEASTWALLOFTHECASTLE",
        ),
        ("SYNNJSCVRNRLAHUTUKUCVRYRLANY", "porta", "FORTIFICATION", "DEFENDTHEEASTWALLOFTHECASTLE"),
    ] {
        assert_eq!(told(text, cipher, key).plaintext.as_deref(), Some(plain), "{cipher}");
    }
    let wordlist = vec!["Ysolde".into(), "Playfair Example".into()];
    let by_name = decode(&Request { wordlist, ..request("BMODZBXDNABEKUDMUIXMMOUVIF") }).unwrap();
    assert_eq!(by_name.plaintext.as_deref(), Some("HIDETHEGOLDINTHETREESTUMP"));
    assert_solved(
        "AK AU CG CI NM PT NG ZL NT BK KC QC HK TE MA RU FL YD",
        "playfair",
        "the prince is alive and hiding in the forest",
    );
}

#[test]
fn running_keys_are_found() {
    let plain = essence(LONG);
    assert_solved(&shifted_by(&plain, format!("QZJVK{plain}").into_bytes()), "autokey", LONG);
    assert_solved(
        &shifted_by(&plain, (b'A'..=b'Z').cycle().skip(5).take(plain.len()).collect()),
        "trithemius",
        LONG,
    );
}

#[test]
fn transpositions_are_found_without_their_keys() {
    let joined = essence(LONG);
    for (plain, key) in
        [(&*joined, "KEY"), (&joined, "LANTERNS"), (LONG, "HARBOUR"), (&joined, "BLACKSMITH")]
    {
        assert_solved(&in_columns(plain, key), "columnar", LONG);
    }

    let mut skipped = vec![' '; LONG.len()];
    for (index, letter) in LONG.chars().enumerate() {
        skipped[index * 41 % LONG.len()] = letter;
    }
    assert_solved(&String::from_iter(skipped), "skip", LONG);
}

#[test]
fn ascii_shifts_are_found() {
    let plain = "Bring the second key at 9:45, and tell nobody.";
    let shifted = |first: u8, shift: u8| -> String {
        let one = |code: u8| {
            if code < first { code } else { first + (code - first + shift) % (127 - first) }
        };
        plain.bytes().map(one).map(char::from).collect()
    };
    for text in [shifted(b'!', 47), shifted(b'!', 20), shifted(b' ', 5)] {
        assert_solved(&text, "rot47", plain);
    }
}

#[test]
fn acrostics_are_read_from_lines_sentences_and_words() {
    let lines = [
        "Hold the lamp",
        "Evening falls",
        "Leave no trace",
        "Pass the gate",
        "Mind the stair",
        "Enter here",
    ];
    assert_solved(&lines.join("\r\n"), "acrostic", "HELP ME");
    let words = "Many eager eyes turned away that midnight, in deep night, in great haste, tonight";
    assert_eq!(told(words, "acrostic", "words").plaintext.as_deref(), Some("MEETATMIDNIGHT"));
    assert_solved(words, "acrostic", "MEET AT MIDNIGHT");
    let sentences: Vec<_> = words.split(' ').map(|word| format!("{word} is the word.")).collect();
    assert_solved(&sentences.join(" "), "acrostic", "MEET AT MIDNIGHT");
}

#[test]
fn encoded_names_are_accepted_and_encoded_ciphertext_is_not() {
    let encode = |text: &str| data_encoding::BASE64.encode(text.as_bytes());
    for plain in [
        "Ysolde Korvath of Ulmgaard",
        "Vorlath Kezzumi, Drovanek Ishtul",
        "ph'nglui kalama toru vesani okomo delari",
    ] {
        assert_solved(&encode(plain), "base64", plain);
    }
    for noise in ["Qxzj Kvwpm Bbtrq Zlxn", "wkfpq zlr mvvtq ohxd brrkt", "XQ-4471"] {
        assert_eq!(decode(&request(&encode(noise))).unwrap().plaintext, None, "{noise}");
    }
    let lines = ["Look under", "the third stair.", "Bring a key"].map(encode);
    for gap in ["\n", "\r\n", " ", ""] {
        assert_solved(&lines.join(gap), "base64", "Look under the third stair. Bring a key");
    }
}

mod evaluation {
    use super::*;

    const EACH: usize = 20;

    /// Sentences of 40 to 120 letters, in capitals and with no punctuation.
    fn sentences() -> Vec<String> {
        let root = std::env::var_os("QUESTLINE_EVAL_DIR").expect("set QUESTLINE_EVAL_DIR");
        let path = std::path::Path::new(&root).join("data/lore/fairytaleqa/docs.jsonl");
        let mut sentences = Vec::new();
        for line in std::fs::read_to_string(path).unwrap().lines() {
            let passage: serde_json::Value = serde_json::from_str(line).unwrap();
            for sentence in passage["text"].as_str().unwrap().to_uppercase().split(['.', '!', '?'])
            {
                let words = sentence
                    .split(|c: char| !c.is_ascii_alphabetic())
                    .filter(|word| !word.is_empty());
                sentences.push(words.collect::<Vec<_>>().join(" "));
            }
        }
        sentences.retain(|sentence| (40..=120).contains(&essence(sentence).len()));
        sentences
    }

    fn encipher(kind: &str, plain: &str, random: &mut fastrand::Rng) -> String {
        let key: String = (0..random.usize(3..9)).map(|_| random.uppercase()).collect();
        let gaps = [" ", random.choice([" ", " / "]).unwrap()];
        let joined = essence(plain);
        match kind {
            "columnar" => in_columns(random.choice([plain, &joined]).unwrap(), &key),
            "autokey" => shifted_by(&joined, format!("{key}{joined}").into_bytes()),
            "polybius" => spell(plain, gaps, polybius),
            "tap" => spell(plain, gaps, |letter| {
                format!("{}{}", tap_place(letter) / 5 + 1, tap_place(letter) % 5 + 1)
            }),
            "bacon" => spell(plain, gaps, |letter| format!("{:05b}", old_bacon_place(letter))),
            _ => spell(plain, ["", " "], from_table(RUNES)),
        }
    }

    #[test]
    #[ignore = "needs QUESTLINE_EVAL_DIR"]
    fn fresh_ciphers_of_the_rarer_kinds_are_solved() {
        let mut random = fastrand::Rng::with_seed(9);
        let mut sentences = sentences();
        let mut worst = EACH;
        let mut all_wrong = 0;
        for kind in ["columnar", "autokey", "polybius", "tap", "bacon", "runes"] {
            random.shuffle(&mut sentences);
            let mut solved = 0;
            let mut wrong = 0;
            for plain in &sentences[..EACH] {
                match decode(&request(&encipher(kind, plain, &mut random))).unwrap().plaintext {
                    Some(found) if essence(&found) == essence(plain) => solved += 1,
                    Some(found) => {
                        println!("wrong: {found:?}, expected {plain:?}");
                        wrong += 1;
                    }
                    None => println!("null: {plain:?}"),
                }
            }
            println!("{kind}: {solved} solved and {wrong} wrong of {EACH}");
            worst = worst.min(solved);
            all_wrong += wrong;
        }
        assert!(10 * worst >= 8 * EACH && all_wrong <= 6);
    }
}
