//! Settings, highest first: flags, `QUESTLINE_*` or `MSO_*` variables, a YAML file, defaults.

mod fields;
mod layers;
#[cfg(test)]
mod tests;

pub use self::fields::{Features, Settings};
pub(crate) use self::layers::{LOCAL_FILE, UnknownVariables, typed_value};
