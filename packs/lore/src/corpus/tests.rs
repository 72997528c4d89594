use std::io::{Seek, Write};

use questline_core::monitor::Unwatched;

use super::*;

pub(super) fn read_bytes(name: &str, bytes: &[u8]) -> Result<Corpus, CorpusError> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file.rewind().unwrap();
    read(file, name, &Unwatched)
}
