//! The `questline` command, as its users run it.

mod agents;
mod backups;
mod batches;
mod catalogue;
mod crawler;
mod dossiers;
mod knowledge;
mod languages;
mod llm;
mod lookups;
mod manual;
mod outside;
mod own_pack;
mod pages;
mod promises;
mod questions;
mod ratings;
mod reports;
mod sources;
mod stand_in;
mod titles;
mod tokens;
mod traces;
mod web;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use questline_servers::{bare_command, in_repository};
use serde_json::Value;
use tempfile::TempDir;

const QUESTLINE: &str = env!("CARGO_BIN_EXE_questline");

/// An empty folder to work in, with `ladder.csv`.
struct Workdir(TempDir);

struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Workdir {
    fn new() -> Self {
        let workdir = Self(TempDir::new().unwrap());
        std::fs::copy(in_repository("examples/ladder.csv"), workdir.path("ladder.csv")).unwrap();
        workdir
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = bare_command(QUESTLINE, self.0.path());
        command.args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        execute(self.command(arguments), "")
    }

    /// The report of `questline run`, which must be `ok`.
    fn report(&self, arguments: &[&str]) -> Value {
        self.run(&[&["run", "--json"], arguments].concat()).json()
    }
}

fn execute(mut command: Command, stdin: &str) -> Outcome {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        code: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

impl Outcome {
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    fn refused(self, cause: &str) {
        assert!(
            self.code == 2 && self.stderr.contains(cause) && self.stdout.is_empty(),
            "{}: {}",
            self.code,
            self.stderr
        );
    }
}

fn output<'a>(report: &'a Value, skill: &str) -> &'a Value {
    &report["steps"].as_array().unwrap().iter().find(|step| step["skill"] == skill).unwrap()["output"]
}
