//! Makes a job of each file in a folder. The packs declare which files they take.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use questline_api::PackView;
use questline_core::intake::FileRole;

use super::entry::{Entry, Ids, Source};
use super::file_names::{INDEX, RECORD, SUMMARY};
use crate::files::FileName;
use crate::{Error, Job};

const SKIPPED_NAMES_SHOWN: usize = 10;

/// A role that a folder's files may have.
struct Candidate<'a> {
    pack: &'a PackView,
    role: &'a FileRole,
}

pub(super) fn read(source: &Source) -> Result<Vec<Entry>, Error> {
    let candidates = candidates(source)?;
    let mut taken = Vec::new();
    let mut skipped = Vec::new();
    for path in listing(source.path)? {
        match candidates.iter().find(|candidate| candidate.takes(&path)) {
            Some(candidate) => taken.push((path, candidate)),
            None => skipped.push(FileName::of(&path).whole),
        }
    }
    if !skipped.is_empty() {
        let shown = &skipped[..skipped.len().min(SKIPPED_NAMES_SHOWN)];
        eprintln!("Skipped {} that make no job: {}", skipped.len(), shown.join(", "));
    }
    if taken.is_empty() {
        return Err(Error::in_file(source.path, nothing_to_do(&candidates)));
    }
    let mut stem_uses = BTreeMap::<String, usize>::new();
    for (path, _) in &taken {
        *stem_uses.entry(FileName::of(path).stem.to_lowercase()).or_default() += 1;
    }
    let mut ids = Ids::default();
    let mut entries = Vec::new();
    for (path, candidate) in taken {
        let name = FileName::of(&path);
        let id = if stem_uses[&name.stem.to_lowercase()] == 1 { name.stem } else { name.whole };
        let job = match ids.claim(id.clone()) {
            Ok(id) => {
                let title = source.defaults.title.clone().unwrap_or(id);
                Ok(candidate.job(&path, source.defaults).title(title))
            }
            Err(problem) => Err(Error::in_file(&path, problem)),
        };
        entries.push(Entry { id, owns_folder: job.is_ok(), job });
    }
    Ok(entries)
}

/// The role that was asked for, or else the main role of each pack that knows its files by name.
fn candidates<'a>(source: &Source<'a>) -> Result<Vec<Candidate<'a>>, Error> {
    let asked_pack = source.defaults.pack.as_deref();
    if let Some(role) = source.role {
        source.declarations.role(role)?;
    }
    let mut candidates = Vec::new();
    for pack in source.declarations.packs() {
        let role = match source.role {
            Some(name) => pack.intake.role(name),
            None => pack.intake.files.first(),
        };
        let Some(role) = role else { continue };
        let is_wanted = match asked_pack {
            Some(name) => name == pack.name,
            None => source.role.is_some() || !role.endings.is_empty(),
        };
        if is_wanted {
            candidates.push(Candidate { pack, role });
        }
    }
    Ok(candidates)
}

impl Candidate<'_> {
    /// A role that declares no endings takes whatever it is given.
    fn takes(&self, path: &Path) -> bool {
        if self.role.endings.is_empty() {
            return self.role.folders || !path.is_dir();
        }
        !path.is_dir() && FileName::of(path).suits(self.role)
    }

    fn job(&self, path: &Path, defaults: &Job) -> Job {
        let mut job = Job { files: Vec::new(), ..defaults.clone() }.file(&self.role.name, path);
        job.add_default_files(defaults);
        if job.query.is_empty() {
            job.query = self.role.question.as_deref().unwrap_or(&self.pack.description).to_owned();
        }
        job
    }
}

/// In order of name, without hidden files, editors' lock files and an earlier batch's results.
fn listing(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let unreadable = |error| Error::in_file(folder, error);
    let holds_results = folder.join(RECORD).exists();
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        let name = FileName::of(&path).whole;
        let is_result = holds_results && [SUMMARY, INDEX, RECORD].contains(&name.as_str());
        if !name.starts_with(['.', '~']) && !is_result {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

fn nothing_to_do(candidates: &[Candidate]) -> String {
    let endings = candidates.iter().flat_map(|candidate| &candidate.role.endings);
    let endings: Vec<_> = endings.map(|ending| format!(".{ending}")).collect();
    if endings.is_empty() {
        return "it holds no file that makes a job".to_owned();
    }
    format!(
        "it holds no file that ends in {}; for other files, pass --pack or --role",
        endings.join(", ")
    )
}
