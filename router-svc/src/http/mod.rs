//! The HTTP API.

mod console;
mod knowledge;
mod openapi;
mod refusal;
mod routes;
mod server;

pub use openapi::document as openapi;
pub use server::api;
