//! From a question and a collection to evidence, hypotheses and verdicts. Nothing here knows of steps or JSON.

pub(crate) mod ciphers;
mod clause;
mod cues;
pub(crate) mod dossier;
mod entailment;
pub(crate) mod entities;
pub(crate) mod evidence;
mod framing;
pub(crate) mod hypothesis;
pub(crate) mod judgement;
pub(crate) mod page;
mod page_markdown;
pub(crate) mod proposal;
pub(crate) mod question;
pub(crate) mod rounds;
mod stances;
pub(crate) mod timeline;
pub(crate) mod verdict;
mod wording;
