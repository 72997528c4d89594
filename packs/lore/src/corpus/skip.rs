//! What was left out of a corpus, and why.

use std::fmt;

use serde::{Deserialize, Serialize};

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

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hidden => write!(f, "it is a hidden file"),
            Self::Licence => write!(f, "it is a licence, not game text"),
            Self::Binary => write!(f, "it is a binary file"),
            Self::NoText => write!(f, "it holds no text"),
            Self::Unsupported { extension } => write!(f, ".{extension} is not a supported format"),
            Self::OtherArchive => write!(f, "only gzip and tar are unpacked; unpack it"),
            Self::Workbook => write!(f, "it is a workbook; save each sheet as CSV"),
            Self::Document => write!(f, "it is a document; save it as text"),
            Self::CompiledGettext => write!(f, "it is compiled gettext; convert it with msgunfmt"),
            Self::NestedArchive => write!(f, "it is an archive inside an archive; unpack it"),
            Self::TooLarge { mebibytes } => {
                write!(f, "it is larger than {mebibytes} MiB; split it")
            }
            Self::TooDeep { levels } => write!(f, "it is nested more than {levels} levels deep"),
            Self::Damaged { cause } => write!(f, "it is damaged or cut short ({cause})"),
            Self::NotUtf8 { line } => write!(
                f,
                "line {line} is not UTF-8 text; unless the file is binary, save it as UTF-8"
            ),
            Self::InvalidJson { cause } => write!(f, "it is not valid JSON: {cause}"),
            Self::InvalidXml { line, cause } => {
                write!(f, "it is not valid XML at line {line}: {cause}")
            }
            Self::InvalidGettext { line } => {
                write!(f, "line {line} is not gettext: expected a quoted string")
            }
            Self::UnclosedQuote { line } => {
                write!(f, "a quotation mark on line {line} is never closed")
            }
            Self::NotAnObject => write!(f, "not a valid JSON object"),
            Self::RecordWithoutText => write!(f, "the record has no \"text\""),
            Self::FuzzyTranslation => {
                write!(f, "the translation is marked fuzzy, so the game does not show it")
            }
            Self::ObsoleteEntry => write!(f, "the entry is marked obsolete"),
            Self::TooFewFields => write!(f, "the dialogue line has too few fields"),
            Self::NotAnArticle { namespace } => {
                write!(f, "pages in the {namespace} namespace are not articles")
            }
            Self::EmptyPage => write!(f, "the page has no text"),
        }
    }
}
