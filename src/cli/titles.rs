//! `questline titles`.

use std::path::PathBuf;

use chrono::NaiveDate;
use clap::{Args, Subcommand};
use futures::{StreamExt, stream};
use questline_api::{AlertRules, Check, Decision, FlagDecision, Mark};
use questline_backend::Local;
use questline_core::request::Language;
use questline_messages::language::composed;

use super::exit::Exit;
use super::job_flags::{JobFlags, language};
use super::{output, title_lines};
use crate::assembly::Assembly;
use crate::titles::{Definition, Rules, TitleClient, file, pages};
use crate::{Error, Job};

/// How many titles one command has checked at once.
const AT_ONCE: usize = 16;

const EXAMPLES: &str = "\
With --server the titles are a cluster's, and otherwise they live in the data folder.

Examples:
  questline titles add starfall --matches logs/starfall --schedule \"0 3 * * *\"
  questline titles run starfall
  questline titles mark starfall 2026-03-14 \"Patch 1.4\"
  questline titles list --out portfolio";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Titles {
    #[command(subcommand)]
    action: Action,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Start to watch a title
    Add(Box<Add>),
    /// Add or change every title of a YAML file
    Apply {
        file: PathBuf,
        /// Also remove the titles that it does not list, with their history
        #[arg(long)]
        prune: bool,
    },
    /// Print every title as a YAML file that `apply` takes
    Export,
    /// List the titles, worst and most changed first
    List(Pages),
    /// Show a title's alerts, history, marks and flags
    Show {
        name: String,
        #[command(flatten)]
        pages: Pages,
        /// Print its history as CSV
        #[arg(long, conflicts_with = "json")]
        csv: bool,
    },
    /// Look for new data now, and analyse it
    Run {
        /// [default: every title]
        name: Option<String>,
        /// Do only what its schedule has made due. For cron, where no server runs
        #[arg(long)]
        due: bool,
    },
    /// Send files to a title. One with the name of an earlier file replaces it
    Push {
        name: String,
        #[arg(required = true)]
        paths: Vec<String>,
        /// [default: the pack's main role]
        #[arg(long)]
        role: Option<String>,
    },
    /// Take a file out of a title
    Drop {
        name: String,
        /// As `show` lists it
        file: String,
        /// [default: the pack's main role]
        #[arg(long)]
        role: Option<String>,
    },
    /// Mark a date, such as a patch's, and compare before and after it
    Mark {
        name: String,
        /// As YYYY-MM-DD
        date: NaiveDate,
        label: Option<String>,
        /// Take the mark away
        #[arg(long, conflicts_with = "label")]
        remove: bool,
    },
    /// Decide on a flagged account
    Flag {
        name: String,
        account: String,
        #[arg(value_parser = decision, value_name = "confirmed|cleared|open")]
        decision: Decision,
    },
    /// Delete a title, with its history, its files and its runs
    Remove { name: String },
}

#[derive(Args)]
struct Pages {
    /// Also write offline pages, with plots and reports, here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The language of alerts and pages
    #[arg(long, value_parser = language)]
    language: Option<Language>,
}

#[derive(Args)]
struct Add {
    name: String,
    /// When to run it: a cron line, in UTC [default: only when asked]
    #[arg(long, value_name = "CRON")]
    schedule: Option<String>,
    /// How many days, up to the newest match, each run analyses [default: 90]
    #[arg(long, value_name = "DAYS")]
    window: Option<u32>,
    /// The question of its reports [default: the pack's usual one]
    #[arg(long)]
    query: Option<String>,
    /// Raise an alert when a figure passes this, as in quit_rate=0.05
    #[arg(long, value_name = "METRIC=VALUE", value_parser = limit, help_heading = "Alerts")]
    limit: Vec<(String, f64)>,
    /// Raise no alert on this
    #[arg(long, value_name = "METRIC", help_heading = "Alerts")]
    mute: Vec<String>,
    /// Data has stopped after this many scheduled runs with nothing new. 0 is never
    #[arg(long, value_name = "RUNS", help_heading = "Alerts")]
    stopped_after: Option<u32>,
    /// Send alerts to this one of the setting titles.webhooks
    #[arg(long, value_name = "WEBHOOK", help_heading = "Alerts")]
    notify: Vec<String>,
    /// If the title exists, give it this definition and keep its history
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    flags: JobFlags,
}

fn limit(text: &str) -> Result<(String, f64), &'static str> {
    let (metric, value) = text.split_once('=').ok_or("write it as METRIC=VALUE")?;
    let value = value.trim().parse().map_err(|_| "the value is a number; write a share as 0.05")?;
    Ok((metric.trim().to_owned(), value))
}

fn decision(text: &str) -> Result<Decision, &'static str> {
    serde_json::from_value(text.to_lowercase().into())
        .map_err(|_| "choose confirmed, cleared or open")
}

impl Titles {
    /// `declared` holds what the packs' own flags gave.
    pub(super) async fn execute(self, declared: Job, assembly: &Assembly) -> Result<Exit, Error> {
        let client = &TitleClient::open(assembly).await?;
        let json = self.json;
        match self.action {
            Action::Add(add) => add.execute(client, declared, json).await?,
            Action::Apply { file, prune } => return apply(client, &file, prune, json).await,
            Action::Export => export(client).await?,
            Action::List(pages) => list(client, pages, json).await?,
            Action::Show { name, csv: true, .. } => {
                output::print(&client.history_csv(&name).await?)?;
            }
            Action::Show { name, pages, .. } => show(client, &name, pages, json).await?,
            Action::Run { name, due } => return run(client, name, due, json).await,
            Action::Push { name, paths, role } => {
                for file in client.push(&name, role.as_deref(), &paths).await? {
                    output::record(json, &file, title_lines::of_file(&file))?;
                }
            }
            Action::Drop { name, file, role } => {
                client.drop_file(&name, role.as_deref(), &file).await?
            }
            Action::Mark { name, date, remove: true, .. } => client.unmark(&name, date).await?,
            Action::Mark { name, date, label, .. } => {
                client.mark(&name, &Mark { date, label: label.unwrap_or_default() }).await?;
                output::note("Marked. The title's next run compares the days before and after it.");
            }
            Action::Flag { name, account, decision } => {
                client.decide(&name, &FlagDecision { account, decision }).await?
            }
            Action::Remove { name } => {
                forget_local_copies(assembly)?;
                client.remove(&name).await?;
            }
        }
        Ok(Exit::Ok)
    }
}

/// The cache does not know which of its steps are whose, so all of it goes.
fn forget_local_copies(assembly: &Assembly) -> Result<(), Error> {
    if assembly.settings.server.is_some() {
        return Ok(());
    }
    let folder = assembly.settings.data_folder();
    if Local::empty_cache(&folder).map_err(|error| Error::writing(&folder, error))? {
        output::note("The cache of earlier runs' steps and reports is emptied.");
    }
    if Local::keeps_runs_in(&folder) {
        output::note("The runs of `serve` stay. To delete them too, run this with --server.");
    }
    Ok(())
}

impl Add {
    async fn execute(self, client: &TitleClient, declared: Job, json: bool) -> Result<(), Error> {
        let job = self.flags.add_to(Job { query: self.query.unwrap_or_default(), ..declared })?;
        let limits = self.limit.into_iter().collect();
        let alerts = AlertRules {
            limits,
            mute: self.mute,
            stopped_after: self.stopped_after,
            notify: self.notify,
        };
        let rules =
            Rules { schedule: self.schedule, window_days: self.window, alerts, marks: Vec::new() };
        define(client, Definition { name: self.name, job, rules }, self.replace, json).await
    }
}

async fn define(
    client: &TitleClient,
    definition: Definition,
    replaces: bool,
    json: bool,
) -> Result<(), Error> {
    let (title, must_push) = client.define(definition, replaces).await?;
    let name = &title.name;
    if must_push {
        output::note(format_args!(
            "{name}: the router may not read its files (see titles.sources), so they were pushed. \
             `questline titles run` on this machine pushes new ones; a schedule cannot."
        ));
    } else if title.next_run.is_some() && client.is_in_process() {
        output::note(format_args!(
            "{name}: its schedule is followed by `questline serve`, or by `questline titles run --due`."
        ));
    }
    output::record(json, &title, format_args!("{name} is watched."))
}

/// One bad title stops no other.
async fn apply(
    client: &TitleClient,
    path: &std::path::Path,
    prune: bool,
    json: bool,
) -> Result<Exit, Error> {
    let mut listed = Vec::new();
    let mut exit = Exit::Ok;
    for definition in file::read(path, &client.declarations)? {
        let defined = async {
            let definition = definition?;
            let name = definition.name.clone();
            listed.push(composed(&name));
            define(client, definition, true, json).await.map_err(|error| error.about(&name))
        };
        match defined.await {
            Err(error @ Error::Unavailable(_)) => return Err(error),
            Err(error) => {
                output::note(format_args!("error: {error}"));
                exit = Exit::BadInput;
            }
            Ok(()) => {}
        }
    }
    if prune && exit != Exit::Ok {
        output::note("Nothing was removed, since the file has errors.");
    } else if prune {
        for card in client
            .list(false, None)
            .await?
            .titles
            .iter()
            .filter(|card| !listed.contains(&card.name))
        {
            client.remove(&card.name).await?;
            output::note(format_args!("{} is removed.", card.name));
        }
    }
    Ok(exit)
}

async fn export(client: &TitleClient) -> Result<(), Error> {
    let mut titles = Vec::new();
    for card in client.list(false, None).await?.titles {
        titles.push(client.show(&card.name, false, None).await?);
    }
    titles.sort_by(|a, b| a.name.cmp(&b.name));
    output::print(file::write(&titles)?.as_bytes()).map(drop)
}

async fn list(client: &TitleClient, pages: Pages, json: bool) -> Result<(), Error> {
    let portfolio = client.list(false, pages.language).await?;
    for card in &portfolio.titles {
        match json {
            true => drop(output::json_line(card)?),
            false => title_lines::print(title_lines::of_card(card))?,
        }
    }
    if portfolio.titles.is_empty() {
        output::note("There is no title yet. `questline titles add` adds one.");
    }
    if let Some(out) = &pages.out {
        output::note(pages::write_portfolio(client, out, pages.language, None).await?.display());
    }
    Ok(())
}

async fn show(client: &TitleClient, name: &str, pages: Pages, json: bool) -> Result<(), Error> {
    let title = client.show(name, false, pages.language).await?;
    match json {
        true => drop(output::print(&output::pretty(&title)?)?),
        false => title_lines::print(title_lines::of_title(&title))?,
    }
    if let Some(out) = &pages.out {
        output::note(pages::write_title(client, name, out, pages.language).await?.display());
    }
    Ok(())
}

/// An alert is a result, and no failure.
async fn run(
    client: &TitleClient,
    name: Option<String>,
    due: bool,
    json: bool,
) -> Result<Exit, Error> {
    let is_one = name.is_some();
    let names = match name {
        Some(name) => vec![name],
        None => client.list(false, None).await?.titles.into_iter().map(|card| card.name).collect(),
    };
    let check = async |name: String| (client.run(&name, due).await, name);
    let mut checks = stream::iter(names).map(check).buffer_unordered(AT_ONCE);
    let mut exit = Exit::Ok;
    while let Some((check, name)) = checks.next().await {
        let check = match check {
            Err(error) if is_one => return Err(error),
            Err(error) => Check {
                bad_input: matches!(error, Error::Invalid(_)),
                error: Some(error.to_string()),
                ..Check::default()
            },
            Ok(check) => check,
        };
        if let Some(error) = &check.error {
            output::note(format_args!("error: {name}: {error}"));
            exit = if check.bad_input || exit == Exit::BadInput {
                Exit::BadInput
            } else {
                Exit::NotOk
            };
        }
        if json {
            let mut line = serde_json::json!(check);
            line["name"] = name.into();
            output::json_line(&line)?;
        } else {
            title_lines::print(title_lines::of_check(&name, &check))?;
        }
    }
    Ok(exit)
}
