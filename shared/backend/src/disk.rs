//! The disk under a folder of blobs: its free space, and its errors.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use questline_core::port::{PortError, Room};

use crate::BlobSettings;
use crate::local::lock;

/// What a service keeps free for running work, unless that is over a tenth of the disk.
pub(crate) const SERVICE_RESERVE: u64 = 512 << 20;
/// The same for a command, whose user is there to see it fail.
pub(crate) const COMMAND_RESERVE: u64 = 16 << 20;
/// A quota does not show as free space, so a refused write counts as a full disk for this long.
const REFUSAL_LASTS: Duration = Duration::from_secs(3);

pub(crate) struct Disk {
    name: &'static str,
    /// The setting that names the folder.
    setting: &'static str,
    root: PathBuf,
    /// The space to keep free, from the disk's size.
    reserve: Box<dyn Fn(u64) -> u64 + Send + Sync>,
    /// Files are flushed to the disk before they count as stored.
    pub(crate) is_synced: bool,
    refusal: Mutex<Option<(Instant, PortError)>>,
}

impl Disk {
    pub(crate) fn of_data_folder(root: &Path, reserve: u64) -> Self {
        Self {
            name: "data folder",
            setting: "QUESTLINE_DATA_DIR",
            root: root.to_owned(),
            reserve: Box::new(move |size| reserve.min(size / 10)),
            is_synced: false,
            refusal: Mutex::default(),
        }
    }

    pub(crate) fn of_blob_folder(root: &Path, settings: &BlobSettings) -> Self {
        let usual = Self::of_data_folder(root, SERVICE_RESERVE);
        let reserve = match settings.min_free_bytes {
            0 => usual.reserve,
            asked => Box::new(move |_| asked),
        };
        Self { name: "blob folder", setting: "blobs.folder", reserve, is_synced: true, ..usual }
    }

    pub(crate) fn folder(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub(crate) fn failed(&self, path: &Path, error: &io::Error) -> PortError {
        let problem = format!("{}: {error}; {} sets another", path.display(), self.setting);
        let error = PortError::of_disk(self.name, error, problem);
        if error.is_full {
            *lock(&self.refusal) = Some((Instant::now(), error.clone()));
        }
        error
    }

    /// A write that was refused just now for want of space.
    pub(crate) fn refusal(&self) -> Option<PortError> {
        let refusal = lock(&self.refusal).clone();
        refusal.filter(|(at, _)| at.elapsed() < REFUSAL_LASTS).map(|(_, error)| error)
    }

    /// The room that there would be after `incoming` more bytes. It blocks.
    pub(crate) fn room(&self, incoming: u64) -> Room {
        // The folder is made only when there is something to keep.
        let space = self.root.ancestors().chain([Path::new(".")]).find_map(size_and_free);
        let too_little = space.and_then(|(size, free)| {
            let needed = (self.reserve)(size).saturating_add(incoming);
            let root = self.root.display();
            (free < needed).then(|| {
                format!("{root} is nearly full, with {free} bytes free where new work needs {needed}; delete data or make its disk larger")
            })
        });
        Room {
            store: self.name,
            used_bytes: space.map_or(0, |(size, free)| size.saturating_sub(free)),
            limit_bytes: space.map(|(size, _)| size),
            shortage: too_little.or_else(|| self.refusal().map(|error| error.problem)),
        }
    }
}

#[cfg(unix)]
fn size_and_free(path: &Path) -> Option<(u64, u64)> {
    let disk = rustix::fs::statvfs(path).ok()?;
    let bytes = |blocks: u64| blocks.saturating_mul(disk.f_frsize);
    // Blocks that only the system may use count as neither used nor free.
    let size = disk.f_blocks.saturating_sub(disk.f_bfree) + disk.f_bavail;
    // Some network file systems report no size.
    Some((bytes(size), bytes(disk.f_bavail))).filter(|&(size, _)| size > 0)
}

#[cfg(not(unix))]
fn size_and_free(_path: &Path) -> Option<(u64, u64)> {
    None
}
