//! A newcomer's first matches.

use questline_messages::{Text, messages};
use questline_report::chart::Shape;
use questline_report::{Axis, Block, Cursor, Curve, Curves, Point, at};

use super::charts;
use super::formats::{PERCENT, WHOLE};
use crate::estimate::Estimate;
use crate::quality::{NewcomerMatch, Newcomers};

messages! {
    mod text = "newcomers";
    figures: Newcomers,
}

pub(super) use text::HEADING;

pub(super) fn blocks(newcomers: &Cursor<Newcomers>) -> Vec<Block> {
    let language = newcomers.language();
    let by_account_age = at!(newcomers.by_account_age).read() == Some(true);
    let who = if by_account_age { text::BY_ACCOUNT_AGE } else { text::BY_FIRST_MATCH };
    let all = vec![
        curve(newcomers, text::WIN_RATE, |round| at!(round.win_rate)),
        curve(newcomers, text::LOPSIDED, |round| at!(round.lopsided_share)),
        curve(newcomers, text::STAY, |round| at!(round.stay)),
    ];
    let mut curves = Curves::new(
        Axis::new(text::MATCH_NUMBER, WHOLE, language),
        Axis { label: "", format: PERCENT },
        all,
    );
    curves.from_zero = true;
    vec![
        Block::Claim(newcomers.say(text::figures::SUMMARY)),
        Block::Remark(newcomers.say(who)),
        curves.titled(charts::NEWCOMERS, newcomers.say(text::TITLE), newcomers.say(text::CAPTION)),
        table(newcomers),
    ]
}

fn curve<'a>(
    newcomers: &Cursor<'a, Newcomers>,
    name: Text,
    share_of: fn(&Cursor<'a, NewcomerMatch>) -> Cursor<'a, Estimate>,
) -> Curve {
    let point = |round: Cursor<'a, NewcomerMatch>| Point::at(&at!(round.number), &share_of(&round));
    Curve::new(newcomers.say(name), Shape::JOINED, at!(newcomers.by_match).each().filter_map(point))
}

fn table(newcomers: &Cursor<Newcomers>) -> Block {
    let rows = at!(newcomers.by_match).each().map(|round| {
        vec![
            at!(round.number).plain(),
            at!(round.win_rate).show(PERCENT),
            at!(round.lopsided_share).show(PERCENT),
            at!(round.stay).show(PERCENT),
        ]
    });
    let head = [text::MATCH_NUMBER, text::WIN_RATE, text::LOPSIDED, text::STAY];
    Block::Folded(newcomers.say(text::TABLE), newcomers.table(&head, rows))
}
