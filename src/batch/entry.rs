//! A batch's jobs, and their ids.

use std::collections::HashSet;
use std::path::Path;

use super::file_names::{INDEX, RECORD, SUMMARY};
use crate::answer::is_plain_name;
use crate::declarations::Declarations;
use crate::{Error, Job};

const MAX_ID_BYTES: usize = 200;

/// Where a batch's jobs come from.
pub(crate) struct Source<'a> {
    /// A jobs file, or a folder.
    pub path: &'a Path,
    /// The role of each file in the folder.
    pub role: Option<&'a str>,
    /// It fills what a job leaves out.
    pub defaults: &'a Job,
    pub declarations: &'a Declarations,
}

/// A job, or why its line cannot be one. Either way it gets a row in the summary.
pub(super) struct Entry {
    pub id: String,
    pub job: Result<Job, Error>,
    /// The id is safe as a folder's name, and is this job's alone.
    pub owns_folder: bool,
}

/// An id names a folder, perhaps on a disk that ignores letter case.
#[derive(Default)]
pub(super) struct Ids(HashSet<String>);

impl Ids {
    pub(super) fn claim(&mut self, id: String) -> Result<String, String> {
        let folded = id.to_lowercase();
        if [SUMMARY, INDEX, RECORD].contains(&folded.as_str()) {
            return Err(format!("the id {id:?} is the name of one of the batch's own files"));
        }
        if !is_plain_name(&id) || id.len() > MAX_ID_BYTES {
            let shown: String = id.chars().take(60).collect();
            return Err(format!(
                "the id {shown:?} cannot name a folder; use up to {MAX_ID_BYTES} bytes, with no slash or leading dot"
            ));
        }
        if self.0.insert(folded) { Ok(id) } else { Err(format!("the id {id:?} is used twice")) }
    }
}
