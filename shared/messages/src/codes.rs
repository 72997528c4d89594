//! The languages: one for each folder of this crate's catalogue.

questline_messages_macros::languages!();

impl Language {
    /// The language with this code, in any letter case.
    pub fn from_code(code: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|language| language.code().eq_ignore_ascii_case(code))
    }

    /// The second wording for Vietnamese, and the first for any other language.
    #[deprecated(note = "put the wording in a catalogue, with `questline::pack::messages!`")]
    pub fn pick<T>(self, english: T, vietnamese: T) -> T {
        if self == Self::Vi { vietnamese } else { english }
    }
}
