//! `questline packs`.

use clap::Args;
use questline_api::PackView;

use super::exit::Exit;
use super::output;
use crate::Error;
use crate::assembly::Assembly;
use crate::client::{Api, Remote};

#[derive(Args)]
#[command(after_help = "With --server, it lists the cluster's packs.")]
pub(super) struct Packs {
    /// Print the declarations as JSON
    #[arg(long)]
    json: bool,
}

impl Packs {
    pub(super) async fn execute(self, assembly: &Assembly) -> Result<Exit, Error> {
        let packs = match assembly.settings.server {
            Some(_) => Remote::connect(&assembly.settings).await?.packs().await?,
            None => PackView::all(&assembly.registry),
        };
        if self.json {
            output::print(&output::pretty(&packs)?)?;
        } else {
            packs.iter().try_for_each(show)?;
        }
        Ok(Exit::Ok)
    }
}

fn show(pack: &PackView) -> Result<(), Error> {
    let choice = |flag: &str, name: &str, help: &str| {
        output::line(format_args!("  {flag:8} {name:28} {help}"))
    };
    output::line(format_args!("{}: {}", pack.name, pack.description))?;
    for role in &pack.intake.files {
        choice("--file", &role.name, &role.description)?;
    }
    for input in &pack.intake.inputs {
        choice("--input", &input.name, &input.description)?;
    }
    for (name, setting) in pack.settings() {
        let mut help = setting["description"].as_str().unwrap_or_default().to_owned();
        if !setting["default"].is_null() {
            help += &format!(" [default: {}]", setting["default"]);
        }
        choice("--set", name, &help)?;
    }
    Ok(())
}
