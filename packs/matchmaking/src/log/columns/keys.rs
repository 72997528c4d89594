//! Compares names without their letter case, spaces and punctuation.

/// A name without its letter case, spaces and punctuation.
pub(crate) fn key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words of a name such as `top.isBye` or `won_by_forfeit`.
pub(crate) fn words(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphabetic());
        let mut pairs = rest.chars().zip(rest.char_indices().skip(1));
        let end = pairs.find(|&(last, (_, next))| {
            !next.is_alphabetic() || (last.is_lowercase() && next.is_uppercase())
        });
        let (word, after) = rest.split_at(end.map_or(rest.len(), |(_, (at, _))| at));
        rest = after;
        Some(word).filter(|word| !word.is_empty())
    })
}

/// The key of a short ASCII text, kept without allocating, since cells are compared by the million.
pub(crate) struct ShortKey {
    letters: [u8; 32],
    length: usize,
}

impl ShortKey {
    pub(crate) fn of(text: &str) -> Option<Self> {
        let mut key = Self { letters: [0; 32], length: 0 };
        for byte in text.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
            *key.letters.get_mut(key.length)? = byte.to_ascii_lowercase();
            key.length += 1;
        }
        Some(key)
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.letters[..self.length]
    }
}

/// Whether `key(text)` is one of `keys`, which are short and ASCII.
pub(crate) fn is_one_of(text: &str, keys: &[&str]) -> bool {
    ShortKey::of(text)
        .is_some_and(|key| keys.iter().any(|other| other.as_bytes() == key.as_bytes()))
}
