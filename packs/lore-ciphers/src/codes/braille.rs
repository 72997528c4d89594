//! Uncontracted English Braille, in Unicode cells. A contraction is refused, not guessed at.

/// The first ten are also the digits from 1 to 0.
const LETTERS: &str = "⠁⠃⠉⠙⠑⠋⠛⠓⠊⠚⠅⠇⠍⠝⠕⠏⠟⠗⠎⠞⠥⠧⠺⠭⠽⠵";
const DIGITS: &[u8] = b"1234567890";
const CAPITAL_SIGN: char = '⠠';
const NUMBER_SIGN: char = '⠼';
const LETTER_SIGN: char = '⠰';
const BLANK: char = '\u{2800}';

pub(crate) fn is_cell(c: char) -> bool {
    (BLANK..='⠿').contains(&c)
}

pub(crate) fn decode(text: &str) -> Option<String> {
    if !text.contains(is_cell) {
        return None;
    }
    let mut plain = String::new();
    let mut is_number = false;
    // One capital sign is for the next letter, and two are for the whole word.
    let mut capital_signs = 0;
    for cell in text.trim().chars() {
        match (cell, LETTERS.chars().position(|letter| letter == cell)) {
            (CAPITAL_SIGN, _) => capital_signs += 1,
            (NUMBER_SIGN, _) => is_number = true,
            (LETTER_SIGN, _) => is_number = false,
            (_, Some(place @ ..10)) if is_number => plain.push(DIGITS[place].into()),
            (_, Some(place)) => {
                let first = if capital_signs > 0 { b'A' } else { b'a' };
                plain.push((first + place as u8).into());
                is_number = false;
                if capital_signs == 1 {
                    capital_signs = 0;
                }
            }
            (_, None) => {
                let mark = punctuation(cell)?;
                plain.push(mark);
                is_number &= matches!(mark, '.' | ',');
                capital_signs = 0;
            }
        }
    }
    Some(plain)
}

fn punctuation(cell: char) -> Option<char> {
    Some(match cell {
        BLANK => ' ',
        '⠂' => ',',
        '⠆' => ';',
        '⠒' => ':',
        '⠲' => '.',
        '⠖' => '!',
        '⠦' => '?',
        '⠴' => '"',
        '⠄' => '\'',
        '⠤' => '-',
        _ if is_cell(cell) || cell.is_alphabetic() => return None,
        _ => cell,
    })
}
