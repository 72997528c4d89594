//! The command line. Results go to stdout; progress and logs go to stderr.

mod batch;
mod catalogue;
mod config;
mod crawler;
mod decode;
mod demo;
mod doctor;
mod events;
mod input;
mod job_flags;
mod kb;
mod output;
mod pace;
mod run;
mod runs;
mod search;
mod serve;
mod services;
mod simulate;
mod tool;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use questline_backend::telemetry;
use tracing::level_filters::LevelFilter;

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

/// How a command ended, when it has said all there is to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Ok = 0,
    NotOk = 1,
    BadInput = 2,
    Interrupted = 130,
}

impl Exit {
    fn ok_if(is_ok: bool) -> Self {
        if is_ok { Self::Ok } else { Self::NotOk }
    }
}

pub(crate) fn main(builder: Builder) -> ExitCode {
    let exit = start(Cli::parse(), builder).unwrap_or_else(|error| {
        output::note(format_args!("error: {error}"));
        if matches!(error, Error::Invalid(_) | Error::Unauthorized(_)) {
            Exit::BadInput
        } else {
            Exit::NotOk
        }
    });
    ExitCode::from(exit as u8)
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
    let mut settings = loaded.settings;
    settings.server = connection.server.map(Into::into).or(settings.server);
    settings.names_servers |= connection.nats_url.is_some() || connection.redis_url.is_some();
    settings.nats.url = connection.nats_url.map_or(settings.nats.url, Into::into);
    settings.redis.url = connection.redis_url.map_or(settings.redis.url, Into::into);
    let assembly = builder.assemble(settings)?;

    // One thread is enough to move messages, and cheaper. Skills run on threads of their own.
    let pace = pace::Pace::default();
    let resting = pace.clone();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .on_thread_park(move || resting.rest_if_flooded())
        .build()
        .map_err(Error::failed)?;
    let exit = runtime.block_on(async {
        match command {
            Command::Run(run) => run.execute(assembly).await,
            Command::Batch(batch) => batch.execute(assembly).await,
            Command::Simulate(simulate) => simulate.execute(),
            Command::Router(router) => router.execute(assembly, &pace).await,
            Command::Worker(worker) => worker.execute(assembly, &pace).await,
            Command::Runs(runs) => runs.execute(&assembly.settings).await,
            Command::Events(events) => events.execute(&assembly.settings).await,
            Command::Skills(listing) => listing.skills(&assembly.registry),
            Command::Tools(listing) => listing.tools(&assembly.registry),
            Command::Tool(tool) => tool.execute(&assembly).await,
            Command::Search(search) => search.execute(&assembly).await,
            Command::Decode(decode) => decode.execute(&assembly.registry),
            Command::Demo(demo) => demo.execute(assembly).await,
            Command::Serve(serve) => serve.execute(assembly).await,
            Command::Crawler(crawler) => crawler.execute(&assembly).await,
            Command::Kb(kb) => kb.execute(&assembly).await,
            Command::Doctor => doctor::execute(&assembly).await,
            Command::Mcp { allow_writes } => {
                assembly.open_key_values().await?;
                let engine = Questline { keeps_runs: true, ..Questline::on(assembly).await? };
                crate::mcp::serve(engine, allow_writes).await.map(|()| Exit::Ok)
            }
            Command::Schemas(schemas) => schemas.execute(&assembly.registry),
            Command::Config(config) => config.execute(&assembly.settings),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "questline", &mut script);
                output::print(&script).map(|_| Exit::Ok)
            }
        }
    });
    // A skill that hangs must not keep the process alive.
    runtime.shutdown_background();
    exit
}
