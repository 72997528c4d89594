//! Keeps users' text from running as a formula when a CSV file is opened in a spreadsheet.

use std::borrow::Cow;

/// Puts an apostrophe before text that a spreadsheet would evaluate. A plain number, such as the id `-42`, is kept.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number = || {
        let digits = text.strip_prefix('-').unwrap_or_default();
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    if is_formula && !is_number() { format!("'{text}").into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_formulas_are_changed() {
        for formula in ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\tx", "-"] {
            assert_eq!(text_cell(formula), format!("'{formula}"));
        }
        for text in ["", "Ánh", "a=b", "-42", "7"] {
            assert_eq!(text_cell(text), text);
        }
    }
}
