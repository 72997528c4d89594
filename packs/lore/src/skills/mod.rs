//! The first five steps. They move data between the investigation and the report, and compute little.

pub(crate) mod advisor;
pub(crate) mod analysis;
pub(crate) mod evidence;
pub(crate) mod knowledge;
pub(crate) mod lookups;
mod proposals;
pub(crate) mod requirements;
pub(crate) mod uploads;
