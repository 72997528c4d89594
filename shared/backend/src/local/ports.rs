//! Assembles the in-process ports.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use questline_core::id::{ContentHash, RunId};
use questline_core::port::{PortResult, Ports};

use super::{bus, files, key_values, runs};
use crate::settings::Retention;

/// The ports inside one process, which need no server.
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

    /// Keeps runs across restarts. Their files get a folder of their own, which one-off commands never sweep.
    pub fn keeping_runs(data_dir: &Path, retention: &Retention) -> PortResult<Self> {
        let own = data_dir.join("serve");
        let store = Arc::new(runs::MemoryStore::kept_in(own.join("runs"))?);
        Ok(Self {
            store,
            key_values: Self::new(data_dir, retention).key_values,
            ..Self::new(&own, retention)
        })
    }

    /// The ports, for a router and its workers. All copies share their state.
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
