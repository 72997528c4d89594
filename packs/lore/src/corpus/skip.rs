//! What was left out of a corpus, and why.

use std::fmt;

use questline_messages::{Language, Text};
use serde::{Deserialize, Serialize};

use super::catalogue::words::skip as words;

/// A file, or a part of one, that gave no passages.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Skipped {
    pub(crate) name: String,
    pub(crate) reason: SkipReason,
}

/// Why a file, or a part of one, gave no passages. A `cause` is a library's own message.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum SkipReason {
    Hidden,
    Licence,
    Binary,
    NoText,
    Unsupported { extension: String },
    OtherArchive,
    Workbook,
    Document,
    CompiledGettext,
    NestedArchive,
    TooLarge { mebibytes: u64 },
    TooDeep { levels: usize },
    Damaged { cause: String },
    NotUtf8 { line: usize },
    InvalidJson { cause: String },
    InvalidXml { line: usize, cause: String },
    InvalidGettext { line: usize },
    UnclosedQuote { line: usize },
    NotAnObject,
    RecordWithoutText,
    FuzzyTranslation,
    ObsoleteEntry,
    TooFewFields,
    NotAnArticle { namespace: String },
    EmptyPage,
}

impl SkipReason {
    pub(crate) fn text(&self, language: Language) -> String {
        let plain = |text: Text| text.get(language).to_owned();
        match self {
            Self::Hidden => plain(words::HIDDEN),
            Self::Licence => plain(words::LICENCE),
            Self::Binary => plain(words::BINARY),
            Self::NoText => plain(words::NO_TEXT),
            Self::Unsupported { extension } => words::Unsupported { extension }.text(language),
            Self::OtherArchive => plain(words::OTHER_ARCHIVE),
            Self::Workbook => plain(words::WORKBOOK),
            Self::Document => plain(words::DOCUMENT),
            Self::CompiledGettext => plain(words::COMPILED_GETTEXT),
            Self::NestedArchive => plain(words::NESTED_ARCHIVE),
            Self::TooLarge { mebibytes } => words::TooLarge { mebibytes }.text(language),
            Self::TooDeep { levels } => words::TooDeep { levels }.text(language),
            Self::Damaged { cause } => words::Damaged { cause }.text(language),
            Self::NotUtf8 { line } => words::NotUtf8 { line }.text(language),
            Self::InvalidJson { cause } => words::InvalidJson { cause }.text(language),
            Self::InvalidXml { line, cause } => words::InvalidXml { line, cause }.text(language),
            Self::InvalidGettext { line } => words::InvalidGettext { line }.text(language),
            Self::UnclosedQuote { line } => words::UnclosedQuote { line }.text(language),
            Self::NotAnObject => plain(words::NOT_AN_OBJECT),
            Self::RecordWithoutText => plain(words::RECORD_WITHOUT_TEXT),
            Self::FuzzyTranslation => plain(words::FUZZY_TRANSLATION),
            Self::ObsoleteEntry => plain(words::OBSOLETE_ENTRY),
            Self::TooFewFields => plain(words::TOO_FEW_FIELDS),
            Self::NotAnArticle { namespace } => words::NotAnArticle { namespace }.text(language),
            Self::EmptyPage => plain(words::EMPTY_PAGE),
        }
    }
}

/// In English, for errors.
impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text(Language::En))
    }
}
