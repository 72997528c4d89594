//! Names NATS as the cause of an error.

use questline_core::port::PortError;

pub(super) fn failed(error: impl std::fmt::Display) -> PortError {
    PortError::new("NATS", error)
}
