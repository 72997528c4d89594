//! Text set in the Wingdings font, and then copied as the Unicode signs that look the same.

/// Each character, and the signs that converters use for it.
#[rustfmt::skip]
const SIGNS: [(char, &str); 77] = [
    ('A', "✌"), ('B', "👌"), ('C', "👍"), ('D', "👎"), ('E', "☜"), ('F', "☞"), ('G', "☝"),
    ('H', "☟"), ('I', "✋🖐"), ('J', "☺🙂"), ('K', "😐"), ('L', "☹🙁"), ('M', "💣"), ('N', "☠🕱"),
    ('O', "⚐🏳"), ('P', "🏱🚩"), ('Q', "✈"), ('R', "☼"), ('S', "💧🌢"), ('T', "❄"), ('U', "🕆"),
    ('V', "✞"), ('W', "🕈"), ('X', "✠"), ('Y', "✡"), ('Z', "☪"),
    ('a', "♋"), ('b', "♌"), ('c', "♍"), ('d', "♎"), ('e', "♏"), ('f', "♐"), ('g', "♑"),
    ('h', "♒"), ('i', "♓"), ('j', "🙰"), ('k', "🙵&"), ('l', "●⚫"), ('m', "❍🔾"), ('n', "■◼"),
    ('o', "□🞏"), ('p', "◻🞐🞑"), ('q', "❑"), ('r', "❒"), ('s', "⬧🞟"), ('t', "⧫"), ('u', "◆"),
    ('v', "❖"), ('w', "⬥🞙"), ('x', "⌧"), ('y', "⍓⮹"), ('z', "⌘"),
    ('0', "📁🗀"), ('1', "📂🗁"), ('2', "📄🗎"), ('3', "🗏"), ('4', "🗐"), ('5', "🗄"), ('6', "⌛⏳"),
    ('7', "🖮⌨"), ('8', "🖰"), ('9', "🖲"),
    ('!', "✏🖉"), ('"', "✂"), ('#', "✁"), ('$', "👓"), ('&', "🕮📖"), ('\'', "🕯"), ('(', "🕿☎"),
    (')', "✆"), (',', "📪"), ('-', "📫"), ('.', "📬"), ('/', "📭"), (':', "🖳💻"), (';', "🖴"),
    ('?', "✍"),
];

/// A word processor stores a symbol font's characters this far above their ASCII codes.
const PRIVATE_USE: u32 = 0xF000;

/// These only choose between a sign's plain and coloured forms.
fn is_variation_selector(c: char) -> bool {
    matches!(c, '\u{fe0e}' | '\u{fe0f}')
}

fn character(sign: char) -> Option<char> {
    if ('\u{f020}'..='\u{f07e}').contains(&sign) {
        return char::from_u32(u32::from(sign) - PRIVATE_USE);
    }
    SIGNS.iter().find(|(_, signs)| signs.contains(sign)).map(|&(character, _)| character)
}

pub(crate) fn is_sign(c: char) -> bool {
    !c.is_ascii() && (is_variation_selector(c) || character(c).is_some())
}

pub(crate) fn decode(text: &str) -> Option<String> {
    if !text.contains(is_sign) {
        return None;
    }
    let mut plain = String::new();
    for sign in text.trim().chars().filter(|&c| !is_variation_selector(c)) {
        match character(sign) {
            Some(character) => plain.push(character),
            None if sign.is_whitespace() || (sign.is_ascii() && !sign.is_alphabetic()) => {
                plain.push(sign)
            }
            None => return None,
        }
    }
    Some(plain)
}
