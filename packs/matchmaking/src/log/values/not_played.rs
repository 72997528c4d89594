//! The marks of a match that was never played: remade, forfeited, walked over, annulled, or left with no winner.

use foldhash::HashSet;
use questline_input::table::Row;

use crate::log::columns::finder::{Columns, shorten};
use crate::log::columns::keys::{ShortKey, is_one_of, words};
use crate::log::columns::side_names::{self, Role};
use crate::log::columns::vocabulary::{HERO, MAP, MODE, NOT_PLAYED, PLAYER, STATUS, TEAM};
use crate::log::drop_reason::DropReason::{self, Annulled, Forfeit, NoWinner, Remake, Walkover};
use crate::log::values::cells;
use crate::log::values::flags::flag;
use crate::log::warning::Warning;

/// Columns that say how a match ended.
const ENDINGS: &str = "status state matchstatus gamestatus matchstate gamestate victorystatus termination result outcome \
    resulttype endreason reason wintype winby method decision score scores scorescsv displayscore comment comments note \
    notes remarks";
/// Columns that are false for a match that does not count.
const COMPLETIONS: [&str; 6] = ["complete", "completed", "finished", "played", "valid", "counted"];
/// A column with more labels than this holds names, and not the ways in which a match can end.
const MAX_ENDINGS: usize = 12;
/// A longer text is a note, in which such words may mean anything.
const MAX_MARK_BYTES: usize = 40;

fn of_word(text: &str) -> Option<DropReason> {
    match ShortKey::of(text)?.as_bytes() {
        b"remake" | b"remade" | b"earlysurrender" | b"gameendedinearlysurrender" => Some(Remake),
        b"forfeit" | b"forfeited" | b"forfait" | b"ff" | b"fft" | b"doubleforfeit"
        | b"defaulted" | b"bydefault" | b"1f0f" | b"0f1f" | b"0f0f" | b"1f0" | b"0f1" | b"10f"
        | b"01f" => Some(Forfeit),
        b"walkover" | b"wo" | b"bye" | b"noshow" | b"nostart" | b"notplayed" | b"unplayed" => {
            Some(Walkover)
        }
        b"annulled" | b"cancelled" | b"canceled" | b"cancellation" | b"aborted" | b"void"
        | b"voided" | b"nocontest" | b"invalidated" | b"notscored" => Some(Annulled),
        b"noresult" | b"nowinner" | b"postponed" | b"scheduled" | b"unfinished"
        | b"unterminated" | b"inprogress" | b"ongoing" | b"notstarted" => Some(NoWinner),
        _ => None,
    }
}

/// Among places these words only mean the last, so they count in a status or a flag and not in place of a result.
fn of_disqualification(text: &str) -> Option<DropReason> {
    is_one_of(text, &["dq", "def", "disqualified", "disqualification"]).then_some(Forfeit)
}

/// Signs in place of a score: chess's `+/-` and `- +`, and a bracket's `0 - -1`.
fn is_forfeit_score(text: &str) -> bool {
    let signs: String = text.chars().filter(|sign| *sign != ' ').take(8).collect();
    let forfeits = ["+/-", "-/+", "-/-", "+:-", "-:+", "-:-", "+--", "--+", "+-", "-+"];
    forfeits.contains(&signs.as_str()) || matches!(signs.as_str(), "0--1" | "-1-0")
}

/// As in "won by forfeit" or "2-0 (w/o)". A "time forfeit" ends a game of chess that was played.
fn of_phrase(words: &[&str]) -> Option<DropReason> {
    let pairs = words.windows(2).filter_map(|pair| of_word(&pair.concat()));
    let is_on_time = words.iter().any(|word| is_one_of(word, &["time"]));
    let is_denied = |at: usize| {
        let mut before = words[..at].iter().rev().take(2);
        is_on_time || before.any(|word| is_one_of(word, &["no", "not"]))
    };
    let alone = (0..words.len()).filter(|&at| !is_denied(at)).filter_map(|at| of_word(words[at]));
    pairs.chain(alone).find(|reason| matches!(reason, Forfeit | Walkover | Remake))
}

/// What a text says wherever it stands.
fn of_text(text: &str) -> Option<DropReason> {
    // Results are read by the million, so the usual ones are passed over first.
    if text.len() < 2 || text.len() > MAX_MARK_BYTES {
        return None;
    }
    if text.contains(['+', '-']) && is_forfeit_score(text) {
        return Some(Forfeit);
    }
    let in_phrase = || of_phrase(&text.split([' ', '_']).collect::<Vec<_>>());
    of_word(text).or_else(|| text.contains([' ', '_']).then(in_phrase)?)
}

/// What a column that says how matches ended says of one. Its words may run together, as in `OpponentNoShow`.
fn of_status(text: &str) -> Option<DropReason> {
    let alone = || match ShortKey::of(text)?.as_bytes() {
        b"awarded" | b"awd" | b"default" => Some(Forfeit),
        b"invalid" => Some(Annulled),
        b"abandoned" | b"incomplete" => Some(NoWinner),
        _ => of_disqualification(text),
    };
    let runs_together = text.len() <= MAX_MARK_BYTES && words(text).nth(1).is_some();
    let in_phrase = || of_phrase(&words(text).collect::<Vec<_>>());
    of_text(text).or_else(alone).or_else(|| runs_together.then(in_phrase)?)
}

/// What stands in place of a result.
pub(crate) fn of_result(text: &str) -> Option<DropReason> {
    let is_open = || is_one_of(text, &["abandoned", "unknown", "tbd", "pending"]);
    of_text(text).or_else(|| (text == "*" || (text.len() > 2 && is_open())).then_some(NoWinner))
}

#[derive(Clone, Copy)]
enum Mark {
    /// Its words tell the reason.
    Status,
    /// Its name is the reason, and it is true or false.
    Flag(DropReason),
    /// It is false for a match that was not finished.
    Completion,
    /// A side's score, in which brackets write -1 for a disqualification. This is the other side's.
    ScoreAgainst(usize),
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
            let mark = by_name(columns, column).or_else(|| by_values(columns, column));
            marks.extend(mark.map(|mark| (column, mark)));
        }
        marks.extend(disqualifying_scores(columns));
        if let Some(warning) = status.first().and_then(|&column| unknown_status(columns, column)) {
            columns.warn(warning);
        }
        Self(marks)
    }

    pub(crate) fn read(&self, row: Row<'_>) -> Option<DropReason> {
        self.0.iter().find_map(|&(column, mark)| {
            let text = row.value(column)?;
            match mark {
                Mark::Status => of_status(text),
                Mark::Flag(reason) => (flag(text) == Ok(true)).then_some(reason),
                Mark::Completion => (flag(text) == Ok(false)).then_some(NoWinner),
                Mark::ScoreAgainst(other) => {
                    (text == "-1" && row.cell(other) != "-1").then_some(Forfeit)
                }
                Mark::Stated => {
                    (flag(text) != Ok(false)).then(|| of_result(text).unwrap_or(Annulled))
                }
            }
        })
    }
}

/// Where nearly all matches end one way, a rare status that we do not know may mean that one was not played.
fn unknown_status(columns: &Columns<'_>, column: usize) -> Option<Warning> {
    let values = columns.table.sample_values(column);
    let mut unknown = values.filter(|text| of_status(text).is_none() && !cells::is_draw_word(text));
    let count = |label: &str| unknown.clone().filter(|text| *text == label).count();
    let usual = unknown.clone().take(MAX_ENDINGS).max_by_key(|label| count(label))?;
    if 5 * count(usual) < 4 * unknown.clone().count() {
        return None;
    }
    let rare = unknown.find(|text| *text != usual)?;
    Some(Warning::UnknownStatus { column: shorten(columns.name(column)), value: shorten(rare) })
}

/// For a column whose name leaves no doubt.
fn by_name(columns: &Columns<'_>, column: usize) -> Option<Mark> {
    let starts = ["is", "was", "has", "wonby", "winby", "by", ""];
    columns.keys_of(column).iter().find_map(|key| {
        match starts.iter().find_map(|start| of_word(key.strip_prefix(start)?)) {
            // Two letters are too few to go by, and a match that was `scheduled` may well have been played.
            Some(reason) if key.len() > 2 && reason != NoWinner => Some(Mark::Flag(reason)),
            _ => {
                let is_ending = ENDINGS.split_whitespace().any(|name| name == key);
                (is_ending && columns.is_open(&STATUS)).then_some(Mark::Status)
            }
        }
    })
}

/// For a column whose name only hints, or says nothing. Most of its matches must have been played.
fn by_values(columns: &Columns<'_>, column: usize) -> Option<Mark> {
    let values = columns.table.sample_values(column);
    let is_rare = |is_mark: &dyn Fn(&str) -> bool| {
        2 * values.clone().filter(|text| is_mark(text)).count() < columns.table.sample().count()
    };
    let name: Vec<_> = words(columns.name(column)).collect();
    let last = *name.last()?;
    if let [.., event, "at" | "At"] = name[..]
        && of_word(event) == Some(Annulled)
    {
        return is_rare(&|_| true).then_some(Mark::Stated);
    }
    let says_more = |text: &str| of_status(text).is_some();
    if columns.mostly(column, |text| flag(text).is_ok()) && !values.clone().any(says_more) {
        let flagged =
            of_word(last).filter(|_| last.len() > 2).or_else(|| of_disqualification(last));
        if let Some(reason) = flagged.filter(|reason| *reason != NoWinner && last != "def") {
            return is_rare(&|text| flag(text) == Ok(true)).then_some(Mark::Flag(reason));
        }
        let owner = name.iter().rev().nth(1).copied().unwrap_or("is");
        let is_completion = is_one_of(last, &COMPLETIONS)
            && is_one_of(owner, &["is", "was", "has", "match", "game", "info"]);
        let is_borne_out = is_completion && is_rare(&|text| flag(text) == Ok(false));
        return is_borne_out.then_some(Mark::Completion);
    }
    let is_mark = |text: &str| {
        // Beside `ATK`, `DEF` is no disqualification, and `FF` may be a colour.
        let is_spelled_out = text.len() > 3 && text.contains(char::is_alphabetic);
        // Any setting may have its `default`.
        is_spelled_out
            && !is_one_of(text, &["default"])
            && matches!(of_status(text), Some(Remake | Forfeit | Walkover))
    };
    let labels: HashSet<_> = values.clone().collect();
    let is_ending = labels.len() <= MAX_ENDINGS && labels.into_iter().any(is_mark);
    let is_status = is_ending && columns.is_open(&STATUS) && !holds_names(columns, column);
    (is_status && is_rare(&is_mark)).then_some(Mark::Status)
}

/// A player, a team or a map may be called anything.
fn holds_names(columns: &Columns<'_>, column: usize) -> bool {
    let fits = [&PLAYER, &TEAM, &MAP, &HERO, &MODE].map(|field| field.fit(columns.keys_of(column)));
    columns.is_used(column)
        || fits.iter().any(Option::is_some)
        || side_names::any_side(columns.name(column)).is_some()
}

/// The two sides' scores, if -1 is rare in them and nothing is lower.
fn disqualifying_scores(columns: &Columns<'_>) -> Vec<(usize, Mark)> {
    let is_score = |&column: &usize| {
        side_names::any_side(columns.name(column)).is_some_and(|part| part.role == Role::Score)
    };
    let scores: Vec<_> = (0..columns.table.header.len()).filter(is_score).collect();
    let [a, b] = scores[..] else { return Vec::new() };
    let values = columns.table.sample_values(a).chain(columns.table.sample_values(b));
    let negative: Vec<_> = values.clone().filter(|text| text.starts_with('-')).collect();
    if negative.iter().any(|text| *text != "-1") || 8 * negative.len() > values.count() {
        return Vec::new();
    }
    vec![(a, Mark::ScoreAgainst(b)), (b, Mark::ScoreAgainst(a))]
}
