//! The advisor's sections: verdict, disclosure, next steps, risks and scenarios.

use questline_report::{Block, Cursor, Line, Tone};

use super::{Material, hypotheses};
use crate::advice;
use crate::theory::hypothesis::Origin;
use crate::theory::verdict::{Confidence, Verdict};

/// How many passages stand under the verdict.
const KEY_QUOTES: usize = 3;

pub(super) fn confidence(words: &Cursor, confidence: Confidence) -> Line {
    match confidence {
        Confidence::None => words.say("none", "không có"),
        Confidence::Low => words.say("low", "thấp"),
        Confidence::Medium => words.say("medium", "trung bình"),
        Confidence::High => words.say("high", "cao"),
    }
}

/// Verdicts keep their English names, which scripts and summaries use.
fn headline(named: Line, verdict: Verdict, words: &Cursor) -> Block {
    let (tone, gloss) = match verdict {
        Verdict::Confirmed => (Tone::Good, "(đã xác nhận)"),
        Verdict::Supported => (Tone::Good, "(có cơ sở)"),
        Verdict::Contested => (Tone::Caution, "(còn tranh cãi)"),
        Verdict::Contradicted => (Tone::Bad, "(bị bác bỏ)"),
        Verdict::Undetermined => (Tone::Unknown, "(chưa xác định)"),
    };
    Block::Verdict(named + words.say("", gloss), tone)
}

pub(super) fn verdict(material: &Material) -> Vec<Block> {
    let advisor = &material.advisor;
    let Some(conclusion) = material.standing() else {
        let reason = match material.is_withheld {
            true => advisor.say(
                "The dossier failed a check, so it takes no stance: {?}.",
                "Hồ sơ không qua được một bước kiểm tra nên không đưa ra lập trường: {?}.",
            ),
            false => advisor.say(
                "A step failed, so no conclusion was drawn: {?}.",
                "Một bước đã thất bại nên chưa có kết luận: {?}.",
            ),
        };
        let verdict = Verdict::Undetermined;
        return vec![headline(Line::term(verdict.name()), verdict, advisor), Block::Claim(reason)];
    };
    let mut blocks = vec![headline(advisor.show("{conclusion}"), conclusion.conclusion, advisor)];
    let lead = conclusion.leader.and_then(|at| Some((at, conclusion.hypotheses.get(at)?)));
    let is_decided = conclusion.conclusion != Verdict::Undetermined;
    let mut reason = advisor.show("{reason:prose}");
    if is_decided {
        reason = reason
            + advisor.say("Confidence:", "Độ tin cậy:")
            + confidence(advisor, conclusion.confidence);
    }
    if let Some((at, _)) = lead.filter(|(_, lead)| is_decided || lead.label == Origin::Theory) {
        let place = advisor.at(&format!("hypotheses/{at}"));
        blocks.push(Block::Claim(
            place.say("Tested: {statement}.", "Mệnh đề được kiểm tra: {statement}."),
        ));
    }
    blocks.push(Block::Remark(reason));
    let given = material
        .analysis
        .each("ciphers/read")
        .filter(|cipher| !cipher.has("evidence") && cipher.has("plaintext"));
    blocks.extend(given.map(|cipher| {
        Block::Claim(
            cipher.say("Your cipher reads: {plaintext}", "Mật mã của bạn có nội dung: {plaintext}"),
        )
    }));
    match lead.filter(|_| is_decided) {
        Some((at, lead)) => {
            let judged = (0..lead.judgements.len()).take(KEY_QUOTES);
            blocks.extend(
                judged.flat_map(|number| {
                    hypotheses::judgement(material, at, &lead.judgements, number)
                }),
            );
        }
        None => {
            blocks.extend((0..KEY_QUOTES).filter_map(|at| material.quote_item(at, Line::default())))
        }
    }
    blocks
}

pub(super) fn disclosure(material: &Material) -> Vec<Block> {
    let advisor = &material.advisor;
    vec![Block::Remark(match advisor.has("disclosure") {
        true => advisor.show("{disclosure:prose}"),
        false => advisor.show(advice::disclosure(advisor.language())),
    })]
}

/// Each point links to its passages or, with none, cites the works on its topic.
pub(super) fn points(material: &Material, list: &str) -> Vec<Block> {
    let notes = material.notes();
    let line = |point: Cursor| {
        let positions = point.each("evidence").filter_map(|at| at.value().as_u64());
        let (text, links) =
            (point.show("{text:prose}"), material.links(positions.map(|at| at as usize)));
        let note = notes
            .iter()
            .find(|note| note.each("topics").any(|topic| topic.str("") == point.str("topic")));
        match note {
            _ if !links.0.is_empty() => Block::Claim(text + links),
            Some(note) => {
                Block::Claim(text.citing(note.each("sources").take(1).map(|id| id.str(""))))
            }
            None => Block::Remark(text),
        }
    };
    let blocks: Vec<_> =
        material.advisor.each(list).filter(|_| material.standing().is_some()).map(line).collect();
    if blocks.is_empty() { vec![Block::Claim(Line::unavailable())] } else { blocks }
}

pub(super) fn scenarios(material: &Material) -> Vec<Block> {
    let scenarios = material.advisor.at("scenarios");
    if material.standing().is_none() || material.advisor.each("evidence_chain").next().is_none() {
        return vec![Block::Claim(scenarios.say(
            "Scenarios need passages that take a stance: {?}.",
            "Các kịch bản cần có đoạn văn mang lập trường: {?}.",
        ))];
    }
    vec![Block::Claims(vec![
        scenarios.say(
            "Best case, if all that speaks for it were canon and the characters who deny it lie: {best}.",
            "Tốt nhất, nếu mọi điều ủng hộ đều là chính thống và các nhân vật phủ nhận đều nói dối: {best}.",
        ),
        scenarios.say("As the evidence stands: {base}.", "Theo bằng chứng hiện có: {base}."),
        scenarios.say(
            "Worst case, if all that speaks against it were canon and the characters who state it lie: {worst}.",
            "Xấu nhất, nếu mọi điều phản bác đều là chính thống và các nhân vật khẳng định đều nói dối: {worst}.",
        ),
    ])]
}
