//! Text that its author struck out. It stays in its passage, in brackets that say so.

use super::error::MAX_NESTING;
use crate::text::STRUCK_OUT;

// Unicode keeps these characters for a program's own use.
/// A reader puts this before struck-out text.
pub(super) const OPEN: &str = "\u{fdd0}";
/// A reader puts this after it.
pub(super) const CLOSE: &str = "\u{fdd1}";

/// A regex replacement that strikes out the first group.
pub(super) const FIRST_GROUP: &str = "\u{fdd0}${1}\u{fdd1}";

/// Follows the marks through a run of texts, since one stroke may cover several.
#[derive(Default)]
pub(super) struct Strokes {
    depth: usize,
}

impl Strokes {
    /// The text, with the strokes that earlier texts left open opened again.
    pub(super) fn carry_into(&mut self, text: &str) -> String {
        let carried = OPEN.repeat(self.depth.min(MAX_NESTING)) + text;
        self.spell_out(text);
        carried
    }

    pub(super) fn spell_out(&mut self, text: &str) -> String {
        if self.depth == 0 && !text.contains(OPEN) && !text.contains(CLOSE) {
            return text.to_owned();
        }
        let mut written = String::new();
        let mut struck = String::new();
        for letter in text.chars() {
            if OPEN.starts_with(letter) {
                self.depth += 1;
            } else if CLOSE.starts_with(letter) {
                self.depth = self.depth.saturating_sub(1);
            } else if self.depth > 0 {
                struck.push(letter);
            } else {
                written += &bracketed(&std::mem::take(&mut struck));
                written.push(letter);
            }
        }
        written + &bracketed(&struck)
    }
}

/// A bracket inside would seem to end the stroke, so it becomes a parenthesis.
fn bracketed(struck: &str) -> String {
    let words = struck.trim();
    if words.is_empty() {
        return struck.to_owned();
    }
    let before = &struck[..struck.len() - struck.trim_start().len()];
    let after = &struck[struck.trim_end().len()..];
    format!("{before}{STRUCK_OUT}{}]{after}", words.replace('[', "(").replace(']', ")"))
}
