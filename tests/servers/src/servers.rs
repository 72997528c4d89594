//! NATS and Redis, alone or clustered.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::{Process, eventually, free_port, in_repository};

fn program(name: &str) -> Command {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let found = Command::new(in_repository("scripts/get-servers"))
            .stderr(Stdio::inherit())
            .output()
            .unwrap();
        assert!(found.status.success(), "scripts/get-servers failed");
        String::from_utf8(found.stdout).unwrap().trim().into()
    });
    Command::new(FOLDER.join(name))
}

/// A NATS server with JetStream.
pub struct Nats {
    /// Its process.
    pub process: Process,
    /// The port for clients.
    pub port: u16,
    disk: TempDir,
}

impl Nats {
    /// Starts a server with these further flags, and waits until it listens.
    pub async fn start(flags: &[&str]) -> Self {
        let port = free_port();
        let disk = TempDir::new().unwrap();
        let mut command = program("nats-server");
        command.args([
            "--addr",
            "127.0.0.1",
            "--port",
            &port.to_string(),
            "--jetstream",
            "--store_dir",
        ]);
        command.arg(disk.path()).args(flags);
        let mut process = Process::start(command);
        process.listening(port).await;
        Self { process, port, disk }
    }

    /// Where it stores its streams.
    pub fn disk(&self) -> &std::path::Path {
        self.disk.path()
    }

    /// Starts a cluster, and waits until it has formed.
    pub async fn three_nodes() -> Vec<Self> {
        let routes = [(); 3].map(|()| format!("nats://127.0.0.1:{}", free_port()));
        let mut nodes = Vec::new();
        for (number, route) in routes.iter().enumerate() {
            let name = format!("node{number}");
            let all = routes.join(",");
            let flags =
                ["--name", &name, "--cluster_name", "test", "--cluster", route, "--routes", &all];
            nodes.push(Self::start(&flags).await);
        }
        let has_leader = |node: &Self| node.process.log().contains("new metadata leader");
        eventually("NATS elects a leader", async || {
            (nodes.iter().filter(|node| has_leader(node)).count() >= 2).then_some(())
        })
        .await;
        nodes
    }

    /// The address for clients.
    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// Kills it and starts it on the same disk.
    pub async fn restart(&mut self) {
        self.process.restart();
        self.process.listening(self.port).await;
    }

    /// Kills it and starts it with no streams.
    pub async fn restart_with_disk_wiped(&mut self) {
        self.process.kill();
        std::fs::remove_dir_all(self.disk.path().join("jetstream")).unwrap();
        self.restart().await;
    }
}

/// A Redis server with AOF on.
pub struct Redis {
    /// Its process.
    pub process: Process,
    /// The port for clients.
    pub port: u16,
    flags: Vec<String>,
    _disk: TempDir,
}

impl Redis {
    /// Starts a server with these further flags, and waits until it listens.
    pub async fn start(flags: &[&str]) -> Self {
        let port = free_port();
        let disk = TempDir::new().unwrap();
        let mut command = program("redis-server");
        command.args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", ""]);
        command
            .args(["--appendonly", "yes", "--appendfsync", "everysec"])
            .args(flags)
            .current_dir(&disk);
        let mut process = Process::start(command);
        process.listening(port).await;
        let flags = flags.iter().map(|flag| (*flag).to_owned()).collect();
        Self { process, port, flags, _disk: disk }
    }

    /// Starts a cluster, and waits until it has formed.
    pub async fn three_nodes() -> Vec<Self> {
        let mut nodes = Vec::new();
        for _ in 0..3 {
            nodes.push(
                Self::start(&[
                    "--cluster-enabled",
                    "yes",
                    "--cluster-port",
                    &free_port().to_string(),
                ])
                .await,
            );
        }
        let addresses: Vec<_> =
            nodes.iter().map(|node| format!("127.0.0.1:{}", node.port)).collect();
        nodes[0].cli(&[
            "--cluster-yes",
            "--cluster",
            "create",
            &addresses[0],
            &addresses[1],
            &addresses[2],
        ]);
        let is_ready = |node: &Self| node.cli(&["cluster", "info"]).contains("cluster_state:ok");
        eventually("the Redis Cluster forms", async || nodes.iter().all(is_ready).then_some(()))
            .await;
        nodes
    }

    /// Hands all data over to a new server, and gives it. This one goes on as its replica.
    pub async fn fail_over(&self) -> Self {
        let flags: Vec<_> = self.flags.iter().map(String::as_str).collect();
        let new = Self::start(&flags).await;
        let says = async |server: &Self, lines: &[&str]| {
            let is_so = |info: String| lines.iter().all(|line| info.contains(line));
            eventually(lines[0], async || is_so(server.cli(&["info"])).then_some(())).await;
        };
        for server in [self, &new] {
            server.cli(&["config", "set", "repl-diskless-sync-delay", "0"]);
        }
        new.cli(&["replicaof", "127.0.0.1", &self.port.to_string()]);
        // A replica writes its AOF anew, and a kill before then would lose everything.
        let is_durable =
            ["master_link_status:up", "aof_rewrite_in_progress:0", "aof_rewrite_scheduled:0"];
        says(&new, &is_durable).await;
        says(self, &["state=online"]).await;
        assert_eq!(self.cli(&["failover"]).trim(), "OK");
        says(self, &["role:slave", "master_failover_state:no-failover"]).await;
        new
    }

    /// What `redis-cli` prints for these arguments.
    pub fn cli(&self, arguments: &[&str]) -> String {
        let output = program("redis-cli")
            .args(["-p", &self.port.to_string()])
            .args(arguments)
            .output()
            .unwrap();
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// The address for clients.
    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Kills it and starts it on the same disk.
    pub async fn restart(&mut self) {
        self.process.restart();
        self.process.listening(self.port).await;
    }
}
