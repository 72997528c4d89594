//! From a question and a collection to evidence, hypotheses and verdicts. Nothing here knows of steps or JSON.

mod chain;
pub(crate) mod ciphers;
pub(crate) mod claim;
mod clause;
mod cues;
pub(crate) mod dossier;
mod entailment;
pub(crate) mod entities;
pub(crate) mod evidence;
mod excerpts;
pub(crate) mod framing;
pub(crate) mod hypothesis;
pub(crate) mod judgement;
pub(crate) mod proposal;
pub(crate) mod question;
pub(crate) mod reader;
mod retraction;
pub(crate) mod rivals;
pub(crate) mod rounds;
pub(crate) mod short_answer;
mod speech;
pub(crate) mod stances;
pub(crate) mod timeline;
pub(crate) mod trail;
pub(crate) mod verdict;
mod wording;
