//! A child process that can be killed and started again.

use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::Pid;
pub use rustix::process::Signal;
use tempfile::NamedTempFile;

use crate::eventually;

/// A running command, whose output goes to a log.
pub struct Process {
    command: Command,
    child: Child,
    log: NamedTempFile,
}

impl Process {
    /// Starts the command.
    pub fn start(mut command: Command) -> Self {
        let log = tempfile::Builder::new().append(true).tempfile().unwrap();
        let writer = || log.as_file().try_clone().unwrap();
        command.stdin(Stdio::null()).stdout(writer()).stderr(writer());
        let child = command
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {:?}: {error}", command.get_program()));
        Self { command, child, log }
    }

    /// The system's id for the process.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// All that it has written, over every start.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.log).unwrap()).into_owned()
    }

    /// `None` while it runs.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().unwrap()
    }

    /// Waits for it to exit.
    pub async fn exited(&mut self) -> ExitStatus {
        eventually("a process exits", async || self.exit_status()).await
    }

    /// Sends a signal, unless it has exited.
    pub fn signal(&mut self, signal: Signal) {
        if self.exit_status().is_none() {
            rustix::process::kill_process(Pid::from_child(&self.child), signal).unwrap();
        }
    }

    /// Kills it and waits.
    pub fn kill(&mut self) {
        self.signal(Signal::KILL);
        self.child.wait().unwrap();
    }

    /// Kills it and runs the same command again.
    pub fn restart(&mut self) {
        self.kill();
        self.child = self.command.spawn().unwrap();
    }

    /// Waits until it accepts connections on the port.
    pub async fn listening(&mut self, port: u16) {
        eventually("a server listens", async || {
            assert!(self.exit_status().is_none(), "{:?} stopped", self.command.get_program());
            tokio::net::TcpStream::connect(("127.0.0.1", port)).await.ok()
        })
        .await;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = self.log();
            let last: Vec<_> = log.lines().rev().take(12).collect();
            eprintln!("-- {:?}", self.command.get_args().next());
            last.iter().rev().for_each(|line| eprintln!("{line}"));
        }
    }
}

/// User and system time so far, on Linux.
pub fn cpu_seconds(process: u32) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
    let ticks: f64 = fields.skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum();
    ticks / rustix::param::clock_ticks_per_second() as f64
}
