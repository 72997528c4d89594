//! Ciphers that move characters without changing them.

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Transposition {
    Reverse,
    /// Each word is reversed where it stands.
    EachWord,
    /// The zigzag starts `offset` steps in. Spaces either were moved too, or were added afterwards.
    RailFence {
        rails: usize,
        offset: usize,
        keeps_spaces: bool,
    },
    /// Written in rows and read in columns. `order` says when each column was read, from 0.
    Columns {
        order: Vec<usize>,
        keeps_spaces: bool,
    },
    /// The message is every `stride`th character from `start`, going round the text.
    Skip {
        stride: usize,
        start: usize,
        keeps_spaces: bool,
    },
}

impl Transposition {
    pub(crate) fn key(&self) -> Option<String> {
        match self {
            Self::Reverse => None,
            Self::EachWord => Some("words".into()),
            Self::RailFence { rails: size, offset: 0, .. }
            | Self::Skip { stride: size, start: 0, .. } => Some(size.to_string()),
            Self::RailFence { rails: size, offset: start, .. }
            | Self::Skip { stride: size, start, .. } => Some(format!("{size},{start}")),
            Self::Columns { order, .. } => {
                let numbers: Vec<_> = order.iter().map(|turn| (turn + 1).to_string()).collect();
                Some(numbers.join(","))
            }
        }
    }

    /// `None` for a skip that would not reach every character.
    pub(crate) fn undo(&self, text: &str) -> Option<String> {
        Some(match *self {
            Self::Reverse => text.chars().rev().collect(),
            Self::EachWord => {
                let mut chars: Vec<char> = text.chars().collect();
                let is_gap = |c: &char| !c.is_alphanumeric() && *c != '\'';
                chars.split_mut(is_gap).for_each(<[char]>::reverse);
                chars.into_iter().collect()
            }
            Self::RailFence { rails, offset, keeps_spaces } => {
                let chars = characters(text, keeps_spaces);
                fence_order(chars.len(), rails, offset).map(|at| chars[at]).collect()
            }
            Self::Columns { ref order, keeps_spaces } => {
                let chars = characters(text, keeps_spaces);
                column_order(chars.len(), order).map(|at| chars[at]).collect()
            }
            Self::Skip { stride, start, keeps_spaces } => {
                let chars = characters(text, keeps_spaces);
                if !are_coprime(stride, chars.len()) {
                    return None;
                }
                let places =
                    std::iter::successors(Some(start), |at| Some(at % chars.len() + stride));
                places.take(chars.len()).map(|at| chars[at % chars.len()]).collect()
            }
        })
    }
}

/// The characters that a transposition moved.
pub(crate) fn characters(text: &str, keeps_spaces: bool) -> Vec<char> {
    let chars = text.trim_end_matches(['\r', '\n']).chars();
    chars.filter(|c| keeps_spaces || !c.is_whitespace()).collect()
}

pub(crate) fn are_coprime(a: usize, b: usize) -> bool {
    if b == 0 { a == 1 } else { are_coprime(b, a % b) }
}

/// For each place in a message that was written in rows, the place of its character in the ciphertext.
pub(crate) fn column_order(length: usize, order: &[usize]) -> impl Iterator<Item = usize> {
    let width = order.len();
    let mut starts = vec![0; width + 1];
    for (column, &turn) in order.iter().enumerate() {
        // The last row may be short.
        starts[turn + 1] = length / width + usize::from(column < length % width);
    }
    for turn in 1..width {
        starts[turn] += starts[turn - 1];
    }
    let mut column = 0;
    (0..length).map(move |_| {
        let next = &mut starts[order[column]];
        column = if column + 1 == width { 0 } else { column + 1 };
        *next += 1;
        *next - 1
    })
}

/// For each place in the plaintext, the place of its character in the ciphertext.
fn fence_order(length: usize, rails: usize, offset: usize) -> impl Iterator<Item = usize> {
    let period = 2 * rails - 2;
    let zigzag = (0..rails).chain((1..rails - 1).rev()).cycle().skip(offset % period).take(length);
    let mut next = vec![0; rails + 1];
    zigzag.clone().for_each(|rail| next[rail + 1] += 1);
    (1..rails).for_each(|rail| next[rail] += next[rail - 1]);
    zigzag.map(move |rail| {
        next[rail] += 1;
        next[rail] - 1
    })
}
