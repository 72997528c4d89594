//! Advice on the rating system.

use std::f64::consts::LN_2;

use questline_report::Cursor;

use super::{Advice, Severity};
use crate::findings::{Findings, QUALITY, RATING};
use crate::labels;
use crate::rating::{RatingFindings, System};

/// A smaller gain in log loss is not worth a migration.
const SMALLEST_GAIN: f64 = 0.001;
/// A smaller drift, in the game's own points, is lost among its other changes.
const SMALLEST_DRIFT: f64 = 10.0;

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor) {
    let Some(rating) = findings.rating() else { return };
    let place = analysis.at(RATING);
    switch(advice, rating, &place);
    let best = rating.systems.first().and_then(|best| best.log_loss);
    if best.is_some_and(|loss| loss.high >= LN_2) {
        advice.about("evaluation", place).risk(
            Severity::Low,
            ("No system clearly beats a coin", "Không hệ thống nào hơn hẳn việc tung đồng xu"),
            (
                "The best held-out log loss is {systems/0/log_loss:.3}, and a coin scores {=ln 2}. Either matches are very even, or the log shows little of the players' skill.",
                "Log loss tốt nhất trên phần giữ riêng là {systems/0/log_loss:.3}, còn đồng xu đạt {=ln 2}. Hoặc các trận rất cân bằng, hoặc nhật ký cho biết rất ít về trình độ người chơi.",
            ),
        );
    }
    let drift = findings.quality().and_then(|quality| quality.rating_drift.measured());
    if drift.is_some_and(|drift| {
        !drift.change.contains(0.0) && drift.change.value.abs() >= SMALLEST_DRIFT
    }) {
        advice.about("uncertainty", analysis.at(QUALITY).at("rating_drift/measured")).risk(
            Severity::Low,
            ("The game's ratings are drifting", "Điểm xếp hạng của trò chơi đang trôi"),
            (
                "The active players' mean rating moved by {change:+.0} points over the log, so fixed rank boundaries change their meaning.",
                "Điểm trung bình của người đang chơi thay đổi {change:+.0} điểm trong nhật ký, nên các mốc bậc hạng cố định sẽ đổi ý nghĩa.",
            ),
        );
    }
}

/// Advises the recommended system only where the held-out matches show that it beats what the game has.
fn switch(advice: &mut Advice, rating: &RatingFindings, place: &Cursor) -> Option<()> {
    let find = |system, tuned| {
        rating.systems.iter().position(|score| (score.system, score.tuned) == (system, tuned))
    };
    let logged = find(System::Logged, true);
    let (old, new) = (logged.or(find(System::Elo, false))?, find(rating.recommended, true)?);
    let new_behind = rating.systems[new].behind_fitted.map_or(0.0, |behind| behind.high);
    let old_behind = rating.systems[old].behind_fitted?;
    let gain = rating.systems[old].log_loss?.value - rating.systems[new].log_loss?.value;
    if old_behind.low <= new_behind
        || gain < SMALLEST_GAIN
        || rating.systems[new].log_loss?.high >= LN_2
    {
        return None;
    }
    let name = labels::find(labels::SYSTEMS, place.str("recommended"))?;
    let both = |figure: &str| [old, new].map(|index| format!("{{systems/{index}/{figure}}}"));
    let [old_loss, new_loss] = both("log_loss/value:.3");
    let [old_right, new_right] = both("pairwise_accuracy/value:%");
    let mut subject = advice.about("evaluation", place.clone());
    let against = match logged {
        Some(_) => {
            subject = subject.risk(
                Severity::Medium,
                ("The game's rating misses what results show", "Điểm của trò chơi bỏ sót điều mà kết quả cho thấy"),
                (
                    &format!("Even rescaled, its held-out log loss is {old_loss}, where {new_loss} can be had."),
                    &format!("Dù đã chỉnh thang đo, log loss của nó trên phần giữ riêng là {old_loss}, trong khi có thể đạt {new_loss}."),
                ),
            );
            ("against the game's own rating", "so với điểm của trò chơi")
        }
        None => (
            "against default Elo, since the log has no usable rating of the game's own",
            "so với Elo mặc định, vì nhật ký không có điểm dùng được của trò chơi",
        ),
    };
    subject.action(
        if logged.is_some() { gain } else { gain / 2.0 },
        ("Match on a rating that predicts better", "Ghép trận bằng điểm dự đoán tốt hơn"),
        (
            &format!("{}, with the settings under Rating systems, is the one to try.", name.0),
            &format!("Nên thử {}, với các thiết lập trong phần Hệ thống xếp hạng.", name.1),
        ),
        (
            &format!("{}, held-out log loss falls from {old_loss} to {new_loss}, and right calls go from {old_right} to {new_right}.", against.0),
            &format!("{}, log loss trên phần giữ riêng giảm từ {old_loss} xuống {new_loss}, và tỉ lệ đoán đúng từ {old_right} thành {new_right}.", against.1),
        ),
    );
    Some(())
}
