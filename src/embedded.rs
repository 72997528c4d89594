//! The files that ship inside the binary.

use include_dir::{Dir, include_dir};
use questline_toolkit::knowledge::Knowledge;

use crate::Error;

static KNOWLEDGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/knowledge");

pub(crate) const DEFAULT_SETTINGS: &str = include_str!("../config/default.yaml");

pub(crate) fn knowledge() -> Result<Knowledge, Error> {
    let files =
        KNOWLEDGE.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)));
    Knowledge::parse(&files.collect::<Vec<_>>()).map_err(Error::failed)
}
