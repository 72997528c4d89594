//! The hypotheses, each with the words for and against it.

use questline_report::{Block, Cursor, Line};

use super::Material;
use super::opening::confidence;
use crate::theory::hypothesis::{Hypothesis, Origin};
use crate::theory::judgement::{Judgement, Method, Stance};

/// One judgement of the hypothesis at position `of`: its quote and, for a cipher, what it says.
pub(super) fn judgement(
    material: &Material,
    of: usize,
    judgements: &[Judgement],
    number: usize,
) -> Vec<Block> {
    let (place, judged) =
        (material.advisor.at(&format!("hypotheses/{of}/judgements/{number}")), &judgements[number]);
    let lead = match (judged.stance, judged.method) {
        (Stance::For, Method::Wording) => place.say("For.", "Ủng hộ."),
        (Stance::Against, Method::Wording) => place.say("Against.", "Phản bác."),
        (Stance::For, _) => {
            place.say("For, as a model reads it.", "Ủng hộ, theo cách đọc của mô hình.")
        }
        (Stance::Against, _) => {
            place.say("Against, as a model reads it.", "Phản bác, theo cách đọc của mô hình.")
        }
    };
    let decoded = judged
        .plaintext
        .as_ref()
        .map(|_| Block::Claim(place.say("Decoded: {plaintext}", "Giải mã: {plaintext}")));
    material.quote(&place.at("quote"), judged.evidence, lead).into_iter().chain(decoded).collect()
}

pub(super) fn proposed(material: &Material) -> Vec<Block> {
    let proposals = material.standing().into_iter().flat_map(|conclusion| &conclusion.proposals);
    let mut blocks = Vec::new();
    for (place, proposal) in material.advisor.each("proposals").zip(proposals) {
        blocks.push(Block::Subheading(place.say(
            "A language model proposes: {statement}",
            "Một mô hình ngôn ngữ đề xuất: {statement}",
        )));
        blocks.push(Block::Remark(place.say(
            "The quotes are checked, and the reading of them is not. The verdict does not rest on it.",
            "Các trích dẫn đã được kiểm tra, còn cách hiểu thì chưa. Kết luận không dựa vào đề xuất này.",
        )));
        for (judged, reading) in place.each("judgements").zip(&proposal.judgements) {
            let lead = if reading.stance == Stance::For {
                judged.say("For.", "Ủng hộ.")
            } else {
                judged.say("Against.", "Phản bác.")
            };
            blocks.extend(material.quote(&judged.at("quote"), reading.passage - 1, lead));
        }
    }
    blocks
}

fn title(place: &Cursor, hypothesis: &Hypothesis) -> Line {
    match hypothesis.label {
        Origin::Denial => place.say("{id}. The opposite is true", "{id}. Điều ngược lại mới đúng"),
        Origin::Answer => {
            place.say("{id}. This passage answers it", "{id}. Đoạn này trả lời câu hỏi")
        }
        Origin::Suspect => place.say(
            "{id}. {statement} (a name from the evidence)",
            "{id}. {statement} (tên lấy từ bằng chứng)",
        ),
        Origin::Theory | Origin::Rival => place.show("{id}. {statement}"),
    }
}

fn listed<'a>(material: &Material<'a>) -> Vec<(Cursor<'a>, &'a Hypothesis)> {
    let hypotheses = material.standing().into_iter().flat_map(|conclusion| &conclusion.hypotheses);
    material.advisor.each("hypotheses").zip(hypotheses).collect()
}

fn none(material: &Material) -> Vec<Block> {
    vec![Block::Claim(
        material
            .advisor
            .say("No hypothesis was tested: {?}.", "Chưa kiểm tra giả thuyết nào: {?}."),
    )]
}

pub(super) fn each(material: &Material) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (position, (place, hypothesis)) in listed(material).into_iter().enumerate() {
        let judgements = &hypothesis.judgements;
        blocks.push(Block::Subheading(title(&place, hypothesis)));
        let mut line = match judgements.is_empty() {
            true => place.say(
                "{verdict}: no passage was judged for or against it.",
                "{verdict}: chưa đoạn nào được đánh giá là ủng hộ hay phản bác.",
            ),
            false => {
                place.say("{verdict}. Confidence:", "{verdict}. Độ tin cậy:")
                    + confidence(&place, hypothesis.confidence)
            }
        };
        if hypothesis.label == Origin::Denial {
            for (stance, english, vietnamese) in
                [(Stance::For, "For:", "Ủng hộ:"), (Stance::Against, "Against:", "Phản bác:")]
            {
                let links = material.links(
                    judgements.iter().filter(|own| own.stance == stance).map(|own| own.evidence),
                );
                if !links.0.is_empty() {
                    line = line + place.say(english, vietnamese) + links;
                }
            }
            blocks.push(Block::Claim(line));
            continue;
        }
        blocks.push(Block::Claim(line));
        blocks.extend(
            (0..judgements.len())
                .flat_map(|number| judgement(material, position, judgements, number)),
        );
        let related = material.links(hypothesis.related.iter().copied());
        if !related.0.is_empty() {
            blocks.push(Block::Claim(place.say("On its subject:", "Cùng chủ đề:") + related));
        }
    }
    if blocks.is_empty() { none(material) } else { blocks }
}

pub(super) fn side_by_side(material: &Material) -> Vec<Block> {
    let advisor = &material.advisor;
    let tallied = listed(material).into_iter().zip(advisor.each("confidence_distribution"));
    let rows: Vec<_> = tallied
        .map(|((place, hypothesis), tally)| {
            let counts = [
                "{canon_for} / {canon_against}",
                "{other_for} / {other_against}",
                "{community_for} / {community_against}",
            ];
            let cells = [title(&place, hypothesis), place.show("{verdict}")].into_iter();
            cells.chain(counts.map(|cell| tally.show(cell))).collect::<Vec<_>>()
        })
        .collect();
    if rows.is_empty() {
        return none(material);
    }
    let head = [
        ("Hypothesis", "Giả thuyết"),
        ("Verdict", "Kết luận"),
        ("Canon", "Chính thống"),
        ("Developer, datamined", "Nhà phát triển, khai thác"),
        ("Community", "Cộng đồng"),
    ];
    let remark = advisor.say(
        "Each pair counts the passages for and against.",
        "Mỗi cặp số là số đoạn ủng hộ và phản bác.",
    );
    vec![Block::Table(advisor.table(&head, rows)), Block::Remark(remark)]
}
