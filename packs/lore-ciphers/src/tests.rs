use data_encoding::{BASE32, BASE64, HEXLOWER};

use crate::api::MAX_WORDLIST;
use crate::bytes::Encoding;
use crate::layer::{AFFINE_MULTIPLIERS, Layer, affine_alphabet, inverse};
use crate::tableau::Tableau;
use crate::transposition::Transposition;
use crate::{Decoded, Error, Key, MAX_TEXT_CHARS, Request, cipher_like, decode};

const SHORT: &str = "The keeper lit the lamp at midnight.";
const LONG: &str = "Nobody in the village would say why the old keeper climbed the tower every night, \
    or what he expected to find when the fog finally lifted from the bay.";

fn request(text: &str) -> Request {
    Request { text: text.into(), ..Request::default() }
}

fn told(text: &str, cipher: &str, key: &str) -> Result<Decoded, Error> {
    decode(&Request {
        cipher: Some(cipher.into()),
        key: Some(Key::Text(key.into())),
        ..request(text)
    })
}

pub(crate) fn plaintext_of(text: &str) -> Option<String> {
    decode(&request(text)).unwrap().plaintext
}

/// Applies the layers, innermost first.
pub(crate) fn encipher(plain: &str, layers: &[Layer]) -> String {
    let apply = |text: String, layer: &Layer| match layer {
        Layer::Affine { a, b } => {
            Layer::Substitution(inverse(&affine_alphabet(*a, *b))).remove(&text).unwrap()
        }
        Layer::Substitution(alphabet) => {
            Layer::Substitution(inverse(alphabet)).remove(&text).unwrap()
        }
        Layer::Periodic(Tableau::Vigenere, key) => {
            Layer::Periodic(Tableau::Vigenere, key.iter().map(|k| (26 - k) % 26).collect())
                .remove(&text)
                .unwrap()
        }
        Layer::Transposition(Transposition::RailFence { rails, offset, .. }) => {
            let mut placed: Vec<_> =
                (*offset..).map(|at| at % (2 * rails - 2)).zip(text.chars()).collect();
            placed.sort_by_key(|(phase, _)| *phase.min(&(2 * rails - 2 - phase)));
            placed.into_iter().map(|(_, c)| c).collect()
        }
        Layer::Transposition(reversal) => reversal.undo(&text).unwrap(),
        Layer::Bytes(Encoding::Base64) => BASE64.encode(text.as_bytes()),
        Layer::Bytes(Encoding::Base32) => BASE32.encode(text.as_bytes()),
        Layer::Bytes(Encoding::Hex) => HEXLOWER.encode(text.as_bytes()),
        other => panic!("the tests give {other:?} as literals"),
    };
    layers.iter().fold(plain.to_owned(), apply)
}

fn fence(rails: usize, offset: usize) -> Layer {
    Layer::Transposition(Transposition::RailFence { rails, offset, keeps_spaces: true })
}

pub(crate) fn random_layers(kind: &str, random: &mut fastrand::Rng) -> Vec<Layer> {
    vec![match kind {
        "caesar" => Layer::Affine { a: 1, b: random.u8(1..26) },
        "affine" => {
            Layer::Affine { a: AFFINE_MULTIPLIERS[random.usize(1..12)], b: random.u8(..26) }
        }
        "reverse" => Layer::REVERSE,
        "railfence" => fence(random.usize(2..8), 0),
        "vigenere" => Layer::Periodic(
            Tableau::Vigenere,
            (0..random.usize(3..8)).map(|_| random.u8(..26)).collect(),
        ),
        "substitution" => {
            let mut alphabet = affine_alphabet(1, 0);
            random.shuffle(&mut alphabet);
            Layer::Substitution(alphabet)
        }
        "bytes" => Layer::Bytes(
            random.choice([Encoding::Base64, Encoding::Base32, Encoding::Hex]).unwrap(),
        ),
        _ => {
            let inner =
                random.choice(["caesar", "affine", "reverse", "railfence", "vigenere"]).unwrap();
            let outer = random.choice(["caesar", "reverse", "railfence", "bytes"]).unwrap();
            return [inner, "bytes", outer]
                .iter()
                .flat_map(|kind| random_layers(kind, random))
                .collect();
        }
    }]
}

fn letters(word: &str) -> Vec<u8> {
    crate::letters::folded(word)
}

#[test]
fn each_cipher_is_named_with_its_key() {
    let cases = [
        ("Wkh grru lv rshq.", "The door is open.", "caesar", Some("3")),
        ("Gsv wlli rh lkvm.", "The door is open.", "atbash", None),
        ("Zrc xaap wu afcv.", "The door is open.", "affine", Some("5,8")),
        (".nepo si rood ehT", "The door is open.", "reverse", None),
        ("ehT rood si nepo.", "The door is open.", "reverse", Some("words")),
        ("WECRLTEERDSOEEFEAOCAIVDEN", "WEAREDISCOVEREDFLEEATONCE", "railfence", Some("3")),
        ("Lxfopv ef rnhr fcqlc", "Attack at dawn today", "vigenere", Some("LEMON")),
        ("VGhlIGRvb3IgaXMgb3Blbi4=", "The door is open.", "base64", None),
        ("VGhlIGRvb3Ig\r\naXMgb3Blbi4\n", "The door is open.", "base64", None),
        ("NBSWY3DPEB3W64TMMQ======", "hello world", "base32", None),
        ("0x68, 0x65, 0x6C, 0x6C, 0x6F", "hello", "hex", None),
        ("01101000 01100101 01101100 01110000", "help", "binary", None),
        ("1101000110010111011001110000", "help", "binary", None),
        ("150 145 154 160 40 155 145", "help me", "octal", None),
        ("104 101 108 112 32 109 101", "help me", "decimal", None),
        (".... . .-.. .--. / -- .", "HELP ME", "morse", None),
        ("···· · ·−·· ·−−·   −− ·", "HELP ME", "morse", None),
        ("8-5-12-16 13-5!", "HELP ME!", "a1z26", None),
        ("8 5 12 16 / 13 5", "HELP ME", "a1z26", None),
        ("08051216 1305", "HELP ME", "a1z26", None),
    ];
    for (text, plain, cipher, key) in cases {
        let decoded = decode(&request(text)).unwrap();
        assert_eq!(decoded.plaintext.as_deref(), Some(plain), "{text}: {decoded:?}");
        let steps: Vec<_> = decoded.steps.iter().map(|s| (&*s.cipher, s.key.as_deref())).collect();
        assert_eq!(steps, [(cipher, key)], "{text}");
    }
}

#[test]
fn stacked_layers_are_found_and_their_steps_can_be_replayed() {
    let mut random = fastrand::Rng::with_seed(3);
    let base64 = Layer::Bytes(Encoding::Base64);
    let hex = Layer::Bytes(Encoding::Hex);
    let caesar = Layer::Affine { a: 1, b: 7 };
    let vigenere = Layer::Periodic(Tableau::Vigenere, letters("qzjv"));
    let stacks = [
        vec![caesar.clone(), base64.clone(), Layer::REVERSE],
        vec![base64.clone(), caesar.clone()],
        vec![base64.clone(), fence(4, 0)],
        vec![fence(5, 3), caesar, hex.clone()],
        vec![vigenere.clone(), Layer::REVERSE, hex],
        vec![vigenere.clone(), Layer::ATBASH],
        vec![vigenere.clone(), fence(3, 0)],
        vec![fence(3, 0), vigenere],
        [random_layers("substitution", &mut random), vec![base64]].concat(),
    ];
    for stack in stacks {
        let mut text = encipher(LONG, &stack);
        let decoded = decode(&request(&text)).unwrap();
        assert_eq!(decoded.plaintext.as_deref(), Some(LONG), "{stack:?}");
        for step in decoded.steps {
            let replayed = told(&text, &step.cipher, &step.key.unwrap_or_default()).unwrap();
            assert_eq!(replayed.steps[0].output, step.output, "{stack:?}");
            text = step.output;
        }
    }
}

#[test]
fn vietnamese_is_read_with_or_without_diacritics() {
    let accented = "Người gác đèn đã giấu chìa khóa dưới bậc thang thứ ba của ngọn hải đăng.";
    let bare = "Nguoi gac den da giau chia khoa duoi bac thang thu ba cua ngon hai dang.";
    let layers = [
        Layer::Affine { a: 1, b: 9 },
        Layer::Periodic(Tableau::Vigenere, letters("bien")),
        fence(3, 0),
        Layer::Bytes(Encoding::Base64),
    ];
    for plain in [accented, bare] {
        assert_eq!(plaintext_of(plain), None);
        for layer in layers.clone() {
            assert_eq!(plaintext_of(&encipher(plain, &[layer])).as_deref(), Some(plain));
        }
    }
}

#[test]
fn a_name_from_the_game_opens_what_is_too_short_to_crack() {
    let text =
        encipher("Trust Ysolde", &[Layer::Periodic(Tableau::Vigenere, letters("KorvathUlm"))]);
    assert_eq!(plaintext_of(&text), None);
    let wordlist = ["Ysolde", "Korvath Ulm"].map(String::from).to_vec();
    let decoded = decode(&Request { wordlist, ..request(&text) }).unwrap();
    assert_eq!(decoded.plaintext.as_deref(), Some("Trust Ysolde"));
    assert_eq!(decoded.steps[0].key.as_deref(), Some("KORVATHULM"));
}

#[test]
fn hints_are_followed() {
    let plain = |decoded: Result<Decoded, Error>| decoded.unwrap().plaintext;
    assert_eq!(plain(told("Atc", "Caesar", "-23")).as_deref(), Some("Xqz"));
    assert_eq!(plain(told("WFEtNDQ3MQ==", "base64", "")).as_deref(), Some("XQ-4471"));
    assert_eq!(
        plain(told("SIAA ZQ LKBA", "substitution", "zebras")).as_deref(),
        Some("FLEE AT ONCE")
    );
    assert_eq!(
        plain(told("Wkh grru lv rshq.", "caesar", "")).as_deref(),
        Some("The door is open.")
    );
    assert_eq!(plain(told("Wkh grru lv rshq.", "rail fence", "")), None);
    let text =
        encipher(SHORT, &[Layer::Periodic(Tableau::Vigenere, letters("xqzzjvkwpqrrtzxkvbbq"))]);
    assert_eq!(plain(told(&text, "auto", "xqzzjvkwpqrrtzxkvbbq")).as_deref(), Some(SHORT));
}

#[test]
fn what_is_not_a_cipher_gives_null() {
    let texts = [
        SHORT,
        LONG,
        "Ysolde Korvath of Ulmgaard",
        "Le gardien du phare a caché la clé sous la troisième marche de l'escalier.",
        "d41d8cd98f00b204e9800998ecf8427e",
        "123e4567-e89b-12d3-a456-426614174000",
        "QXZJ KVWPM BBTRQ ZLXN WQPFJ",
        "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
        "xyz xyz xyz xyz xyz xyz xyz xyz",
        "4 8 15 16 23 42",
        "12-5-20",
        "...",
        "灯台守は鍵を隠した",
    ];
    for text in texts {
        let decoded = decode(&request(text)).unwrap();
        assert_eq!((decoded.plaintext, decoded.steps), (None, vec![]), "{text}");
    }
}

#[test]
fn an_encoding_around_noise_is_only_a_candidate() {
    let decoded = decode(&request(&BASE64.encode(b"QXZJ KVWPM BBTRQ"))).unwrap();
    assert_eq!(decoded.plaintext, None);
    assert!(decoded.candidates.iter().any(|guess| guess.plaintext == "QXZJ KVWPM BBTRQ"));
}

#[test]
fn encoded_addresses_and_other_scripts_need_no_dictionary() {
    for plain in ["https://example.org/x7Qz9", "灯台守は鍵を隠した"] {
        assert_eq!(plaintext_of(&BASE64.encode(plain.as_bytes())).as_deref(), Some(plain));
    }
}

#[test]
fn bad_requests_are_refused_with_the_cause() {
    assert_eq!(decode(&request(" \n")), Err(Error::Empty));
    let too_long = decode(&request(&"a".repeat(MAX_TEXT_CHARS + 1)));
    assert!(matches!(too_long, Err(Error::TooLong { what: "text", .. })));
    let too_many =
        decode(&Request { wordlist: vec![String::new(); MAX_WORDLIST + 1], ..request("a") });
    assert!(matches!(too_many, Err(Error::TooLong { what: "word list", .. })));
    assert!(matches!(told("a", "enigma", ""), Err(Error::UnknownCipher { .. })));
    assert_eq!(told("not hex", "hex", ""), Err(Error::NotThisCipher { cipher: "hex" }));
    for (cipher, key) in
        [("affine", "13,1"), ("railfence", "1"), ("vigenere", "42"), ("caesar", "three")]
    {
        assert!(matches!(told("a", cipher, key), Err(Error::BadKey { .. })), "{cipher}");
    }
}

#[test]
fn odd_input_never_panics_and_the_answer_repeats() {
    let mut random = fastrand::Rng::with_seed(5);
    for characters in ["ab Z'", "01 ", "0123456789-, ", ".-/ …\n", "aĐế\u{301}語🙂=+x\\"] {
        let characters: Vec<char> = characters.chars().collect();
        for length in (1..36).chain([90]) {
            let text: String = (0..length).map(|_| *random.choice(&characters).unwrap()).collect();
            assert_eq!(decode(&request(&text)), decode(&request(&text)));
            assert!(cipher_like(&text).into_iter().all(|at| text.get(at).is_some()));
        }
    }
}

#[test]
fn the_scan_picks_ciphers_out_of_prose() {
    let ciphers = [
        "WKH NHB LV XQGHU WKH VWDLUV",
        "Gsv pvb rh fmwvi gsv hgzrih",
        "VGhlIGRvb3IgaXMgb3Blbi4=",
        "68 65 6c 70 20 6d 65",
        "8-5-12-16 13-5",
        ".... . .-.. .--. / -- .",
    ];
    for cipher in ciphers {
        for text in [
            format!("On the wall it says {cipher} in red."),
            format!("Ysolde wrote: \"{cipher}\". A joke?"),
        ] {
            let found: Vec<&str> = cipher_like(&text).into_iter().map(|at| &text[at]).collect();
            assert_eq!(found, [cipher], "{text}");
        }
    }
    let prose = "Aaaargh... --- Ysolde of Ulmgaard counted 1, 2, 3, 4, 5, 6 on 2021-03-14; see \
        https://example.org/x7Qz9kkwq and d41d8cd98f00b204e9800998ecf8427e. Người gác đèn đã đi.";
    assert_eq!(cipher_like(prose), []);
}

#[test]
fn a_word_that_the_alphabet_does_not_settle_is_named() {
    // The culprit is Jax, but nothing else in the text has a J.
    let text = "Ycx so awj vpj lwv vfjpjm awj zcaj cpm dja awj ovdmsjho spav awj ecoadj vp awj pszwa vn awj oavhr";
    let decoded = crate::decode(&Request { text: text.to_owned(), ..Request::default() }).unwrap();
    let first_word = decoded.plaintext.unwrap().split(' ').next().map(str::to_owned);
    assert_eq!(decoded.unsure_words.first(), first_word.as_ref());
    assert!(!decoded.unsure_words.contains(&"soldiers".to_owned()));
}
