//! Keeps apart the citations of files that have one name.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::index::Index;

/// Renames the sources of each `(name, index)` that shares one with another. A folder's get its
/// name in front. A file or folder whose own name is taken too is numbered: `lines.csv (2)`.
pub(super) fn tell_apart(mut uploads: Vec<(&mut String, &mut Arc<Index>)>) {
    if uploads.len() < 2 {
        return;
    }
    let sources: Vec<HashSet<String>> =
        uploads.iter().map(|(_, index)| sources_of(index)).collect();
    let mut holders: HashMap<&str, usize> = HashMap::default();
    for source in sources.iter().flatten() {
        *holders.entry(source).or_default() += 1;
    }
    let mut uses: HashMap<String, usize> = HashMap::default();
    for ((name, index), own) in uploads.iter_mut().zip(&sources) {
        if own.iter().all(|source| holders[source.as_str()] == 1) {
            continue;
        }
        let count = uses.entry((*name).clone()).or_default();
        *count += 1;
        let number = if *count == 1 { String::new() } else { format!(" ({count})") };
        if let Some(folder) = name.strip_suffix('/') {
            **name = format!("{folder}{number}/");
            rename(Arc::make_mut(index), "", name);
        } else if *count > 1 {
            let numbered = format!("{name}{number}");
            rename(Arc::make_mut(index), name, &numbered);
            **name = numbered;
        }
    }
}

fn sources_of(index: &Index) -> HashSet<String> {
    let files = index.passages.chunk_by(|a, b| a.source == b.source);
    files.map(|passages| passages[0].source.clone()).collect()
}

/// Replaces the start of each source. An id that the file itself gave stays as it is.
fn rename(index: &mut Index, old: &str, new: &str) {
    for passage in &mut index.passages {
        if passage.id.strip_prefix(&passage.source).is_some_and(|key| key.starts_with('#')) {
            passage.id.replace_range(..old.len(), new);
        }
        passage.source.replace_range(..old.len(), new);
    }
    for skipped in &mut index.skipped {
        skipped.name.replace_range(..old.len(), new);
    }
}
