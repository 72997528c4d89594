//! The ports inside one process: queues and runs in memory, blobs and the step cache in a folder.

mod archive;
mod bus;
mod files;
mod key_values;
mod leases;
mod runs;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use questline_core::id::{ContentHash, RunId};
use questline_core::port::Ports;

use crate::Retention;

pub struct Local {
    bus: Arc<bus::MemoryBus>,
    store: Arc<runs::MemoryStore>,
    inputs: Arc<files::Folder>,
    outputs: Arc<files::Folder>,
    key_values: Arc<key_values::FileKeyValues>,
}

impl Local {
    /// Nothing is written under `data_dir` until there is something to keep.
    pub fn new(data_dir: &Path, retention: &Retention) -> Self {
        let folder = |name| {
            Arc::new(files::Folder::new(data_dir.join(name), retention.blobs_seconds.duration()))
        };
        Self {
            bus: Arc::default(),
            store: Arc::default(),
            inputs: folder("inputs"),
            outputs: folder("cache"),
            key_values: Arc::new(key_values::FileKeyValues(data_dir.join("shelf"))),
        }
    }

    /// Keeps runs and their files across restarts, apart from the files that one-off commands let expire.
    pub fn keeping_runs(
        data_dir: &Path,
        retention: &Retention,
    ) -> questline_core::port::PortResult<Self> {
        let own = data_dir.join("serve");
        let store = Arc::new(runs::MemoryStore::kept_in(own.join("runs"))?);
        Ok(Self {
            store,
            key_values: Self::new(data_dir, retention).key_values,
            ..Self::new(&own, retention)
        })
    }

    pub fn ports(&self) -> Ports {
        Ports {
            bus: self.bus.clone(),
            runs: self.store.clone(),
            leases: self.store.clone(),
            inputs: self.inputs.clone(),
            outputs: self.outputs.clone(),
            cache: self.outputs.clone(),
            key_values: self.key_values.clone(),
        }
    }

    /// Lets workers read a user's file where it is, in place of an upload.
    pub fn link_input(&self, hash: ContentHash, path: PathBuf) {
        self.inputs.link(hash, path);
    }

    /// Frees a finished run's outputs once its files have been fetched.
    pub fn discard_outputs(&self, id: &RunId) {
        self.store.discard_outputs(id);
    }
}

/// No lock here is held across anything that can leave its data half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Replaces a file in one move, so that no reader or crash finds half of it.
fn replace(path: &Path, content: &[u8]) -> std::io::Result<std::fs::File> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    std::io::Write::write_all(&mut draft, content)?;
    Ok(draft.persist(path)?)
}
