//! One line of a report: wording, figures and cites, kept apart so that the gates can check each.

use std::borrow::Cow;
use std::ops::Add;

use questline_messages::{DATA_UNAVAILABLE, Language, messages};

use crate::figure::Figure;

messages!(mod text = "lines");

/// A sentence, a cell or a label.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Line(pub Vec<Span>);

/// A stretch of a line.
#[derive(Debug, Clone, PartialEq)]
pub enum Span {
    /// The report's own wording. A number in it fails gate U6.
    Words(Cow<'static, str>),
    /// A name or a convention that is neither wording nor a finding: a flag, a file, the 95% of an interval.
    Term(Cow<'static, str>),
    /// A value from a step's output.
    Figure(Figure),
    /// A source's id.
    Cite(String),
    /// A link to the passage with this number.
    Passage(usize),
    /// DATA UNAVAILABLE.
    Unavailable,
    /// Marks the line as left in another language.
    Untranslated,
}

impl Span {
    /// A cite has no text of its own: its number depends on the document.
    pub(crate) fn text(&self, language: Language) -> Cow<'_, str> {
        match self {
            Self::Words(text) | Self::Term(text) => Cow::Borrowed(text),
            Self::Figure(figure) => figure.text(language).into(),
            Self::Cite(_) => "".into(),
            Self::Passage(number) => format!("[P{number}]").into(),
            Self::Unavailable => DATA_UNAVAILABLE.into(),
            Self::Untranslated => text::UNTRANSLATED.get(language).into(),
        }
    }
}

impl Line {
    /// A line of one [`Span::Term`].
    pub fn term(text: impl Into<Cow<'static, str>>) -> Self {
        Self(vec![Span::Term(text.into())])
    }

    /// A line that says only DATA UNAVAILABLE.
    pub fn unavailable() -> Self {
        Self(vec![Span::Unavailable])
    }

    /// Adds cites of the sources with these ids.
    pub fn citing(mut self, sources: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.extend(sources.into_iter().map(|id| Span::Cite(id.into())));
        self
    }

    /// The line as plain text, without its cites.
    pub fn text(&self, language: Language) -> String {
        self.0.iter().map(|span| span.text(language)).collect()
    }

    /// The figures in it.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.0.iter().filter_map(|span| match span {
            Span::Figure(figure) => Some(figure),
            _ => None,
        })
    }
}

/// Joins two lines with a space.
impl Add for Line {
    type Output = Self;

    fn add(mut self, next: Self) -> Self {
        if !self.0.is_empty() && !next.0.is_empty() {
            self.0.push(Span::Words(" ".into()));
        }
        self.0.extend(next.0);
        self
    }
}
