//! Encodings of bytes. Each succeeds only when the bytes are printable text.

use data_encoding::{BASE32_NOPAD, BASE64_NOPAD};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Encoding {
    Binary,
    Octal,
    Decimal,
    Hex,
    Base32,
    Base64,
}

impl Encoding {
    pub(crate) const ALL: [Self; 6] =
        [Self::Binary, Self::Octal, Self::Decimal, Self::Hex, Self::Base32, Self::Base64];

    pub(crate) fn decode(self, text: &str) -> Option<String> {
        match self {
            Self::Binary => numbers(text, 2, 8).or_else(|| numbers(text, 2, 7)),
            Self::Octal => numbers(text, 8, 3),
            Self::Decimal => numbers(text, 10, 3),
            Self::Hex => numbers(text, 16, 2),
            Self::Base32 => in_pieces(text, base32),
            Self::Base64 => in_pieces(text, base64),
        }
    }
}

/// Decodes the whole text, or else each of its lines and padded pieces by itself, one to a line.
fn in_pieces(text: &str, decode: fn(&str) -> Option<String>) -> Option<String> {
    decode(text).or_else(|| {
        let pieces = text.split(['\n', '=']).filter(|piece| !piece.trim().is_empty());
        Some(pieces.map(decode).collect::<Option<Vec<_>>>()?.join("\n"))
            .filter(|plain| !plain.is_empty())
    })
}

fn base32(text: &str) -> Option<String> {
    printable(BASE32_NOPAD.decode(&unpadded(text).to_ascii_uppercase()).ok()?)
}

fn base64(text: &str) -> Option<String> {
    let standard = |byte| match byte {
        b'-' => b'+',
        b'_' => b'/',
        _ => byte,
    };
    let digits: Vec<u8> = unpadded(text).into_iter().map(standard).collect();
    printable(BASE64_NOPAD.decode(&digits).ok()?)
}

fn unpadded(text: &str) -> Vec<u8> {
    let digits = text.trim().trim_end_matches('=').bytes();
    digits.filter(|byte| !byte.is_ascii_whitespace()).collect()
}

/// One number a byte. They are either set apart, or run together at `width` digits each.
fn numbers(text: &str, radix: u32, width: usize) -> Option<String> {
    let is_separator = |c: char| c.is_whitespace() || ",;:-/|\\%&#".contains(c);
    let prefixes: &[&str] = match radix {
        2 => &["0b"],
        8 => &["0o"],
        16 => &["0x", "0X", "x"],
        _ => &[],
    };
    let mut groups = Vec::new();
    for group in text.split(is_separator).filter(|group| !group.is_empty()) {
        let digits = prefixes.iter().find_map(|prefix| group.strip_prefix(prefix)).unwrap_or(group);
        if !digits.chars().all(|c| c.is_digit(radix)) {
            return None;
        }
        groups.push(digits);
    }
    let byte = |digits: &str| u8::from_str_radix(digits, radix).ok();
    let apart = groups.iter().map(|group| byte(group)).collect::<Option<_>>();
    apart.and_then(character_codes).or_else(|| {
        let digits = groups.concat();
        let starts = (0..digits.len()).step_by(width);
        printable(starts.map(|at| byte(digits.get(at..at + width)?)).collect::<Option<_>>()?)
    })
}

/// Some tools write a character's code and not its UTF-8 bytes. That shows as a rare high number.
fn character_codes(codes: Vec<u8>) -> Option<String> {
    let high = codes.iter().filter(|code| !code.is_ascii()).count();
    if 20 * high > codes.len() || str::from_utf8(&codes).is_ok() {
        return printable(codes);
    }
    printable(codes.into_iter().map(char::from).collect::<String>().into_bytes())
}

fn printable(bytes: Vec<u8>) -> Option<String> {
    let mut text = String::from_utf8(bytes).ok()?;
    // A string dumped from memory ends in zero bytes.
    text.truncate(text.trim_end_matches('\0').len());
    let is_shown = |c: char| !c.is_control() || matches!(c, '\n' | '\r' | '\t');
    (!text.trim().is_empty() && text.chars().all(is_shown)).then_some(text)
}
