//! What was worked out from the evidence: ciphers, the entity graph and the timeline.

use questline_report::{Block, Graph, Line};

use super::Material;

pub(super) fn ciphers(material: &Material) -> Vec<Block> {
    let account = material.analysis.at("ciphers");
    let mut blocks = vec![Block::Claim(account.say(
        "Cipher-like strings in the corpus: {in_corpus}, of which {tried} were tried. Those that were solved follow, after any that you gave.",
        "Số chuỗi giống mật mã trong kho văn bản: {in_corpus}, đã thử {tried}. Dưới đây là các chuỗi bạn cung cấp và các chuỗi đã giải được.",
    ))];
    for (place, cipher) in account.each("read").zip(&material.findings.ciphers.read) {
        let shown = match cipher.evidence {
            Some(position) => material.quote(&place.at("ciphertext"), position, Line::default()),
            None => Some(Block::Claim(
                place.say("You gave: {ciphertext}", "Bạn cung cấp: {ciphertext}"),
            )),
        };
        let Some(shown) = shown else { continue };
        let steps = place.each("steps").map(|step| match step.has("key") {
            true => step.say(
                "Removing {cipher}, with key {key}, gives: {output}",
                "Gỡ {cipher} với khóa {key} được: {output}",
            ),
            false => step.say("Removing {cipher} gives: {output}", "Gỡ {cipher} được: {output}"),
        });
        let reading =
            match cipher.plaintext {
                Some(_) => Block::Claims(steps.collect()),
                None => Block::Claim(place.say(
                    "No reading is convincing: {?}.",
                    "Không có cách đọc nào thuyết phục: {?}.",
                )),
            };
        blocks.extend([shown, reading]);
        blocks.extend(place.has("unsure_words/0").then(|| Block::Remark(place.say(
            "These words rest on a letter that no other word has, so each is a guess: {unsure_words}",
            "Các từ sau dựa vào một chữ cái không có trong từ nào khác, nên chỉ là phỏng đoán: {unsure_words}",
        ))));
    }
    blocks
}

pub(super) fn entities(material: &Material, detail: &mut Vec<Block>) -> Vec<Block> {
    let (place, graph) = (material.analysis.at("entity_graph"), &material.findings.entity_graph);
    if graph.edges.is_empty() {
        return vec![Block::Claim(place.say(
            "No sentence of the canon evidence joins two names: {?}.",
            "Không câu nào trong bằng chứng chính thống nối hai cái tên: {?}.",
        ))];
    }
    let name = |node: usize| place.at(&format!("nodes/{node}")).show("{name}");
    detail.push(Block::Graph(Graph {
        caption: place.say(
            "A line joins two names that share a sentence of the canon evidence, or a speaker and a name. It does not say how they are related.",
            "Mỗi đường nối hai cái tên cùng xuất hiện trong một câu chính thống, hoặc người nói và một cái tên. Nó không cho biết quan hệ giữa họ.",
        ),
        nodes: (0..graph.nodes.len()).map(name).collect(),
        edges: graph.edges.iter().map(|edge| (edge.from, edge.to)).collect(),
    }));
    let rows = graph.edges.iter().map(|edge| {
        vec![name(edge.from), name(edge.to), material.links(edge.evidence.iter().copied())]
    });
    let head = [("Name", "Tên"), ("Appears with", "Xuất hiện cùng"), ("Passages", "Đoạn văn")];
    vec![Block::Table(place.table(&head, rows))]
}

pub(super) fn timeline(material: &Material) -> Vec<Block> {
    let analysis = &material.analysis;
    let events = analysis.each("timeline").zip(&material.findings.timeline);
    let (mut quotes, mut scale) = (Vec::new(), None);
    for (place, event) in events {
        let Some(quote) = material.quote(&place.at("quote"), event.evidence, place.show("{when}:"))
        else {
            continue;
        };
        if scale.replace(&event.scale) != Some(&event.scale) {
            quotes.push(Block::Subheading(match event.scale.as_str() {
                "year" => place.say("By year", "Theo năm"),
                "day" => place.say("By day", "Theo ngày"),
                "ago" => place.say("By time ago", "Theo thời gian tương đối"),
                _ => place.show("{scale}"),
            }));
        }
        quotes.push(quote);
    }
    if quotes.is_empty() {
        return vec![Block::Claim(analysis.say(
            "The evidence gives no dates: {?}.",
            "Bằng chứng không nêu mốc thời gian nào: {?}.",
        ))];
    }
    let remark = analysis.say(
        "Earliest first within each way of counting. Years, days, eras and times ago are not compared with each other.",
        "Xếp từ sớm đến muộn trong từng cách tính. Năm, ngày, kỷ nguyên và thời gian tương đối không được so với nhau.",
    );
    [Block::Remark(remark)].into_iter().chain(quotes).collect()
}
