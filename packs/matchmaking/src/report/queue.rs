//! The section on waits, and the simulated policies.

use questline_report::{Axis, Block, Cursor, Format, Line, Plot, Section, Series, SeriesStyle};

use crate::labels;

pub(super) fn write(queue: &Cursor, section: &mut Section) {
    waits(queue, section);
    let simulation = queue.at("simulation");
    if !simulation.has("") {
        return section.blocks.push(Block::Claim(queue.say(
            "The matches are too large to simulate, so the trade between wait and quality is unknown: {?}.",
            "Các trận quá lớn để mô phỏng nên chưa rõ sự đánh đổi giữa thời gian chờ và chất lượng: {?}.",
        )));
    };
    section
        .blocks
        .push(Block::Subheading(queue.say("Simulated policies", "Các chính sách mô phỏng")));
    section.blocks.push(Block::Remark(trust(queue, &simulation)));
    section.blocks.push(policies(&simulation));
    section.blocks.push(Block::Remark(match simulation.at("recommendation/worth_changing").value() == true {
        true => queue.say(
            "The recommended policy is in {=widening.csv}, and as a FlexMatch rule set in {=flexmatch.json}.",
            "Chính sách đề xuất nằm trong {=widening.csv}, và dưới dạng bộ luật FlexMatch trong {=flexmatch.json}.",
        ),
        false => queue.say(
            "No change is advised on this evidence. The best policy found is still in {=widening.csv} and {=flexmatch.json}.",
            "Bằng chứng này chưa đủ để khuyên thay đổi. Chính sách tốt nhất tìm được vẫn có trong {=widening.csv} và {=flexmatch.json}.",
        ),
    }));
    section.detail.push(frontier(&simulation));
    section.detail.push(simulation.list(
        "recommendation/policy/steps",
        &[
            ("After, s", "Sau, giây", "{after_seconds:.0}"),
            ("Skill band, Elo", "Biên độ, Elo", "{skill_band:.0}"),
            ("Across regions", "Ghép khác khu vực", "{cross_region}"),
        ],
    ));
    section.detail.push(inputs(&simulation.at("inputs")));
    section.detail.extend(simulation.has("checks/0").then(|| checks(&simulation)));
}

fn waits(queue: &Cursor, section: &mut Section) {
    let waits = queue.at("waits");
    if !waits.has("") {
        return section.blocks.push(Block::Claim(queue.say(
            "Waits are not logged, or are nearly all zero, or number fewer than {=30}: {?}.",
            "Thời gian chờ không được ghi lại, hoặc hầu hết bằng không, hoặc có dưới {=30} lượt: {?}.",
        )));
    }
    section.blocks.push(Block::Claim(queue.say(
        "Over {waits/overall/count} logged waits, the median was {waits/overall/median:.0} seconds, and nine in ten ended within {p90_wait_seconds:.0}. Tickets abandoned: {waits/abandoned_share:%}.",
        "Trong {waits/overall/count} lượt chờ đã ghi, trung vị là {waits/overall/median:.0} giây, và chín phần mười kết thúc trong {p90_wait_seconds:.0}. Tỉ lệ bỏ dở: {waits/abandoned_share:%}.",
    )));
    if waits.has("past_target_share") {
        section.blocks.push(Block::Claim(waits.say(
            "Those figures leave out abandoned tickets. With them, {past_target_share:%} waited past the target.",
            "Các số liệu đó không tính lượt bỏ dở. Nếu tính cả, {past_target_share:%} đã chờ quá mục tiêu.",
        )));
    }
    if waits.has("segments/0") {
        let row = |segment: Cursor| {
            vec![
                labels::line(labels::DIMENSIONS, &segment, "kind") + segment.show("{label}"),
                segment.show("{waits/count}"),
                segment.show("{waits/median/value:.0}"),
                segment.show("{waits/p90:.0}"),
            ]
        };
        let head = [
            ("Group", "Nhóm"),
            ("Waits", "Lượt chờ"),
            ("Median, s", "Trung vị, giây"),
            ("{=90th} percentile, s", "Phân vị {=90}, giây"),
        ];
        section.blocks.push(Block::Table(waits.table(&head, waits.each("segments").map(row))));
    }
}

fn trust(queue: &Cursor, simulation: &Cursor) -> Line {
    match (queue.has("waits"), simulation.at("reproduces_log").value() == true) {
        (_, true) => queue.say(
            "The figures below are simulated. The simulator reproduces the logged waits.",
            "Các số liệu dưới đây là mô phỏng. Bộ mô phỏng tái hiện được thời gian chờ đã ghi.",
        ),
        (true, false) => queue.say(
            "The figures below are simulated. The simulator does not fully reproduce the log, so they are a rough guide.",
            "Các số liệu dưới đây là mô phỏng. Bộ mô phỏng chưa tái hiện đầy đủ nhật ký nên chúng chỉ để tham khảo.",
        ),
        (false, false) => queue.say(
            "The figures below are simulated from assumed rates, and were checked against no wait. They are not measurements of your queue.",
            "Các số liệu dưới đây được mô phỏng từ tốc độ giả định và chưa đối chiếu với thời gian chờ nào. Đó không phải số đo hàng chờ của bạn.",
        ),
    }
}

fn policies(simulation: &Cursor) -> Block {
    let policies = [
        ("current", "Closest to the log", "Sát nhật ký nhất"),
        ("recommendation", "Recommended", "Đề xuất"),
    ];
    let rows = policies.map(|(path, english, vietnamese)| {
        let outcome = simulation.at(path).at("outcome");
        let cells =
            ["{p90_wait:.0}", "{skill_range:.0}", "{lopsided_share:%}", "{abandoned_share:%}"];
        [outcome.say(english, vietnamese)]
            .into_iter()
            .chain(cells.map(|cell| outcome.show(cell)))
            .collect::<Vec<_>>()
    });
    let head = [
        ("Policy", "Chính sách"),
        ("{=90th}-percentile wait, s", "Phân vị {=90} chờ, giây"),
        ("Skill range, Elo", "Biên độ, Elo"),
        ("Lopsided", "Chênh lệch"),
        ("Abandoned", "Bỏ dở"),
    ];
    Block::Table(simulation.table(&head, rows))
}

fn frontier(simulation: &Cursor) -> Block {
    let whole = Format::Decimals(0);
    let point = |policy: Cursor| {
        (policy.figure("outcome/p90_wait", whole), policy.figure("outcome/skill_range", whole))
    };
    let series = |english, vietnamese, style, points| Series {
        name: simulation.say(english, vietnamese),
        style,
        points,
    };
    let axis = |english, vietnamese| Axis {
        label: simulation.language().pick(english, vietnamese),
        format: whole,
    };
    Block::Plot(Plot {
        caption: simulation.say(
            "Wait against quality, simulated. Lower and further left is better.",
            "Thời gian chờ so với chất lượng, theo mô phỏng. Càng thấp và càng về bên trái càng tốt.",
        ),
        x: axis("90th-percentile wait, s", "Phân vị 90 chờ, giây"),
        y: axis("Skill range in a match, Elo", "Biên độ trong trận, Elo"),
        diagonal: false,
        series: vec![
            series("Frontier", "Đường biên", SeriesStyle::Dots, simulation.each("frontier").map(point).collect()),
            series("Closest to the log", "Sát nhật ký nhất", SeriesStyle::Ring, vec![point(simulation.at("current"))]),
            series("Recommended", "Đề xuất", SeriesStyle::Ring, vec![point(simulation.at("recommendation"))]),
        ],
    })
}

fn inputs(inputs: &Cursor) -> Block {
    const INPUTS: [(&str, &str, &str, &str); 7] = [
        ("players_per_minute", "Arrivals a minute", "Lượt đến mỗi phút", "{value:.2}"),
        (
            "busy_to_quiet",
            "Busy hours against quiet ones",
            "Giờ đông so với giờ vắng",
            "{value:.1}",
        ),
        ("setup_seconds", "Fixed set-up time, s", "Thời gian chuẩn bị, giây", "{value:.0}"),
        ("skill_spread", "Skill spread, Elo", "Độ phân tán trình độ, Elo", "{value:.0}"),
        ("party_share", "Tickets with a party", "Lượt tìm có tổ đội", "{value:%}"),
        ("mean_patience_seconds", "Mean patience, s", "Mức kiên nhẫn, giây", "{value:.0}"),
        ("leave_share", "Seats offered for backfill", "Chỗ cần bù người", "{value:%}"),
    ];
    let given = INPUTS.into_iter().filter(|(path, ..)| inputs.has(path));
    let rows = given.map(|(path, english, vietnamese, cell)| {
        let input = inputs.at(path);
        vec![
            input.say(english, vietnamese),
            input.show(cell),
            labels::line(labels::BASES, &input, "basis"),
        ]
    });
    let head = [("Simulator input", "Đầu vào mô phỏng"), ("Value", "Giá trị"), ("Basis", "Cơ sở")];
    Block::Table(inputs.table(&head, rows))
}

fn checks(simulation: &Cursor) -> Block {
    let row = |check: Cursor| {
        let cells = match check.str("figure").ends_with("share") {
            true => ["{logged:%}", "{simulated:%}", "{fitted}", "{agrees}"],
            false => ["{logged:.0}", "{simulated:.0}", "{fitted}", "{agrees}"],
        };
        let name = labels::line(labels::CHECKS, &check, "figure");
        [name].into_iter().chain(cells.map(|cell| check.show(cell))).collect::<Vec<_>>()
    };
    let head = [
        ("Simulator check", "Kiểm tra mô phỏng"),
        ("Logged", "Đã ghi"),
        ("Simulated", "Mô phỏng"),
        ("Fitted to it", "Dùng để khớp"),
        ("Agrees", "Phù hợp"),
    ];
    Block::Table(simulation.table(&head, simulation.each("checks").map(row)))
}
