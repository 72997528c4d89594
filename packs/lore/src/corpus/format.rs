//! Chooses the reader for a file.

use std::sync::LazyLock;

use regex::Regex;

use super::collector::Collector;
use super::error::ReadError;
use super::markup::pattern;
use super::skip::SkipReason;
use super::{gettext, html, json, markdown, plain, sheet, subtitles, wiki, xml};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Format {
    Plain,
    Markdown,
    Html,
    Wikitext,
    Json,
    JsonLines,
    Sheet,
    Xml,
    Gettext,
    Cues,
    SubStation,
}

/// Openings that give a format away, for pipes and for files saved as `.txt`.
static OPENINGS: LazyLock<[(Regex, Format); 6]> = LazyLock::new(|| {
    [
        (r#"\A\s*(\{\s*"|\[\s*(\{\s*)?")"#, Format::Json),
        (r"(?i)\A\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", Format::Html),
        (r"\A\s*<(\?xml|mediawiki)", Format::Xml),
        (r"\A\s*(WEBVTT|\d+\n[\d:,.]+ --> )", Format::Cues),
        (r#"\A(#.*\n|\n)*msgid ""#, Format::Gettext),
        (r"(?mi)^\{\{\s*infobox|^==[^=\n]+==\s*$(?s:.*)\[\[|'''(?s:.*)\[\[", Format::Wikitext),
    ]
    .map(|(opening, format)| (pattern(opening), format))
});

impl Format {
    pub(super) fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "txt" | "text" | "log" => Self::Plain,
            "md" | "markdown" => Self::Markdown,
            "html" | "htm" | "xhtml" => Self::Html,
            "wiki" | "wikitext" | "mediawiki" | "mw" => Self::Wikitext,
            "json" | "jsonc" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "csv" | "tsv" => Self::Sheet,
            "xml" | "xlf" | "xliff" | "resx" | "resw" | "tmx" | "stringtable" | "ttml" => Self::Xml,
            "po" | "pot" => Self::Gettext,
            "srt" | "vtt" => Self::Cues,
            "ass" | "ssa" => Self::SubStation,
            _ => return None,
        })
    }

    /// The format that the name gave, unless the name said little and the text says more.
    pub(super) fn of_text(named: Option<Self>, text: &str) -> Self {
        named.filter(|format| *format != Self::Plain).unwrap_or_else(|| {
            let opening = &text[..text.floor_char_boundary(8192)];
            let known = OPENINGS.iter().find(|(pattern, _)| pattern.is_match(opening));
            known.map_or(Self::Plain, |(_, format)| *format)
        })
    }

    pub(super) fn read(self, text: &str, stem: &str, out: &mut Collector) -> Result<(), ReadError> {
        let title = stem.replace('_', " ");
        match self {
            Self::Plain => plain::read(text, &title, out),
            Self::Markdown => markdown::read(text, &title, out),
            Self::Html => html::read(text, &title, out),
            Self::Wikitext => wiki::read_file(text, &title, out),
            Self::Json => json::read(text, out),
            Self::JsonLines => json::read_lines(text, out),
            Self::Sheet => sheet::read(text, out),
            Self::Xml => xml::read(text, out),
            Self::Gettext => gettext::read(text, out),
            Self::Cues => subtitles::read_cues(text, &title, out),
            Self::SubStation => subtitles::read_substation(text, &title, out),
        }
    }
}

/// For files that do hold text, in a form that is not read.
pub(super) fn needs_conversion(extension: &str) -> Option<SkipReason> {
    Some(match extension {
        "zip" | "7z" | "rar" | "bz2" | "xz" | "zst" => SkipReason::OtherArchive,
        "xlsx" | "xls" | "ods" => SkipReason::Workbook,
        "pdf" | "doc" | "docx" | "odt" | "rtf" | "epub" => SkipReason::Document,
        "mo" => SkipReason::CompiledGettext,
        _ => return None,
    })
}
