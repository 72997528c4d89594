//! The answer to a look-up, in one shape for every pack.

use serde::Serialize;

/// What an inspection found for an input that is a look-up, in the request's language.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Lookup {
    /// What was found, or that nothing was.
    pub heading: String,
    /// In the order to show.
    pub items: Vec<LookupItem>,
}

/// One text that was found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
#[must_use]
pub struct LookupItem {
    /// What it is.
    pub title: String,
    /// Plain text.
    pub text: String,
    /// A part of `text` to mark.
    pub highlight: Option<String>,
    /// Where it comes from, or how far to trust it.
    pub note: Option<String>,
    /// The look-ups that lead on from it.
    pub links: Vec<LookupLink>,
}

/// A further look-up in the same files.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LookupLink {
    /// The link's text.
    pub label: String,
    /// The name of the input to give.
    pub input: &'static str,
    /// Its value.
    pub value: String,
}

impl Lookup {
    /// These items under a heading.
    pub fn new(heading: impl Into<String>, items: Vec<LookupItem>) -> Self {
        Self { heading: heading.into(), items }
    }

    /// The same as lines of text, without the links.
    pub(crate) fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.heading.clone()];
        for item in &self.items {
            lines.extend([String::new(), item.title.clone()]);
            lines.extend(
                item.text.lines().chain(item.note.as_deref()).map(|line| format!("  {line}")),
            );
        }
        lines
    }
}

impl LookupItem {
    /// With no highlight, note or link yet.
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            text: text.into(),
            highlight: None,
            note: None,
            links: Vec::new(),
        }
    }

    /// Marks this part of its text, if there is one.
    pub fn highlighting(self, part: Option<impl Into<String>>) -> Self {
        Self { highlight: part.map(Into::into), ..self }
    }

    /// Gives it a note.
    pub fn noting(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// Adds a link.
    pub fn link(
        mut self,
        label: impl Into<String>,
        input: &'static str,
        value: impl Into<String>,
    ) -> Self {
        self.links.push(LookupLink { label: label.into(), input, value: value.into() });
        self
    }
}
