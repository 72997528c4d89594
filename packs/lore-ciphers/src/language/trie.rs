//! A set of words that can be matched letter by letter.

use crate::letters::{FIXED, GAP};

#[derive(Clone, Copy, Default)]
struct Node {
    /// One bit for each letter that may follow. Their nodes are adjacent, from `first_child`.
    letters: u32,
    first_child: u32,
    word: Option<u32>,
}

pub(super) struct Trie(Vec<Node>);

impl Trie {
    /// `words` are sorted and distinct.
    pub(super) fn new(words: &[&[u8]]) -> Self {
        let mut nodes = vec![Node::default()];
        let mut pending = vec![(0, 0, 0..words.len())];
        while let Some((node, depth, mut range)) = pending.pop() {
            if !range.is_empty() && words[range.start].len() == depth {
                nodes[node].word = range.next().map(|word| word as u32);
            }
            nodes[node].first_child = nodes.len() as u32;
            let mut start = range.start;
            for group in words[range].chunk_by(|a, b| a[depth] == b[depth]) {
                nodes[node].letters |= 1 << group[0][depth];
                pending.push((nodes.len(), depth + 1, start..start + group.len()));
                nodes.push(Node::default());
                start += group.len();
            }
        }
        Self(nodes)
    }

    /// The length and index of each word that `symbols` begin with.
    pub(super) fn prefixes(&self, symbols: &[u8]) -> impl Iterator<Item = (usize, u32)> {
        let path = symbols.iter().scan(self.0[0], |node, &symbol| {
            let bit = 1 << (symbol % FIXED);
            if symbol == GAP || node.letters & bit == 0 {
                return None;
            }
            *node = self.0[(node.first_child + (node.letters & (bit - 1)).count_ones()) as usize];
            Some(node.word)
        });
        (1..).zip(path).filter_map(|(length, word)| Some((length, word?)))
    }

    pub(super) fn find(&self, word: &[u8]) -> Option<u32> {
        self.prefixes(word).find(|(length, _)| *length == word.len()).map(|(_, index)| index)
    }
}
