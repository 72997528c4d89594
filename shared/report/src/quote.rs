//! Words from a user's corpus, and the passages that they link to.

use crate::line::{Line, Span};

/// Words copied from a passage.
#[derive(Debug, Clone, PartialEq)]
pub struct Quote {
    /// The words.
    pub text: Line,
    /// Who said it, and where.
    pub credit: Line,
    /// The number of its [`Passage`].
    pub passage: usize,
}

/// A passage of the corpus, shown whole.
#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    /// Its number in this report, from 1.
    pub number: usize,
    /// Where it stands.
    pub credit: Line,
    /// All of its text.
    pub text: Line,
    /// The part of the text to highlight.
    pub quote: String,
}

impl Quote {
    pub(crate) fn linked_credit(&self) -> Line {
        self.credit.clone() + Line(vec![Span::Passage(self.passage)])
    }
}
