//! Questline's ports on NATS and Redis, and in one process.
