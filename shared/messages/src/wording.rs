//! The parts of a wording.

/// Stands wherever the input gives no figure. Scripts look for it, so it is the same in every language.
pub const DATA_UNAVAILABLE: &str = "DATA UNAVAILABLE";

/// A stretch of a wording.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece<'a> {
    /// What stands outside braces.
    Words(&'a str),
    /// `{=text}`.
    Term(&'a str),
    /// `{?}`.
    Unavailable,
    /// `{path}` or `{path:format}`.
    Slot {
        /// Field names and list positions, joined by slashes.
        path: &'a str,
        /// The code of a [`Format`](crate::Format).
        format: &'a str,
    },
}

/// Splits a wording at its braces.
pub fn pieces(wording: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut rest = wording;
    while let Some((words, after)) = rest.split_once('{')
        && let Some((braced, after)) = after.split_once('}')
    {
        pieces.push(Piece::Words(words));
        pieces.push(braced_piece(braced));
        rest = after;
    }
    pieces.push(Piece::Words(rest));
    pieces.retain(|piece| *piece != Piece::Words(""));
    pieces
}

fn braced_piece(braced: &str) -> Piece<'_> {
    if let Some(term) = braced.strip_prefix('=') {
        return Piece::Term(term);
    }
    if braced == "?" {
        return Piece::Unavailable;
    }
    let (path, format) = braced.split_once(':').unwrap_or((braced, ""));
    Piece::Slot { path, format }
}
