//! String tables that have a syntax of their own: each entry is a key and a text.

pub(super) mod bethesda;
pub(super) mod entries;
pub(super) mod fluent;
pub(super) mod key_value;
pub(super) mod paradox;
pub(super) mod quoted;
