//! The process's one subscriber, which writes logs and hands spans to the exporter.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use opentelemetry::trace::TracerProvider;
use questline_core::port::{PortError, PortResult};
use serde::{Deserialize, Serialize};
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Layer, fmt};

use super::spans::{self, Spans};

/// The `log` section of the settings.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LogSettings {
    /// `error`, `warn`, `info` or `debug`. Services default to `info`, and commands to `warn`.
    pub level: Option<String>,
    /// How lines on stderr are written.
    pub format: LogFormat,
    /// Also write JSON logs here, one file a day.
    pub dir: Option<PathBuf>,
    /// How many daily files are kept.
    pub max_files: usize,
}

impl Default for LogSettings {
    fn default() -> Self {
        Self { level: None, format: LogFormat::Json, dir: None, max_files: 7 }
    }
}

/// How a log line is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    /// One JSON object a line.
    Json,
    /// Lines for people to read.
    Text,
}

/// `program` names the log files and the traced service. Keep what this returns until the exit.
pub fn start(
    settings: &LogSettings,
    program: &str,
    default_level: LevelFilter,
) -> PortResult<Option<Spans>> {
    let level = settings.level.as_deref().map(str::parse::<LevelFilter>);
    let level = level.transpose().map_err(failed)?;

    let stderr = fmt::layer().with_writer(std::io::stderr);
    let stderr = match settings.format {
        LogFormat::Json => stderr.json().flatten_event(true).boxed(),
        LogFormat::Text => stderr.with_ansi(std::io::stderr().is_terminal()).boxed(),
    };
    let stderr = stderr.with_filter(filter(level.unwrap_or(default_level)));

    let files = settings.dir.as_ref().map(|dir| daily_files(dir, program, settings.max_files));
    let files = files.transpose()?.map(|files| {
        let layer = fmt::layer().json().flatten_event(true).with_writer(files);
        layer.with_filter(filter(level.unwrap_or(LevelFilter::INFO)))
    });

    // A platform may set the variables for every program, so a fault in them only loses the traces.
    let (spans, problem) = match spans::start(program) {
        Ok(spans) => (spans, None),
        Err(problem) => (None, Some(problem)),
    };
    let export = spans.as_ref().map(|spans| {
        tracing_opentelemetry::layer()
            .with_tracer(spans.provider.tracer("questline"))
            .with_location(false)
            .with_threads(false)
            .with_target(false)
            .with_tracked_inactivity(false)
            .with_filter(
                Targets::new().with_target(questline_core::trace::TARGET, LevelFilter::INFO),
            )
    });

    tracing_subscriber::registry()
        .with(stderr)
        .with(files)
        .with(export)
        .try_init()
        .map_err(failed)?;
    if let Some(problem) = problem {
        tracing::warn!(problem, "no traces are exported");
    }
    Ok(spans)
}

/// Libraries log warnings at most, since their debug logs can hold connection strings.
fn filter(level: LevelFilter) -> Targets {
    Targets::new()
        .with_default(level.min(LevelFilter::WARN))
        .with_target("opentelemetry", LevelFilter::OFF)
        .with_target("questline", level)
}

fn daily_files(dir: &Path, program: &str, max_files: usize) -> PortResult<RollingFileAppender> {
    std::fs::create_dir_all(dir).map_err(failed)?;
    RollingFileAppender::builder()
        .rotation(Rotation::DAILY)
        .max_log_files(max_files)
        .filename_prefix(program)
        .filename_suffix("log")
        .build(dir)
        .map_err(failed)
}

fn failed(problem: impl std::fmt::Display) -> PortError {
    PortError::new("telemetry", problem)
}
