//! The user's own presets. They travel with each run, since a worker cannot see this machine.

use std::io::ErrorKind;

use questline_api::PackView;

use crate::job::JobFile;
use crate::{Error, Settings};

/// A pack that declares this role takes presets.
pub(crate) const ROLE: &str = "preset";

/// The YAML files in `DATA_DIR/presets/PACK`, in order of name.
pub(crate) fn stored(pack: &PackView, settings: &Settings) -> Result<Vec<JobFile>, Error> {
    if pack.intake.role(ROLE).is_none() {
        return Ok(Vec::new());
    }
    let folder = settings.data_folder().join("presets").join(&pack.name);
    let listing = match std::fs::read_dir(&folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        listing => listing.map_err(|error| Error::in_file(&folder, error))?,
    };
    let mut files = Vec::new();
    for entry in listing {
        let entry = entry.map_err(|error| Error::in_file(&folder, error))?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !name.starts_with('.') && (name.ends_with(".yaml") || name.ends_with(".yml")) {
            files.push(JobFile::new(ROLE, entry.path()));
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}
