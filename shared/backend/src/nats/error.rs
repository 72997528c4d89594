//! Names NATS as the cause of an error.

use questline_core::port::PortError;

/// How a write is refused at the server's limit, at the account's and at a stream's.
const NO_ROOM: [&str; 3] = ["error code 10023", "error code 10002", "maximum bytes exceeded"];

pub(super) const FULL: &str =
    "its storage is full; delete data, or raise nats.max_bytes or the server's max_file_store";

/// The client library wraps the server's errors in many types, so they are told apart by their text.
pub(super) fn failed(error: impl std::fmt::Display) -> PortError {
    let problem = error.to_string();
    if NO_ROOM.iter().any(|sign| problem.contains(sign)) {
        return PortError::full("NATS", format!("{FULL} ({problem})"));
    }
    PortError::new("NATS", problem)
}
