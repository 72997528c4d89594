//! `questline skills`, `tools` and `schemas`: what is registered, and its schemas.

use std::path::PathBuf;

use clap::Args;
use questline_api::RunView;
use questline_core::event::Event;
use questline_core::message::{DoneMessage, StepMessage};
use questline_core::pack::Registry;
use questline_core::request::RunRequest;
use questline_core::schema::{of_input, of_output};
use questline_core::skill::SkillManifest;
use questline_core::tool::{ToolManifest, ToolResult};
use serde_json::{Value, json};

use super::exit::Exit;
use super::output;
use crate::{Error, Report, text_file};

#[derive(Args)]
pub(super) struct Listing {
    /// Print the manifests, with their schemas
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub(super) struct Schemas {
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Listing {
    pub(super) fn skills(self, registry: &Registry) -> Result<Exit, Error> {
        let skills = registry.skills();
        self.print(skills.iter().map(|(id, skill)| (id.as_str(), skill.description, json!(skill))))
    }

    pub(super) fn tools(self, registry: &Registry) -> Result<Exit, Error> {
        self.print(
            registry.tools().manifests().map(|tool| (tool.name, tool.description, json!(tool))),
        )
    }

    fn print<'a>(
        &self,
        items: impl Iterator<Item = (&'a str, &'a str, Value)>,
    ) -> Result<Exit, Error> {
        let items: Vec<_> = items.collect();
        if self.json {
            output::print(&output::pretty(&items.iter().map(|item| &item.2).collect::<Vec<_>>())?)?;
            return Ok(Exit::Ok);
        }
        let width = items.iter().map(|item| item.0.len()).max().unwrap_or_default();
        for (name, description, _) in items {
            output::line(format_args!("{name:width$}  {description}"))?;
        }
        Ok(Exit::Ok)
    }
}

impl Schemas {
    pub(super) fn execute(self, registry: &Registry) -> Result<Exit, Error> {
        let fixed = [
            ("report.schema.json", of_output::<Report>()),
            ("run-request.schema.json", of_input::<RunRequest>()),
            ("run.schema.json", of_output::<RunView>()),
            ("event.schema.json", of_output::<Event>()),
            ("step-message.schema.json", of_output::<StepMessage>()),
            ("done-message.schema.json", of_output::<DoneMessage>()),
            ("tool-result.schema.json", of_output::<ToolResult>()),
            ("skill-manifest.schema.json", of_output::<SkillManifest>()),
            ("tool-manifest.schema.json", of_output::<ToolManifest>()),
            ("openapi.json", questline_router::http::openapi()),
        ];
        let mut files = Vec::from(fixed.map(|(name, schema)| (name.to_owned(), schema)));
        for pack in registry.packs() {
            files.push((format!("packs/{}.json", pack.name), json!(pack)));
        }
        for (id, skill) in registry.skills() {
            files.push((format!("skills/{id}.json"), json!(skill)));
        }
        for tool in registry.tools().manifests() {
            files.push((format!("tools/{}.json", tool.name), json!(tool)));
        }
        for (name, content) in files {
            let path = self.out.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(&self.out))
                .map_err(|error| Error::writing(&path, error))?;
            text_file::replace(&path, &output::pretty(&content)?)?;
        }
        Ok(Exit::Ok)
    }
}
