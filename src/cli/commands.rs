//! The commands, and the start-up that they share.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use questline_backend::telemetry;
use tracing::level_filters::LevelFilter;

use super::exit::Exit;
use super::grouping::MessageGrouping;
use super::{
    batch, catalogue, config, crawler, decode, demo, doctor, events, kb, output, run, runs, search,
    serve, services, simulate, tool,
};
use crate::assembly::Assembly;
use crate::{Builder, Error, Questline, Settings};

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
        /// Also offer knowledge_append
        #[arg(long)]
        allow_writes: bool,
    },
    /// List, show, cancel and retry a cluster's runs
    #[command(subcommand)]
    Runs(runs::Runs),
    /// Follow a cluster's events, one JSON object a line
    Events(events::Events),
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
        let exit = start(Cli::parse(), self).unwrap_or_else(|error| {
            output::note(format_args!("error: {error}"));
            Exit::for_error(&error)
        });
        ExitCode::from(exit as u8)
    }
}

fn start(Cli { command, connection }: Cli, builder: Builder) -> Result<Exit, Error> {
    let loaded = Settings::load_from(connection.config.as_deref())?;
    let (program, level) = match command {
        Command::Router(_) => ("router", LevelFilter::INFO),
        Command::Worker(_) => ("worker", LevelFilter::INFO),
        Command::Crawler(_) => ("crawler", LevelFilter::INFO),
        _ => ("cli", LevelFilter::WARN),
    };
    let _spans = telemetry::start(&loaded.settings.log, program, level).map_err(Error::invalid)?;
    loaded.warn();
    let assembly = builder.assemble(connection.applied_to(loaded.settings))?;

    // One thread is enough to move messages, and cheaper. Skills run on threads of their own.
    let grouping = MessageGrouping::default();
    let when_idle = grouping.clone();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .on_thread_park(move || when_idle.pause_if_busy())
        .build()
        .map_err(Error::failed)?;
    let exit = runtime.block_on(command.execute(assembly, &grouping));
    // A skill that hangs must not keep the process alive.
    runtime.shutdown_background();
    exit
}

impl Connection {
    fn applied_to(self, mut settings: Settings) -> Settings {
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
        settings
    }
}

impl Command {
    async fn execute(self, assembly: Assembly, grouping: &MessageGrouping) -> Result<Exit, Error> {
        match self {
            Self::Run(run) => run.execute(assembly).await,
            Self::Batch(batch) => batch.execute(assembly).await,
            Self::Simulate(simulate) => simulate.execute(),
            Self::Router(router) => router.execute(assembly, grouping).await,
            Self::Worker(worker) => worker.execute(assembly, grouping).await,
            Self::Runs(runs) => runs.execute(&assembly.settings).await,
            Self::Events(events) => events.execute(&assembly.settings).await,
            Self::Skills(listing) => listing.skills(&assembly.registry),
            Self::Tools(listing) => listing.tools(&assembly.registry),
            Self::Tool(tool) => tool.execute(&assembly).await,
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
                clap_complete::generate(shell, &mut Cli::command(), "questline", &mut script);
                output::print(&script).map(|_| Exit::Ok)
            }
        }
    }
}
