//! A square of 25 letters: the Polybius square, the tap code and Playfair.

use super::gaps::{self, Gap};
use crate::letters::{folded, spelled};

const J: u8 = b'J' - b'A';
const K: u8 = b'K' - b'A';
const X: u8 = b'X' - b'A';

/// The letters, row by row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Square([u8; 25]);

impl Square {
    /// The keyword's letters and then the others, with J written as I. A key of 25 letters is the whole square.
    pub(crate) fn keyed(keyword: &[u8]) -> Self {
        let mut unused = (0..26).filter(|letter| !keyword.contains(letter));
        if keyword.len() == 25
            && let Some(left_out) = unused.next()
            && unused.next().is_none()
        {
            return Self::without(left_out, keyword.iter().copied());
        }
        Self::without(J, keyword.iter().map(|&letter| if letter == J { J - 1 } else { letter }))
    }

    /// The tap code's square, in which K is written as C.
    pub(crate) fn of_taps() -> Self {
        Self::without(K, std::iter::empty())
    }

    fn without(left_out: u8, keyword: impl Iterator<Item = u8>) -> Self {
        let mut is_placed = [false; 26];
        is_placed[usize::from(left_out)] = true;
        let mut square = [0; 25];
        let mut filled = 0;
        for letter in keyword.chain(0..26) {
            if !is_placed[usize::from(letter)] {
                is_placed[usize::from(letter)] = true;
                square[filled] = letter;
                filled += 1;
            }
        }
        Self(square)
    }

    pub(crate) fn key(&self) -> String {
        spelled(&self.0)
    }

    /// Reads pairs of numbers from 1 to 5 as a row and a column.
    fn at(&self, numbers: &[(usize, Gap)]) -> Option<String> {
        let (pairs, []) = numbers.as_chunks() else { return None };
        let mut letters = Vec::new();
        for &[(row, _), (column, gap)] in pairs {
            if !(1..=5).contains(&row) || !(1..=5).contains(&column) {
                return None;
            }
            letters.push((char::from(b'A' + self.0[5 * (row - 1) + column - 1]), gap));
        }
        gaps::joined(&letters)
    }

    pub(crate) fn read_digits(&self, text: &str) -> Option<String> {
        let digits = gaps::signs(text, |c| c.is_ascii_digit())?;
        let number = |(digit, gap): (char, Gap)| (digit as usize - '0' as usize, gap);
        self.at(&digits.into_iter().map(number).collect::<Vec<_>>())
    }

    /// Each number is a digit, or one mark repeated.
    pub(crate) fn read_taps(&self, text: &str) -> Option<String> {
        if text.contains(|c: char| c.is_ascii_digit()) {
            return self.read_digits(text);
        }
        let text = text.trim().replace('…', "...");
        let mark = text.chars().next()?;
        // With a second kind of mark it is Morse, or something else.
        if text.contains(|c: char| c != mark && !c.is_whitespace() && !"/|,".contains(c)) {
            return None;
        }
        let runs = gaps::runs(&text, |c| c == mark)?;
        self.at(&runs
            .into_iter()
            .map(|(taps, gap)| (taps.chars().count(), gap))
            .collect::<Vec<_>>())
    }

    /// Undoes Playfair on each pair. A letter that the square lacks is read as I.
    pub(crate) fn unpaired<'a>(&'a self, pairs: &'a [[u8; 2]]) -> impl Iterator<Item = u8> + 'a {
        let mut places = [usize::MAX; 26];
        for (place, &letter) in self.0.iter().enumerate() {
            places[usize::from(letter)] = place;
        }
        let place_of = move |letter: u8| match places[usize::from(letter)] {
            usize::MAX => places[usize::from(J - 1)].min(24),
            place => place,
        };
        let cell = |row: usize, column: usize| self.0[5 * (row % 5) + column % 5];
        pairs.iter().flat_map(move |pair| {
            let [(row_a, column_a), (row_b, column_b)] =
                pair.map(place_of).map(|place| (place / 5, place % 5));
            if row_a == row_b {
                [cell(row_a, column_a + 4), cell(row_b, column_b + 4)]
            } else if column_a == column_b {
                [cell(row_a + 4, column_a), cell(row_b + 4, column_b)]
            } else {
                [cell(row_a, column_b), cell(row_b, column_a)]
            }
        })
    }

    /// An X that may be filler, between twin letters or at the end, is written small.
    pub(crate) fn undo_playfair(&self, text: &str) -> Option<String> {
        let letters = folded(text);
        let (pairs @ [_, ..], []) = letters.as_chunks() else { return None };
        let plain: Vec<u8> = self.unpaired(pairs).collect();
        let write = |(at, &letter): (usize, &u8)| {
            let may_be_filler = letter == X
                && at % 2 == 1
                && plain.get(at + 1).is_none_or(|&next| next == plain[at - 1]);
            if may_be_filler { 'x' } else { char::from(b'A' + letter) }
        };
        Some(plain.iter().enumerate().map(write).collect())
    }
}
