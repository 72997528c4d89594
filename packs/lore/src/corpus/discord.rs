//! Discord's Markdown.

use std::sync::LazyLock;

use super::markup::Rewrites;
use super::struck;
use crate::text::SLOT;

static MARKUP: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (r"(?s)~~(.+?)~~", struck::FIRST_GROUP),
        // Mentions and times, which the reader's client fills in.
        (r"<(?:@[!&]?|#|t:)\d+(?::\w)?>", SLOT),
        (r"<a?:\w+:\d+>|\B:[a-z_][a-z0-9_]+:\B", ""),
        (r"\[([^\[\]]*)\]\(<?https?://[^()]*\)", "$1"),
        (r"(?m)^(?:-#|#{1,3}|>{1,3}) +", ""),
        (r"\*\*|__|\|\||```(?:\w+\n)?|`", ""),
        (r"\B\*([^*\s](?:[^*]*[^*\s])?)\*\B", "$1"),
        (r"\b_([^_]+)_\b", "$1"),
        (r"\\([[:punct:]])", "$1"),
    ])
});

/// A message as its readers see it.
pub(super) fn strip(message: &str) -> String {
    MARKUP.apply(message).trim().to_owned()
}
