//! The HTTP API.

mod admin;
mod console;
mod events;
mod guard;
mod knowledge;
mod openapi;
mod records;
mod refusal;
mod routes;
mod server;
mod titles;

pub use openapi::document as openapi;
pub use server::Api;
