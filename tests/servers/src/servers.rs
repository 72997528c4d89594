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

pub struct Nats {
    pub process: Process,
    pub port: u16,
    disk: TempDir,
}

impl Nats {
    pub async fn start(flags: &[&str]) -> Self {
        let (port, disk, mut command) =
            (free_port(), TempDir::new().unwrap(), program("nats-server"));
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

    pub async fn three_nodes() -> Vec<Self> {
        let routes = [(); 3].map(|()| format!("nats://127.0.0.1:{}", free_port()));
        let mut nodes = Vec::new();
        for (number, route) in routes.iter().enumerate() {
            let (name, all) = (format!("node{number}"), routes.join(","));
            nodes.push(
                Self::start(&[
                    "--name",
                    &name,
                    "--cluster_name",
                    "test",
                    "--cluster",
                    route,
                    "--routes",
                    &all,
                ])
                .await,
            );
        }
        let has_leader = |node: &Self| node.process.log().contains("new metadata leader");
        eventually("NATS elects a leader", async || {
            (nodes.iter().filter(|node| has_leader(node)).count() >= 2).then_some(())
        })
        .await;
        nodes
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub async fn restart(&mut self) {
        self.process.restart();
        self.process.listening(self.port).await;
    }

    pub async fn restart_with_disk_wiped(&mut self) {
        self.process.kill();
        std::fs::remove_dir_all(self.disk.path().join("jetstream")).unwrap();
        self.restart().await;
    }
}

pub struct Redis {
    pub process: Process,
    pub port: u16,
    _disk: TempDir,
}

impl Redis {
    pub async fn start(flags: &[&str]) -> Self {
        let (port, disk, mut command) =
            (free_port(), TempDir::new().unwrap(), program("redis-server"));
        command.args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", ""]);
        command
            .args(["--appendonly", "yes", "--appendfsync", "everysec"])
            .args(flags)
            .current_dir(&disk);
        let mut process = Process::start(command);
        process.listening(port).await;
        Self { process, port, _disk: disk }
    }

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

    pub fn cli(&self, arguments: &[&str]) -> String {
        let output = program("redis-cli")
            .args(["-p", &self.port.to_string()])
            .args(arguments)
            .output()
            .unwrap();
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    pub async fn restart(&mut self) {
        self.process.restart();
        self.process.listening(self.port).await;
    }
}
