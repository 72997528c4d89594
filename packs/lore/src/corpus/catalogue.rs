//! The readers' wording in each language.

questline_messages::messages!(pub(super) mod words = "corpus");
