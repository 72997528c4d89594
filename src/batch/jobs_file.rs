//! Reads jobs from a JSON Lines file.

use std::path::Path;

use serde_json::Value;

use super::entry::{Entry, Ids, Source};
use crate::{Error, json_job, text_file};

const MAX_JOBS_BYTES: u64 = 1 << 30;
const EXAMPLE: &str = r#"{"id":"eu","query":"Audit it","files":{"ROLE":"eu.csv"}}"#;

pub(super) fn read(source: &Source) -> Result<Vec<Entry>, Error> {
    let path = source.path;
    if source.role.is_some() {
        return Err(Error::invalid("--role is for a folder; a job names the roles of its files"));
    }
    let text = text_file::read(path, MAX_JOBS_BYTES)?;
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.split('\n')) {
        if !line.trim().is_empty() {
            lines.push((number, serde_json::from_str::<Value>(line)));
        }
    }
    if lines.is_empty() {
        return Err(Error::in_file(path, "it holds no job"));
    }
    if !lines.iter().any(|(_, line)| line.as_ref().is_ok_and(Value::is_object)) {
        return Err(Error::in_file(
            path,
            format!("a jobs file has one JSON object on each line, such as {EXAMPLE}"),
        ));
    }
    let mut ids = Ids::default();
    Ok(lines.into_iter().map(|(number, line)| entry(source, number, line, &mut ids)).collect())
}

fn entry(source: &Source, number: usize, line: serde_json::Result<Value>, ids: &mut Ids) -> Entry {
    let on_line = |problem: String| {
        Error::Invalid(format!("{}, line {number}: {problem}", source.path.display()))
    };
    match take_id(line, ids) {
        Ok((id, json)) => {
            let folder = source.path.parent().unwrap_or(Path::new(""));
            let job = json_job::read(json, folder, source.defaults, source.declarations);
            Entry { id, job: job.map_err(|error| on_line(error.to_string())), owns_folder: true }
        }
        Err(problem) => {
            Entry { id: format!("line {number}"), job: Err(on_line(problem)), owns_folder: false }
        }
    }
}

/// The line's id, and the rest of it.
fn take_id(line: serde_json::Result<Value>, ids: &mut Ids) -> Result<(String, Value), String> {
    let mut json = line.map_err(|error| format!("it is not JSON (column {})", error.column()))?;
    let id = match json.as_object_mut().and_then(|fields| fields.remove("id")) {
        Some(Value::String(id)) => id,
        Some(Value::Number(id)) => id.to_string(),
        _ => return Err("it needs an id".to_owned()),
    };
    Ok((ids.claim(id)?, json))
}
