//! The files that a folder or a pattern stands for.

use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

const VERSION_CONTROL: [&str; 3] = [".git", ".hg", ".svn"];

/// One file of an archive.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Member {
    pub name: PathBuf,
    /// Where its bytes are.
    pub path: PathBuf,
}

pub(super) fn of_folder(folder: &Path) -> io::Result<Vec<Member>> {
    below(folder, folder)
}

/// The files at or below `path`, named from `folder`.
fn below(path: &Path, folder: &Path) -> io::Result<Vec<Member>> {
    let walk = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut members = Vec::new();
    for entry in
        walk.filter_entry(|entry| !VERSION_CONTROL.iter().any(|name| entry.file_name() == *name))
    {
        let entry = entry.map_err(io::Error::other)?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_owned();
            members.push(Member { name, path: entry.into_path() });
        }
    }
    Ok(members)
}

/// A name that exists is never a pattern, whatever it holds.
pub(super) fn is_pattern(path: &Path) -> bool {
    path.to_string_lossy().contains(['*', '?', '[']) && !path.exists()
}

/// The folder where the pattern starts, and the files that it matches.
pub(super) fn of_pattern(pattern: &Path) -> io::Result<(PathBuf, Vec<Member>)> {
    let pattern = std::path::absolute(pattern)?;
    let folder = pattern.ancestors().find(|folder| folder.is_dir()).unwrap_or(&pattern);
    let rest = pattern.strip_prefix(folder).map_err(io::Error::other)?;
    let escaped = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(rest);
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let mut members = Vec::new();
    for found in glob::glob_with(&escaped.to_string_lossy(), options).map_err(io::Error::other)? {
        members.extend(below(&found.map_err(io::Error::other)?, folder)?);
    }
    // A pattern can match both a folder and the files in it.
    members.sort();
    members.dedup();
    if members.is_empty() {
        return Err(io::Error::new(io::ErrorKind::NotFound, "no file matches it"));
    }
    Ok((folder.to_owned(), members))
}
