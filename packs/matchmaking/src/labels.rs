//! What readers see in place of the names in step outputs.

use questline_report::{Cursor, Line};

use crate::advice::Wording;

/// A name in the output, with its English and its Vietnamese wording.
pub(crate) type Labels = &'static [(&'static str, &'static str, &'static str)];

pub(crate) fn find(labels: Labels, name: &str) -> Option<Wording> {
    labels.iter().find(|label| label.0 == name).map(|label| (label.1, label.2))
}

/// The label for the name at `path`. Its figures are read from `place`.
pub(crate) fn line(labels: Labels, place: &Cursor, path: &str) -> Line {
    of_name(labels, place, place.str(path))
}

pub(crate) fn of_name(labels: Labels, place: &Cursor, name: &str) -> Line {
    match find(labels, name) {
        Some((english, vietnamese)) => place.say(english, vietnamese),
        None => Line::term(name.to_owned()),
    }
}

pub(crate) const SYSTEMS: Labels = &[
    ("fitted", "Questline's fitted model", "Mô hình khớp của Questline"),
    ("elo", "Elo", "Elo"),
    ("glicko2", "Glicko-2", "Glicko-2"),
    ("weng_lin", "Weng-Lin (OpenSkill)", "Weng-Lin (OpenSkill)"),
    ("logged", "The game's own rating", "Điểm của trò chơi"),
];

pub(crate) const DIMENSIONS: Labels = &[
    ("skill_band", "Skill band", "Nhóm trình độ"),
    ("region", "Region", "Khu vực"),
    ("mode", "Mode", "Chế độ"),
    ("party", "Party make-up", "Thành phần tổ đội"),
    ("party_size", "Party size", "Cỡ tổ đội"),
    ("hour", "Hour (UTC)", "Giờ (UTC)"),
    ("hour_utc", "Hour (UTC)", "Giờ (UTC)"),
    ("month", "Month", "Tháng"),
    ("experience", "Experience", "Kinh nghiệm"),
];

pub(crate) const GROUPS: Labels = &[
    ("skill_band", "{group/from:.0} to {group/to:.0}", "{group/from:.0} đến {group/to:.0}"),
    ("named", "{group/name}", "{group/name}"),
    ("mixed_regions", "mixed regions", "nhiều khu vực"),
    ("unknown", "not given", "không ghi"),
    ("other", "all others", "còn lại"),
    ("all_solo", "all solo", "toàn chơi đơn"),
    ("even_parties", "equal parties", "tổ đội ngang cỡ"),
    ("uneven_parties", "unequal parties", "tổ đội lệch cỡ"),
    ("hour", "{group/hour:02}{=:00}", "{group/hour:02}{=:00}"),
    ("month", "{group/year:04}-{group/month:02}", "{group/year:04}-{group/month:02}"),
    ("earlier_months", "earlier months", "các tháng trước"),
    ("with_newcomers", "with newcomers", "có người mới"),
    ("established_only", "established players only", "chỉ người chơi ổn định"),
];

pub(crate) const UNSUPPORTED: Labels = &[
    (
        "not_logged",
        "{?} The log has no usable column for it.",
        "{?} Nhật ký không có cột dùng được.",
    ),
    ("no_times", "{?} The log has no times.", "{?} Nhật ký không có thời gian."),
    (
        "dates_only",
        "{?} The log has dates, but no times of day.",
        "{?} Nhật ký có ngày nhưng không có giờ.",
    ),
    ("no_variation", "{?} All matches fall in one group.", "{?} Mọi trận đều thuộc một nhóm."),
    ("too_few_matches", "{?} There are too few such matches.", "{?} Có quá ít trận như vậy."),
    ("no_sides", "{?} The team labels do not name sides.", "{?} Nhãn đội không chỉ bên thi đấu."),
    (
        "labels_reveal_result",
        "{?} The team labels give the result away.",
        "{?} Nhãn đội để lộ kết quả.",
    ),
];

pub(crate) const BASES: Labels = &[
    ("measured", "measured", "đo được"),
    ("fitted", "fitted to the waits", "khớp theo thời gian chờ"),
    ("supplied", "stated, not measured", "do bạn nêu, chưa đo"),
    ("assumed", "assumed, not measured", "giả định, chưa đo"),
];

pub(crate) const CHECKS: Labels = &[
    ("mean_wait", "Mean wait (s)", "Chờ trung bình (giây)"),
    ("median_wait", "Median wait (s)", "Trung vị chờ (giây)"),
    ("p90_wait", "{=90th}-percentile wait (s)", "Phân vị {=90} chờ (giây)"),
    ("skill_range", "Skill range (Elo)", "Biên độ trình độ (Elo)"),
    ("lopsided_share", "Lopsided share", "Tỉ lệ chênh lệch"),
    ("abandoned_share", "Abandoned share", "Tỉ lệ bỏ dở"),
];

pub(crate) const NEWNESS: Labels = &[
    (
        "creation_date",
        "New accounts were told by their creation date.",
        "Tài khoản mới được nhận ra qua ngày tạo.",
    ),
    (
        "starting_rating",
        "New accounts were told by the game's starting rating.",
        "Tài khoản mới được nhận ra qua điểm khởi đầu của trò chơi.",
    ),
    (
        "late_arrival",
        "New accounts were told by their late first match, so a returning veteran looks like one.",
        "Tài khoản mới được nhận ra vì xuất hiện muộn, nên người chơi cũ quay lại cũng bị tính là mới.",
    ),
];

pub(crate) const FORMATS: Labels = &[
    ("csv", "CSV", "CSV"),
    ("semicolon_csv", "CSV with semicolons", "CSV dùng dấu chấm phẩy"),
    ("pipe_csv", "CSV with bars", "CSV dùng gạch đứng"),
    ("tsv", "TSV", "TSV"),
    ("json", "JSON", "JSON"),
    ("parquet", "Parquet", "Parquet"),
];

pub(crate) const LAYOUTS: Labels = &[
    ("row_per_player", "with one row a player.", "với mỗi người chơi một dòng."),
    ("winner_and_loser", "with winner and loser columns.", "với cột thắng và cột thua."),
    ("sides_with_scores", "with sides and their scores.", "với các bên và tỉ số."),
    (
        "sides_with_winner",
        "with sides and a winner column.",
        "với các bên và một cột ghi bên thắng.",
    ),
    ("tickets", "with one row a ticket.", "với mỗi lượt tìm trận một dòng."),
];

pub(crate) const TIME_SPELLINGS: Labels = &[
    ("year_first", "year first", "năm đứng trước"),
    ("day_first", "day first", "ngày đứng trước"),
    ("month_first", "month first", "tháng đứng trước"),
    ("unix_seconds", "Unix seconds", "giây Unix"),
    ("unix_milliseconds", "Unix milliseconds", "mili giây Unix"),
    ("unix_microseconds", "Unix microseconds", "micrô giây Unix"),
    ("unix_nanoseconds", "Unix nanoseconds", "nanô giây Unix"),
    ("spreadsheet_days", "spreadsheet days", "số ngày của bảng tính"),
];

pub(crate) const DROP_REASONS: Labels = &[
    ("duplicate", "Duplicate", "Trùng lặp"),
    ("self_match", "A player on both sides", "Một người ở cả hai bên"),
    ("missing_result", "No result", "Không có kết quả"),
    ("one_sided", "Only one side", "Chỉ có một bên"),
    ("missing_player", "No player", "Không có người chơi"),
    ("missing_team", "No team", "Không có đội"),
    ("missing_match_id", "No match id", "Không có mã trận"),
    ("missing_time", "No time", "Không có thời gian"),
    ("conflicting_result", "Results that contradict each other", "Kết quả mâu thuẫn nhau"),
    ("conflicting_time", "One match id on different days", "Một mã trận ở nhiều ngày"),
    ("not_data", "A repeated header, note or total", "Tiêu đề lặp, ghi chú hoặc dòng tổng"),
];

/// English reports use the reader's own messages.
pub(crate) const WARNINGS_IN_VIETNAMESE: &[(&str, &str)] = &[
    (
        "post_match_rating",
        "Cột {=rating_before} có vẻ là điểm sau trận: {agreeing} trên {changes} lần đổi điểm đi theo kết quả của chính trận đó. Nó sẽ làm lộ kết quả nên không được dùng.",
    ),
    ("placeholder_ratings", "Có {count} điểm bằng {=0} hoặc {=-1} được hiểu là chưa xếp hạng."),
    ("label_tells_result", "Nhãn đội {label} để lộ kết quả nên không đo lợi thế bên."),
    ("no_times", "Nhật ký không có thời gian nên các trận được lấy theo thứ tự trong tệp."),
    (
        "rounded_times",
        "Thời gian của {matches} trận bị bảng tính làm tròn. Không rõ giờ, và các trận trùng thời gian được lấy theo thứ tự trong tệp.",
    ),
    (
        "anonymous_players",
        "Có {seats} thành viên không có mã. Mỗi người được tính là một người chơi với một trận.",
    ),
    (
        "reused_match_ids",
        "Có {matches} trận dùng lại mã của trận khác. Chúng được giữ lại và thêm hậu tố vào mã.",
    ),
    (
        "repeated_rows_kept",
        "Có {rows} dòng lặp lại dòng trước. Vì không có mã trận hay giờ, chúng được coi là tái đấu.",
    ),
    (
        "names_merged_by_case",
        "Có {names} tên chỉ khác tên khác ở chữ hoa chữ thường nên được gộp lại. Muốn tách riêng, hãy truyền {=--map player_case=exact}.",
    ),
    (
        "newest_first",
        "Tệp liệt kê các trận mới nhất trước, nên những trận trùng thời gian được lấy từ dưới lên.",
    ),
    (
        "ratings_run_backwards",
        "Các trận trùng thời gian có vẻ được xếp từ mới đến cũ: {against} trên {changes} lần đổi điểm đi ngược kết quả. Cột {=rating_before} sẽ làm lộ kết quả nên không được dùng. Hãy xếp nhật ký từ trận cũ nhất.",
    ),
    (
        "fixed_ratings",
        "Điểm của người chơi không hề thay đổi, có thể được lấy sau các trận này, nên không được dùng. Nếu điểm được lấy trước đó, hãy chỉ rõ bằng {=--map rating_before=COLUMN}, hoặc {=rating_a} và {=rating_b}.",
    ),
    (
        "places_from_zero",
        "Trong cột {column}, {=0} được hiểu là hạng nhất. Nếu nó chỉ người không về đích, hãy truyền {=--map last_place=0}.",
    ),
    (
        "result_is_first_sides",
        "Trong cột {column}, {=1} được hiểu là {side} thắng và {=0} là thua. Nếu ngược lại, hãy chỉ rõ cột bằng {=--map b_won=COLUMN}.",
    ),
    (
        "rosters_split",
        "Các ô được tách thành từng người chơi tại dấu {separator}. Nếu dấu đó thuộc về tên, hãy truyền {=--map roster_separator=none}.",
    ),
    (
        "shared_name",
        "Tên {name} xuất hiện hai lần trong {matches} trận. Nếu nó chỉ máy hoặc người chơi không rõ, hãy chỉ rõ bằng {=--map anonymous=NAME}.",
    ),
    (
        "unclear_wait_unit",
        "Thời gian chờ trong cột {column} không hợp lý nếu tính bằng giây nên không được dùng. Hãy truyền {=--map wait_unit=ms}, {=seconds}, {=minutes} hoặc {=days}.",
    ),
    ("never_matched", "Có {tickets} lượt tìm không có thời điểm ghép trận nên được tính là bỏ dở."),
    (
        "no_wait_or_outcome",
        "Có {tickets} lượt tìm không có thời gian chờ lẫn kết cục nên không nằm trong số liệu chờ nào.",
    ),
    ("unusable_column", "Cột {column} không được dùng vì có những giá trị như {value}."),
];
