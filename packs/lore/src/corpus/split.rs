//! Cuts long text into passages.

/// About two hundred words: short enough to quote, and to fit an embedding model's window.
pub(super) const MAX_PASSAGE_BYTES: usize = 1200;
/// A run without a space may be an encoded message, so it is kept whole for longer.
const MAX_UNBROKEN_BYTES: usize = 16 * MAX_PASSAGE_BYTES;

/// Slices of `text` of similar length, cut between paragraphs or sentences where possible.
pub(super) fn quotable(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (part, after) = rest.split_at(cut(rest));
        parts.push(part.trim_end());
        rest = after.trim_start();
    }
    parts
}

fn cut(text: &str) -> usize {
    if text.len() <= MAX_PASSAGE_BYTES {
        return text.len();
    }
    let even = text.len() / text.len().div_ceil(MAX_PASSAGE_BYTES);
    let window = &text[..text.floor_char_boundary(MAX_PASSAGE_BYTES)];
    let ends = window.char_indices().filter_map(|(at, c)| match c {
        '。' | '！' | '？' => Some(at + c.len_utf8()),
        _ => c.is_whitespace().then_some(at),
    });
    let strength = |at: usize| match &text[at..] {
        _ if at < even / 2 => 0,
        after if after.starts_with("\n\n") => 4,
        after
            if ends_sentence(&text[..at])
                && !after.trim_start().starts_with(char::is_lowercase) =>
        {
            3
        }
        after if after.starts_with('\n') => 2,
        _ => 1,
    };
    let best = ends.max_by_key(|&at| (strength(at), std::cmp::Reverse(at.abs_diff(even))));
    best.unwrap_or_else(|| {
        let window = &text[..text.floor_char_boundary(MAX_UNBROKEN_BYTES)];
        window.find(char::is_whitespace).unwrap_or(window.len())
    })
}

pub(super) fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end_matches(['"', '\'', '”', '’', '»', ')', ']']);
    let is_title = ["Mr.", "Mrs.", "Ms.", "Dr.", "St."].iter().any(|title| text.ends_with(title));
    text.ends_with(['.', '!', '?', '…', '。', '！', '？']) && !is_title
}

/// Turns byte offsets into line numbers.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub(super) fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    pub(super) fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }

    pub(super) fn span(&self, bytes: &std::ops::Range<usize>) -> LineSpan {
        LineSpan { first: self.at(bytes.start), last: self.at(bytes.end.max(bytes.start + 1) - 1) }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct LineSpan {
    pub(super) first: usize,
    pub(super) last: usize,
}

impl LineSpan {
    pub(super) fn one(line: usize) -> Self {
        Self { first: line, last: line }
    }
}

impl std::fmt::Display for LineSpan {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.first == self.last {
            write!(f, "line {}", self.first)
        } else {
            write!(f, "lines {}-{}", self.first, self.last)
        }
    }
}
