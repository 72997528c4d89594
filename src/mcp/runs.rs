//! The MCP tools that start runs and read them.

use std::path::Path;
use std::time::Duration;

use questline_core::id::RunId;
use questline_core::port::RunFilter;
use questline_core::schema::of_input;
use rmcp::model::{CallToolResult, ContentBlock, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::describe::{Effect, describe};
use crate::declarations::Declarations;
use crate::{Error, Job, Questline, json_job};

/// What one reply holds of a file, so that it fits an assistant's context.
const PART_BYTES: usize = 60_000;
const LISTED: usize = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Which {
    run_id: RunId,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Part {
    run_id: RunId,
    /// One of the run's `files`, such as report.json or flagged.csv.
    name: String,
    /// The `next_offset` of the part before.
    #[serde(default)]
    offset: usize,
}

pub(super) fn tools(declarations: &Declarations) -> [Tool; 4] {
    let mut run = "Answers a question from files, and gives the report. Paths are on this machine. The packs:".to_owned();
    for pack in declarations.packs() {
        run += &format!("\n- {}: {}", pack.name, pack.description);
    }
    [
        describe("run", run, &json_job::schema(declarations), Effect::Adds),
        describe(
            "runs_list",
            "Lists the latest runs.",
            &json!({"type": "object", "properties": {}}),
            Effect::Reads,
        ),
        describe(
            "runs_show",
            "Gives a run's status, verdict, steps and files.",
            &of_input::<Which>(),
            Effect::Reads,
        ),
        describe(
            "runs_file",
            "Gives one of a run's files, in parts.",
            &of_input::<Part>(),
            Effect::Reads,
        ),
    ]
}

pub(super) fn typed<T: DeserializeOwned>(input: Value) -> Result<T, Error> {
    serde_path_to_error::deserialize(input).map_err(Error::invalid)
}

/// `None` when no tool has the name.
pub(super) async fn call(
    engine: &Questline,
    name: &str,
    input: Value,
) -> Result<Option<CallToolResult>, Error> {
    let api = &engine.api;
    Ok(Some(match name {
        "run" => {
            let job = json_job::read(input, Path::new(""), &Job::default(), &engine.declarations)?;
            let answer = engine.run(job).await?;
            let mut result = CallToolResult::structured(
                json!({"run": answer.run(), "report": answer.markdown()}),
            );
            result.content = vec![ContentBlock::text(answer.markdown().unwrap_or_default())];
            result
        }
        "runs_list" => CallToolResult::structured(
            json!({"runs": api.list(RunFilter { limit: LISTED, ..RunFilter::default() }, None).await?}),
        ),
        "runs_show" => CallToolResult::structured(json!(
            api.view(&typed::<Which>(input)?.run_id, Duration::ZERO).await?
        )),
        "runs_file" => {
            let Part { run_id, name, offset } = typed(input)?;
            let content = api.file(&run_id, &name).await?;
            let whole = String::from_utf8_lossy(&content);
            let [start, end] = [offset, offset.saturating_add(PART_BYTES)]
                .map(|place| whole.floor_char_boundary(place));
            CallToolResult::structured(
                json!({"text": whole[start..end], "next_offset": (end < whole.len()).then_some(end)}),
            )
        }
        _ => return Ok(None),
    }))
}
