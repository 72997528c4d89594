//! What a batch's index calls each key figure.

use questline_messages::{Text, messages};

messages!(mod text = "headlines");

pub(crate) const PASSAGES: (&str, Text) = ("passages", text::PASSAGES);
pub(crate) const CONFLICTS: (&str, Text) = ("conflicts", text::CONFLICTS);

pub(super) const LABELS: &[(&str, Text)] = &[
    ("canon_for", text::CANON_FOR),
    ("canon_against", text::CANON_AGAINST),
    ("evidence_items", text::EVIDENCE_ITEMS),
    ("ciphers_solved", text::CIPHERS_SOLVED),
    PASSAGES,
    CONFLICTS,
];
