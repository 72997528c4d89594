//! Compares names without their letter case, spaces and punctuation.

/// A name without its letter case, spaces and punctuation.
pub(crate) fn key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `key(text)` is one of `keys`, which are ASCII.
pub(crate) fn is_one_of(text: &str, keys: &[&str]) -> bool {
    let letters = text.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
    keys.iter().any(|key| letters.clone().map(|byte| byte.to_ascii_lowercase()).eq(key.bytes()))
}
