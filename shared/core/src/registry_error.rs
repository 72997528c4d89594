//! Why a pack or a tool cannot be added or found.

use std::fmt::Display;

/// Why a pack or a tool cannot be added or found.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    /// The name is taken.
    #[error("a {what} named {name} is already registered")]
    Duplicate {
        /// `pack`, `skill` or `tool`.
        what: &'static str,
        /// The name that is taken.
        name: String,
    },
    /// Nothing has the name.
    #[error("there is no {what} named {name:?}; choose from: {known}")]
    Unknown {
        /// What was looked for, such as `pack`.
        what: &'static str,
        /// The name that was given.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// A pack's steps and skills do not fit together.
    #[error("pack {pack}: {problem}")]
    BadPack {
        /// The pack's name.
        pack: &'static str,
        /// What is wrong with it.
        problem: String,
    },
}

impl RegistryError {
    /// An error that lists the known names.
    pub fn unknown(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        let known: Vec<_> = known.into_iter().map(|name| name.to_string()).collect();
        Self::Unknown { what, name: name.to_owned(), known: known.join(", ") }
    }
}
