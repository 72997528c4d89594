//! What the `explain` intent adds: the plan, the chain of evidence, and the rule.

use questline_report::{Block, Section};

use super::Material;

const RULE: [(&str, &str); 4] = [
    (
        "A match is lopsided when its favourite's chance is above {lopsided_above:%}. For an Elo gap d, that chance is {=1 / (1 + 10^(−d/400))}.",
        "Một trận là chênh lệch khi cơ hội của bên mạnh hơn vượt {lopsided_above:%}. Với chênh lệch Elo d, cơ hội đó là {=1 / (1 + 10^(−d/400))}.",
    ),
    (
        "{=Low Match Quality}: the whole interval of the lopsided share lies above {max_lopsided_share:%}.",
        "{=Low Match Quality}: cả khoảng tin cậy của tỉ lệ chênh lệch nằm trên {max_lopsided_share:%}.",
    ),
    (
        "{=Optimal Matchmaking}: it lies below, and nine waits in ten end within {wait_target_seconds} seconds. With longer waits, or none logged, the verdict is {=Conditional (queue-time)}.",
        "{=Optimal Matchmaking}: khoảng đó nằm dưới mức này, và chín phần mười lượt chờ kết thúc trong {wait_target_seconds} giây. Nếu chờ lâu hơn hoặc không ghi lại thì kết luận là {=Conditional (queue-time)}.",
    ),
    (
        "{=Inconclusive}: there is no log, a threshold lies inside its figure's interval, or fewer than {min_established_matches} matches are among established players.",
        "{=Inconclusive}: không có nhật ký, một ngưỡng nằm trong khoảng tin cậy, hoặc có ít hơn {min_established_matches} trận giữa những người chơi ổn định.",
    ),
];

pub(super) fn write(material: &Material, section: &mut Section) {
    let analysis = &material.analysis;
    let chain = material.conclusion.iter().flat_map(|conclusion| &conclusion.evidence_chain);
    let thresholds = analysis.at("decision/thresholds");
    section.blocks = vec![
        Block::Claims(chain.map(|link| analysis.restate(link)).collect()),
        Block::Subheading(analysis.say("The rule", "Quy tắc")),
        Block::Claims(RULE.map(|(english, vietnamese)| thresholds.say(english, vietnamese)).into()),
        Block::Subheading(analysis.say("The plan", "Kế hoạch")),
        Block::Claims(
            material.requirements.each("reasoning").map(|line| line.show("{}")).collect(),
        ),
    ];
}
