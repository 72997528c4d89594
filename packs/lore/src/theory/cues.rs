//! The words that show how a sentence is meant.

use questline_messages::messages;

use crate::text::lexicon::WordList;

messages!(pub(super) mod lists = "stances");

pub(super) static HEDGE: WordList = WordList::new(lists::HEDGE);
pub(super) static REFUTATION: WordList = WordList::new(lists::REFUTATION);
pub(super) static UNSOUND: WordList = WordList::new(lists::UNSOUND);
pub(super) static PARTIAL: WordList = WordList::new(lists::PARTIAL);
pub(super) static PRONOUN: WordList = WordList::new(lists::PRONOUN);
pub(super) static LINK: WordList = WordList::new(lists::LINK);
pub(super) static OPINION: WordList = WordList::new(lists::OPINION);
pub(super) static FILLER: WordList = WordList::new(lists::FILLER);
pub(super) static AFTER_NEGATION: WordList = WordList::new(lists::AFTER_NEGATION);
pub(super) static MISTAKE: WordList = WordList::new(lists::MISTAKE);
pub(super) static TITLE: WordList = WordList::new(lists::TITLE);
pub(super) static FIRST_PERSON: WordList = WordList::new(lists::FIRST_PERSON);
pub(super) static EMPHASIS: WordList = WordList::new(lists::EMPHASIS);
pub(super) static NUMBER: WordList = WordList::new(lists::NUMBER);
pub(super) static RELATIVE: WordList = WordList::new(lists::RELATIVE);
