//! Words from a user's corpus, and the passages that they link to.

use crate::document::{Line, Span};

#[derive(Debug, Clone, PartialEq)]
pub struct Quote {
    pub text: Line,
    /// Who said it, and where.
    pub credit: Line,
    /// The number of its [`Passage`].
    pub passage: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    pub number: usize,
    pub credit: Line,
    pub text: Line,
    /// The part of the text to highlight.
    pub quote: String,
}

impl Quote {
    pub(crate) fn linked_credit(&self) -> Line {
        self.credit.clone() + Line(vec![Span::Passage(self.passage)])
    }
}
