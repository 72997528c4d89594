//! Reads a batch's jobs, from a JSON Lines file or a folder of match logs.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::file_names::{INDEX, RECORD, SUMMARY};
use crate::answer::is_plain_name;
use crate::job::JsonJob;
use crate::{Error, Job, text_file};

const MAX_JOBS_BYTES: u64 = 1 << 30;
const MAX_ID_BYTES: usize = 200;
const FOLDER_QUESTION: &str = "Audit the matchmaking in this log";

/// A job, or why its line cannot be one. Either way it gets a row in the summary.
pub(super) struct Entry {
    pub id: String,
    pub job: Result<Job, Error>,
    /// The id is safe as a folder's name, and is this job's alone.
    pub owns_folder: bool,
}

/// `defaults` fills what a job leaves out.
pub(super) fn read(source: &Path, defaults: &Job) -> Result<Vec<Entry>, Error> {
    let entries =
        if source.is_dir() { of_folder(source, defaults)? } else { of_file(source, defaults)? };
    if entries.is_empty() {
        let wanted = if source.is_dir() {
            "match log (.csv, .tsv, .json, .jsonl, .parquet or .gz)"
        } else {
            "job"
        };
        return Err(Error::in_file(source, format!("it holds no {wanted}")));
    }
    Ok(entries)
}

fn of_file(path: &Path, defaults: &Job) -> Result<Vec<Entry>, Error> {
    let text = text_file::read(path, MAX_JOBS_BYTES)?;
    let lines = (1..).zip(text.split('\n')).filter(|(_, line)| !line.trim().is_empty());
    let lines: Vec<_> =
        lines.map(|(number, line)| (number, serde_json::from_str::<Value>(line))).collect();
    let is_job = |line: &serde_json::Result<Value>| line.as_ref().is_ok_and(Value::is_object);
    if !lines.is_empty() && !lines.iter().any(|(_, line)| is_job(line)) {
        let example = r#"{"id":"eu","query":"Audit it","matches":"eu.csv"}"#;
        return Err(Error::in_file(
            path,
            format!("a jobs file has one JSON object on each line, such as {example}"),
        ));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut ids = Ids::default();
    let entry = |(number, line): (usize, serde_json::Result<Value>)| {
        let on_line = |problem: String| {
            Error::Invalid(format!("{}, line {number}: {problem}", path.display()))
        };
        let line = line.map_err(|error| format!("it is not JSON (column {})", error.column()));
        let id = line.as_ref().map_err(Clone::clone).and_then(|line| match &line["id"] {
            Value::String(id) => ids.claim(id.clone()),
            Value::Number(id) => ids.claim(id.to_string()),
            _ => Err("it needs an id".to_owned()),
        });
        match id {
            Ok(id) => {
                let job = line.and_then(|line| job_of(line, folder, defaults)).map_err(on_line);
                Entry { id, job, owns_folder: true }
            }
            Err(problem) => Entry {
                id: format!("line {number}"),
                job: Err(on_line(problem)),
                owns_folder: false,
            },
        }
    };
    Ok(lines.into_iter().map(entry).collect())
}

fn job_of(mut line: Value, folder: &Path, defaults: &Job) -> Result<Job, String> {
    line.as_object_mut().map(|fields| fields.remove("id"));
    serde_path_to_error::deserialize::<_, JsonJob>(line)
        .map_err(|error| error.to_string())?
        .job(folder, defaults)
}

fn of_folder(folder: &Path, defaults: &Job) -> Result<Vec<Entry>, Error> {
    let listing = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut paths: Vec<_> = listing
        .map_err(|error| Error::in_file(folder, error))?
        .iter()
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let holds_results = folder.join(RECORD).exists();
    paths.retain(|path| {
        let name = name_of(path);
        !(name.starts_with('.')
            || holds_results && [SUMMARY, INDEX, RECORD].contains(&name.as_str()))
    });
    let is_log =
        |path: &PathBuf| !path.is_dir() && questline_matchmaking::is_log_file_name(&name_of(path));
    let (logs, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_log);
    if !others.is_empty() {
        let names: Vec<_> = others.iter().take(10).map(|path| name_of(path)).collect();
        eprintln!("Skipped {} that are not match logs: {}", others.len(), names.join(", "));
    }
    let stem = |path: &Path| {
        let name = name_of(path);
        let unzipped =
            if name.to_lowercase().ends_with(".gz") { &name[..name.len() - 3] } else { &name };
        unzipped.rsplit_once('.').map_or(unzipped, |(stem, _)| stem).to_owned()
    };
    let mut uses = BTreeMap::<String, usize>::new();
    logs.iter().for_each(|path| *uses.entry(stem(path).to_lowercase()).or_default() += 1);
    let mut ids = Ids::default();
    let entry = |path: PathBuf| {
        let id = Some(stem(&path))
            .filter(|stem| uses[&stem.to_lowercase()] == 1)
            .unwrap_or_else(|| name_of(&path));
        let mut job = defaults.clone().title(&id).matches(&path);
        if job.query.is_empty() {
            FOLDER_QUESTION.clone_into(&mut job.query);
        }
        let job =
            ids.claim(id.clone()).map(|_| job).map_err(|problem| Error::in_file(&path, problem));
        Entry { id, owns_folder: job.is_ok(), job }
    };
    Ok(logs.into_iter().map(entry).collect())
}

/// An id names a folder, perhaps on a disk that ignores letter case.
#[derive(Default)]
struct Ids(HashSet<String>);

impl Ids {
    fn claim(&mut self, id: String) -> Result<String, String> {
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
