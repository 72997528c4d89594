//! The words by which a draft is read.

use questline_messages::messages;

use crate::text::lexicon::WordList;

messages!(pub(super) mod lists = "drafts");

pub(super) static KIN: WordList = WordList::new(lists::KIN);
pub(super) static DEATH: WordList = WordList::new(lists::DEATH);
pub(super) static PRESENT: WordList = WordList::new(lists::PRESENT);
pub(super) static PLURAL: WordList = WordList::new(lists::PLURAL);
pub(super) static CONJUNCTION: WordList = WordList::new(lists::CONJUNCTION);
pub(super) static ASIDE: WordList = WordList::new(lists::ASIDE);
pub(super) static PRONOUN: WordList = WordList::new(lists::PRONOUN);
