//! What the `compare` intent adds: systems, and each breakdown's best and worst group, side by side.

use questline_report::{Block, Cursor, Section};

use super::{Material, rating};
use crate::findings::{QUALITY, RATING};
use crate::labels;

/// A system, what it keeps for a player, and whom it can rate.
const SYSTEMS: [(&str, [&str; 2], [&str; 2]); 3] = [
    ("elo", ["a rating", "một điểm số"], ["two players", "hai người chơi"]),
    (
        "glicko2",
        ["a rating, its deviation and its volatility", "điểm, độ lệch và độ biến động"],
        ["two players", "hai người chơi"],
    ),
    (
        "weng_lin",
        ["a skill and its uncertainty", "trình độ và độ bất định"],
        ["any number of teams", "số đội bất kỳ"],
    ),
];

pub(super) fn write(material: &Material, section: &mut Section) {
    let (ratings, quality) = (material.analysis.at(RATING), material.analysis.at(QUALITY));
    if !ratings.has("") {
        return section.blocks.push(by_design(&material.analysis));
    }
    section.blocks.push(rating::systems_table(&ratings));
    let rows: Vec<_> = quality
        .each("breakdowns")
        .filter_map(|breakdown| {
            let share =
                |segment: &Cursor| segment.number("lopsided_share/value").unwrap_or_default();
            let order = |a: &Cursor, b: &Cursor| share(a).total_cmp(&share(b));
            let segments = || breakdown.each("segments/measured");
            let [best, worst] =
                [segments().min_by(order)?, segments().max_by(order)?].map(|segment| {
                    labels::line(labels::GROUPS, &segment, "group/kind")
                        + segment.show("— {lopsided_share:%}")
                });
            Some(vec![labels::line(labels::DIMENSIONS, &breakdown, "dimension"), best, worst])
        })
        .collect();
    let head = [
        ("By", "Theo"),
        ("Least lopsided", "Ít chênh lệch nhất"),
        ("Most lopsided", "Chênh lệch nhất"),
    ];
    section.blocks.extend((!rows.is_empty()).then(|| Block::Table(quality.table(&head, rows))));
}

fn by_design(analysis: &Cursor) -> Block {
    let rows = SYSTEMS.map(|(system, keeps, rates)| {
        vec![
            labels::of_name(labels::SYSTEMS, analysis, system),
            analysis.say(keeps[0], keeps[1]),
            analysis.say(rates[0], rates[1]),
            analysis.show("{?}"),
        ]
    });
    let head = [
        ("System", "Hệ thống"),
        ("Keeps for each player", "Lưu cho mỗi người"),
        ("Designed for", "Thiết kế cho"),
        ("Log loss on your game", "Log loss trên trò chơi của bạn"),
    ];
    Block::Table(analysis.table(&head, rows))
}
