//! How a number is written in each language.

use chrono::DateTime;

use crate::codes::Language;

crate::messages!(mod text = "numbers");

/// How a figure is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Text as it is, and a number with the decimals that it needs, up to four.
    Plain,
    /// Sentences, which must be in the report's language.
    Prose,
    /// A number with this many decimals.
    Decimals(usize),
    /// The same, with its sign.
    Signed(usize),
    /// A whole number that is a label, such as a year or an hour, padded with zeros to this width.
    Digits(usize),
    /// A share from 0 to 1.
    Percent,
    /// A difference between shares, in signed percentage points.
    Points,
    /// Unix seconds.
    Date,
}

impl Format {
    /// As a wording spells it: nothing, `prose`, `.2`, `+.2`, `02`, `%`, `pp` or `date`.
    pub fn parse(code: &str) -> Option<Self> {
        Some(match code {
            "" => Self::Plain,
            "prose" => Self::Prose,
            "%" => Self::Percent,
            "pp" => Self::Points,
            "date" => Self::Date,
            _ if code.starts_with('0') => Self::Digits(code.parse().ok()?),
            _ => match code.split_once('.')? {
                ("", places) => Self::Decimals(places.parse().ok()?),
                ("+", places) => Self::Signed(places.parse().ok()?),
                _ => return None,
            },
        })
    }

    /// The number as this format and this language write it.
    pub fn number(self, number: f64, language: Language) -> String {
        match self {
            Self::Plain | Self::Prose => trimmed(number, 4, language),
            Self::Decimals(places) => grouped(number, places, language),
            Self::Signed(places) => signed(number, places, language),
            Self::Digits(width) => format!("{number:0width$.0}"),
            Self::Percent => trimmed(number * 100.0, 1, language) + "%",
            Self::Points => signed(number * 100.0, 1, language),
            Self::Date => DateTime::from_timestamp(number as i64, 0)
                .map_or_else(|| number.to_string(), |time| time.date_naive().to_string()),
        }
    }
}

fn trimmed(number: f64, places: usize, language: Language) -> String {
    let text = grouped(number, places, language);
    text.trim_end_matches('0').trim_end_matches(text::POINT.get(language)).to_owned()
}

fn signed(number: f64, places: usize, language: Language) -> String {
    let text = grouped(number, places, language);
    if number > 0.0 && !is_zero(&text) { format!("+{text}") } else { text }
}

fn is_zero(digits: &str) -> bool {
    !digits.bytes().any(|digit| matches!(digit, b'1'..=b'9'))
}

fn grouped(number: f64, places: usize, language: Language) -> String {
    let digits = format!("{:.places$}", number.abs());
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let mut written = String::from(if number < 0.0 && !is_zero(&digits) { "−" } else { "" });
    for (index, digit) in whole.chars().enumerate() {
        if index > 0 && (whole.len() - index) % 3 == 0 {
            written += text::THOUSANDS.get(language);
        }
        written.push(digit);
    }
    if !fraction.is_empty() {
        written += text::POINT.get(language);
    }
    written + fraction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_the_language() {
        let cases = [
            ("", 1_200_000.0, "1,200,000", "1.200.000"),
            ("", 0.0, "0", "0"),
            (".2", -1234.567, "−1,234.57", "−1.234,57"),
            ("+.1", -0.01, "0.0", "0,0"),
            ("04", 2025.0, "2025", "2025"),
            ("02", 7.0, "07", "07"),
            ("%", 0.2, "20%", "20%"),
            ("%", 0.1234, "12.3%", "12,3%"),
            ("pp", 0.031, "+3.1", "+3,1"),
            ("date", -86_400.0, "1969-12-31", "1969-12-31"),
        ];
        for (code, number, english, vietnamese) in cases {
            let format = Format::parse(code).unwrap();
            assert_eq!(format.number(number, Language::En), english);
            assert_eq!(format.number(number, Language::Vi), vietnamese);
        }
    }
}
