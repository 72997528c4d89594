//! Which column holds which field, by `--map` or by its name.

pub(super) mod finder;
pub(super) mod keys;
pub(super) mod kinds;
pub(super) mod side_names;
pub(super) mod vocabulary;
