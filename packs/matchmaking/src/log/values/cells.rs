//! Numbers, results, flags and ids, as people write them.

use crate::log::columns::finder::Columns;
use crate::log::columns::keys::is_one_of;
use crate::log::summary::Format;
use crate::log::values::flags::flag;
use crate::log::values::not_played;

pub(crate) const WIN: f32 = 1.0;
pub(crate) const DRAW: f32 = 0.5;
pub(crate) const LOSS: f32 = 0.0;

/// Reads numbers with either decimal mark. Only those such as `1,500` depend on the rest of the file.
#[derive(Clone, Copy)]
pub(crate) struct Numbers {
    decimal_mark: Option<char>,
    last_place: Option<f32>,
}

impl Numbers {
    pub(crate) fn for_file(columns: &Columns<'_>) -> Self {
        let table = columns.table;
        let cells = || table.sample().flat_map(|row| row.cells.iter().map(str::trim));
        let shows = |mark| {
            cells()
                .any(|cell| decimal_mark_of(cell) == Some(mark) && with_mark(cell, mark).is_some())
        };
        let decimal_mark =
            columns.options.decimal_mark.or_else(|| match (table.format, shows('.'), shows(',')) {
                (
                    Format::Json
                    | Format::Parquet
                    | Format::Workbook
                    | Format::Sqlite
                    | Format::Pgn,
                    ..,
                )
                | (_, true, false) => Some('.'),
                (_, false, true) => Some(','),
                (Format::Csv, ..) => Some('.'),
                (Format::SemicolonCsv, ..) => {
                    (!cells().any(|cell| is_ambiguous(cell) && cell.contains('.'))).then_some(',')
                }
                _ => (!cells().any(|cell| is_ambiguous(cell) && cell.contains(','))).then_some('.'),
            });
        Self { decimal_mark, last_place: columns.options.last_place }
    }

    pub(crate) fn parse(self, text: &str) -> Result<f32, &'static str> {
        if let Ok(whole) = text.parse::<i32>() {
            return Ok(whole as f32);
        }
        let mark = match is_ambiguous(text) {
            true => self.decimal_mark.ok_or(
                "may have decimals or thousands; pass --map decimal=point or decimal=comma",
            )?,
            false => decimal_mark_of(text).unwrap_or(
                if text.contains('.') && !text.contains(['e', 'E']) { ',' } else { '.' },
            ),
        };
        with_mark(text, mark)
            .map(|number| number as f32)
            .filter(|number| number.is_finite())
            .ok_or("is not a number")
    }

    /// A length of time: a number, perhaps with an `s`, or `1:30` or `0:01:30`.
    pub(crate) fn duration(self, text: &str) -> Result<f32, &'static str> {
        let mut parts = text.trim_end_matches(['s', ' ']).split(':');
        parts.try_fold(0.0, |total, part| Ok(total * 60.0 + self.parse(part)?))
    }

    /// What a result is worth to its side: a word such as `win`, or a number.
    pub(crate) fn points(self, text: &str) -> Result<f32, &'static str> {
        if text.starts_with(|first: char| first.is_ascii_digit()) && !text.contains(['/', 'm']) {
            return self.parse(text);
        }
        result_word(text).or_else(|| chess_ending(text)).map_or_else(
            || self.parse(text).or(Err("is not a result such as win, loss, draw, 1 or 0")),
            Ok,
        )
    }

    /// A finishing place. Those who did not finish share the last.
    pub(crate) fn place(self, text: &str) -> Result<f32, &'static str> {
        let ordinal = |_| {
            let digits = text.trim_start_matches(['#', '=', 'T']).trim_end_matches(['.', '=']);
            let suffix = digits.trim_start_matches(|digit: char| digit.is_ascii_digit());
            match digits[..digits.len() - suffix.len()].parse::<f32>() {
                Ok(place) if suffix.is_empty() || is_one_of(suffix, &["st", "nd", "rd", "th"]) => {
                    Ok(place)
                }
                _ if is_one_of(text, &["dnf", "dns", "dsq", "dq", "ret", "nc"]) => Ok(f32::MAX),
                _ => Err("is not a finishing place such as 1 or 2"),
            }
        };
        let place = self.parse(text).or_else(ordinal)?;
        Ok(if Some(place) == self.last_place { f32::MAX } else { place })
    }
}

pub(crate) fn is_number(text: &str) -> bool {
    with_mark(text, '.').or_else(|| with_mark(text, ',')).is_some()
}

/// One mark, three digits after it, and one to three before.
fn is_ambiguous(text: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '+']).split_once(['.', ',']).is_some_and(|(before, after)| {
        after.len() == 3
            && (1..=3).contains(&before.len())
            && !before.starts_with('0')
            && digits(before)
            && digits(after)
    })
}

/// The last mark in a number, if it can only be a decimal mark.
fn decimal_mark_of(text: &str) -> Option<char> {
    let mark = text.chars().rfind(|letter| matches!(letter, '.' | ','))?;
    (text.matches(mark).count() == 1 && !is_ambiguous(text)).then_some(mark)
}

pub(crate) fn with_mark(text: &str, decimal_mark: char) -> Option<f64> {
    if decimal_mark == '.'
        && let Ok(number) = text.parse::<f64>()
    {
        return number.is_finite().then_some(number);
    }
    let is_grouping = |letter: char| {
        letter != decimal_mark
            && (matches!(letter, '.' | ',' | '\'' | '’') || letter.is_whitespace())
    };
    let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
    if !whole.split(is_grouping).skip(1).all(|group| group.len() == 3) {
        return None;
    }
    let mut plain: String = whole.split(is_grouping).collect();
    plain.push('.');
    plain.push_str(fraction);
    plain.replacen('−', "-", 1).parse().ok()
}

pub(crate) fn is_draw_word(text: &str) -> bool {
    let is_half = |text: &str| matches!(text.trim(), "½" | "1/2" | "0.5" | "0,5");
    text == "="
        || text.split(['-', '–', ':']).all(is_half)
        || is_one_of(text, &["draw", "d", "drawn", "tie", "tied", "x", "stalemate", "tiebothbad"])
}

/// Whether a result says that the match has none.
pub(crate) fn is_void_word(text: &str) -> bool {
    not_played::of_result(text).is_some()
}

pub(crate) fn result_word(text: &str) -> Option<f32> {
    if is_one_of(text, &["win", "w", "won", "winner", "victory"]) {
        Some(WIN)
    } else if is_one_of(text, &["loss", "l", "lose", "lost", "loser", "defeat", "fail"]) {
        Some(LOSS)
    } else if is_draw_word(text) {
        Some(DRAW)
    } else {
        flag(text).ok().map(|won| if won { WIN } else { LOSS })
    }
}

/// How a game of chess ended for one player. Of a whole match, these words do not say who won.
fn chess_ending(text: &str) -> Option<f32> {
    let draws = ["agreed", "repetition", "insufficient", "50move", "timevsinsufficient"];
    let is_loss = is_one_of(text, &["checkmated", "resigned", "timeout"]);
    is_loss.then_some(LOSS).or_else(|| is_one_of(text, &draws).then_some(DRAW))
}

/// An id, without the `.0` that it gains in a column of floats.
pub(crate) fn id(text: &str) -> Result<&str, &'static str> {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    match text.as_bytes() {
        [.., b'.', b'0'] if digits(&text[..text.len() - 2]) => Ok(&text[..text.len() - 2]),
        [b'1'..=b'9', b'.' | b',', .., b'E' | b'e', b'+', _, _] if is_number(text) => Err(
            "is an id that a spreadsheet has rounded, so different ids look alike; export the column as text",
        ),
        _ => Ok(text),
    }
}
