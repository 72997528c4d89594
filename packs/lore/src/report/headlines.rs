//! What a batch's index calls each key figure.

use questline_messages::{Text, messages};

messages!(mod text = "headlines");

pub(super) const LABELS: &[(&str, Text)] = &[
    ("canon_for", text::CANON_FOR),
    ("canon_against", text::CANON_AGAINST),
    ("evidence_items", text::EVIDENCE_ITEMS),
    ("ciphers_solved", text::CIPHERS_SOLVED),
    ("passages", text::PASSAGES),
    ("conflicts", text::CONFLICTS),
];
