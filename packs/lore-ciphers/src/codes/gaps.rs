//! Tells the gaps between words from those between letters, however a code was typed.

/// How strongly a gap parts two signs. Any slash outranks any spaces, and spaces outrank a hyphen.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gap {
    has_slash: bool,
    has_space: bool,
    length: usize,
}

/// Each run of sign characters, with the gap after it. `None` when a gap holds a letter or a digit.
pub(super) fn runs(text: &str, is_sign: impl Fn(char) -> bool) -> Option<Vec<(&str, Gap)>> {
    let mut runs = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (run, after) = rest.split_at(rest.find(|c| !is_sign(c)).unwrap_or(rest.len()));
        let (gap, after) = after.split_at(after.find(&is_sign).unwrap_or(after.len()));
        if gap.contains(char::is_alphanumeric) {
            return None;
        }
        if !run.is_empty() {
            let has_slash = gap.contains(['/', '|', '\n']);
            let has_space = gap.contains(char::is_whitespace);
            runs.push((run, Gap { has_slash, has_space, length: gap.chars().count() }));
        }
        rest = after;
    }
    Some(runs)
}

/// Each sign by itself, with the gap after it. Inside a run, that gap is empty.
pub(super) fn signs(text: &str, is_sign: impl Fn(char) -> bool) -> Option<Vec<(char, Gap)>> {
    let mut signs = Vec::new();
    for (run, gap) in runs(text, is_sign)? {
        signs.extend(run.chars().map(|sign| (sign, Gap::default())));
        signs.last_mut()?.1 = gap;
    }
    Some(signs)
}

/// Joins letters. The narrowest gap is the one inside words, and any wider one becomes a space.
pub(super) fn joined(letters: &[(char, Gap)]) -> Option<String> {
    let (_, inner) = letters.split_last()?;
    let narrowest = inner.iter().map(|&(_, gap)| gap).min().unwrap_or_default();
    let mut text = String::new();
    for &(letter, gap) in letters {
        text.push(letter);
        if gap > narrowest {
            text.push(' ');
        }
    }
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    text.contains(char::is_alphabetic).then_some(text)
}
