//! Advice on waits and the widening policy.

use questline_report::Cursor;

use super::{Advice, FIRST, MINOR, Severity};
use crate::findings::{Findings, QUEUE};
use crate::queue::Simulation;
use crate::verdict::Reason;

/// A wait over target touches the tenth of players beyond the percentile, at least.
const SLOW_QUEUE: f64 = 0.1;
const MANY_ABANDONED: f64 = 0.05;
/// What a simulated gain counts for when the simulator does not reproduce the log.
const ROUGH_GUIDE: f64 = 0.25;

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor) {
    let Some((queue, decision)) = findings.queue().zip(findings.decision.as_ref()) else { return };
    let place = analysis.at(QUEUE);
    let Some(waits) = &queue.waits else {
        return advice
            .about("queue", place)
            .risk(
                Severity::Medium,
                ("Waits are unknown", "Chưa rõ thời gian chờ"),
                ("The time that players spend in the queue: {?}.", "Thời gian người chơi ở trong hàng chờ: {?}."),
            )
            .action(
                if decision.reason == Reason::WaitsNotLogged { FIRST } else { MINOR },
                ("Log how long players wait", "Ghi lại thời gian chờ của người chơi"),
                (
                    "Add a {=wait_seconds} column, or pass queue tickets with {=--tickets}.",
                    "Hãy thêm cột {=wait_seconds}, hoặc truyền các lượt tìm trận bằng {=--tickets}.",
                ),
                (
                    "waits can be held against the target of {/decision/thresholds/wait_target_seconds} seconds, and the queue simulator fitted to your game.",
                    "có thể so thời gian chờ với mục tiêu {/decision/thresholds/wait_target_seconds} giây và khớp bộ mô phỏng hàng chờ với trò chơi của bạn.",
                ),
            );
    };
    let is_slow = waits.overall.p90.high > decision.thresholds.wait_target_seconds;
    let simulation = queue.simulation.as_ref();
    let better = simulation.filter(|simulation| simulation.recommendation.worth_changing);
    if is_slow {
        let is_sure = waits.overall.p90.low > decision.thresholds.wait_target_seconds;
        let subject = advice.about("population", analysis.at("decision")).risk(
            if is_sure { Severity::High } else { Severity::Medium },
            ("Waits reach past the target", "Thời gian chờ vượt mục tiêu"),
            (
                "One wait in ten is longer than {wait_p90_seconds:.0} seconds. The target is {thresholds/wait_target_seconds}.",
                "Một phần mười lượt chờ dài hơn {wait_p90_seconds:.0} giây. Mục tiêu là {thresholds/wait_target_seconds}.",
            ),
        );
        if !better.is_some_and(|simulation| simulation.recommendation.meets_wait_target) {
            subject.action(
                SLOW_QUEUE,
                ("Put more players in each queue", "Tăng số người trong mỗi hàng chờ"),
                (
                    "Merge thin modes or regions, starting where the Queue section shows the longest waits.",
                    "Hãy gộp các chế độ hoặc khu vực vắng người, bắt đầu từ nơi phần Hàng chờ cho thấy phải chờ lâu nhất.",
                ),
                (
                    "shorter waits at the same skill range. The slowest tenth must come down from {wait_p90_seconds/value:.0} to {thresholds/wait_target_seconds} seconds; a merge was not simulated.",
                    "chờ ngắn hơn với cùng biên độ trình độ. Nhóm chậm nhất cần giảm từ {wait_p90_seconds/value:.0} xuống {thresholds/wait_target_seconds} giây; việc gộp chưa được mô phỏng.",
                ),
            );
        }
    }
    if let Some(abandoned) = waits.abandoned_share.filter(|share| share.low > MANY_ABANDONED) {
        advice.about("queue", place.at("waits")).risk(
            Severity::Medium,
            ("Players give up in the queue", "Người chơi bỏ cuộc khi đang chờ"),
            (
                "{abandoned_share:%} of tickets were abandoned.",
                "{abandoned_share:%} lượt tìm trận bị bỏ dở.",
            ),
        ).action(
            abandoned.value,
            ("Find out why players give up", "Tìm hiểu vì sao người chơi bỏ cuộc"),
            ("Look at how long abandoned tickets had waited, and widen searches before that point.", "Hãy xem các lượt bị bỏ dở đã chờ bao lâu, và nới rộng tìm trận trước thời điểm đó."),
            ("up to {abandoned_share/value:%} of tickets get a match. How many would stay was not measured.", "tối đa {abandoned_share/value:%} lượt tìm có được trận. Chưa đo được bao nhiêu người sẽ ở lại."),
        );
    }
    if let Some(simulation) = better {
        change_policy(advice, simulation, is_slow, &place);
    }
}

fn change_policy(advice: &mut Advice, simulation: &Simulation, is_slow: bool, place: &Cursor) {
    let effect = &simulation.recommendation.effect;
    let fewer_lopsided = effect.lopsided_share.map_or(0.0, |change| -change.value);
    let quicker = if is_slow && effect.p90_wait.high < 0.0 { SLOW_QUEUE } else { 0.0 };
    let gain = (fewer_lopsided - effect.abandoned_share.value + quicker).max(MINOR);
    let (trust, basis) = match simulation.reproduces_log {
        true => (1.0, ("in simulation", "trong mô phỏng")),
        false => (
            ROUGH_GUIDE,
            (
                "in a simulation that does not fully reproduce your log, and so is a rough guide",
                "trong một mô phỏng chưa tái hiện đầy đủ nhật ký của bạn nên chỉ để tham khảo",
            ),
        ),
    };
    let lopsided = match effect.lopsided_share {
        Some(_) => (
            " The lopsided share changes by {effect/lopsided_share:pp} points.",
            " Tỉ lệ trận chênh lệch thay đổi {effect/lopsided_share:pp} điểm phần trăm.",
        ),
        None => ("", ""),
    };
    advice.about("wait-vs-quality", place.at("simulation/recommendation")).action(
        gain * trust,
        ("Change how searches widen", "Đổi cách nới rộng tìm trận"),
        (
            "Start at a band of {policy/steps/0/skill_band:.0} Elo points, and widen it as {=widening.csv} and {=flexmatch.json} set out.",
            "Hãy bắt đầu với biên độ {policy/steps/0/skill_band:.0} điểm Elo rồi nới rộng theo {=widening.csv} và {=flexmatch.json}.",
        ),
        (
            &format!("{}, the {{=90th}}-percentile wait changes by {{effect/p90_wait:+.0}} seconds, and a match's skill range by {{effect/skill_range:+.0}} Elo points.{}", basis.0, lopsided.0),
            &format!("{}, phân vị {{=90}} của thời gian chờ thay đổi {{effect/p90_wait:+.0}} giây, còn biên độ trình độ của một trận thay đổi {{effect/skill_range:+.0}} điểm Elo.{}", basis.1, lopsided.1),
        ),
    );
}
