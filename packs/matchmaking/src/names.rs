//! The names that users' scripts know this pack by.

/// The pack's own name.
pub(crate) const PACK: &str = "matchmaking";
/// The role of a match log.
pub(crate) const MATCHES: &str = "matches";
/// The role of a file of queue tickets.
pub(crate) const TICKETS: &str = "tickets";
/// The role of a file that says how to read a source of matches.
pub(crate) const PRESET: &str = "preset";
/// Worst first.
pub(crate) const VERDICTS: &[&str] =
    &["Low Match Quality", "Conditional (queue-time)", "Inconclusive", "Optimal Matchmaking"];
