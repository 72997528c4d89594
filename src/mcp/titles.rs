//! The MCP tools for watched titles.

use std::path::Path;

use chrono::NaiveDate;
use questline_api::{Decision, FlagDecision, Mark};
use questline_core::schema::of_input;
use rmcp::model::{CallToolResult, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::describe::{Effect, describe};
use super::runs::typed;
use crate::assembly::Assembly;
use crate::declarations::Declarations;
use crate::titles::{Definition, Rules, TitleClient};
use crate::{Error, json_job};

const LIST: &str = "titles_list";
const SHOW: &str = "titles_show";
const RUN: &str = "titles_run";
const ADD: &str = "titles_add";
const MARK: &str = "titles_mark";
const FLAG: &str = "titles_flag";
pub(super) const READING: [&str; 2] = [LIST, SHOW];
/// These change what is stored, and a run can send alerts to people.
pub(super) const WRITING: [&str; 4] = [RUN, ADD, MARK, FLAG];
/// More would not fit an assistant's context.
const MOST_LISTED: usize = 50;
const USUAL_DAYS: usize = 30;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Named {
    name: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Show {
    name: String,
    /// How many of the newest days of history to give. The default is 30.
    days: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewMark {
    name: String,
    date: NaiveDate,
    label: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewDecision {
    name: String,
    account: String,
    decision: Decision,
}

pub(super) fn tools(declarations: &Declarations, allows_writes: bool) -> Vec<Tool> {
    let nothing = json!({"type": "object", "properties": {}});
    let mut tools = vec![
        describe(
            LIST,
            "Lists the watched titles with their open alerts, worst first.",
            &nothing,
            Effect::Reads,
        ),
        describe(
            SHOW,
            "Gives a title's alerts, daily history, marks and flagged accounts.",
            &of_input::<Show>(),
            Effect::Reads,
        ),
    ];
    if allows_writes {
        tools.extend([
            describe(
                RUN,
                "Analyses a title's new data, and gives the alerts that this raised.",
                &of_input::<Named>(),
                Effect::Adds,
            ),
            describe(
                ADD,
                "Starts to watch a title. Paths are on this machine.",
                &definition_schema(declarations),
                Effect::Adds,
            ),
            describe(
                MARK,
                "Marks a date. The title's next run compares before and after it.",
                &of_input::<NewMark>(),
                Effect::Adds,
            ),
            describe(
                FLAG,
                "Notes a person's decision on a flagged account.",
                &of_input::<NewDecision>(),
                Effect::Adds,
            ),
        ]);
    }
    tools
}

fn definition_schema(declarations: &Declarations) -> Value {
    let mut schema = json_job::schema(declarations);
    for part in [of_input::<Named>(), of_input::<Rules>()] {
        for section in ["properties", "$defs"] {
            for (key, value) in part[section].as_object().into_iter().flatten() {
                schema[section][key] = value.clone();
            }
        }
    }
    schema["required"] = json!(["name"]);
    schema
}

/// Connects at its first call.
#[derive(Default)]
pub(super) struct TitleTools(OnceCell<TitleClient>);

impl TitleTools {
    pub(super) async fn call(
        &self,
        assembly: &Assembly,
        tool: &str,
        input: Value,
    ) -> Result<CallToolResult, Error> {
        let client = self.0.get_or_try_init(|| TitleClient::open(assembly)).await?;
        let result = match tool {
            LIST => {
                let mut portfolio = client.list(false, None).await?;
                portfolio.titles.truncate(MOST_LISTED);
                portfolio.titles.iter_mut().for_each(|card| card.recent.clear());
                json!(portfolio)
            }
            SHOW => {
                let Show { name, days } = typed(input)?;
                let mut title = client.show(&name, false, None).await?;
                let counts = json!({"days": title.history.len(), "flags": title.flags.len(), "files": title.files.len()});
                title
                    .history
                    .drain(..title.history.len().saturating_sub(days.unwrap_or(USUAL_DAYS)));
                title.flags.truncate(MOST_LISTED);
                title.files.retain(|file| file.cause.is_some());
                let mut shown = json!(title);
                shown["in_all"] = counts;
                shown
            }
            RUN => json!(client.run(&typed::<Named>(input)?.name, false).await?),
            ADD => {
                let definition = Definition::read(input, Path::new(""), &client.declarations)?;
                let (title, is_pushed) = client.define(definition, false).await?;
                json!({"name": title.name, "definition": title.definition, "files_are_pushed": is_pushed})
            }
            MARK => {
                let NewMark { name, date, label } = typed(input)?;
                client.mark(&name, &Mark { date, label }).await?;
                json!({"marked": date})
            }
            _ => {
                let NewDecision { name, account, decision } = typed(input)?;
                client.decide(&name, &FlagDecision { account, decision }).await?;
                json!({"decision": decision})
            }
        };
        Ok(CallToolResult::structured(result))
    }
}
