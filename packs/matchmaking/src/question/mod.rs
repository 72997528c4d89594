//! Reads what is asked into one typed plan, and checks the plan against the log.
//!
//! `terms` cuts the question into dates, the log's own names and the catalogue's phrases. `interpret` fills the plan from
//! those terms, or from a language model's `proposal`. `selection` finds the matches, and whatever fails is a `gap`.

mod contents;
mod dates;
mod gap;
mod interpret;
mod period;
mod plan;
mod proposal;
mod selection;
mod terms;
#[cfg(test)]
mod tests;
mod understanding;
mod vocabulary;
mod words;

pub(crate) use self::gap::Gap;
pub(crate) use self::plan::{
    COMPARE, FROM, Grouping, MARK, Metric, PLAN_INPUTS, PLAYER, TO, WHERE, marked_days,
};
pub(crate) use self::proposal::Proposal;
pub(crate) use self::understanding::{Asked, Settled, Understanding};
pub(crate) use self::vocabulary::{HERO, MAP, PATCH};
