//! Assembles the in-process ports.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use questline_core::id::{ContentHash, RunId};
use questline_core::port::{PortError, PortResult, Ports};

use super::archive::{Archive, DAMAGED, ids_in};
use super::{bus, key_values, runs, tables};
use crate::disk::{COMMAND_RESERVE, Disk, SERVICE_RESERVE};
use crate::folder::Folder;
use crate::kept::KeptFolder;
use crate::missing::if_found;
use crate::settings::Retention;

const SERVE: &str = "serve";
const CACHE: &str = "cache";

/// The ports inside one process, which need no server.
pub struct Local {
    bus: Arc<bus::MemoryBus>,
    store: Arc<runs::MemoryStore>,
    disk: Arc<Disk>,
    inputs: Arc<Folder>,
    outputs: Arc<Folder>,
    key_values: Arc<key_values::FileKeyValues>,
    tables: Arc<tables::FileTables>,
    kept: Arc<KeptFolder>,
}

impl Local {
    /// Nothing is written under `data_dir` until there is something to keep.
    pub fn new(data_dir: &Path, retention: &Retention) -> Self {
        Self::on(Arc::new(Disk::of_data_folder(data_dir, COMMAND_RESERVE)), data_dir, retention)
    }

    /// Keeps runs across restarts. Their files get a folder of their own, which one-off commands never sweep.
    pub fn keeping_runs(data_dir: &Path, retention: &Retention) -> PortResult<Self> {
        Self::with_archive(data_dir, retention, Archive::for_writing)
    }

    /// The runs of [`Local::keeping_runs`], only to be read, even while another process keeps them.
    ///
    /// It reads every run's file as it opens, and lists the runs that were there then.
    pub fn reading_runs(data_dir: &Path, retention: &Retention) -> PortResult<Self> {
        Self::with_archive(data_dir, retention, |disk| Ok(Archive::for_reading(disk)))
    }

    /// Whether [`Local::keeping_runs`] has been used on this data folder.
    pub fn keeps_runs_in(data_dir: &Path) -> bool {
        data_dir.join(SERVE).is_dir()
    }

    /// The folder in which [`Local::keeping_runs`] sets damaged runs aside, and how many it holds.
    pub fn damaged_runs_in(data_dir: &Path) -> PortResult<(PathBuf, usize)> {
        let folder = data_dir.join(SERVE).join(DAMAGED);
        let count = ids_in(&folder)?.len();
        Ok((folder, count))
    }

    /// Deletes what one-off commands have cached, reports included. Says whether there was any.
    pub fn empty_cache(data_dir: &Path) -> std::io::Result<bool> {
        Ok(if_found(std::fs::remove_dir_all(data_dir.join(CACHE)))?.is_some())
    }

    fn with_archive(
        data_dir: &Path,
        retention: &Retention,
        open: impl FnOnce(Arc<Disk>) -> PortResult<Archive>,
    ) -> PortResult<Self> {
        let disk = Arc::new(Disk::of_data_folder(&data_dir.join(SERVE), SERVICE_RESERVE));
        let store = Arc::new(runs::MemoryStore::kept_in(open(disk.clone())?)?);
        Ok(Self { store, ..Self::on(disk, data_dir, retention) })
    }

    fn on(disk: Arc<Disk>, data_dir: &Path, retention: &Retention) -> Self {
        let kept_for = retention.blobs_seconds.duration();
        Self {
            bus: Arc::default(),
            store: Arc::default(),
            inputs: Arc::new(Folder::of_inputs(&disk, kept_for)),
            outputs: Arc::new(Folder::of_outputs(&disk, CACHE, kept_for)),
            key_values: Arc::new(key_values::FileKeyValues(data_dir.join("shelf"))),
            tables: Arc::new(tables::FileTables(data_dir.join("tables"))),
            kept: Arc::new(KeptFolder(data_dir.join("kept"))),
            disk,
        }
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
            tables: self.tables.clone(),
            kept: self.kept.clone(),
        }
    }

    /// Lets workers read a user's file where it is, in place of an upload.
    pub fn link_input(&self, hash: ContentHash, path: PathBuf) {
        self.inputs.link(hash, path);
    }

    /// A write that the data folder refused just now, for want of space.
    pub fn refused_write(&self) -> Option<PortError> {
        self.disk.refusal()
    }

    /// Frees a finished run's outputs once its files have been fetched.
    pub fn discard_outputs(&self, id: &RunId) {
        self.store.discard_outputs(id);
    }
}
