//! What was left out of a corpus, and why.

use std::fmt;

use questline_messages::{Language, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalogue::words::skip as words;

/// As an index stores it, in no language.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Skipped {
    pub(crate) name: String,
    pub(crate) reason: SkipReason,
}

/// A file, or a part of one, that gave no passages.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SkippedFile {
    /// The file's path inside the corpus.
    pub name: String,
    /// Why it was skipped.
    pub reason: String,
}

impl Skipped {
    pub(crate) fn in_words(&self, language: Language) -> SkippedFile {
        SkippedFile { name: self.name.clone(), reason: self.reason.text(language) }
    }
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
    Compiled,
    NestedArchive,
    TooLarge { mebibytes: u64 },
    TooMany { limit: u64 },
    TooDeep { levels: usize },
    Damaged { cause: String },
    NotUtf8 { line: usize },
    InvalidJson { cause: String },
    InvalidYaml { cause: String },
    InvalidToml { line: usize, cause: String },
    InvalidXml { line: usize, cause: String },
    InvalidGettext { line: usize },
    UnclosedQuote { line: usize },
    JqFailed { place: String, cause: String },
    RowWithoutText { place: String },
    NotAnObject,
    NotAnEntry,
    RecordWithoutText,
    RecordsNeverShown { count: usize },
    FuzzyTranslation,
    ObsoleteEntry,
    TooFewFields,
    NotAnArticle { namespace: String },
    TalkPage,
    EmptyPage,
    PageCutShort,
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
            Self::Compiled => plain(words::COMPILED),
            Self::NestedArchive => plain(words::NESTED_ARCHIVE),
            Self::TooLarge { mebibytes } => words::TooLarge { mebibytes }.text(language),
            Self::TooMany { limit } => words::TooMany { limit }.text(language),
            Self::TooDeep { levels } => words::TooDeep { levels }.text(language),
            Self::Damaged { cause } => words::Damaged { cause }.text(language),
            Self::NotUtf8 { line } => words::NotUtf8 { line }.text(language),
            Self::InvalidJson { cause } => words::InvalidJson { cause }.text(language),
            Self::InvalidYaml { cause } => words::InvalidYaml { cause }.text(language),
            Self::InvalidToml { line, cause } => words::InvalidToml { line, cause }.text(language),
            Self::InvalidXml { line, cause } => words::InvalidXml { line, cause }.text(language),
            Self::InvalidGettext { line } => words::InvalidGettext { line }.text(language),
            Self::UnclosedQuote { line } => words::UnclosedQuote { line }.text(language),
            Self::JqFailed { place, cause } => words::JqFailed { place, cause }.text(language),
            Self::RowWithoutText { place } => words::RowWithoutText { place }.text(language),
            Self::NotAnObject => plain(words::NOT_AN_OBJECT),
            Self::NotAnEntry => plain(words::NOT_AN_ENTRY),
            Self::RecordWithoutText => plain(words::RECORD_WITHOUT_TEXT),
            Self::RecordsNeverShown { count } => words::RecordsNeverShown { count }.text(language),
            Self::FuzzyTranslation => plain(words::FUZZY_TRANSLATION),
            Self::ObsoleteEntry => plain(words::OBSOLETE_ENTRY),
            Self::TooFewFields => plain(words::TOO_FEW_FIELDS),
            Self::NotAnArticle { namespace } => words::NotAnArticle { namespace }.text(language),
            Self::TalkPage => plain(words::TALK_PAGE),
            Self::EmptyPage => plain(words::EMPTY_PAGE),
            Self::PageCutShort => plain(words::PAGE_CUT_SHORT),
        }
    }
}

/// In English, for errors.
impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text(Language::En))
    }
}
