//! Logs, as JSON lines on stderr and in rotating files if asked, and spans.

mod spans;

use std::io::IsTerminal;
use std::path::PathBuf;

use opentelemetry::trace::TracerProvider;
use questline_core::port::{PortError, PortResult};
use serde::{Deserialize, Serialize};
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Layer, fmt};

pub use self::spans::Spans;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LogSettings {
    /// `error`, `warn`, `info` or `debug`. Services default to `info`, and commands to `warn`.
    pub level: Option<String>,
    pub format: LogFormat,
    /// Also write JSON logs here, one file a day.
    pub dir: Option<PathBuf>,
    pub max_files: usize,
}

impl Default for LogSettings {
    fn default() -> Self {
        Self { level: None, format: LogFormat::Json, dir: None, max_files: 7 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Json,
    Text,
}

/// `program` names the log files and the traced service. Keep what this returns until the exit.
pub fn start(
    settings: &LogSettings,
    program: &str,
    default_level: LevelFilter,
) -> PortResult<Option<Spans>> {
    let failed = |problem: &dyn std::fmt::Display| PortError::new("telemetry", problem);
    let level = settings
        .level
        .as_deref()
        .map(str::parse::<LevelFilter>)
        .transpose()
        .map_err(|error| failed(&error))?;
    // Libraries' own debug logs can hold connection strings.
    let only = |level: LevelFilter| {
        Targets::new()
            .with_default(level.min(LevelFilter::WARN))
            .with_target("opentelemetry", LevelFilter::OFF)
            .with_target("questline", level)
    };
    let stderr = fmt::layer().with_writer(std::io::stderr);
    let stderr = match settings.format {
        LogFormat::Json => stderr.json().flatten_event(true).boxed(),
        LogFormat::Text => stderr.with_ansi(std::io::stderr().is_terminal()).boxed(),
    };
    let open = |dir| {
        std::fs::create_dir_all(dir).map_err(|error| failed(&error))?;
        let files = RollingFileAppender::builder()
            .rotation(Rotation::DAILY)
            .max_log_files(settings.max_files);
        files
            .filename_prefix(program)
            .filename_suffix("log")
            .build(dir)
            .map_err(|error| failed(&error))
    };
    let files = settings.dir.as_ref().map(open).transpose()?.map(|files| {
        fmt::layer()
            .json()
            .flatten_event(true)
            .with_writer(files)
            .with_filter(only(level.unwrap_or(LevelFilter::INFO)))
    });
    let subscriber = tracing_subscriber::registry()
        .with(stderr.with_filter(only(level.unwrap_or(default_level))));
    let spans = spans::start(program).map_err(|problem| failed(&problem))?;
    let export = spans.as_ref().map(|spans| {
        let layer = tracing_opentelemetry::layer().with_tracer(spans.provider.tracer("questline"));
        let bare = layer
            .with_location(false)
            .with_threads(false)
            .with_target(false)
            .with_tracked_inactivity(false);
        bare.with_filter(
            Targets::new().with_target(questline_core::trace::TARGET, LevelFilter::INFO),
        )
    });
    subscriber.with(files).with(export).try_init().map(|()| spans).map_err(|error| failed(&error))
}
