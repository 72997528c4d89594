//! The answer to the question that was asked, or what to supply for one.

mod figures;
mod groups;
mod reply;
mod whole;

pub(super) use self::whole::{of, whole_log_remark};
