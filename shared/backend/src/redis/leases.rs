//! The worker's side of the store.

use std::time::Duration;

use async_trait::async_trait;
use questline_core::message::encode;
use questline_core::outcome::Outcome;
use questline_core::port::{Claim, Lease, PortResult, Progress, StepLeases};
use questline_core::seconds::Seconds;
use redis::ScriptInvocation;

use super::connection::{RedisStore, failed, script};
use super::{index, keys};

/// How soon the sweeper picks up an outcome, in case the message to the routers is lost.
const UNHEARD_OUTCOME: Seconds = Seconds::new(1);

/// Starts a script that acts only if the lease is still this worker's.
fn as_holder(lease: &Lease, action: &str) -> ScriptInvocation<'static> {
    let mut script = script!(even_when_full "as_holder");
    script
        .key(keys::run(&lease.run_id))
        .arg(format!("s{}", lease.step))
        .arg(lease.dispatch)
        .arg(lease.token);
    script.arg(action).arg(lease.length.as_millis() as u64);
    script
}

#[async_trait]
impl StepLeases for RedisStore {
    async fn claim(&self, lease: &Lease, needs: &[usize]) -> PortResult<Claim> {
        let mut script = script!(even_when_full "claim");
        script
            .key(keys::run(&lease.run_id))
            .arg(format!("s{}", lease.step))
            .arg(format!("r{}", lease.step));
        script
            .arg(lease.dispatch)
            .arg(lease.token)
            .arg(lease.length.as_millis() as u64)
            .arg(encode(&Outcome::LeaseLost));
        for step in needs {
            script.arg(format!("o{step}"));
        }
        let mut reply = self.redis.invoke::<Vec<Option<Vec<u8>>>>(&script).await?.into_iter();
        let mut next = || reply.next().flatten().unwrap_or_default();
        Ok(match next().as_slice() {
            b"granted" => Claim::Granted { spec: next(), state: next(), outputs: reply.collect() },
            b"held" => Claim::Held(Duration::from_millis(
                String::from_utf8_lossy(&next()).parse().map_err(failed)?,
            )),
            b"over" => Claim::Over,
            _ => Claim::NoSuchRun,
        })
    }

    async fn renew(&self, lease: &Lease, progress: &Progress) -> PortResult<bool> {
        self.redis
            .invoke(as_holder(lease, "renew").arg(format!("p{}", lease.step)).arg(encode(progress)))
            .await
    }

    async fn release(&self, lease: &Lease) -> PortResult<()> {
        self.redis.invoke(&as_holder(lease, "release")).await
    }

    async fn complete(
        &self,
        lease: &Lease,
        outcome: &[u8],
        output: Option<&[u8]>,
    ) -> PortResult<bool> {
        let mut script = as_holder(lease, "complete");
        script.key(keys::due(lease.run_id.shard()));
        script.arg(lease.run_id.as_str()).arg(UNHEARD_OUTCOME.after(questline_core::now()));
        let blobs = output.map(index::blob_list).unwrap_or_default();
        if !blobs.is_empty() {
            script.key(keys::uses(lease.run_id.shard())).key(keys::used(lease.run_id.shard()));
        }
        script.arg(blobs).arg(format!("r{}", lease.step)).arg(outcome);
        if let Some(output) = output {
            script.arg(format!("o{}", lease.step)).arg(output);
        }
        self.redis.invoke(&script).await
    }
}
