//! What a file's path says about it.

use questline_input::Compression;

use super::format::Format;
use super::markup::listed;
use super::skip::SkipReason;
use super::wiki;

const LICENCE_NAMES: &str = "license licence copying copyright";

pub(super) struct FileName<'a> {
    pub(super) path: &'a str,
    stem: &'a str,
    /// In lower case, and without the one of its compression.
    pub(super) extension: String,
    pub(super) compression: Option<Compression>,
}

impl<'a> FileName<'a> {
    pub(super) fn of(path: &'a str) -> Self {
        let (mut stem, mut extension) = split(path.rsplit('/').next().unwrap_or(path));
        let mut compression = Compression::of_extension(&extension);
        if extension == "tgz" {
            compression = Some(Compression::Gzip);
            extension = "tar".into();
        } else if compression.is_some() {
            (stem, extension) = split(stem);
        }
        // Unity takes a script only as `story.ink.txt`.
        let (inner_stem, inner_extension) = split(stem);
        if extension == "txt" && Format::of_extension(&inner_extension).is_some() {
            stem = inner_stem;
            extension = inner_extension;
        }
        Self { path, stem, extension, compression }
    }

    pub(super) fn format(&self) -> Option<Format> {
        Format::of_extension(&self.extension)
    }

    pub(super) fn title(&self) -> String {
        self.stem.replace('_', " ")
    }

    /// Whether it is named like one of Bethesda's tables.
    pub(super) fn may_be_binary(&self) -> bool {
        listed("strings dlstrings ilstrings", &self.extension)
    }

    /// Refuses what a folder holds beside the game's text.
    pub(super) fn check_in_folder(&self) -> Result<(), SkipReason> {
        if self.format().is_none() && !self.extension.is_empty() && !self.may_be_binary() {
            return Err(SkipReason::Unsupported { extension: self.extension.clone() });
        }
        if listed(LICENCE_NAMES, &self.stem.to_lowercase()) {
            return Err(SkipReason::Licence);
        }
        Ok(())
    }

    /// The namespace of a saved wiki page that is no article. Wikitext may be in a folder of that name.
    pub(super) fn unread_namespace(&self, format: Format) -> Option<String> {
        let mut folders = self.path.rsplit('/').skip(1).filter(|_| format == Format::Wikitext);
        let of_folder = folders.find_map(|folder| wiki::unread_namespace(&format!("{folder}:")));
        of_folder.or_else(|| wiki::unread_namespace(self.stem))
    }
}

fn split(name: &str) -> (&str, String) {
    match name.rsplit_once('.') {
        // "Dr. Vale" has no extension.
        Some((stem, extension)) if !extension.contains(' ') => (stem, extension.to_lowercase()),
        _ => (name, String::new()),
    }
}

/// Whether a path is hidden, or is the lock that Word keeps beside an open document.
pub(super) fn is_hidden(path: &str) -> bool {
    let is_dotted = |name: &str| name.starts_with('.') && name != "." && name != "..";
    path.split('/').any(|name| name == "__MACOSX" || name.starts_with("~$") || is_dotted(name))
}
