//! How much authority a text has.

use questline_core::outcome::{Cause, Failure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Most authoritative first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "CorpusTier")]
pub(crate) enum Tier {
    Canon,
    Developer,
    Datamined,
    Community,
}

impl Tier {
    pub(crate) const ALL: [Self; 4] =
        [Self::Canon, Self::Developer, Self::Datamined, Self::Community];
    pub(crate) const NAMES: [&str; 4] = ["canon", "developer", "datamined", "community"];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(crate) fn parse(name: &str) -> Result<Self, Failure> {
        Self::ALL.into_iter().find(|tier| tier.name() == name).ok_or_else(|| {
            let known = Self::NAMES.join(", ");
            Failure::new(Cause::BadInput, format!("{name:?} is no tier; choose from: {known}"))
        })
    }
}
