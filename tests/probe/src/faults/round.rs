//! One round: start a cluster, disturb it while it works, and check every run.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::{StreamExt, stream};
use questline::{Answer, Questline, Settings};
use questline_core::event::{Event, EventKind};
use questline_core::port::{EventFilter, Ports};
use questline_servers::{Cluster, Nats, Proxy, Redis};
use tokio::time::{Instant, sleep};

use super::chaos::Chaos;
use super::work::{self, Kind};
use crate::sabotage;

const RUNS_AT_ONCE: usize = 64;
/// Short times, so that each fault's consequences play out within the round.
const SETTINGS: [(&str, &str); 8] = [
    ("WORKER_LEASE_SECONDS", "1"),
    ("WORKER_STEP_DEADLINE_SECONDS", "4"),
    ("WORKER_DRAIN_SECONDS", "0.5"),
    ("WORKER_MAX_HUNG_STEPS", "2"),
    ("ROUTER_SWEEP_SECONDS", "1"),
    ("ROUTER_RETRY_SECONDS", "0.05"),
    ("ROUTER_MAX_ATTEMPTS", "4"),
    ("FEATURES_CACHE", "false"),
];

#[derive(clap::Args)]
pub(crate) struct Round {
    /// At least this many. Runs keep coming until every fault has happened
    #[arg(long, default_value_t = 10_000)]
    runs: usize,
    /// Fixes the order and targets of the faults. Timing still varies
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Seconds of calm after every fault has happened once more. Restarts grow slow in a long round
    #[arg(long, default_value_t = 0)]
    calm: u64,
    /// Switch off a safeguard. The round must then fail
    #[arg(long, value_parser = ["sweeper", "fencing"])]
    without: Option<String>,
    /// Runs are stuck when none ends for this many seconds
    #[arg(long, default_value_t = 60)]
    patience: u64,
}

type Heard = Arc<Mutex<HashSet<String>>>;
type Problems = BTreeMap<String, usize>;

impl Round {
    pub(crate) async fn run(self) -> bool {
        let (mut cluster, proxies) = self.start_cluster().await;
        let folder = cluster.folder.path().to_owned();
        let log = folder.join("log.csv");
        let simulate = ["simulate", "--matches", "200", "--players", "20", "--out", "log.csv"];
        assert!(cluster.command(&simulate).status().unwrap().success());

        // The checks reach the servers past the proxies.
        let mut direct = Settings::default();
        direct.nats.url = cluster.nats[0].url().into();
        direct.redis.url = cluster.redis[0].url().into();
        let heard = listen(&connect(&direct).await).await;
        let routers = format!("127.0.0.1:{}", proxies[2].port);
        let client = questline_probe::engine(Some(&routers), &folder).await;
        let mut chaos = Chaos { cluster: &mut cluster, proxies: &proxies, done: BTreeMap::new() };
        let (answers, mut problems) = self.work_through(&mut chaos, &client, &log).await;

        let undisturbed = questline_probe::engine(None, &folder).await;
        // Redis has failed over.
        direct.redis.url = chaos.cluster.redis[0].url().into();
        let ports = connect(&direct).await;
        let deadline = Instant::now() + Duration::from_secs(self.patience);
        let check = async {
            for (number, answer) in &answers {
                let found = [
                    work::check_figures(*number, answer, &undisturbed, &log).await,
                    work::check_outputs(answer, &ports).await,
                    check_events(answer, &ports, &heard, deadline).await,
                ];
                for problem in found.into_iter().filter_map(Result::err) {
                    *problems.entry(problem.to_owned()).or_default() += 1;
                }
            }
        };
        tokio::select! { () = check => {}, () = chaos.supervise(Duration::MAX) => {} }
        let events = heard.lock().unwrap().len();
        println!("{} runs ended, {events} events arrived, under {:?}", answers.len(), chaos.done);
        for (problem, count) in &problems {
            println!("FAILED, {count} times: {problem}");
        }
        problems.is_empty()
    }

    /// Two routers and three workers, and the proxies to NATS, to Redis and to the routers.
    async fn start_cluster(&self) -> (Cluster, [Proxy; 3]) {
        let nats = Nats::start(&[]).await;
        // At `everysec`, a kill during a sync loses writes that Redis has confirmed, which no client can mend.
        let redis = Redis::start(&["--appendfsync", "no"]).await;
        let to_nats = Proxy::to(vec![nats.port]).await;
        let to_redis = Proxy::to(vec![redis.port]).await;
        let mut cluster = Cluster::on(std::env::current_exe().unwrap(), vec![nats], vec![redis]);
        cluster.set(&SETTINGS);
        cluster.set(&[("NATS_URL", &format!("nats://127.0.0.1:{}", to_nats.port))]);
        cluster.set(&[("REDIS_URL", &format!("redis://127.0.0.1:{}", to_redis.port))]);
        if let Some(safeguard) = &self.without {
            cluster.variables.push((sabotage::VARIABLE.to_owned(), safeguard.clone()));
        }
        cluster.grow(2, 3).await;
        let to_routers =
            Proxy::to(cluster.routers.iter().map(|router| router.port).collect()).await;
        (cluster, [to_nats, to_redis, to_routers])
    }

    async fn work_through(
        &self,
        chaos: &mut Chaos<'_>,
        client: &Questline,
        log: &Path,
    ) -> (Vec<(usize, Answer)>, Problems) {
        let rounds = Cell::new(0);
        let submitted = Cell::new(0);
        let last_end = Cell::new(Instant::now());
        let answers = RefCell::new(Vec::new());
        let problems = RefCell::new(Problems::new());
        let is_stuck = || last_end.get().elapsed().as_secs() >= self.patience;
        let numbers = (0..).take_while(|&number| number < self.runs || rounds.get() == 0);
        let work = stream::iter(numbers).for_each_concurrent(RUNS_AT_ONCE, async |number| {
            submitted.set(number + 1);
            match client.run(Kind::of(number).job(number, log, true)).await {
                Ok(answer) => answers.borrow_mut().push((number, answer)),
                Err(error) => {
                    *problems.borrow_mut().entry(format!("a run was lost: {error}")).or_default() +=
                        1
                }
            }
            last_end.set(Instant::now());
        });
        let disturb = async {
            let is_over = || is_stuck() || (rounds.get() > 0 && submitted.get() >= self.runs);
            chaos.disturb(self.seed, Duration::from_secs(self.calm), &rounds, is_over).await;
            while !is_stuck() {
                chaos.supervise(Duration::from_millis(200)).await;
            }
            let stuck = submitted.get() - answers.borrow().len();
            problems.borrow_mut().insert("a run is stuck".to_owned(), stuck);
        };
        tokio::select! { () = work => {}, () = disturb => {} }
        for worker in &mut chaos.cluster.workers {
            worker.process.signal(questline_servers::Signal::CONT);
        }
        (answers.take(), problems.take())
    }
}

async fn connect(settings: &Settings) -> Ports {
    let Settings { nats, redis, s3, blobs, retention, worker, .. } = settings;
    questline_backend::connect(questline_backend::Cluster {
        nats,
        redis,
        s3,
        blobs,
        retention,
        ack_wait: worker.lease_seconds,
    })
    .await
    .unwrap()
}

/// One subscriber follows events through every fault.
async fn listen(ports: &Ports) -> Heard {
    let heard = Heard::default();
    let filter = EventFilter { replay: true, ..Default::default() };
    let events = ports.bus.events(filter).await.unwrap();
    let ids = heard.clone();
    tokio::spawn(events.for_each(move |event| {
        ids.lock().unwrap().insert(serde_json::from_slice::<Event>(&event).unwrap().id);
        std::future::ready(())
    }));
    heard
}

async fn check_events(
    answer: &Answer,
    ports: &Ports,
    heard: &Heard,
    deadline: Instant,
) -> Result<(), &'static str> {
    let id = &answer.run().run_id;
    let version = ports.runs.load(id).await.expect("Redis").ok_or("a run's state is gone")?.version;
    let stored = ports.runs.events(id, 0, version).await.expect("Redis");
    let events: Vec<Event> = stored
        .iter()
        .flat_map(|events| serde_json::from_slice::<Vec<Event>>(events).unwrap())
        .collect();
    if events.iter().filter(|event| matches!(event.kind, EventKind::RunEnd { .. })).count() != 1 {
        return Err("a run did not end exactly once");
    }
    while !events.iter().all(|event| heard.lock().unwrap().contains(&event.id)) {
        if Instant::now() > deadline {
            return Err("a committed event never arrived");
        }
        sleep(Duration::from_millis(100)).await;
    }
    Ok(())
}
