//! The advisor's sections: verdict, disclosure, actions, risks and scenarios.

use questline_report::{Block, Cursor, Line, Section, Tile, Tone};

use super::{Material, TOP_ACTIONS};
use crate::advice::{self, Severity};
use crate::findings::{ABUSE, QUALITY};
use crate::labels::{self, Labels};

/// Verdicts keep their English names, which scripts and summaries use.
const GLOSSES: Labels = &[
    ("Optimal Matchmaking", "", "(ghép trận tối ưu)"),
    ("Conditional (queue-time)", "", "(đạt có điều kiện về thời gian chờ)"),
    ("Low Match Quality", "", "(chất lượng trận thấp)"),
    ("Inconclusive", "", "(chưa thể kết luận)"),
];

pub(super) fn verdict(material: &Material, section: &mut Section) {
    let (verdict, analysis) = (material.verdict(), &material.analysis);
    let tone = match verdict {
        "Optimal Matchmaking" => Tone::Good,
        "Conditional (queue-time)" => Tone::Caution,
        "Low Match Quality" => Tone::Bad,
        _ => Tone::Unknown,
    };
    let named = Line::term(verdict.to_owned()) + labels::of_name(GLOSSES, analysis, verdict);
    let reason = match &material.conclusion {
        Some(conclusion) => analysis.restate(&conclusion.reason),
        None => analysis.say(
            "The advisor failed, so no conclusion was drawn: {?}.",
            "Bước tư vấn thất bại nên chưa có kết luận: {?}.",
        ),
    };
    section.blocks = vec![Block::Verdict(named, tone), Block::Claim(reason)];
    if analysis.has(QUALITY) {
        section.blocks.push(Block::Tiles(tiles(analysis)));
        section.blocks.push(Block::Remark(analysis.say(
            "Ranges in brackets are {=95%} intervals.",
            "Các khoảng trong ngoặc là khoảng tin cậy {=95%}.",
        )));
    }
}

fn tiles(analysis: &Cursor) -> Vec<Tile> {
    let (decision, smurfs) = (analysis.at("decision"), analysis.at(ABUSE).at("smurfs"));
    vec![
        Tile {
            label: decision.say("Lopsided matches", "Trận chênh lệch"),
            value: decision.show("{established/lopsided_share/value:%}"),
            note: decision.say(
                "limit {thresholds/max_lopsided_share:%}",
                "giới hạn {thresholds/max_lopsided_share:%}",
            ),
        },
        Tile {
            label: decision.say("{=90th}-percentile wait, s", "Phân vị {=90} chờ, giây"),
            value: decision.show("{wait_p90_seconds/value:.0}"),
            note: decision.say(
                "target {thresholds/wait_target_seconds}",
                "mục tiêu {thresholds/wait_target_seconds}",
            ),
        },
        Tile {
            label: smurfs.say("Likely smurfs", "Nghi là smurf"),
            value: if smurfs.has("population") {
                smurfs.show("{flagged}")
            } else {
                Line::unavailable()
            },
            note: smurfs.say("of {new_accounts} new accounts", "trên {new_accounts} tài khoản mới"),
        },
        Tile {
            label: analysis.say("Matches", "Số trận"),
            value: analysis.show("{log/reading/matches}"),
            note: analysis.say("{log/reading/players} players", "{log/reading/players} người chơi"),
        },
    ]
}

pub(super) fn disclosure(material: &Material, section: &mut Section) {
    let advisor = &material.advisor;
    section.blocks.push(Block::Remark(match advisor.has("disclosure") {
        true => advisor.show("{disclosure:prose}"),
        false => {
            advisor.show(advice::disclosure(material.analysis.has(QUALITY), advisor.language()))
        }
    }));
}

pub(super) fn actions(material: &Material, section: &mut Section) {
    let Some(conclusion) = &material.conclusion else {
        return section.blocks.push(Block::Claim(Line::unavailable()));
    };
    let analysis = &material.analysis;
    let worded =
        material.advisor.each("actions").zip(&conclusion.actions).map(|(place, action)| {
            let lead = analysis.say("Expected effect:", "Tác động dự kiến:");
            let body =
                analysis.restate(&action.change) + lead + analysis.restate(&action.expected_effect);
            (place.show("{title:prose}"), body)
        });
    let mut top: Vec<_> = worded.collect();
    let further = top.split_off(top.len().min(TOP_ACTIONS));
    section.blocks.push(Block::Ranked(top));
    section.blocks.extend(material.advisor.has("model_summary").then(|| {
        Block::Remark(material.advisor.say(
            "In a language model's words, with its figures checked against the above: {model_summary}",
            "Theo lời một mô hình ngôn ngữ, với số liệu đã đối chiếu với phần trên: {model_summary}",
        ))
    }));
    if !further.is_empty() {
        section.detail.push(Block::Subheading(analysis.say("Also worth doing", "Cũng nên làm")));
        let joined = |(title, body): (Line, Line)| title + Line::term("—") + body;
        section.detail.push(Block::Claims(further.into_iter().map(joined).collect()));
    }
}

pub(super) fn risks(material: &Material, section: &mut Section) {
    let Some(conclusion) = &material.conclusion else {
        return section.blocks.push(Block::Claim(Line::unavailable()));
    };
    let worded =
        material.advisor.each("key_risks").zip(&conclusion.key_risks).map(|(place, risk)| {
            let title = match risk.severity {
                Severity::High => place.say("High: {title:prose}", "Cao: {title:prose}"),
                Severity::Medium => place.say("Medium: {title:prose}", "Vừa: {title:prose}"),
                Severity::Low => place.say("Low: {title:prose}", "Thấp: {title:prose}"),
            };
            (title, material.analysis.restate(&risk.evidence))
        });
    section.blocks.push(Block::Ranked(worded.collect()));
}

pub(super) fn scenarios(material: &Material, section: &mut Section) {
    let scenarios = material.analysis.at("scenarios");
    if !scenarios.has("base/lopsided_share") && !scenarios.has("base/wait_p90_seconds") {
        return section.blocks.push(Block::Claim(scenarios.say(
            "Scenarios come from measured intervals: {?}.",
            "Các kịch bản cần khoảng tin cậy đo được: {?}.",
        )));
    }
    let names =
        [("best", "Best", "Tốt nhất"), ("base", "Base", "Cơ sở"), ("worst", "Worst", "Xấu nhất")];
    let rows = names.map(|(name, english, vietnamese)| {
        let case = scenarios.at(name);
        let cells = ["{lopsided_share:%}", "{wait_p90_seconds:.0}", "{verdict}"];
        [case.say(english, vietnamese)]
            .into_iter()
            .chain(cells.map(|cell| case.show(cell)))
            .collect::<Vec<_>>()
    });
    let head = [
        ("Case", "Kịch bản"),
        ("Lopsided", "Chênh lệch"),
        ("{=90th}-percentile wait, s", "Phân vị {=90} chờ, giây"),
        ("Verdict, were it exact", "Kết luận nếu đúng vậy"),
    ];
    section.blocks.push(Block::Remark(scenarios.say(
        "The best and worst cases put each figure at an end of its interval.",
        "Kịch bản tốt nhất và xấu nhất đặt mỗi số liệu ở một đầu khoảng tin cậy.",
    )));
    section.blocks.push(Block::Table(scenarios.table(&head, rows)));
}
