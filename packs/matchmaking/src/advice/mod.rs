//! Turns findings into risks and actions. Every figure in their wording is a place in core analysis's output.

mod abuse;
mod competition;
mod conclusion;
mod gather;
mod list;
mod quality;
mod queue;
mod rating;
mod stated;
mod verdict;

pub(crate) use self::competition::UPSETS;
pub(crate) use self::conclusion::{Action, Conclusion, Risk, Severity, TOP_ACTIONS};
pub(crate) use self::gather::on;
pub(crate) use self::list::Advice;
pub(crate) use self::queue::shortfall_cause;
pub(crate) use self::verdict::{disclosure, evidence_chain, reason};
