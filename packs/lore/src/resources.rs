//! The folder, memory and store that the host gives the pack.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use questline_core::id::ContentHash;

/// What the pack needs from the program that hosts it.
#[derive(Clone)]
pub struct Resources {
    /// Models are kept in its `models` folder, unless `HF_HOME` is set.
    pub data_dir: PathBuf,
    /// The bound on the indexes and embeddings that a worker keeps in memory.
    pub index_cache_bytes: u64,
    /// Where indexes are kept between runs.
    pub store: Arc<dyn IndexStore>,
    /// Runs the knowledge step beside core analysis, not after it.
    pub parallel_knowledge: bool,
}

/// Keeps indexes between runs and workers. It only saves time, so any trouble with it is a miss. Calls may block.
pub trait IndexStore: Send + Sync {
    /// The bytes saved under `key`, if they are still there.
    fn load(&self, key: &ContentHash) -> Option<Vec<u8>>;
    /// Keeps the bytes under `key`, if it can.
    fn save(&self, key: &ContentHash, index: &[u8]);
    /// As `save`, from a file that is at its start. Override it to keep a large index out of memory.
    fn save_file(&self, key: &ContentHash, mut index: File) {
        let mut bytes = Vec::new();
        if index.read_to_end(&mut bytes).is_ok() {
            self.save(key, &bytes);
        }
    }
}
