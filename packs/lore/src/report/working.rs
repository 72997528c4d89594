//! The working: the rules behind a verdict, the searches, and the files.

use questline_report::{Block, Line};

use super::{Material, hypotheses};
use crate::theory::evidence::Round;

pub(super) fn rules(material: &Material) -> Vec<Block> {
    let words = &material.analysis;
    let rules = [
        words.say(
            "Canon's plain text comes first. If it is all for a hypothesis, that is Confirmed; all against, Contradicted; both, Contested.",
            "Văn bản chính thống được xét trước. Nếu tất cả đều ủng hộ thì giả thuyết được xác nhận; đều phản bác thì bị bác bỏ; có cả hai thì còn tranh cãi.",
        ),
        words.say(
            "Developers' words, datamined text and solved ciphers can support or contest. They outweigh no narration, but do contest a character's word.",
            "Lời nhà phát triển, dữ liệu khai thác và mật mã đã giải có thể ủng hộ hoặc gây tranh cãi. Chúng không lấn át lời dẫn truyện, nhưng đủ để nghi ngờ lời nhân vật.",
        ),
        words.say(
            "Confidence is high with two different canon statements, medium with one, and low for a lone character's word or divided evidence.",
            "Độ tin cậy là cao khi có hai câu chính thống khác nhau, trung bình khi có một, và thấp khi chỉ có lời một nhân vật hoặc bằng chứng trái chiều.",
        ),
    ];
    let planning = material.requirements.each("reasoning").map(|line| line.show("{}"));
    let mut blocks = vec![Block::Claims(planning.collect())];
    blocks.extend(rules.map(Block::Remark));
    blocks.extend(hypotheses::side_by_side(material));
    blocks
}

pub(super) fn searches(material: &Material) -> Vec<Block> {
    let (analysis, findings) = (&material.analysis, material.findings);
    let mut blocks = Vec::new();
    if findings.passages > 0 {
        let rows = analysis.each("searches").zip(&findings.searches).map(|(place, search)| {
            let round = match search.round {
                Round::Question => place.say("The question", "Câu hỏi"),
                Round::Names => place.say("A name that it turned up", "Tên mới tìm được"),
                Round::Counter => place.say("Counter-evidence", "Phản chứng"),
                Round::Cipher => place.say("What a cipher says", "Nội dung mật mã"),
            };
            vec![round, place.show("{query}"), place.show("{added}")]
        });
        let head =
            [("Round", "Vòng"), ("Searched for", "Nội dung tìm"), ("New passages", "Đoạn mới")];
        blocks = vec![
            Block::Remark(analysis.show("{methodology:prose}")),
            Block::Table(analysis.table(&head, rows)),
        ];
    }
    if findings.passages == 0
        || findings.searches.iter().all(|search| search.round != Round::Counter)
    {
        blocks.push(Block::Claim(
            analysis.say("Counter-evidence:", "Phản chứng:") + Line::unavailable(),
        ));
    }
    blocks
}

pub(super) fn files(material: &Material) -> Vec<Block> {
    let analysis = &material.analysis;
    let columns = [
        ("File", "Tệp", "{source}"),
        ("Tier", "Bậc", "{tier}"),
        ("Passages", "Số đoạn", "{passages}"),
    ];
    let mut blocks = vec![analysis.list("mystery_sources", &columns)];
    if material.findings.skipped_count > 0 {
        blocks.push(Block::Claim(match material.findings.skipped_count == material.findings.skipped.len() {
            true => analysis.say("Skipped: {skipped_count}.", "Bị bỏ qua: {skipped_count}."),
            false => analysis.say(
                "Skipped: {skipped_count}. The first are listed here, and {=questline search} lists all.",
                "Bị bỏ qua: {skipped_count}. Ở đây chỉ nêu các mục đầu, còn {=questline search} liệt kê tất cả.",
            ),
        }));
        blocks.push(
            analysis.list("skipped", &[("File", "Tệp", "{name}"), ("Reason", "Lý do", "{reason}")]),
        );
    }
    blocks
}
