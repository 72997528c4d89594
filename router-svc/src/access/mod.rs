//! Who may do what: tokens, their roles, their quotas, and the log of changes.

mod changes;
mod quotas;
mod tokens;

pub(crate) use changes::{ChangeQuery, change_tables};
pub(crate) use quotas::InputQuota;
pub(crate) use tokens::Caller;
pub use tokens::{Access, NamedToken, TokensFile};
