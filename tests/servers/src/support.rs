//! Ports, paths and polling.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// A port that nothing listens on. It is below the range that the system hands to clients, so a restarted server finds its port free.
pub fn free_port() -> u16 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    loop {
        let port = 12_000
            + ((std::process::id() * 211 + NEXT.fetch_add(1, Ordering::Relaxed)) % 10_000) as u16;
        if TcpListener::bind(("127.0.0.1", port)).is_ok() {
            return port;
        }
    }
}

/// Polls for a state that sends no signal.
pub async fn eventually<T>(what: &str, mut look: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look().await {
            return found;
        }
        assert!(started.elapsed() < LONGEST_WAIT, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}

/// A path in this repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A path in the evaluation folder.
pub fn in_evaluation(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("QUESTLINE_EVAL_DIR").expect("set QUESTLINE_EVAL_DIR"))
        .join(path)
}

/// A simulated log as one CSV file a day, each with its name, oldest first.
pub fn daily_files(log: &str) -> Vec<(String, String)> {
    let (header, rows) = log.split_once('\n').unwrap();
    let time_column = header.split(',').position(|name| name == "played_at").unwrap();
    let mut files = std::collections::BTreeMap::new();
    for row in rows.lines() {
        let (date, _) = row.split(',').nth(time_column).unwrap().split_once('T').unwrap();
        let file = files.entry(format!("{date}.csv")).or_insert_with(|| format!("{header}\n"));
        file.push_str(row);
        file.push('\n');
    }
    files.into_iter().collect()
}
