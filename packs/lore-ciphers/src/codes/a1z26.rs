//! Letters written as their places in the alphabet.

use std::collections::BTreeMap;

pub(crate) fn decode(text: &str) -> Option<String> {
    let text = text.trim();
    if text.contains(char::is_alphabetic) {
        return None;
    }
    let runs: Vec<&str> = runs(text).collect();
    let is_number = |run: &str| run.starts_with(|c: char| c.is_ascii_digit());
    // Padded to two digits, letters need no separator.
    let is_padded = runs.iter().any(|run| is_number(run) && run.len() > 2);
    let inner = runs.get(1..runs.len().saturating_sub(1)).unwrap_or_default();
    let separator = separator(inner.iter().copied().filter(|run| !is_number(run) && !is_padded));
    let mut plain = String::new();
    for (index, run) in runs.iter().enumerate() {
        if is_number(run) {
            let width = if is_padded { 2 } else { run.len() };
            for at in (0..run.len()).step_by(width) {
                plain.push(match run.get(at..at + width)?.parse::<u8>().ok()? {
                    0 => ' ',
                    place @ 1..=26 => char::from(b'A' + place - 1),
                    _ => return None,
                });
            }
        } else if Some(*run) != separator || index + 1 == runs.len() {
            let is_spacing = run.chars().all(|c| c.is_whitespace() || "/|-".contains(c));
            plain.push_str(if is_spacing { " " } else { run });
        }
    }
    plain.contains(char::is_alphabetic).then_some(plain)
}

/// Runs of digits, and the runs between them.
fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let in_digits = text.chars().next()?.is_ascii_digit();
        let end = text.find(|c: char| c.is_ascii_digit() != in_digits).unwrap_or(text.len());
        let (run, rest) = text.split_at(end);
        text = rest;
        Some(run)
    })
}

/// What parts the letters of a word: the commonest gap, or a hyphen on a tie.
fn separator<'a>(gaps: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut uses = BTreeMap::new();
    gaps.for_each(|gap| *uses.entry(gap).or_insert(0) += 1);
    uses.into_iter().max_by_key(|&(gap, uses)| (uses, gap == "-")).map(|(gap, _)| gap)
}
