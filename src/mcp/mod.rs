//! The tools, runs and knowledge, over the Model Context Protocol on stdin and stdout.

mod describe;
mod inspect;
mod lookups;
mod runs;
mod server;
mod titles;

pub(crate) use self::server::serve;
