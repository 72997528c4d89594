//! The section on match quality.

use questline_report::{Block, Cursor, Format, Line, Row, Section, Table};

use super::measured_or_why;
use crate::labels;

pub(super) fn write(quality: &Cursor, section: &mut Section) {
    section.blocks.push(Block::Claim(quality.say(
        "Of all {overall/matches} matches, {overall/lopsided_share:%} had a favourite above {lopsided_above:%}. Mean quality was {overall/quality:.2}, where one is an even match and zero a foregone one. Allowing for what the model did not yet know of the players, {overall/possibly_lopsided_share/value:%} may have been lopsided.",
        "Trong toàn bộ {overall/matches} trận, {overall/lopsided_share:%} có bên mạnh hơn với cơ hội thắng trên {lopsided_above:%}. Chất lượng trung bình là {overall/quality:.2}, với một là ngang sức và không là đã ngã ngũ. Tính cả phần mô hình chưa biết về người chơi, có thể có {overall/possibly_lopsided_share/value:%} số trận chênh lệch.",
    )));
    section.blocks.push(Block::Claims(effects(quality)));
    let mut unsupported = Vec::new();
    for breakdown in quality.each("breakdowns") {
        let name = labels::line(labels::DIMENSIONS, &breakdown, "dimension");
        if breakdown.has("segments/measured") {
            section.detail.push(Block::Table(segments_table(&breakdown, name)));
        } else {
            let why = labels::line(labels::UNSUPPORTED, &breakdown, "segments/unsupported");
            unsupported.push(name + Line::term("—") + why);
        }
    }
    if !unsupported.is_empty() {
        section.detail.push(Block::Subheading(quality.say(
            "Breakdowns that this log cannot give",
            "Các phân tích mà nhật ký không cho phép",
        )));
        section.detail.push(Block::Claims(unsupported));
    }
}

fn effects(quality: &Cursor) -> Vec<Line> {
    let effect = |path, english, vietnamese, word: fn(&Cursor) -> Line| {
        quality.say(english, vietnamese) + measured_or_why(&quality.at(path), word)
    };
    vec![
        effect("premade_advantage", "Premade advantage:", "Lợi thế tổ đội:", |edge| {
            edge.say(
            "{win_rate_gain:pp} points of win rate for a fully premade team, from {matches} matches.",
            "{win_rate_gain:pp} điểm phần trăm tỉ lệ thắng cho đội toàn tổ đội, tính từ {matches} trận.",
        )
        }),
        effect("side_advantages", "Side advantage:", "Lợi thế bên:", |sides| {
            let edges = sides.each("").map(|edge| edge.say(
                "{win_rate_gain:pp} points of win rate for {side} against {against}, from {matches} matches.",
                "{win_rate_gain:pp} điểm phần trăm tỉ lệ thắng cho bên {side} trước bên {against}, tính từ {matches} trận.",
            ));
            edges.reduce(|all, one| all + one).unwrap_or_else(Line::unavailable)
        }),
        effect("rating_drift", "Rating drift:", "Độ trôi của điểm:", |drift| {
            drift.say(
                "the active players' mean rating moved by {change:+.0} points over the log.",
                "điểm trung bình của người đang chơi thay đổi {change:+.0} điểm trong nhật ký.",
            )
        }),
        effect(
            "leaving_after_blowouts",
            "Leaving after a blowout:",
            "Bỏ game sau trận thua chênh lệch:",
            |link| {
                link.say(
            "{rate_in_blowouts:%} never played again, against {rate_otherwise:%} after other losses. This is an association, not a proven cause.",
            "{rate_in_blowouts:%} không chơi lại, so với {rate_otherwise:%} sau các trận thua khác. Đây là mối liên hệ, chưa phải nguyên nhân.",
        )
            },
        ),
        effect(
            "quitting_in_blowouts",
            "Quitting during a blowout:",
            "Thoát giữa trận chênh lệch:",
            |link| {
                link.say(
            "{rate_in_blowouts:%} quit, against {rate_otherwise:%} in other losses. This is an association too.",
            "{rate_in_blowouts:%} thoát trận, so với {rate_otherwise:%} ở các trận thua khác. Đây cũng chỉ là mối liên hệ.",
        )
            },
        ),
    ]
}

fn segments_table(breakdown: &Cursor, name: Line) -> Table {
    let row = |segment: Cursor| Row {
        cells: vec![
            labels::line(labels::GROUPS, &segment, "group/kind"),
            segment.show("{matches}"),
            segment.show("{quality:.2}"),
            segment.show("{lopsided_share:%}"),
        ],
        bar: segment.bar("lopsided_share"),
    };
    let head = [("Matches", "Số trận"), ("Quality", "Chất lượng"), ("Lopsided", "Chênh lệch")];
    let mut table = breakdown.table(&head, breakdown.each("segments/measured").map(row));
    table.head.insert(0, name);
    table.mark = Some(breakdown.figure("/decision/thresholds/max_lopsided_share", Format::Percent));
    table
}
