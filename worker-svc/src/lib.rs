//! Pulls Questline's steps and runs their skills.
