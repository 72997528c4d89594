//! Switches off a safeguard, to show that the fault harness would notice.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use questline_core::Timestamp;
use questline_core::id::{ContentHash, RunId};
use questline_core::port::{
    Admission, Change, Claim, Creation, Epoch, Found, Lease, PortResult, Ports, Progress, Room,
    RunFilter, RunStore, Search, Snapshot, StepLeases,
};

pub(crate) const VARIABLE: &str = "PROBE_WITHOUT";

pub(crate) fn wrap(ports: Ports) -> Ports {
    match std::env::var(VARIABLE).as_deref() {
        Ok("sweeper") => Ports { runs: Arc::new(NothingIsDue(ports.runs)), ..ports },
        Ok("fencing") => Ports { leases: Arc::new(Unfenced(ports.leases)), ..ports },
        _ => ports,
    }
}

/// A worker that lost its lease is not told, and writes its output all the same.
struct Unfenced(Arc<dyn StepLeases>);

#[async_trait]
impl StepLeases for Unfenced {
    async fn claim(&self, lease: &Lease, needs: &[usize]) -> PortResult<Claim> {
        self.0.claim(lease, needs).await
    }

    async fn renew(&self, lease: &Lease, progress: &Progress) -> PortResult<bool> {
        self.0.renew(lease, progress).await.map(|_| true)
    }

    async fn release(&self, lease: &Lease) -> PortResult<()> {
        self.0.release(lease).await
    }

    async fn complete(
        &self,
        lease: &Lease,
        outcome: &[u8],
        output: Option<&[u8]>,
    ) -> PortResult<bool> {
        if let (false, Some(output)) = (self.0.complete(lease, outcome, output).await?, output) {
            let key = format!("ql:{{{}}}:run:{}", lease.run_id.shard(), lease.run_id);
            let redis =
                redis::Client::open(std::env::var("QUESTLINE_REDIS_URL").expect("a Redis URL"));
            let _ = redis.and_then(|mut redis| {
                redis::cmd("HSET").arg((key, format!("o{}", lease.step), output)).exec(&mut redis)
            });
        }
        Ok(true)
    }
}

struct NothingIsDue(Arc<dyn RunStore>);

macro_rules! nothing_is_due {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)+) => {
        #[async_trait]
        impl RunStore for NothingIsDue {
            async fn take_due(&self, _: Timestamp, _: Timestamp, _: usize) -> PortResult<Vec<RunId>> {
                Ok(Vec::new())
            }

            $(async fn $name(&self $(, $argument: $type)*) -> PortResult<$result> {
                self.0.$name($($argument),*).await
            })+
        }
    };
}

nothing_is_due! {
    create(id: &RunId, spec: &[u8], change: &Change, admission: Admission) -> Creation;
    load(id: &RunId) -> Option<Snapshot>;
    commit(id: &RunId, version: u64, change: &Change) -> bool;
    note_receipt(id: &RunId, receipt: &[u8]) -> ();
    retire(id: &RunId, version: u64, receipt: &[u8], retention: Duration) -> ();
    forget(id: &RunId) -> ();
    events(id: &RunId, after: u64, through: u64) -> Vec<Vec<u8>>;
    output(id: &RunId, step: usize) -> Option<Vec<u8>>;
    progress(id: &RunId, steps: usize) -> Vec<Option<Progress>>;
    recover(epoch: Epoch, since: Timestamp) -> ();
    active() -> usize;
    list(filter: RunFilter) -> Vec<RunId>;
    trim(retired_before: Timestamp) -> ();
    remove(id: &RunId) -> ();
    put_output(id: &RunId, step: usize, output: &[u8]) -> ();
    unshared(id: &RunId, blobs: &[ContentHash]) -> Vec<ContentHash>;
    active_in_batch(id: &RunId, batch: &ContentHash) -> usize;
    search(search: &Search) -> Found;
    complete_index() -> ();
    room() -> Option<Room>;
    check() -> ();
}
