//! International Morse code.

const CHARACTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,?'!/()&:;=+-_\"$@";
const CODES: &str = ".- -... -.-. -.. . ..-. --. .... .. .--- -.- .-.. -- -. --- .--. --.- .-. \
    ... - ..- ...- .-- -..- -.-- --.. ----- .---- ..--- ...-- ....- ..... -.... --... ---.. ----. \
    .-.-.- --..-- ..--.. .----. -.-.-- -..-. -.--. -.--.- .-... ---... -.-.-. -...- .-.-. -....- \
    ..--.- .-..-. ...-..- .--.-.";

/// A dot, a dash or a gap, however it was typeset.
pub(crate) fn signal(c: char) -> Option<&'static str> {
    Some(match c {
        '.' | '·' | '•' | '∙' | '*' => ".",
        '…' => "...",
        '-' | '_' | '−' | '–' | '—' => "-",
        '/' | '|' | '\n' => "/",
        _ if c.is_whitespace() => " ",
        _ => return None,
    })
}

pub(crate) fn decode(text: &str) -> Option<String> {
    let signals: String = text.trim().chars().map(signal).collect::<Option<_>>()?;
    let gaps = || signals.split(['.', '-']).filter(|gap| !gap.is_empty());
    // The narrowest gap parts letters, and any other parts words.
    let letter_gap = gaps().min_by_key(|gap| (gap.contains('/'), gap.len())).unwrap_or(" ");
    let mut gaps = gaps().skip(usize::from(!signals.starts_with(['.', '-'])));
    let mut plain = String::new();
    for code in signals.split([' ', '/']).filter(|code| !code.is_empty()) {
        let index = CODES.split_ascii_whitespace().position(|known| known == code)?;
        plain.push(CHARACTERS.chars().nth(index)?);
        if gaps.next().is_some_and(|gap| gap != letter_gap) {
            plain.push(' ');
        }
    }
    (!plain.is_empty()).then(|| plain.trim_end().to_owned())
}
