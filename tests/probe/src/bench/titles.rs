//! What a night of watched titles costs a cluster, and what the cluster then holds.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use questline_matchmaking::simulate::{Columns, Ladder, write_log};
use questline_servers::{Cluster, Nats, Redis, cpu_seconds, daily_files};
use serde_json::json;

use super::peers::at_most;

/// The duels a day of every 20 titles.
const SIZES: [usize; 20] =
    [50, 50, 200, 50, 50, 50, 200, 50, 50, 1000, 50, 200, 50, 50, 200, 50, 50, 200, 50, 50];
/// The peer audits this many of the titles.
const PEER_TITLES: usize = 40;
const SHORT_WINDOW: usize = 14;
const NIGHTS: usize = 30;
/// Retention is scaled so that a night of this length stands for a day.
const SHORT_NIGHT: Duration = Duration::from_secs(6);

struct Rig {
    cluster: Cluster,
    logs: PathBuf,
    /// For each title, the files that are still to come, newest first.
    coming: Vec<Vec<(String, String)>>,
}

/// In megabytes.
struct Held {
    redis: f64,
    nats: f64,
    blobs: f64,
}

fn season(title: usize, days: usize) -> Vec<(String, String)> {
    let a_day = SIZES[title % SIZES.len()];
    let mut ladder = Ladder::default();
    ladder.seed = title as u64;
    ladder.days = days as f64;
    ladder.matches = days * a_day;
    ladder.players = 2 * a_day;
    ladder.columns =
        Columns { rating_before: true, wait_seconds: true, quit: true, ..Columns::default() };
    let mut log = Vec::new();
    write_log(&ladder.simulate().unwrap(), &mut log).unwrap();
    daily_files(&String::from_utf8(log).unwrap())
}

fn megabytes_in(folder: &Path) -> f64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter_map(|entry| entry.metadata().ok()).filter(|about| about.is_file());
    files.map(|about| about.len()).sum::<u64>() as f64 / 1e6
}

impl Rig {
    /// Each title has a full window of daily files, and one more for each night.
    async fn start(titles: usize, window: usize, nights: usize, settings: &[(&str, &str)]) -> Self {
        let servers = (vec![Nats::start(&[]).await], vec![Redis::start(&[]).await]);
        let mut cluster = Cluster::on(std::env::current_exe().unwrap(), servers.0, servers.1);
        let [logs, blobs] = ["logs", "blobs"].map(|name| cluster.folder.path().join(name));
        cluster.set(&[("LOG_LEVEL", "warn"), ("TITLES_SOURCES", logs.to_str().unwrap())]);
        cluster.set(&[("BLOBS_FOLDER", blobs.to_str().unwrap())]);
        cluster.set(settings);
        cluster.grow(1, 1).await;
        let mut coming = Vec::new();
        for title in 0..titles {
            let folder = logs.join(title.to_string());
            std::fs::create_dir_all(&folder).unwrap();
            let mut days = season(title, window + nights);
            coming.push(days.split_off(window).into_iter().rev().collect());
            for (name, content) in days {
                std::fs::write(folder.join(name), content).unwrap();
            }
            let spec =
                json!({"sources": [{"role": "matches", "path": folder}], "window_days": window});
            assert_eq!(cluster.api().post(&format!("/v1/titles/{title}"), &spec).await.0, 200);
        }
        Self { cluster, logs, coming }
    }

    fn add_a_day(&mut self) {
        for (title, coming) in self.coming.iter_mut().enumerate() {
            let (name, content) = coming.pop().unwrap();
            std::fs::write(self.logs.join(title.to_string()).join(name), content).unwrap();
        }
    }

    /// The CPU seconds that the router, the worker, NATS and Redis spend on one command.
    fn cost_of(&self, arguments: &[&str]) -> [f64; 4] {
        let processes: [u32; 4] = self.cluster.process_ids().try_into().unwrap();
        let before = processes.map(cpu_seconds);
        assert!(self.cluster.client(arguments).stdout(Stdio::null()).status().unwrap().success());
        std::array::from_fn(|place| cpu_seconds(processes[place]) - before[place])
    }

    /// Prints the cost of a command that handles some titles, and gives its CPU seconds a title.
    fn measure(&self, what: &str, titles: usize, arguments: &[&str]) -> f64 {
        let [router, worker, nats, redis] = self.cost_of(arguments);
        let each = (router + worker + nats + redis) / titles as f64;
        println!(
            "{what}: {each:.3} CPU seconds a title, {:.0} titles a core-hour \
             (in all: router {router:.0} s, worker {worker:.0} s, NATS {nats:.0} s, Redis {redis:.0} s)",
            3600.0 / each
        );
        each
    }

    fn held(&self, when: &str) -> Held {
        let memory = self.cluster.redis[0].cli(&["info", "memory"]);
        let used = memory.lines().find_map(|line| line.strip_prefix("used_memory:")).unwrap();
        let redis = used.trim().parse::<f64>().unwrap() / 1e6;
        let nats = megabytes_in(self.cluster.nats[0].disk());
        let blobs = megabytes_in(&self.cluster.folder.path().join("blobs"));
        println!("{when}: Redis {redis:.1} MB, NATS {nats:.1} MB, blobs {blobs:.1} MB");
        Held { redis, nats, blobs }
    }

    /// A batch that audits some titles' whole folders anew, as one would without titles.
    fn write_peer_jobs(&self, titles: usize) {
        let job = |title: usize| {
            let folder = self.logs.join(title.to_string());
            format!("{}\n", json!({"id": title.to_string(), "query": "Audit", "matches": folder}))
        };
        let jobs: String = (0..titles).map(job).collect();
        std::fs::write(self.cluster.folder.path().join("jobs.jsonl"), jobs).unwrap();
    }
}

pub(super) async fn a_night(titles: usize, window: usize) -> bool {
    let run_all = ["titles", "run"];
    let mut rig = Rig::start(titles, window, 1, &[]).await;
    println!("{titles} titles, with {:.0} MB of logs", megabytes_in(&rig.logs));
    rig.measure("The first night, which reads every file", titles, &run_all);
    let first = rig.held("After it");
    rig.add_a_day();
    let night = rig.measure("A night with one new file each", titles, &run_all);
    let second = rig.held("After it");
    let with_alerts = &rig.cluster.api().get("/v1/titles").await["with_alerts"];
    println!("Titles with an alert: {with_alerts}");
    let idle = rig.measure("A night with nothing new", titles, &run_all);
    let peers = PEER_TITLES.min(titles);
    rig.write_peer_jobs(peers);
    rig.measure(
        "The peer, a batch of the same logs",
        peers,
        &["batch", "jobs.jsonl", "--out", "out"],
    );
    let redis_a_run = (second.redis - first.redis) * 1000.0 / titles as f64;
    at_most("a night with nothing new against one with data", idle / night, 0.1)
        & at_most("KB of Redis a run", redis_a_run, 50.0)
}

pub(super) async fn many_nights(titles: usize) -> bool {
    let [runs, blobs, events] = [2, 3, 1].map(|days| (SHORT_NIGHT * days).as_secs().to_string());
    let settings = [
        ("RETENTION_RUNS_SECONDS", runs.as_str()),
        ("RETENTION_BLOBS_SECONDS", &blobs),
        ("RETENTION_EVENTS_SECONDS", &events),
    ];
    let mut rig = Rig::start(titles, SHORT_WINDOW, NIGHTS, &settings).await;
    let mut nights = Vec::new();
    for night in 1..=NIGHTS {
        let started = Instant::now();
        rig.add_a_day();
        rig.cost_of(&["titles", "run"]);
        nights.push(rig.held(&format!("Night {night}")));
        tokio::time::sleep(SHORT_NIGHT.saturating_sub(started.elapsed())).await;
    }
    let growth = |of: fn(&Held) -> f64| {
        let third =
            |place: usize| nights[place * NIGHTS / 3..][..NIGHTS / 3].iter().map(of).sum::<f64>();
        third(2) / third(1)
    };
    let redis_a_day = (nights[NIGHTS - 1].redis - nights[NIGHTS / 3].redis) * 1e6
        / (titles * (NIGHTS - 1 - NIGHTS / 3)) as f64;
    println!("Redis, which holds the history, grew by {redis_a_day:.0} bytes a title and night");
    at_most("blobs in the last ten nights against the ten before", growth(|held| held.blobs), 1.1)
        & at_most(
            "NATS in the last ten nights against the ten before",
            growth(|held| held.nats),
            1.1,
        )
}
