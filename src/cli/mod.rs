//! The command line. Results go to stdout; progress and logs go to stderr.

mod batch;
mod catalogue;
mod commands;
mod config;
mod crawler;
mod declared_flags;
mod decode;
mod demo;
mod doctor;
mod events;
mod exit;
mod grouping;
mod input;
mod job_flags;
mod kb;
mod output;
mod packs;
mod run;
mod runs;
mod search;
mod serve;
mod services;
mod simulate;
mod tool;
