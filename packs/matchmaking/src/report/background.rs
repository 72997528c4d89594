//! The section on published work and the title's news.

use questline_toolkit::report::{Block, Cursor, Draft, Section};

use super::Material;

pub(super) fn write(material: &Material, section: &mut Section) {
    let knowledge = &material.knowledge;
    section.blocks.push(Block::Claims(material.notes().iter().map(Draft::quote_note).collect()));
    let is_further = |source: &Cursor| knowledge.each("further_reading").any(|id| id.str("") == source.str("id"));
    let lists: [(_, _, Vec<_>); 2] = [
        ("The title's news", "Tin tức về trò chơi", material.evidence.each("recent_news").collect()),
        ("Further reading, found by topic", "Đọc thêm, tìm theo chủ đề", knowledge.each("citations").filter(is_further).collect()),
    ];
    for (english, vietnamese, sources) in lists.into_iter().filter(|list| !list.2.is_empty()) {
        section.blocks.push(Block::Subheading(knowledge.say(english, vietnamese)));
        section.blocks.push(Block::Claims(sources.iter().map(Draft::name_source).collect()));
    }
    if knowledge.has("gaps/0") {
        section.blocks.push(Block::Remark(knowledge.say(
            "The knowledge base has no source on: {gaps}.",
            "Cơ sở tri thức chưa có nguồn nào về: {gaps}.",
        )));
    }
}
