//! Opens jobs' files, and names them for a request.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use questline_backend::S3Settings;
use tokio::sync::{Mutex, OnceCell};

use super::bucket;
use super::local::LocalFile;
use crate::Error;

type Opened = Arc<OnceCell<Result<Arc<LocalFile>, Error>>>;

/// Hashes each path once, however many jobs name it.
pub(crate) struct LocalFiles {
    s3: S3Settings,
    by_path: Mutex<HashMap<PathBuf, Opened>>,
}

impl LocalFiles {
    pub(crate) fn new(s3: &S3Settings) -> Self {
        Self { s3: s3.clone(), by_path: Mutex::default() }
    }

    pub(crate) async fn open(&self, path: &Path) -> Result<Arc<LocalFile>, Error> {
        let opened = self.by_path.lock().await.entry(path.to_owned()).or_default().clone();
        opened.get_or_init(|| self.open_afresh(path)).await.clone()
    }

    async fn open_afresh(&self, path: &Path) -> Result<Arc<LocalFile>, Error> {
        let owned = path.to_owned();
        let file = if bucket::is_address(path) {
            bucket::open(owned, &self.s3).await
        } else {
            tokio::task::spawn_blocking(move || LocalFile::open(&owned))
                .await
                .map_err(Error::failed)?
        };
        file.map(Arc::new).map_err(|error| Error::in_file(path, error))
    }
}

/// Each file's name, after as many of its folders as tell it from the others.
pub(crate) fn distinct_names(files: &[Arc<LocalFile>]) -> Vec<String> {
    let name_of = |file: &Arc<LocalFile>| {
        let others: Vec<_> = files
            .iter()
            .filter(|other| other.name == file.name && other.path != file.path)
            .collect();
        let mut folders = 0;
        let is_shared = |folders| {
            others.iter().any(|other| with_folders(other, folders) == with_folders(file, folders))
        };
        while folders < file.path.components().count() && is_shared(folders) {
            folders += 1;
        }
        with_folders(file, folders)
    };
    files.iter().map(name_of).collect()
}

fn with_folders(file: &LocalFile, count: usize) -> String {
    let mut name = file.name.clone();
    for folder in file.path.ancestors().skip(1).filter_map(Path::file_name).take(count) {
        name = format!("{}/{name}", folder.to_string_lossy());
    }
    name
}
