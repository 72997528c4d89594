//! The faults, in a seeded order.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use futures::StreamExt;
use questline_servers::{Cluster, Process, Proxy, Signal};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use tokio::time::{sleep, timeout};

/// Longer than the lease.
const PAUSE: Duration = Duration::from_millis(2500);
/// Long enough for every router to notice.
const FULL_FOR: Duration = Duration::from_millis(1200);
const GAP_MS: std::ops::Range<u64> = 300..900;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fault {
    KillWorker,
    KillRouter,
    PauseWorker,
    KillNats,
    RestartRedis,
    CutConnections,
    ReplayMessages,
    AddAndDrainWorker,
    WipeNats,
    FailOverRedis,
    FillRedis,
    FillNats,
}

pub(super) struct Chaos<'a> {
    pub cluster: &'a mut Cluster,
    pub proxies: &'a [Proxy],
    pub done: BTreeMap<Fault, usize>,
}

impl Chaos<'_> {
    /// Goes through every fault again and again, until `is_over` after a whole round. Only the first round wipes a disk or fails over.
    pub(super) async fn disturb(
        &mut self,
        seed: u64,
        calm: Duration,
        rounds: &Cell<usize>,
        is_over: impl Fn() -> bool,
    ) {
        use Fault::*;
        let mut rng = StdRng::seed_from_u64(seed);
        while !is_over() {
            let mut faults = vec![
                KillWorker,
                KillRouter,
                PauseWorker,
                PauseWorker,
                KillNats,
                RestartRedis,
                CutConnections,
                ReplayMessages,
                AddAndDrainWorker,
                FillRedis,
                FillNats,
            ];
            if rounds.get() == 0 {
                faults.extend([WipeNats, FailOverRedis]);
            }
            faults.shuffle(&mut rng);
            for fault in faults {
                self.supervise(Duration::from_millis(rng.random_range(GAP_MS))).await;
                self.inflict(fault, &mut rng).await;
                *self.done.entry(fault).or_default() += 1;
            }
            // Nothing needs the server that was demoted.
            self.cluster.redis.truncate(1);
            rounds.set(rounds.get() + 1);
            self.supervise(calm).await;
        }
    }

    /// Restarts what has stopped, as an orchestrator would.
    pub(super) async fn supervise(&mut self, length: Duration) {
        let supervise = async {
            loop {
                for service in self.cluster.workers.iter_mut().chain(&mut self.cluster.routers) {
                    if service.process.exit_status().is_some() {
                        service.process.restart();
                    }
                }
                sleep(Duration::from_millis(100)).await;
            }
        };
        let _: Result<(), _> = timeout(length, supervise).await;
    }

    async fn inflict(&mut self, fault: Fault, rng: &mut StdRng) {
        let worker = rng.random_range(0..self.cluster.workers.len());
        let router = rng.random_range(0..self.cluster.routers.len());
        match fault {
            Fault::KillWorker => self.cluster.workers[worker].process.kill(),
            Fault::KillRouter => self.cluster.routers[router].process.kill(),
            Fault::PauseWorker => {
                // Time for work to flow again, so that the worker is caught holding steps.
                self.supervise(PAUSE / 2).await;
                self.cluster.workers[worker].process.signal(Signal::STOP);
                self.supervise(PAUSE).await;
                self.cluster.workers[worker].process.signal(Signal::CONT);
            }
            Fault::KillNats => self.cluster.nats[0].restart().await,
            Fault::WipeNats => self.cluster.nats[0].restart_with_disk_wiped().await,
            Fault::RestartRedis => self.cluster.redis[0].restart().await,
            Fault::FailOverRedis => {
                let new = self.cluster.redis[0].fail_over().await;
                self.proxies[1].retarget(vec![new.port]);
                self.cluster.redis.insert(0, new);
            }
            Fault::FillRedis => {
                self.cluster.redis[0].cli(&["config", "set", "maxmemory", "500000"]);
                self.supervise(FULL_FOR).await;
                self.cluster.redis[0].cli(&["config", "set", "maxmemory", "0"]);
            }
            Fault::FillNats => self.fill_nats().await,
            Fault::CutConnections => self.proxies.iter().for_each(Proxy::cut),
            Fault::ReplayMessages => self.replay(StdRng::seed_from_u64(rng.random())).await,
            Fault::AddAndDrainWorker => {
                let mut extra = Process::start(self.cluster.command(&["worker"]));
                self.supervise(Duration::from_secs(1)).await;
                extra.signal(Signal::TERM);
                while extra.exit_status().is_none() {
                    self.supervise(Duration::from_millis(100)).await;
                }
            }
        }
    }

    /// Limits the stream of events to little more than it holds, for a while.
    async fn fill_nats(&mut self) {
        let nats = async_nats::connect(self.cluster.nats[0].url()).await.unwrap();
        let jetstream = async_nats::jetstream::new(nats);
        // After a wipe, a router must first make it again.
        let events = loop {
            match jetstream.get_stream("QUESTLINE_EVENTS").await {
                Ok(events) => break events.cached_info().clone(),
                Err(_) => self.supervise(Duration::from_millis(100)).await,
            }
        };
        let mut limited = events.config.clone();
        limited.max_bytes = events.state.bytes as i64 + 200_000;
        jetstream.update_stream(limited).await.unwrap();
        self.supervise(FULL_FOR).await;
        jetstream.update_stream(events.config).await.unwrap();
    }

    /// Records a second of steps and of workers' answers, and publishes them again in another order.
    async fn replay(&mut self, mut rng: StdRng) {
        let nats = async_nats::connect(self.cluster.nats[0].url()).await.unwrap();
        let steps = nats.subscribe("questline.step.>").await.unwrap();
        let heard = futures::stream::select(steps, nats.subscribe("questline.done").await.unwrap());
        let mut messages: Vec<_> =
            heard.take_until(self.supervise(Duration::from_secs(1))).collect().await;
        messages.shuffle(&mut rng);
        for message in messages {
            nats.publish(message.subject, message.payload).await.unwrap();
        }
        nats.flush().await.unwrap();
    }
}
