//! The headings of sections that several packs have.

use questline_messages::messages;
use questline_report::{Heading, Role};

messages!(mod text = "headings");

/// The answer to the question, with which a report opens.
pub const ANSWER: Heading = Heading::new("answer", text::ANSWER);
/// The verdict and its reason.
pub const VERDICT: Heading = Heading::new("verdict", text::VERDICT);
/// What the report cannot tell.
pub const DISCLOSURE: Heading = Heading::new("disclosure", text::DISCLOSURE).role(Role::Disclosure);
/// What to do.
pub const ACTIONS: Heading = Heading::new("actions", text::ACTIONS).role(Role::Recommendation);
/// What could go wrong.
pub const RISKS: Heading = Heading::new("risks", text::RISKS);
/// How the verdict was reached.
pub const WORKING: Heading = Heading::new("working", text::WORKING);
/// Things side by side.
pub const COMPARISON: Heading = Heading::new("comparison", text::COMPARISON);
/// The best, base and worst cases.
pub const SCENARIOS: Heading = Heading::new("scenarios", text::SCENARIOS);
/// How the files were read.
pub const FILES: Heading = Heading::new("files", text::FILES);
/// What published work says.
pub const BACKGROUND: Heading = Heading::new("background", text::BACKGROUND).role(Role::Background);
