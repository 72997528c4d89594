//! The kinds of entry that a catalogue holds.

use std::fmt::Display;
use std::marker::PhantomData;

use crate::codes::Language;
use crate::wording::{DATA_UNAVAILABLE, Piece, pieces};

/// One value for each language code, English first.
type ByLanguage<T> = &'static [(&'static str, T)];
pub(crate) type Wordings = ByLanguage<&'static str>;

/// A pack from outside may lack a language, and then speaks English.
fn choose<T: Copy>(values: ByLanguage<T>, language: Language) -> T {
    values.iter().find(|(code, _)| *code == language.code()).unwrap_or(&values[0]).1
}

/// A message with no slots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Text {
    wordings: Wordings,
    plain: Wordings,
}

impl Text {
    #[doc(hidden)]
    pub const fn new(wordings: Wordings, plain: Wordings) -> Self {
        Self { wordings, plain }
    }

    /// The message as plain text.
    pub fn get(self, language: Language) -> &'static str {
        choose(self.plain, language)
    }
}

/// A message whose slots are paths into a `T`.
#[derive(Debug)]
pub struct Message<T> {
    wordings: Wordings,
    subject: PhantomData<fn(&T)>,
}

impl<T> Message<T> {
    #[doc(hidden)]
    pub const fn new(wordings: Wordings) -> Self {
        Self { wordings, subject: PhantomData }
    }

    /// The message with its slots still in it.
    pub fn wording(self, language: Language) -> &'static str {
        choose(self.wordings, language)
    }
}

impl<T> Clone for Message<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Message<T> {}

impl<T> From<Text> for Message<T> {
    fn from(text: Text) -> Self {
        Self::new(text.wordings)
    }
}

/// A message for each variant of the enum `T`.
#[derive(Debug)]
pub struct Labels<T> {
    by_variant: &'static [(&'static str, Wordings)],
    subject: PhantomData<fn(&T)>,
}

impl<T> Labels<T> {
    #[doc(hidden)]
    pub const fn new(by_variant: &'static [(&'static str, Wordings)]) -> Self {
        Self { by_variant, subject: PhantomData }
    }

    /// The message for the variant with this JSON name.
    pub fn named(&self, variant: &str) -> Option<Message<T>> {
        let (_, wordings) = self.by_variant.iter().find(|(name, _)| *name == variant)?;
        Some(Message::new(wordings))
    }
}

/// Words and phrases to look for in what a user wrote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Words {
    all: &'static [&'static str],
    by_language: ByLanguage<&'static [&'static str]>,
}

impl Words {
    #[doc(hidden)]
    pub const fn new(
        all: &'static [&'static str],
        by_language: ByLanguage<&'static [&'static str]>,
    ) -> Self {
        Self { all, by_language }
    }

    /// Those of every language, English first.
    pub const fn all(self) -> &'static [&'static str] {
        self.all
    }

    /// Those of one language.
    pub fn of(self, language: Language) -> &'static [&'static str] {
        choose(self.by_language, language)
    }
}

/// Puts each argument in the slot of its name.
pub fn fill(wordings: Wordings, language: Language, arguments: &[(&str, &dyn Display)]) -> String {
    let mut text = String::new();
    for piece in pieces(choose(wordings, language)) {
        match piece {
            Piece::Words(words) | Piece::Term(words) => text += words,
            Piece::Unavailable => text += DATA_UNAVAILABLE,
            Piece::Slot { path, .. } => {
                let argument = arguments.iter().find(|(name, _)| *name == path);
                text.extend(argument.map(|(_, value)| value.to_string()));
            }
        }
    }
    text
}
