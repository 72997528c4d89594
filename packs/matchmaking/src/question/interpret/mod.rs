//! Fills a plan from a question's terms.

mod exclusions;
mod groups;
mod interpreter;
mod order;
mod subject;
mod time;

pub(super) use self::order::interpret;
