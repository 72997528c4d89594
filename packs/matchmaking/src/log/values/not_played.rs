//! The marks of a match that was never played: remade, forfeited, walked over, annulled, or left with no winner.

use questline_input::table::Row;

use crate::log::columns::finder::Columns;
use crate::log::columns::keys::ShortKey;
use crate::log::columns::vocabulary::{NOT_PLAYED, STATUS};
use crate::log::drop_reason::DropReason::{self, Annulled, Forfeit, NoWinner, Remake, Walkover};
use crate::log::values::flags::flag;

/// Columns that say how a match ended.
const ENDINGS: &str = "status state matchstatus gamestatus victorystatus termination result outcome resulttype endreason \
    reason wintype winby method decision score scores scorescsv displayscore comment comments note notes remarks";

fn of_word(text: &str) -> Option<DropReason> {
    match ShortKey::of(text)?.as_bytes() {
        b"remake" | b"remade" | b"earlysurrender" | b"gameendedinearlysurrender" => Some(Remake),
        b"forfeit" | b"forfeited" | b"forfait" | b"ff" | b"fft" | b"doubleforfeit" | b"1f0f"
        | b"0f1f" | b"0f0f" => Some(Forfeit),
        b"walkover" | b"wo" | b"bye" | b"noshow" | b"nostart" | b"notplayed" | b"unplayed" => {
            Some(Walkover)
        }
        b"annulled" | b"cancelled" | b"canceled" | b"cancellation" | b"aborted" | b"void"
        | b"voided" | b"nocontest" => Some(Annulled),
        b"noresult" | b"nowinner" | b"postponed" | b"scheduled" | b"unfinished"
        | b"unterminated" => Some(NoWinner),
        _ => None,
    }
}

/// What a status says. One player may abandon a match that the others finish, so that word says nothing here.
fn of_status(text: &str) -> Option<DropReason> {
    match text {
        "+/-" | "-/+" | "-/-" | "+:-" | "-:+" | "-:-" | "+--" | "--+" | "+ - -" | "- - +"
        | "0--1" | "-1-0" => Some(Forfeit),
        _ if text.len() < 2 => None,
        // As in "won by forfeit" or "2-0 (w/o)". A "time forfeit" ends a game of chess that was played.
        _ if text.contains([' ', '_']) && text.len() <= 40 => of_word(text).or_else(|| {
            let mut words = text.split([' ', '_']);
            let is_on_time = words
                .clone()
                .any(|word| word.eq_ignore_ascii_case("time") || word.eq_ignore_ascii_case("no"));
            words
                .find_map(of_word)
                .filter(|reason| !is_on_time && matches!(reason, Forfeit | Walkover | Remake))
        }),
        _ => of_word(text),
    }
}

/// What stands in place of a result.
pub(crate) fn of_result(text: &str) -> Option<DropReason> {
    let is_open = || {
        ShortKey::of(text).is_some_and(|key| {
            matches!(key.as_bytes(), b"abandoned" | b"unknown" | b"tbd" | b"pending")
        })
    };
    of_status(text).or_else(|| (text == "*" || (text.len() > 2 && is_open())).then_some(NoWinner))
}

#[derive(Clone, Copy)]
enum Mark {
    /// Its words tell the reason.
    Status,
    /// Its name is the reason, and it is true or false.
    Flag(DropReason),
    /// The user or a preset named it: anything but false says that the match was not played.
    Stated,
}

/// The columns that can say that a row's match was not played.
#[derive(Clone)]
pub(crate) struct NotPlayedColumns(Vec<(usize, Mark)>);

impl NotPlayedColumns {
    pub(crate) fn find(columns: &mut Columns<'_>) -> Self {
        let stated = columns.candidates(&NOT_PLAYED);
        let status = columns.candidates(&STATUS);
        columns.record(NOT_PLAYED.name, stated.iter().copied());
        columns.record(STATUS.name, status.first().copied());
        let mut marks: Vec<_> = stated.iter().map(|&column| (column, Mark::Stated)).collect();
        if !columns.is_open(&NOT_PLAYED) {
            return Self(marks);
        }
        if !columns.is_open(&STATUS) {
            marks.extend(status.iter().map(|&column| (column, Mark::Status)));
        }
        for column in 0..columns.table.header.len() {
            for key in columns.keys_of(column) {
                let flagged = ["is", "was", "has", "wonby", "winby", "by", ""]
                    .iter()
                    .find_map(|start| of_word(key.strip_prefix(start)?));
                match flagged {
                    // Two letters are too few to go by, and a match that was `scheduled` may well have been played.
                    Some(reason) if key.len() > 2 && reason != NoWinner => {
                        marks.push((column, Mark::Flag(reason)))
                    }
                    _ if columns.is_open(&STATUS)
                        && ENDINGS.split_whitespace().any(|name| name == key) =>
                    {
                        marks.push((column, Mark::Status))
                    }
                    _ => continue,
                }
                break;
            }
        }
        Self(marks)
    }

    pub(crate) fn read(&self, row: Row<'_>) -> Option<DropReason> {
        self.0.iter().find_map(|&(column, mark)| {
            let text = row.value(column)?;
            match mark {
                // Among places `DQ` is only the last, so it counts here and not in place of a result.
                Mark::Status if matches!(text, "DQ" | "dq") => Some(Forfeit),
                Mark::Status => of_status(text),
                Mark::Flag(reason) => (flag(text) == Ok(true)).then_some(reason),
                Mark::Stated => {
                    (flag(text) != Ok(false)).then(|| of_result(text).unwrap_or(Annulled))
                }
            }
        })
    }
}
