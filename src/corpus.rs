//! Opens a game's text on this machine, for searches and look-ups that need no run.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use questline_core::monitor::Unwatched;
use questline_core::outcome::{Cause, Failure};
use questline_lore::{ReadOptions, Searcher};

use crate::assembly::Assembly;
use crate::declarations::Declarations;
use crate::files::{LocalFile, distinct_names};
use crate::{Error, presets, text_file};

/// The pack that reads a game's text.
pub(crate) const PACK: &str = "lore";
const MAX_PRESET_BYTES: u64 = 1 << 20;

/// A corpus as a user names it.
pub(crate) struct Corpus {
    /// Each is `[TIER=]PATH`.
    pub(crate) paths: Vec<String>,
    pub(crate) presets: Vec<PathBuf>,
    pub(crate) jq: Option<String>,
}

/// A corpus as its files are now.
pub(crate) struct HashedCorpus {
    /// Each file with its tier.
    files: Vec<(String, Arc<LocalFile>)>,
    options: ReadOptions,
}

impl Corpus {
    pub(crate) async fn hash(self, assembly: &Assembly) -> Result<HashedCorpus, Error> {
        if self.paths.is_empty() {
            return Err(Error::invalid("name at least one file or folder as the corpus"));
        }
        let declarations = Declarations::of(&assembly.registry);
        let opened = assembly.local_files();
        let mut files = Vec::new();
        for path in &self.paths {
            let given = declarations.file("corpus", path)?;
            files.push((given.role, opened.open(&given.path).await?));
        }
        let mut options = ReadOptions::default();
        let stored = presets::stored(declarations.pack(PACK)?, &assembly.settings)?;
        for path in self.presets.into_iter().chain(stored.into_iter().map(|file| file.path)) {
            options = options.with_preset(text_file::read(&path, MAX_PRESET_BYTES)?);
        }
        if let Some(expression) = self.jq {
            options = options.with_jq(expression);
        }
        Ok(HashedCorpus { files, options })
    }
}

impl HashedCorpus {
    /// It changes with any file's content, name or tier, and with the way of reading them.
    pub(crate) fn identity(&self) -> String {
        let files = self.files.iter().map(|(tier, file)| (tier, &file.path, &file.blob.hash));
        format!("{:?} {:?}", files.collect::<Vec<_>>(), self.options)
    }

    pub(crate) async fn index(
        self,
        semantic: bool,
        assembly: &Assembly,
    ) -> Result<Searcher, Error> {
        let locals: Vec<_> = self.files.iter().map(|(_, local)| local.clone()).collect();
        let mut files = Vec::new();
        for ((tier, local), name) in self.files.into_iter().zip(distinct_names(&locals)) {
            let file = File::open(local.bytes_path())
                .map_err(|error| Error::in_file(&local.path, error))?;
            files.push((tier, name, file, local.blob.hash.clone()));
        }
        assembly.indexes.open(&assembly.local_ports());
        let resources = assembly.lore.clone();
        let options = self.options;
        let open = move || Searcher::open_with(files, semantic, &options, &resources, &Unwatched);
        tokio::task::spawn_blocking(open).await.map_err(Error::failed)?.map_err(error_of)
    }
}

/// Whether the settings turn the models on for good.
pub(crate) fn is_always_semantic(assembly: &Assembly) -> bool {
    let settings = assembly.settings.packs.get(PACK);
    settings.and_then(|own| own.get("semantic")).is_some_and(|value| *value == true)
}

pub(crate) fn error_of(failure: Failure) -> Error {
    if failure.cause == Cause::BadInput { Error::invalid(failure) } else { Error::failed(failure) }
}
