//! How many values a piece of JSON holds. Once parsed, each takes up to 500 bytes, however short its text.

/// The most values in one record that is parsed whole.
pub const MAX_RECORD_VALUES: u64 = 2_000_000;

/// The values inside the lists and objects of `json`, or more: it counts commas and opening brackets, in strings too.
pub fn count_values(json: &[u8]) -> u64 {
    json.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() as u64
}
