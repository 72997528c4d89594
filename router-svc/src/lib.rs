//! Questline's planner, run state machine and HTTP API.
