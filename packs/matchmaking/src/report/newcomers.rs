//! A newcomer's first matches.

use questline_messages::{Text, messages};
use questline_report::{Axis, Block, Cursor, Plot, Series, SeriesStyle, at};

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
    let plot = Plot {
        caption: newcomers.say(text::CAPTION),
        x: Axis { label: text::MATCH_NUMBER.get(language), format: WHOLE },
        y: Axis { label: text::SHARE.get(language), format: PERCENT },
        diagonal: false,
        series: vec![
            series(newcomers, text::WIN_RATE, |round| at!(round.win_rate)),
            series(newcomers, text::LOPSIDED, |round| at!(round.lopsided_share)),
            series(newcomers, text::STAY, |round| at!(round.stay)),
        ],
    };
    vec![
        Block::Claim(newcomers.say(text::figures::SUMMARY)),
        Block::Remark(newcomers.say(who)),
        Block::Plot(plot),
    ]
}

fn series<'a>(
    newcomers: &Cursor<'a, Newcomers>,
    name: Text,
    share_of: fn(&Cursor<'a, NewcomerMatch>) -> Cursor<'a, Estimate>,
) -> Series {
    let mut points = Vec::new();
    for round in at!(newcomers.by_match).each() {
        let share = share_of(&round);
        if share.exists() {
            points.push((at!(round.number).figure(WHOLE), at!(share.value).figure(PERCENT)));
        }
    }
    Series { name: newcomers.say(name), style: SeriesStyle::Joined, points }
}
