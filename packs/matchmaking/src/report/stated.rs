//! The section on `--input` values, and what rules of thumb make of them.

use questline_report::{Block, Section};

use super::Material;

/// Each is shown when the first path has a value.
const RULES: [(&str, &str, &str); 7] = [
    (
        "favourite_win_probability",
        "At the stated skill gap, Elo's formula gives the favourite {favourite_win_probability:%}. A match turns lopsided past {largest_fair_gap:.0} points.",
        "Với chênh lệch đã nêu, công thức Elo cho bên mạnh hơn {favourite_win_probability:%}. Trận trở nên chênh lệch khi cách nhau quá {largest_fair_gap:.0} điểm.",
    ),
    (
        "upset_points",
        "At the stated K, an upset moves {upset_points:.1} points.",
        "Với hệ số K đã nêu, một trận thua ngược làm đổi {upset_points:.1} điểm.",
    ),
    (
        "match_quality",
        "A rule of thumb scores such a match {match_quality/quality:.2} out of one.",
        "Quy tắc kinh nghiệm chấm một trận như vậy {match_quality/quality:.2} trên thang một điểm.",
    ),
    (
        "queue_widening",
        "After the stated wait, a usual widening rule allows a band of {queue_widening/band:.0} Elo points.",
        "Sau thời gian chờ đã nêu, luật nới rộng thông thường cho phép biên độ {queue_widening/band:.0} điểm Elo.",
    ),
    (
        "players_waiting",
        "By Little's law, about {players_waiting:.1} players wait at any moment.",
        "Theo định luật Little, mỗi lúc có khoảng {players_waiting:.1} người đang chờ.",
    ),
    (
        "players_waiting_a_region",
        "Split evenly, that is {players_waiting_a_region:.1} in each region.",
        "Chia đều thì mỗi khu vực có {players_waiting_a_region:.1} người.",
    ),
    (
        "smurf_risk",
        "A rule of thumb gives the stated account a smurf score of {smurf_risk/risk:.2} out of one.",
        "Quy tắc kinh nghiệm chấm tài khoản đã nêu {smurf_risk/risk:.2} trên thang một điểm về khả năng là smurf.",
    ),
];

pub(super) fn write(material: &Material, section: &mut Section) {
    let rules = material.analysis.at("rules_of_thumb");
    let rows = material.requirements.each("stated").map(|stated| {
        let is_used = rules.each("used").any(|name| name.str("") == stated.str("name"));
        let usage = match is_used {
            true => stated.say("in a calculation", "trong phép tính"),
            false => stated.say("as context only", "chỉ làm bối cảnh"),
        };
        vec![stated.show("{name}"), stated.show("{value}"), usage]
    });
    let head = [("Name", "Tên"), ("Stated value", "Giá trị đã nêu"), ("Used", "Được dùng")];
    section.blocks.push(Block::Table(rules.table(&head, rows)));
    let applying = RULES.iter().filter(|(path, ..)| rules.has(path));
    let lines: Vec<_> =
        applying.map(|(_, english, vietnamese)| rules.say(english, vietnamese)).collect();
    section.blocks.extend((!lines.is_empty()).then_some(Block::Claims(lines)));
}
