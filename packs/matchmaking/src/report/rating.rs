//! The section on rating systems.

use questline_report::{Axis, Block, Cursor, Format, Line, Plot, Section, Series, SeriesStyle};

use crate::labels;

/// A quarter of them choose the system.
const MIN_MATCHES_TO_RECOMMEND: f64 = 100.0;

pub(super) fn write(rating: &Cursor, section: &mut Section) {
    section.blocks.push(Block::Claim(rating.say(
        "Each system forecast every match before seeing its result, and is scored on the last {held_out_matches} matches, which chose no setting. Lower log loss is better, and a coin scores {=0.693}.",
        "Mỗi hệ thống dự đoán từng trận trước khi biết kết quả, và được chấm trên {held_out_matches} trận cuối, vốn không dùng để chọn thiết lập. Log loss càng thấp càng tốt, và đồng xu đạt {=0,693}.",
    )));
    if rating.number("free_for_all_matches") > Some(0.0) {
        section.blocks.push(Block::Claim(rating.say(
            "The {free_for_all_matches} free-for-all matches are scored on pairs of opponents.",
            "{free_for_all_matches} trận nhiều bên được chấm theo từng cặp đối thủ.",
        )));
    }
    if rating.number("drawn_matches") > Some(0.0) {
        section.blocks.push(Block::Claim(rating.say(
            "Draws in the log: {drawn_matches}. They move ratings, and are not scored.",
            "Số trận hòa trong nhật ký: {drawn_matches}. Chúng làm thay đổi điểm nhưng không được chấm.",
        )));
    }
    section.blocks.push(systems_table(rating));
    let is_recommended = |system: &Cursor| {
        system.str("system") == rating.str("recommended") && system.at("tuned").value() == true
    };
    if rating.number("training_matches") < Some(MIN_MATCHES_TO_RECOMMEND) {
        section.blocks.push(Block::Claim(rating.say(
            "The {training_matches} earlier matches are too few to recommend a system.",
            "Chỉ có {training_matches} trận trước đó, quá ít để đề xuất một hệ thống.",
        )));
    } else if let Some(best) = rating.each("systems").find(is_recommended) {
        section.blocks.push(Block::Claim(
            rating.say("Recommended:", "Đề xuất:")
                + labels::line(labels::SYSTEMS, &best, "system")
                + best.say(
                    "— its log loss was the lowest on the last quarter of the earlier matches, at {validation_log_loss:.4}.",
                    "— có log loss thấp nhất trên phần tư cuối của các trận trước đó, là {validation_log_loss:.4}.",
                ),
        ));
    }
    section.detail.extend(calibration(rating));
    section.detail.push(Block::Subheading(rating.say("Tuned settings", "Thiết lập đã tinh chỉnh")));
    section.detail.push(Block::Remark(rating.say(
        "A setting that this log says little about stays at or near its default.",
        "Thiết lập nào mà nhật ký cho biết quá ít thì vẫn ở gần giá trị mặc định.",
    )));
    let tuned = rating.each("systems").filter(|system| system.at("tuned").value() == true);
    let rows = tuned.map(|system| {
        let settings = system.each("settings").map(|setting| setting.show("{setting} = {value};"));
        vec![
            labels::line(labels::SYSTEMS, &system, "system"),
            settings.fold(Line::default(), |all, one| all + one),
        ]
    });
    let head = [("System", "Hệ thống"), ("Settings", "Thiết lập")];
    section.detail.push(Block::Table(rating.table(&head, rows)));
}

pub(super) fn systems_table(rating: &Cursor) -> Block {
    let row = |system: Cursor| {
        let variant = match (system.str("system"), system.at("tuned").value() == true) {
            ("fitted", _) => Line::default(),
            ("logged", true) => system.say("(rescaled)", "(đã chỉnh thang)"),
            ("logged", false) => system.say("(read as Elo)", "(đọc như Elo)"),
            (_, true) => system.say("(tuned)", "(đã tinh chỉnh)"),
            (_, false) => system.say("(defaults)", "(mặc định)"),
        };
        let behind = match system.str("system") {
            "fitted" => Line::term("—"),
            _ => system.show("{behind_fitted:+.4}"),
        };
        vec![
            labels::line(labels::SYSTEMS, &system, "system") + variant,
            system.show("{log_loss:.4}"),
            behind,
            system.show("{pairwise_accuracy/value:%}"),
        ]
    };
    let head = [
        ("System", "Hệ thống"),
        ("Log loss", "Log loss"),
        ("Behind the fitted model (paired)", "Kém mô hình khớp (theo cặp)"),
        ("Right calls", "Đoán đúng"),
    ];
    Block::Table(rating.table(&head, rating.each("systems").map(row)))
}

fn calibration(rating: &Cursor) -> Option<Block> {
    let point = |bin: Cursor| {
        (bin.figure("predicted", Format::Percent), bin.figure("observed/value", Format::Percent))
    };
    let points: Vec<_> = rating.each("calibration").map(point).collect();
    let axis = |english, vietnamese| Axis {
        label: rating.language().pick(english, vietnamese),
        format: Format::Percent,
    };
    (!points.is_empty()).then(|| {
        Block::Plot(Plot {
            caption: rating.say(
                "Calibration on held-out matches. On the grey line, favourites win as often as forecast.",
                "Độ hiệu chuẩn trên các trận giữ riêng. Trên đường xám, bên mạnh hơn thắng đúng như dự đoán.",
            ),
            x: axis("Favourite's forecast chance", "Cơ hội dự đoán của bên mạnh"),
            y: axis("Favourite won", "Bên mạnh thắng"),
            diagonal: true,
            series: vec![Series {
                name: labels::of_name(labels::SYSTEMS, rating, "fitted"),
                style: SeriesStyle::Joined,
                points,
            }],
        })
    })
}
