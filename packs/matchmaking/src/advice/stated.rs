//! Advice from `--input` values. It is given only where nothing was measured.

use questline_report::Cursor;

use super::{Advice, MINOR, Severity};
use crate::findings::Findings;

/// Below this, the `match_quality` tool counts latency as more harm than good.
const POOR_LATENCY_SCORE: f64 = 0.5;

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor) {
    let Some(decision) = findings.decision.as_ref().filter(|_| findings.quality().is_none()) else {
        return;
    };
    let (rules, thresholds) = (analysis.at("rules_of_thumb"), decision.thresholds);
    if rules
        .number("favourite_win_probability")
        .is_some_and(|chance| chance > thresholds.lopsided_above)
    {
        advice
            .about("match-quality", rules.clone())
            .risk(
                Severity::High,
                ("The stated skill gap is lopsided", "Chênh lệch trình độ đã nêu là quá lớn"),
                (
                    "By Elo's formula its favourite wins {favourite_win_probability:%} of the time (not measured).",
                    "Theo công thức Elo, bên mạnh hơn thắng {favourite_win_probability:%} số trận (chưa đo).",
                ),
            )
            .action(
                MINOR * 3.0,
                ("Narrow the skill gap", "Thu hẹp chênh lệch trình độ"),
                (
                    "Keep the sides within {largest_fair_gap:.0} Elo points of each other.",
                    "Hãy giữ hai bên cách nhau không quá {largest_fair_gap:.0} điểm Elo.",
                ),
                (
                    "the favourite's chance falls from {favourite_win_probability:%} to {/decision/thresholds/lopsided_above:%} (not measured).",
                    "cơ hội của bên mạnh hơn giảm từ {favourite_win_probability:%} xuống {/decision/thresholds/lopsided_above:%} (chưa đo).",
                ),
            );
    }
    let is_slow =
        rules.number("wait_seconds").is_some_and(|wait| wait > thresholds.wait_target_seconds);
    if is_slow && decision.wait_p90_seconds.is_none() {
        advice
            .about("wait-vs-quality", rules.clone())
            .risk(
                Severity::Medium,
                ("The stated wait is over the target", "Thời gian chờ đã nêu vượt mục tiêu"),
                (
                    "It is {wait_seconds} seconds, against {/decision/thresholds/wait_target_seconds} (not measured).",
                    "Thời gian đó là {wait_seconds} giây, so với {/decision/thresholds/wait_target_seconds} (chưa đo).",
                ),
            )
            .action(
                MINOR * 2.0,
                ("Widen searches sooner", "Nới rộng tìm trận sớm hơn"),
                (
                    "Reach the widest band before {/decision/thresholds/wait_target_seconds} seconds, then offer backfill or another region.",
                    "Hãy đạt biên độ rộng nhất trước {/decision/thresholds/wait_target_seconds} giây, sau đó mời vào trận đang diễn ra hoặc khu vực khác.",
                ),
                ("shorter waits and wider matches. By how much: {?}.", "chờ ngắn hơn và trận chênh hơn. Mức độ: {?}."),
            );
    }
    if rules.number("match_quality/latency_score").is_some_and(|score| score < POOR_LATENCY_SCORE) {
        advice.about("latency", rules.clone()).risk(
            Severity::Medium,
            ("The stated latency is high", "Độ trễ đã nêu ở mức cao"),
            (
                "A rule of thumb scores it {match_quality/latency_score:.2} out of one (not measured).",
                "Quy tắc kinh nghiệm chấm {match_quality/latency_score:.2} trên thang một điểm (chưa đo).",
            ),
        );
    }
    if rules.str("smurf_risk/level") == "high" {
        advice.about("smurf", rules).risk(
            Severity::Medium,
            ("The stated account looks like a smurf", "Tài khoản đã nêu trông giống smurf"),
            (
                "A rule of thumb scores it {smurf_risk/risk:.2} out of one (not measured).",
                "Quy tắc kinh nghiệm chấm {smurf_risk/risk:.2} trên thang một điểm (chưa đo).",
            ),
        );
    }
}
