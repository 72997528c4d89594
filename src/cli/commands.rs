//! The commands, and the start-up that they share.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use questline_backend::telemetry;
use tracing::level_filters::LevelFilter;

use super::exit::Exit;
use super::grouping::MessageGrouping;
use super::{
    batch, catalogue, config, crawler, declared_flags, decode, demo, doctor, events, kb, output,
    packs, rate, run, runs, search, serve, services, simulate, tool,
};
use crate::assembly::Assembly;
use crate::declarations::Declarations;
use crate::settings::UnknownVariables;
use crate::{Builder, Error, Job, Questline, Settings};

const EXAMPLES: &str = "\
Examples:
  questline demo
  questline run \"Is our matchmaking fair?\" --matches matches.csv --out audit
  questline batch logs --out nightly

Exit status: 0 when every report is ok, 1 when a run failed or its report is not ok,
and 2 for bad usage or unreadable input.";

/// Evidence-backed reports from a game's own data.
#[derive(Parser)]
#[command(name = "questline", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    connection: Connection,
}

#[derive(Args)]
#[command(next_help_heading = "Settings")]
struct Connection {
    /// A YAML file of settings [default: ./questline.yaml, if there is one]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// A router. Without one, the work is done in this process
    #[arg(long, global = true, value_name = "URL")]
    server: Option<String>,
    /// For services [default: nats://127.0.0.1:4222]
    #[arg(long, global = true, value_name = "URL")]
    nats_url: Option<String>,
    /// For services [default: redis://127.0.0.1:6379]
    #[arg(long, global = true, value_name = "URL")]
    redis_url: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Answer one question, from a match log or a game's text
    Run(run::Run),
    /// Run many jobs, and compare their results
    Batch(batch::Batch),
    /// Watch titles every night, with their history and alerts
    Titles(super::titles::Titles),
    /// Run an audit's rating model on a match log
    Rate(rate::Rate),
    /// Show how a match log or a game's text would be read
    Inspect(super::inspect::Inspect),
    /// Find where new text contradicts canon
    Check(super::check::Check),
    /// Show the page of a character, place or item
    Entity(super::entity::Entity),
    /// Find passages in a game's text
    Search(search::Search),
    /// Crack a cipher
    Decode(decode::Decode),
    /// Write the examples, and report on them
    Demo(demo::Demo),
    /// Open the console on this machine, with no servers
    Serve(serve::Serve),
    /// Write a simulated match log, and its truth
    Simulate(simulate::Simulate),
    /// Serve the HTTP API, and move runs along
    Router(services::RouterFlags),
    /// Run steps for a cluster
    Worker(services::WorkerFlags),
    /// Keep the knowledge base current
    Crawler(crawler::CrawlerFlags),
    /// List, search, add to, import and export the knowledge base
    Kb(kb::Kb),
    /// Offer the tools, runs and knowledge to an AI assistant, on stdin and stdout
    Mcp {
        /// Also offer the tools that change knowledge and titles
        #[arg(long)]
        allow_writes: bool,
    },
    /// Save the runs, knowledge and titles in one file
    Backup(super::backup::Backup),
    /// Add what a backup holds
    Restore(super::backup::Backup),
    /// Make and revoke named tokens, and show who changed what
    Tokens(super::tokens::Tokens),
    /// List, show, cancel, retry and delete a cluster's runs
    #[command(subcommand)]
    Runs(runs::Runs),
    /// Follow a cluster's events, one JSON object a line
    Events(events::Events),
    /// List the packs, with their files, inputs and settings
    Packs(packs::Packs),
    /// List the skills
    Skills(catalogue::Listing),
    /// List the tools
    Tools(catalogue::Listing),
    /// Call a tool: one JSON input a line on stdin, one result a line on stdout
    Tool(tool::Tool),
    /// Write the JSON Schemas and manifests
    Schemas(catalogue::Schemas),
    /// Show the settings in force
    Config(config::Config),
    /// Check the settings, and the servers that they name
    Doctor,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

impl Builder {
    /// Runs the whole command line, for a binary of your own.
    pub fn main(self) -> ExitCode {
        let exit = start(self).unwrap_or_else(|error| {
            output::note(format_args!("error: {error}"));
            Exit::for_error(&error)
        });
        ExitCode::from(exit as u8)
    }
}

/// The command line, with the flags that these packs declare.
fn command_line(declarations: &Declarations) -> clap::Command {
    let with_all = |command| declared_flags::add_to(command, declarations);
    let on_add = |titles: clap::Command| titles.mut_subcommand("add", with_all);
    Cli::command()
        .mut_subcommand("run", with_all)
        .mut_subcommand("batch", with_all)
        .mut_subcommand("titles", on_add)
}

/// The value of `--config`. The packs need the settings, and the other flags need the packs.
fn config_flag() -> Option<PathBuf> {
    let mut words = std::env::args_os().skip(1).take_while(|word| word != "--");
    while let Some(word) = words.next() {
        if word == "--config" {
            return words.next().map(PathBuf::from);
        }
        if let Some(path) = word.to_str().and_then(|word| word.strip_prefix("--config=")) {
            return Some(path.into());
        }
    }
    None
}

fn assemble(builder: Builder) -> Result<(Assembly, UnknownVariables), Error> {
    let loaded = Settings::load_from(config_flag().as_deref())?;
    Ok((builder.assemble(loaded.settings)?, loaded.unknown_variables))
}

fn start(builder: Builder) -> Result<Exit, Error> {
    let (mut assembly, unknown_variables) = assemble(builder).inspect_err(|_| {
        // Help and the version are given even when the settings are wrong.
        if let Err(shown) = Cli::try_parse()
            && !shown.use_stderr()
        {
            shown.exit();
        }
    })?;
    let declarations = Declarations::of(&assembly.registry);
    let matches = command_line(&declarations).get_matches();
    let Cli { command, connection } = Cli::from_arg_matches(&matches).map_err(Error::invalid)?;
    let innermost =
        std::iter::successors(Some(&matches), |given| Some(given.subcommand()?.1)).last();
    let declared = innermost.map(|given| declared_flags::read(given, &declarations));
    connection.apply_to(&mut assembly.settings);
    let (program, level) = match command {
        Command::Router(_) => ("router", LevelFilter::INFO),
        Command::Worker(_) => ("worker", LevelFilter::INFO),
        Command::Crawler(_) => ("crawler", LevelFilter::INFO),
        _ => ("cli", LevelFilter::WARN),
    };
    let _spans =
        telemetry::start(&assembly.settings.log, program, level).map_err(Error::invalid)?;
    unknown_variables.warn();

    // One thread is enough to move messages, and cheaper. Skills run on threads of their own.
    let grouping = MessageGrouping::default();
    let when_idle = grouping.clone();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .on_thread_park(move || when_idle.pause_if_busy())
        .build()
        .map_err(Error::failed)?;
    let exit = runtime.block_on(command.execute(declared.unwrap_or_default(), assembly, &grouping));
    // A skill that hangs must not keep the process alive.
    runtime.shutdown_background();
    exit
}

impl Connection {
    fn apply_to(self, settings: &mut Settings) {
        if let Some(server) = self.server {
            settings.server = Some(server.into());
        }
        if let Some(url) = self.nats_url {
            settings.nats.url = url.into();
            settings.names_servers = true;
        }
        if let Some(url) = self.redis_url {
            settings.redis.url = url.into();
            settings.names_servers = true;
        }
    }
}

impl Command {
    /// `declared` holds what the packs' own flags gave.
    async fn execute(
        self,
        declared: Job,
        assembly: Assembly,
        grouping: &MessageGrouping,
    ) -> Result<Exit, Error> {
        match self {
            Self::Run(run) => run.execute(declared, assembly).await,
            Self::Batch(batch) => batch.execute(declared, assembly).await,
            Self::Titles(titles) => titles.execute(declared, &assembly).await,
            Self::Backup(backup) => backup.write(assembly).await,
            Self::Restore(backup) => backup.restore(assembly).await,
            Self::Tokens(tokens) => tokens.execute(&assembly).await,
            Self::Rate(rate) => rate.execute(&assembly).await,
            Self::Inspect(inspect) => inspect.execute(assembly).await,
            Self::Simulate(simulate) => simulate.execute(),
            Self::Router(router) => router.execute(assembly, grouping).await,
            Self::Worker(worker) => worker.execute(assembly, grouping).await,
            Self::Runs(runs) => runs.execute(&assembly.settings).await,
            Self::Events(events) => events.execute(&assembly.settings).await,
            Self::Packs(packs) => packs.execute(&assembly).await,
            Self::Skills(listing) => listing.skills(&assembly.registry),
            Self::Tools(listing) => listing.tools(&assembly.registry),
            Self::Tool(tool) => tool.execute(&assembly).await,
            Self::Check(check) => check.execute(assembly).await,
            Self::Entity(entity) => entity.execute(&assembly).await,
            Self::Search(search) => search.execute(&assembly).await,
            Self::Decode(decode) => decode.execute(&assembly.registry),
            Self::Demo(demo) => demo.execute(assembly).await,
            Self::Serve(serve) => serve.execute(assembly).await,
            Self::Crawler(crawler) => crawler.execute(&assembly).await,
            Self::Kb(kb) => kb.execute(&assembly).await,
            Self::Doctor => doctor::execute(&assembly).await,
            Self::Mcp { allow_writes } => {
                assembly.open_key_values().await?;
                let engine = Questline { keeps_runs: true, ..Questline::on(assembly).await? };
                crate::mcp::serve(engine, allow_writes).await.map(|()| Exit::Ok)
            }
            Self::Schemas(schemas) => schemas.execute(&assembly.registry),
            Self::Config(config) => config.execute(&assembly.settings),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                let mut commands = command_line(&Declarations::of(&assembly.registry));
                clap_complete::generate(shell, &mut commands, "questline", &mut script);
                output::print(&script).map(|_| Exit::Ok)
            }
        }
    }
}
