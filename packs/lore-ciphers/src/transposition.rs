//! Ciphers that move characters without changing them.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Transposition {
    Reverse,
    /// Each word is reversed where it stands.
    EachWord,
    /// The zigzag starts `offset` steps in. Spaces either ride the fence or were added afterwards.
    RailFence {
        rails: usize,
        offset: usize,
        keeps_spaces: bool,
    },
}

impl Transposition {
    pub(crate) fn key(self) -> Option<String> {
        match self {
            Self::Reverse => None,
            Self::EachWord => Some("words".into()),
            Self::RailFence { rails, offset: 0, .. } => Some(rails.to_string()),
            Self::RailFence { rails, offset, .. } => Some(format!("{rails},{offset}")),
        }
    }

    pub(crate) fn undo(self, text: &str) -> String {
        match self {
            Self::Reverse => text.chars().rev().collect(),
            Self::EachWord => {
                let mut chars: Vec<char> = text.chars().collect();
                let is_gap = |c: &char| !c.is_alphanumeric() && *c != '\'';
                chars.split_mut(is_gap).for_each(<[char]>::reverse);
                chars.into_iter().collect()
            }
            Self::RailFence { rails, offset, keeps_spaces } => {
                let chars = text.trim_end_matches(['\r', '\n']).chars();
                let chars: Vec<char> =
                    chars.filter(|c| keeps_spaces || !c.is_whitespace()).collect();
                fence_order(chars.len(), rails, offset).map(|at| chars[at]).collect()
            }
        }
    }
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
