//! `questline tokens`.

use std::path::PathBuf;
use std::time::Duration;

use chrono::DateTime;
use clap::{Args, Subcommand};
use questline_api::{LoggedChange, Paged, Role};
use questline_core::id::ContentHash;
use questline_router::{NamedToken, TokensFile};
use reqwest::Method;

use super::exit::Exit;
use super::output;
use crate::assembly::Assembly;
use crate::client::Service;
use crate::{Error, text_file};

const EXAMPLES: &str = "\
Routers read the file that the setting tokens_file names, and notice changes to it.

Examples:
  questline tokens add starfall-ci --role submit --title starfall --file tokens.yaml
  questline tokens log --server http://127.0.0.1:8080";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Tokens {
    #[command(subcommand)]
    action: Action,
    /// The file of tokens [default: the setting tokens_file]
    #[arg(long, global = true)]
    file: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Make a token, and print it. The file keeps only its hash
    Add {
        name: String,
        /// read, submit or admin
        #[arg(long, value_parser = role)]
        role: Role,
        /// Limit it to this title. Give it again for more
        #[arg(long)]
        title: Vec<String>,
        /// The most that it may upload in one UTC day
        #[arg(long, value_name = "BYTES")]
        max_bytes_a_day: Option<u64>,
    },
    /// List the tokens
    List,
    /// Revoke a token
    Remove { name: String },
    /// Show who changed what, newest first
    Log {
        /// Words to look for
        #[arg(default_value = "")]
        words: String,
        /// Up to 90
        #[arg(long, default_value_t = 7)]
        days: u64,
        /// Up to 1,000
        #[arg(long, default_value_t = 100)]
        limit: u64,
    },
}

fn role(text: &str) -> Result<Role, &'static str> {
    serde_json::from_value(text.to_lowercase().into()).map_err(|_| "choose read, submit or admin")
}

impl Tokens {
    pub(super) async fn execute(self, assembly: &Assembly) -> Result<Exit, Error> {
        if let Action::Log { words, days, limit } = &self.action {
            return log(assembly, words, [("days", *days), ("limit", *limit)], self.json).await;
        }
        let path = self.file.or_else(|| assembly.settings.tokens_file.clone());
        let path = path.ok_or_else(|| {
            Error::invalid("name the file of tokens with --file, or the setting tokens_file")
        })?;
        let is_new = matches!(self.action, Action::Add { .. }) && !path.exists();
        let mut file = if is_new {
            TokensFile::default()
        } else {
            TokensFile::read(&path).map_err(Error::Invalid)?
        };
        let save = |file: &TokensFile| {
            text_file::replace(
                &path,
                serde_saphyr::to_string(file).map_err(Error::failed)?.as_bytes(),
            )
        };
        match self.action {
            Action::Add { name, role, title, max_bytes_a_day } => {
                if name.trim().is_empty() || title.iter().any(|title| title.trim().is_empty()) {
                    return Err(Error::invalid("a token's name and its titles cannot be empty"));
                }
                if file.tokens.iter().any(|token| token.name == name) {
                    return Err(Error::in_file(&path, format_args!("the name {name:?} is taken")));
                }
                let token =
                    format!("ql_{:032x}{:032x}", rand::random::<u128>(), rand::random::<u128>());
                let titles = Some(title).filter(|titles| !titles.is_empty());
                let hash = ContentHash::of(token.as_bytes());
                file.tokens.push(NamedToken {
                    name: name.clone(),
                    role,
                    titles,
                    max_bytes_a_day,
                    hash,
                });
                save(&file)?;
                output::record(
                    self.json,
                    &serde_json::json!({"name": name, "token": token}),
                    &token,
                )?;
            }
            Action::Remove { name } => {
                let place = file.tokens.iter().position(|token| token.name == name);
                file.tokens.remove(place.ok_or_else(|| {
                    Error::in_file(&path, format_args!("it has no token {name:?}"))
                })?);
                save(&file)?;
            }
            Action::List | Action::Log { .. } => {
                for token in &file.tokens {
                    let titles = token
                        .titles
                        .as_ref()
                        .map_or("all titles".to_owned(), |titles| titles.join(", "));
                    let role = format!("{:?}", token.role).to_lowercase();
                    output::record(
                        self.json,
                        token,
                        format_args!("{:24}  {role:6}  {titles}", token.name),
                    )?;
                }
            }
        }
        Ok(Exit::Ok)
    }
}

async fn log(
    assembly: &Assembly,
    words: &str,
    bounds: [(&str, u64); 2],
    json: bool,
) -> Result<Exit, Error> {
    let service = Service::open(assembly).await?;
    let request =
        service.server.request(Method::GET, &["changes"]).query(&[("q", words)]).query(&bounds);
    let changes: Paged<LoggedChange> =
        service.server.json(request, Duration::from_secs(60)).await?;
    for change in &changes.items {
        let LoggedChange { at, who, what, detail, status } = change;
        let at = DateTime::from_timestamp_millis(*at as i64).unwrap_or_default().format("%F %T");
        output::record(
            json,
            change,
            format_args!(
                "{at}  {who:16}  {status}  {what}  {}",
                detail.as_deref().unwrap_or_default()
            ),
        )?;
    }
    Ok(Exit::Ok)
}
