//! Advice on lopsided matches, parties and sides.

use questline_report::Cursor;

use super::{Advice, Severity};
use crate::findings::{Findings, QUALITY};
use crate::labels;
use crate::quality::{Advantage, Balance, Dimension, QualityFindings};
use crate::verdict::Reason;

/// A smaller edge in win rate is not worth a change, however sure it is.
const SMALLEST_EDGE: f64 = 0.01;
/// Among dozens of groups, one stands out by chance. Its interval must clear the overall one by this much.
const SEGMENT_MARGIN: f64 = 0.01;

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor) {
    let Some((quality, decision)) = findings.quality().zip(findings.decision.as_ref()) else {
        return;
    };
    let Some(overall) = &quality.overall else { return };
    let place = analysis.at(QUALITY);
    if let (Reason::TooManyLopsided, Some(share)) =
        (decision.reason, quality.established.lopsided_share)
    {
        advice
            .about("match-quality", analysis.at("decision"))
            .risk(
                Severity::High,
                ("Too many matches are decided before they start", "Quá nhiều trận ngã ngũ trước khi bắt đầu"),
                (
                    "{established/lopsided_share:%} of {established/matches} matches among established players were lopsided.",
                    "{established/lopsided_share:%} trong {established/matches} trận giữa những người chơi ổn định bị chênh lệch.",
                ),
            )
            .action(
                share.value,
                ("Pair closer in skill", "Ghép những người gần trình độ hơn"),
                (
                    "Hold back a match whose favourite is above {thresholds/lopsided_above:%}, and search on.",
                    "Hãy hoãn những trận có bên mạnh hơn trên {thresholds/lopsided_above:%} cơ hội thắng và tiếp tục tìm.",
                ),
                (
                    "up to {established/lopsided_share/value:%} of matches are paired again, at the price of longer waits. The verdict changes below {thresholds/max_lopsided_share:%}.",
                    "tối đa {established/lopsided_share/value:%} số trận được ghép lại, đổi lại thời gian chờ dài hơn. Kết luận sẽ đổi khi tỉ lệ này dưới {thresholds/max_lopsided_share:%}.",
                ),
            );
    }
    if decision.reason != Reason::TooFewEstablishedPlayers {
        worst_segment(advice, quality, overall, &place);
    }
    advantages(advice, quality, overall, decision.thresholds.lopsided_above, &place);
    if quality.leaving_after_blowouts.measured().is_some_and(|leaving| leaving.difference.low > 0.0)
    {
        advice.about("churn", place.at("leaving_after_blowouts/measured")).risk(
            Severity::Medium,
            ("Players leave more often after a blowout", "Người chơi bỏ game nhiều hơn sau trận thua chênh lệch"),
            (
                "{rate_in_blowouts:%} never played again after losing a lopsided match, against {rate_otherwise:%} after other losses. This is an association, not a proven cause.",
                "{rate_in_blowouts:%} không chơi lại sau khi thua một trận chênh lệch, so với {rate_otherwise:%} sau các trận thua khác. Đây là mối liên hệ, chưa phải nguyên nhân.",
            ),
        );
    }
}

/// The group that holds the most lopsided matches beyond its share.
fn worst_segment(
    advice: &mut Advice,
    quality: &QualityFindings,
    overall: &Balance,
    place: &Cursor,
) {
    let breakdowns = quality.breakdowns.iter().enumerate();
    // Nobody can change a past month.
    let open_to_change =
        breakdowns.filter(|(_, breakdown)| breakdown.dimension != Dimension::Month);
    let excesses = open_to_change.flat_map(|(index, breakdown)| {
        let segments = breakdown.segments.measured().into_iter().flatten().enumerate();
        segments.filter_map(move |(segment_index, segment)| {
            let Balance { matches, lopsided_share, .. } = segment.balance;
            let excess = (lopsided_share.value - overall.lopsided_share.value) * matches as f64;
            let stands_out = lopsided_share.low > overall.lopsided_share.high + SEGMENT_MARGIN;
            stands_out.then_some((excess, index, segment_index, breakdown.dimension))
        })
    });
    let Some((excess, index, segment, dimension)) = excesses.max_by(|a, b| a.0.total_cmp(&b.0))
    else {
        return;
    };
    let segment = place.at(&format!("breakdowns/{index}/segments/measured/{segment}"));
    let (topic, english, vietnamese) = match dimension {
        Dimension::Experience if segment.str("group/kind") == "with_newcomers" => (
            "cold-start",
            "Give newcomers placement matches among themselves, and let their ratings move fast.",
            "Hãy cho người mới đấu phân hạng với nhau và để điểm của họ thay đổi nhanh.",
        ),
        Dimension::Party => (
            "premades",
            "Match parties against parties of like size and skill.",
            "Hãy ghép tổ đội với tổ đội có quy mô và trình độ tương đương.",
        ),
        _ => (
            "wait-vs-quality",
            "Let these searches wait longer before they widen, or give them a larger pool.",
            "Hãy để các lượt tìm này chờ lâu hơn trước khi nới rộng, hoặc cho chúng nhóm người chơi lớn hơn.",
        ),
    };
    let kind =
        labels::find(labels::DIMENSIONS, place.str(&format!("breakdowns/{index}/dimension")));
    let group = labels::find(labels::GROUPS, segment.str("group/kind"));
    let Some((kind, group)) = kind.zip(group) else { return };
    let name = (format!("{}: {}", kind.0, group.0), format!("{}: {}", kind.1, group.1));
    let overall_share = format!("{{{QUALITY}/overall/lopsided_share/value:%}}");
    advice
        .about(topic, segment)
        .risk(
            Severity::Medium,
            ("One group gets worse matches", "Một nhóm gặp các trận kém hơn"),
            (
                &format!("{}. Of its {{matches}} matches, {{lopsided_share:%}} were lopsided, against {overall_share} overall.", name.0),
                &format!("{}. Trong {{matches}} trận của nhóm, {{lopsided_share:%}} bị chênh lệch, so với {overall_share} toàn bộ.", name.1),
            ),
        )
        .action(
            excess / overall.matches as f64,
            ("Mend the group with the most lopsided matches", "Khắc phục nhóm có nhiều trận chênh lệch nhất"),
            (&format!("{}. {english}", name.0), &format!("{}. {vietnamese}", name.1)),
            (
                &format!("if it reaches the overall level, the lopsided share of its {{matches}} matches falls from {{lopsided_share/value:%}} to {overall_share}."),
                &format!("nếu đạt mức chung, tỉ lệ chênh lệch trong {{matches}} trận của nhóm giảm từ {{lopsided_share/value:%}} xuống {overall_share}."),
            ),
        );
}

fn advantages(
    advice: &mut Advice,
    quality: &QualityFindings,
    overall: &Balance,
    lopsided_above: f64,
    place: &Cursor,
) {
    let reach = |advantage: &Advantage| {
        let gain = advantage.win_rate_gain;
        (gain.low > 0.0 && gain.value >= SMALLEST_EDGE)
            .then(|| gain.value * advantage.matches as f64 / overall.matches as f64)
    };
    if let Some(reach) = quality.premade_advantage.measured().and_then(reach) {
        advice
            .about("premades", place.at("premade_advantage/measured"))
            .risk(
                Severity::Medium,
                ("Parties beat solo players of the same skill", "Tổ đội thắng người chơi đơn cùng trình độ"),
                (
                    "A fully premade team gains {win_rate_gain:pp} points of win rate.",
                    "Một đội toàn tổ đội được thêm {win_rate_gain:pp} điểm phần trăm tỉ lệ thắng.",
                ),
            )
            .action(
                reach,
                ("Count the party bonus when matching", "Tính lợi thế tổ đội khi ghép trận"),
                (
                    "Add {elo_points:.0} Elo points to a fully premade team, and a part of that to a partly premade one.",
                    "Hãy cộng {elo_points:.0} điểm Elo cho đội toàn tổ đội, và một phần số đó cho đội có tổ đội nhỏ hơn.",
                ),
                (
                    "it offsets an edge of up to {win_rate_gain/value:pp} points of win rate, in {matches} matches like those logged.",
                    "bù lại lợi thế tới {win_rate_gain/value:pp} điểm phần trăm tỉ lệ thắng, trong {matches} trận như đã ghi.",
                ),
            );
    }
    let sides = quality.side_advantages.measured().into_iter().flatten().enumerate();
    let edges =
        sides.filter_map(|(index, side)| Some((index, reach(&side.advantage)?, &side.advantage)));
    if let Some((index, reach, edge)) = edges.max_by(|a, b| a.1.total_cmp(&b.1)) {
        // An edge that makes even equals lopsided cannot be mended by pairing closer.
        let (severity, reach) = match 0.5 + edge.win_rate_gain.value > lopsided_above {
            true => (Severity::High, edge.matches as f64 / overall.matches as f64),
            false => (Severity::Medium, reach),
        };
        advice
            .about("match-quality", place.at(&format!("side_advantages/measured/{index}")))
            .risk(
                severity, ("One side has an edge", "Một bên có lợi thế"),
                (
                    "At equal skill, {side} gains {win_rate_gain:pp} points of win rate against {against}.",
                    "Khi ngang trình độ, bên {side} được thêm {win_rate_gain:pp} điểm phần trăm tỉ lệ thắng trước bên {against}.",
                ),
            )
            .action(
                reach,
                ("Offset the side advantage", "Bù lại lợi thế bên"),
                (
                    "Count {side} as {elo_points:.0} Elo points stronger, and give that side to the weaker team.",
                    "Hãy coi bên {side} mạnh hơn {elo_points:.0} điểm Elo và xếp đội yếu hơn vào bên đó.",
                ),
                (
                    "it offsets an edge of {win_rate_gain/value:pp} points of win rate, in {matches} matches like those logged.",
                    "bù lại lợi thế {win_rate_gain/value:pp} điểm phần trăm tỉ lệ thắng, trong {matches} trận như đã ghi.",
                ),
            );
    }
}
