//! The files that ship inside the binary.

use std::path::Path;

use include_dir::{Dir, include_dir};
use questline_knowledge::Knowledge;

use crate::Error;

static KNOWLEDGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/knowledge");

static SKILLS: Dir = include_dir!("$CARGO_MANIFEST_DIR/skills");
static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");

pub(crate) const DEFAULT_SETTINGS: &str = include_str!("../config/default.yaml");

pub(crate) fn knowledge() -> Result<Knowledge, Error> {
    let files =
        KNOWLEDGE.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)));
    Knowledge::parse(&files.collect::<Vec<_>>()).map_err(Error::failed)
}

/// The Markdown for a pack, or for a step named `PACK-SKILL`.
pub(crate) fn skill(name: &str) -> Option<&'static str> {
    SKILLS.get_file(format!("{name}/SKILL.md"))?.contents_utf8()
}

/// The example data, by path.
pub(crate) fn examples() -> Vec<(&'static Path, &'static [u8])> {
    let mut folders = vec![&EXAMPLES];
    let mut files = Vec::new();
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        let data = folder.files().filter(|file| {
            file.path().extension().is_none_or(|ending| ending != "rs" && ending != "toml")
        });
        files.extend(data.map(|file| (file.path(), file.contents())));
    }
    files
}
