//! The client's side of watched titles.

mod client;
mod definition;
pub(crate) mod demo;
pub(crate) mod file;
pub(crate) mod pages;
mod pushing;

pub(crate) use self::client::TitleClient;
pub(crate) use self::definition::{Definition, Rules};
