//! One player's page.

use questline_messages::{Text, messages};
use questline_report::chart::Shape;
use questline_report::{
    Axis, Block, Cursor, Curve, Curves, Format, Heading, Line, Point, Section, at,
};

use super::charts;
use super::formats::{PERCENT, WHOLE};
use crate::abuse::{LosingRun, TradingPair};
use crate::player::{PlayerPage, Stretch};

messages! {
    pub(super) mod text = "player";
    page: PlayerPage,
    pair: TradingPair,
    run: LosingRun,
}

pub(super) const HEADING: Heading = Heading::new("player", text::HEADING);

pub(super) fn write(page: &Cursor<PlayerPage>, section: &mut Section) {
    let stretches = at!(page.stretches);
    let mut flags = vec![smurf_flag(page)];
    flags.extend(other_flags(page));
    section.blocks = vec![Block::Claim(summary(page)), Block::Claims(flags)];
    section.detail = vec![chart(&stretches), table(&stretches)];
}

pub(super) fn summary(page: &Cursor<PlayerPage>) -> Line {
    let mut line = page.say(text::page::SUMMARY);
    let ends = at!(page.first_skill).read().zip(at!(page.last_skill).read());
    if ends.is_some_and(|(first, last)| first.low <= last.high && last.low <= first.high) {
        line = line + page.say(text::NO_CLEAR_CHANGE);
    }
    line + page.say(text::page::OPPONENTS)
}

pub(super) fn smurf_flag(page: &Cursor<PlayerPage>) -> Line {
    page.say(if at!(page.is_flagged_smurf).read() == Some(true) {
        text::page::FLAGGED_SMURF
    } else if at!(page.smurf_probability).exists() {
        text::page::UNFLAGGED_NEWCOMER
    } else {
        text::page::NOT_JUDGED
    })
}

/// A line for each flag for win trading or deranking, or one that says that there is none.
pub(super) fn other_flags(page: &Cursor<PlayerPage>) -> Vec<Line> {
    let mut flags = Vec::new();
    flags.extend(at!(page.trading_pairs).each().map(|pair| pair.say(text::pair::FLAG)));
    flags.extend(at!(page.losing_runs).each().map(|run| run.say(text::run::FLAG)));
    if flags.is_empty() {
        flags.push(page.say(text::page::NO_STAGED_RESULTS));
    }
    flags
}

fn chart(stretches: &Cursor<Vec<Stretch>>) -> Block {
    let skill = stretches.each().filter_map(|own| Point::at(&at!(own.last_match), &at!(own.skill)));
    let opponents =
        stretches.each().filter_map(|own| Point::at(&at!(own.last_match), &at!(own.opponents)));
    let all = vec![
        Curve::new(stretches.say(text::SKILL), Shape::JOINED, skill),
        Curve::new(stretches.say(text::OPPONENTS), Shape::JOINED, opponents),
    ];
    let axis = |title: Text| Axis::new(title, WHOLE, stretches.language());
    let curves = Curves::new(axis(text::MATCH_NUMBER), axis(text::ELO), all);
    curves.titled(charts::PLAYER, stretches.say(text::TITLE), stretches.say(text::CAPTION))
}

fn table(stretches: &Cursor<Vec<Stretch>>) -> Block {
    let has_dates = stretches.each().any(|stretch| at!(stretch.played_at).exists());
    let has_ratings = stretches.each().any(|stretch| at!(stretch.logged_rating).exists());
    let mut head = vec![text::MATCH_NUMBER, text::MATCHES, text::WON, text::SKILL, text::OPPONENTS];
    if has_dates {
        head.insert(1, text::DATE);
    }
    if has_ratings {
        head.push(text::LOGGED_RATING);
    }
    let rows = stretches.each().map(|stretch| {
        let mut cells = vec![
            at!(stretch.last_match).plain(),
            at!(stretch.matches).plain(),
            at!(stretch.win_rate).show(PERCENT),
            at!(stretch.skill).show(WHOLE),
            at!(stretch.opponents).show(WHOLE),
        ];
        if has_dates {
            cells.insert(1, at!(stretch.played_at).show(Format::Date));
        }
        if has_ratings {
            cells.push(at!(stretch.logged_rating).show(WHOLE));
        }
        cells
    });
    Block::Folded(stretches.say(text::TABLE), stretches.table(&head, rows))
}
