//! The worker's side of the store, in memory.

use std::time::Instant;

use async_trait::async_trait;
use questline_core::message::encode;
use questline_core::outcome::Outcome;
use questline_core::port::{Claim, Lease, PortResult, Progress, StepLeases};

use super::atomic::lock;
use super::entry::{Entry, Slot, Text};
use super::runs::MemoryStore;

fn open_slot<'a>(run: &'a mut Entry, lease: &Lease) -> Option<&'a mut Slot> {
    run.slots.get_mut(&lease.step).filter(|slot| slot.dispatch == lease.dispatch)
}

fn held_slot<'a>(run: &'a mut Entry, lease: &Lease) -> Option<&'a mut Slot> {
    open_slot(run, lease).filter(|slot| slot.holder.is_some_and(|(token, _)| token == lease.token))
}

#[async_trait]
impl StepLeases for MemoryStore {
    async fn claim(&self, lease: &Lease, needs: &[usize]) -> PortResult<Claim> {
        let claim = |run: &mut Entry| {
            let Some(slot) = open_slot(run, lease).filter(|slot| slot.outcome.is_none()) else {
                return Claim::Over;
            };
            let now = Instant::now();
            if let Some((_, expiry)) = slot.holder.filter(|&(token, _)| token != lease.token) {
                if expiry > now {
                    return Claim::Held(expiry - now);
                }
                slot.holder = None;
                slot.outcome = Some(encode(&Outcome::LeaseLost));
                return Claim::Over;
            }
            slot.holder = Some((lease.token, now + lease.length));
            let outputs = needs
                .iter()
                .map(|step| run.outputs.get(step).map(|output| output.0.clone()))
                .collect();
            Claim::Granted { spec: run.spec.0.clone(), state: run.state.0.clone(), outputs }
        };
        Ok(self.with_run(&lease.run_id, claim).unwrap_or(Claim::NoSuchRun))
    }

    async fn renew(&self, lease: &Lease, progress: &Progress) -> PortResult<bool> {
        let renew = |slot: &mut Slot| {
            slot.holder = Some((lease.token, Instant::now() + lease.length));
            slot.progress = progress.clone();
        };
        Ok(self.with_run(&lease.run_id, |run| held_slot(run, lease).map(renew)).flatten().is_some())
    }

    async fn release(&self, lease: &Lease) -> PortResult<()> {
        self.with_run(&lease.run_id, |run| held_slot(run, lease).map(|slot| slot.holder = None));
        Ok(())
    }

    async fn complete(
        &self,
        lease: &Lease,
        outcome: &[u8],
        output: Option<&[u8]>,
    ) -> PortResult<bool> {
        let complete = |run: &mut Entry| {
            held_slot(run, lease)?.outcome = Some(outcome.to_vec());
            if let Some(output) = output {
                run.outputs.insert(lease.step, Text(output.to_vec()));
            }
            Some(())
        };
        let is_accepted = self.with_run(&lease.run_id, complete).flatten().is_some();
        if let Some(output) = output.filter(|_| is_accepted) {
            lock(&self.tables).catalogue.ask(|index| index.note_blobs(&lease.run_id, output))?;
        }
        Ok(is_accepted)
    }
}
