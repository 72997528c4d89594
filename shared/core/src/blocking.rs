//! Lets a skill or a tool, which runs on a thread of its own, wait for the network or the store.

/// Call it on one of Tokio's blocking threads.
pub fn wait<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Handle::current().block_on(work)
}
