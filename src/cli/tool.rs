//! `questline tool`.

use clap::Args;
use questline_core::pack::Registry;
use questline_core::tool::{ToolError, ToolResult};

use super::exit::Exit;
use super::{input, output};
use crate::Error;
use crate::assembly::Assembly;

#[derive(Args)]
#[command(
    after_help = "Example:\n  echo '{\"ratings\":[1500,1600],\"result\":1}' | questline tool elo"
)]
pub(super) struct Tool {
    /// One of `questline tools`
    name: String,
}

impl Tool {
    pub(super) async fn execute(self, assembly: &Assembly) -> Result<Exit, Error> {
        assembly.open_key_values().await?;
        let registry = assembly.registry.clone();
        tokio::task::spawn_blocking(move || self.answer_each_line(&registry))
            .await
            .map_err(Error::failed)?
    }

    /// A bad line gets its own result, and the next line is still read.
    fn answer_each_line(self, registry: &Registry) -> Result<Exit, Error> {
        registry.tools().resolve(&self.name)?;
        let mut exit = Exit::Ok;
        for line in input::lines() {
            if line.as_ref().is_ok_and(|line| line.trim().is_empty()) {
                continue;
            }
            let parse = |line: String| {
                serde_json::from_str(&line)
                    .map_err(|error| format!("the line is not JSON: {error}"))
            };
            let given =
                line.map_err(|error| error.to_string()).and_then(parse).map_err(ToolError::Invalid);
            let result = given.and_then(|given| registry.tools().call(&self.name, &given));
            exit = match &result {
                Err(ToolError::Invalid(_)) => Exit::BadInput,
                Err(_) if exit == Exit::Ok => Exit::NotOk,
                _ => exit,
            };
            if !output::json_line(&ToolResult::new(&self.name, result))? {
                break;
            }
        }
        Ok(exit)
    }
}
