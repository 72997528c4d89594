//! The MCP tool that shows how files would be read.

use std::path::{Path, PathBuf};

use rmcp::model::{CallToolResult, ContentBlock, Tool};
use serde::Deserialize;
use serde_json::{Value, json};

use super::describe::{Effect, describe};
use crate::declarations::Declarations;
use crate::inspect::QUESTION;
use crate::json_job::{self, Names};
use crate::{Error, Job, Questline};

pub(super) const NAME: &str = "inspect";
const PATH: &str = "path";
/// The keys of a job that bear on how its files are read.
const JOB_KEYS: [&str; 5] = ["pack", "language", "files", "map", "inputs"];

pub(super) fn tool(declarations: &Declarations) -> Tool {
    let of_job = json_job::schema(declarations);
    let mut schema = of_job.clone();
    let kept = JOB_KEYS.iter().map(|&key| (key, of_job["properties"][key].clone()));
    schema["properties"] = kept.collect();
    schema["properties"][PATH] = json!({
        "description": "A match log or a game's text on this machine: a file, a folder or a pattern.",
        "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}],
    });
    let description =
        "Shows how files would be read, and what would be left out. Use it before `run`.";
    describe(NAME, description, &schema, Effect::Reads)
}

pub(super) async fn call(engine: &Questline, mut input: Value) -> Result<CallToolResult, Error> {
    let given = input.as_object_mut().and_then(|keys| keys.remove(PATH));
    let names = given.map(Names::deserialize).transpose().map_err(Error::invalid)?;
    let paths: Vec<_> = names.into_iter().flat_map(Names::into_list).map(PathBuf::from).collect();
    let job = json_job::read(input, Path::new(""), &Job::new(QUESTION), &engine.declarations)?;
    let found = engine.inspect(&paths, job).await?;
    let mut result = CallToolResult::structured(found.details);
    result.content = vec![ContentBlock::text(found.text)];
    Ok(result)
}
