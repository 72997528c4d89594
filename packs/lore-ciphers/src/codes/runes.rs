//! English written in runes: the Elder Futhark, with the usual later additions.

pub(crate) fn is_rune(c: char) -> bool {
    ('\u{16a0}'..='\u{16f8}').contains(&c)
}

pub(crate) fn decode(text: &str) -> Option<String> {
    if !text.contains(is_rune) {
        return None;
    }
    let mut plain = String::new();
    for c in text.trim().chars() {
        if is_rune(c) || c.is_alphabetic() {
            plain.push_str(sound(c)?);
        } else {
            plain.push(if matches!(c, '·' | '•') { ' ' } else { c });
        }
    }
    Some(plain)
}

fn sound(rune: char) -> Option<&'static str> {
    Some(match rune {
        'ᚨ' | 'ᚪ' | 'ᚫ' | 'ᛅ' | 'ᛆ' => "A",
        'ᛒ' | 'ᛓ' => "B",
        'ᚳ' | 'ᛍ' => "C",
        'ᛞ' | 'ᛑ' => "D",
        'ᛖ' | 'ᛂ' => "E",
        'ᚠ' => "F",
        'ᚷ' | 'ᚸ' | 'ᚵ' => "G",
        'ᚺ' | 'ᚻ' | 'ᚼ' | 'ᚽ' => "H",
        'ᛁ' | 'ᛇ' => "I",
        'ᛃ' | 'ᛄ' | 'ᛡ' => "J",
        'ᚲ' | 'ᚴ' | 'ᛣ' | 'ᛱ' => "K",
        'ᛚ' => "L",
        'ᛗ' | 'ᛘ' | 'ᛙ' => "M",
        'ᚾ' | 'ᚿ' => "N",
        'ᛟ' | 'ᚩ' | 'ᚬ' | 'ᚮ' => "O",
        'ᛈ' | 'ᛔ' | 'ᛕ' => "P",
        'ᛩ' | 'ᛢ' => "Q",
        'ᚱ' => "R",
        'ᛊ' | 'ᛋ' | 'ᛌ' => "S",
        'ᛏ' | 'ᛐ' => "T",
        'ᚢ' => "U",
        'ᚡ' => "V",
        'ᚹ' | 'ᚥ' => "W",
        'ᛪ' => "X",
        'ᚣ' | 'ᚤ' | 'ᛦ' => "Y",
        'ᛉ' | 'ᛎ' => "Z",
        'ᚦ' | 'ᚧ' => "TH",
        'ᛜ' | 'ᛝ' => "NG",
        'ᛠ' => "EA",
        'ᛥ' => "ST",
        '᛫' | '᛬' | '᛭' => " ",
        _ => return None,
    })
}
