//! Questline's services as processes, on servers of their own.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Http, Nats, Process, Redis, eventually, free_port};

/// A router or a worker that listens on a port.
pub struct Service {
    /// Its process.
    pub process: Process,
    /// The port of its API or its health routes.
    pub port: u16,
    /// A client for that port.
    pub http: Http,
}

impl Service {
    /// Runs the command with `--listen` on a free port, and waits until it is ready.
    pub async fn start(mut command: Command) -> Self {
        let port = free_port();
        command.args(["--listen", &port.to_string()]);
        let mut service = Self { process: Process::start(command), port, http: Http::on(port) };
        service.ready().await;
        service
    }

    /// Waits until `/readyz` says so.
    pub async fn ready(&mut self) {
        eventually("a service is ready", async || {
            assert!(self.process.exit_status().is_none(), "a service stopped");
            (self.http.text("/readyz").await.0 == 200).then_some(())
        })
        .await;
    }

    /// The sum of the series that start with this text.
    pub async fn metric(&self, start: &str) -> f64 {
        let text = self.http.text("/metrics").await.1;
        let series = text.lines().filter(|line| line.starts_with(start));
        series.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    }
}

/// A command that sees none of this machine's Questline settings, and keeps its state in `folder`.
pub fn bare_command(binary: impl AsRef<Path>, folder: &Path) -> Command {
    let mut command = Command::new(binary.as_ref());
    for (name, _) in std::env::vars_os() {
        if ["QUESTLINE_", "MSO_", "OTEL_"]
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
        {
            command.env_remove(name);
        }
    }
    command.current_dir(folder).env("QUESTLINE_DATA_DIR", folder.join("data"));
    command
}

/// Routers and workers, with the servers that they share.
pub struct Cluster {
    /// The routers, in the order that they were started.
    pub routers: Vec<Service>,
    /// The workers, in the order that they were started.
    pub workers: Vec<Service>,
    /// One NATS server, or the nodes of a cluster.
    pub nats: Vec<Nats>,
    /// One Redis server, or the nodes of a cluster.
    pub redis: Vec<Redis>,
    /// Given to each command from now on. A later entry wins.
    pub variables: Vec<(String, String)>,
    /// Where each command runs and keeps its data.
    pub folder: TempDir,
    binary: PathBuf,
}

impl Cluster {
    /// One router, and some workers. `settings` are variables without their `QUESTLINE_`.
    pub async fn start(
        binary: impl AsRef<Path>,
        workers: usize,
        settings: &[(&str, &str)],
    ) -> Self {
        let mut cluster =
            Self::on(binary, vec![Nats::start(&[]).await], vec![Redis::start(&[]).await]);
        cluster.set(settings);
        cluster.grow(1, workers).await;
        cluster
    }

    /// A cluster on these servers, with no services yet.
    pub fn on(binary: impl AsRef<Path>, nats: Vec<Nats>, redis: Vec<Redis>) -> Self {
        let nats_url = nats.iter().map(Nats::url).collect::<Vec<_>>().join(",");
        let replicas = nats.len().to_string();
        let redis_url = redis[0].url();
        let mut cluster = Self {
            routers: Vec::new(),
            workers: Vec::new(),
            nats,
            redis,
            variables: Vec::new(),
            folder: TempDir::new().unwrap(),
            binary: binary.as_ref().to_owned(),
        };
        cluster.set(&[
            ("NATS_URL", &nats_url),
            ("NATS_REPLICAS", &replicas),
            ("REDIS_URL", &redis_url),
        ]);
        cluster
    }

    /// Gives settings to later commands. Their names lack `QUESTLINE_`.
    pub fn set(&mut self, settings: &[(&str, &str)]) {
        self.variables.extend(
            settings.iter().map(|(name, value)| (format!("QUESTLINE_{name}"), (*value).to_owned())),
        );
    }

    /// Starts more routers and workers.
    pub async fn grow(&mut self, routers: usize, workers: usize) {
        for _ in 0..routers {
            self.routers.push(Service::start(self.command(&["router"])).await);
        }
        for _ in 0..workers {
            self.workers.push(Service::start(self.command(&["worker"])).await);
        }
    }

    /// A command with the cluster's settings.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = bare_command(&self.binary, self.folder.path());
        command.args(arguments).envs(self.variables.iter().cloned());
        command
    }

    /// A command with `--server`.
    pub fn client(&self, arguments: &[&str]) -> Command {
        self.command(&[arguments, &["--server", &self.api().base]].concat())
    }

    /// A client of the first router.
    pub fn api(&self) -> &Http {
        &self.routers[0].http
    }

    /// The routers, the workers, NATS and Redis, in that order.
    pub fn process_ids(&self) -> Vec<u32> {
        let services = self.routers.iter().chain(&self.workers).map(|service| &service.process);
        let servers = self
            .nats
            .iter()
            .map(|nats| &nats.process)
            .chain(self.redis.iter().map(|redis| &redis.process));
        services.chain(servers).map(Process::id).collect()
    }
}
