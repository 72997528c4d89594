//! Chooses the reader for a file.

use std::sync::LazyLock;

use regex::Regex;

use super::collector::Collector;
use super::error::ReadError;
use super::markup::pattern;
use super::scripts::{ink, renpy, twine, yarn};
use super::skip::SkipReason;
use super::strings::key_value::{self, Dialect};
use super::strings::{fluent, paradox, quoted};
use super::{
    code, discord_log, gettext, html, json, limits, markdown, plain, sheet, subtitles, wiki, xml,
    yaml,
};

/// A format is told by this much of the start of a file.
const OPENING_BYTES: usize = 8192;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Format {
    Plain,
    /// Text under an extension that is not known.
    Unknown,
    Markdown,
    Html,
    Wikitext,
    WikiDump,
    Json,
    JsonLines,
    Yaml,
    Toml,
    Sheet,
    Xml,
    Gettext,
    Cues,
    SubStation,
    RenPy,
    Ink,
    Yarn,
    Twee,
    TwinePage,
    Properties,
    Ini,
    QuotedPairs,
    Paradox,
    Fluent,
    DiscordLog,
}

const PARADOX_OPENING: &str = r"\A(?:\s*#.*\n)*\s*l_[a-z_]+:\s*(?:#.*)?\n";

/// Openings that give a format away, for pipes and for files saved as `.txt`.
static OPENINGS: LazyLock<Vec<(Regex, Format)>> = LazyLock::new(|| {
    let openings = [
        (r#"\A\s*(\{\s*"|\[\s*(\{\s*)?")"#, Format::Json),
        (r"(?i)\A\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|tw-storydata)", Format::Html),
        (r"\A\s*<\?xml", Format::Xml),
        (r"\A\s*(WEBVTT|\d+\n[\d:,.]+ --> )", Format::Cues),
        (r#"\A(#.*\n|\n)*msg(id|ctxt) ""#, Format::Gettext),
        (r"\A=+\nGuild: .*\nChannel: ", Format::DiscordLog),
        (PARADOX_OPENING, Format::Paradox),
        (r#"\A(\s*//.*\n)*\s*"lang"\s*\{"#, Format::QuotedPairs),
        (r"\A\$\w+\t", Format::Ini),
        (r"\A\s*:: ?\S", Format::Twee),
        (r"(?m)^title: ?\S+\n(\w+:.*\n)*---\n(?s:.*)^===$", Format::Yarn),
        (r"(?m)^label \w+:\n|^define \w+ = Character\(", Format::RenPy),
        (r"(?m)^={2,} ?\w+ ?=*$(?s:.*)-> ?(END|DONE)\b", Format::Ink),
        (r"(?mi)^\{\{\s*infobox|^==[^=\n]+==\s*$(?s:.*)\[\[|'''(?s:.*)\[\[", Format::Wikitext),
    ];
    openings.into_iter().map(|(opening, format)| (pattern(opening), format)).collect()
});

impl Format {
    pub(super) fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "txt" | "text" | "log" => Self::Plain,
            "md" | "markdown" => Self::Markdown,
            "html" | "htm" | "xhtml" => Self::Html,
            "wiki" | "wikitext" | "mediawiki" | "mw" => Self::Wikitext,
            "json" | "jsonc" | "arb" | "xcstrings" | "archive" | "manifest" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "yml" | "yaml" | "asset" => Self::Yaml,
            "toml" => Self::Toml,
            "csv" | "tsv" | "tab" => Self::Sheet,
            "xml" | "xlf" | "xliff" | "resx" | "resw" | "tmx" | "stringtable" | "ttml" | "ts" => {
                Self::Xml
            }
            "po" | "pot" => Self::Gettext,
            "srt" | "vtt" => Self::Cues,
            "ass" | "ssa" => Self::SubStation,
            "rpy" | "rpym" => Self::RenPy,
            "ink" => Self::Ink,
            "yarn" => Self::Yarn,
            "twee" | "tw" | "twee2" | "tw2" => Self::Twee,
            "properties" => Self::Properties,
            "lang" | "ini" | "int" => Self::Ini,
            "strings" | "vdf" => Self::QuotedPairs,
            "ftl" => Self::Fluent,
            // Wikimedia names the parts of a dump like `articles1.xml-p1p41242`.
            _ if extension.starts_with("xml-p") => Self::WikiDump,
            _ => return None,
        })
    }

    /// Whether a file is what its extension says, where other programs use that extension too.
    pub(super) fn is_borne_out(extension: &str, text: &str) -> bool {
        match extension {
            "ts" => text.trim_start().starts_with('<'),
            "archive" | "manifest" => text.trim_start().starts_with('{'),
            "asset" => yaml::is_unity_string_table(text),
            _ => true,
        }
    }

    /// The format that the name gave, unless the name said little and the text says more.
    pub(super) fn of_text(named: Option<Self>, text: &str) -> Self {
        static PARADOX: LazyLock<Regex> = LazyLock::new(|| pattern(PARADOX_OPENING));
        let opening = &text[..text.floor_char_boundary(OPENING_BYTES)];
        let format = match named {
            None | Some(Self::Plain | Self::Xml) if wiki::is_dump(opening) => Self::WikiDump,
            None | Some(Self::Plain) => {
                let known = OPENINGS.iter().find(|(pattern, _)| pattern.is_match(opening));
                known.map_or(Self::Plain, |(_, format)| *format)
            }
            // A part of a dump may start in the middle of a long page.
            Some(Self::Xml)
                if !opening.trim_start().starts_with("<?xml") && wiki::is_dump(text) =>
            {
                Self::WikiDump
            }
            Some(Self::Yaml) if PARADOX.is_match(opening) => Self::Paradox,
            Some(format) => format,
        };
        if format == Self::Html && twine::is_published(text) { Self::TwinePage } else { format }
    }

    /// As reports and `inspect` name it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Plain | Self::Unknown => "text",
            Self::Markdown => "markdown",
            Self::Html => "html",
            Self::Wikitext => "wikitext",
            Self::WikiDump => "wiki-dump",
            Self::Json => "json",
            Self::JsonLines => "jsonl",
            Self::Yaml => "yaml",
            Self::Toml => "toml",
            Self::Sheet => "csv",
            Self::Xml => "xml",
            Self::Gettext => "gettext",
            Self::Cues | Self::SubStation => "subtitles",
            Self::RenPy => "renpy",
            Self::Ink => "ink",
            Self::Yarn => "yarn",
            Self::Twee => "twee",
            Self::TwinePage => "twine-html",
            Self::Properties => "properties",
            Self::Ini => "key-value",
            Self::QuotedPairs => "quoted-strings",
            Self::Paradox => "paradox",
            Self::Fluent => "fluent",
            Self::DiscordLog => "discord-text",
        }
    }

    pub(super) fn read(
        self,
        text: &str,
        title: &str,
        out: &mut Collector,
    ) -> Result<(), ReadError> {
        if self != Self::Json {
            limits::check_lines(text)?;
        }
        match self {
            Self::Plain => plain::read(text, title, code::is_code(text), out),
            Self::Unknown => plain::read(text, title, code::has_markup(text), out),
            Self::Markdown => markdown::read(text, title, out),
            Self::Html => html::read(text, title, out),
            Self::Wikitext => wiki::read_file(text, title, out),
            Self::WikiDump => wiki::read_dump(text, out),
            Self::Json => json::read(text, title, out),
            Self::JsonLines => json::read_lines(text, out),
            Self::Yaml => yaml::read(text, out),
            Self::Toml => yaml::read_toml(text, out),
            Self::Sheet => sheet::read(text, out),
            Self::Xml => xml::read(text, out),
            Self::Gettext => gettext::read(text, out),
            Self::Cues => subtitles::read_cues(text, title, out),
            Self::SubStation => subtitles::read_substation(text, title, out),
            Self::RenPy => renpy::read(text, title, out),
            Self::Ink => ink::read(text, title, out),
            Self::Yarn => yarn::read(text, title, out),
            Self::Twee => twine::read_source(text, title, out),
            Self::TwinePage => twine::read_published(text, title, out),
            Self::Properties => key_value::read(text, Dialect::Properties, out),
            Self::Ini => key_value::read(text, Dialect::Ini, out),
            Self::QuotedPairs => quoted::read(text, out),
            Self::Paradox => paradox::read(text, out),
            Self::Fluent => fluent::read(text, out),
            Self::DiscordLog => discord_log::read(text, title, out),
        }
    }
}

/// For files that do hold text, in a form that is not read.
pub(super) fn needs_conversion(extension: &str) -> Option<SkipReason> {
    Some(match extension {
        "7z" | "rar" | "xz" => SkipReason::OtherArchive,
        "xlsx" | "xls" | "ods" => SkipReason::Workbook,
        "pdf" | "doc" | "odt" | "rtf" | "epub" => SkipReason::Document,
        "mo" => SkipReason::CompiledGettext,
        "rpyc" | "rpa" | "yarnc" | "locres" | "uasset" | "qm" | "esp" | "esm" => {
            SkipReason::Compiled
        }
        _ => return None,
    })
}
