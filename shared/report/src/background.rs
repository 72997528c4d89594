//! The section on published work and the title's news.

use crate::{Block, Cursor, Draft};

/// `further` lists ids among the knowledge step's `citations`, and `gaps` its uncovered topics.
pub fn background(
    notes: &[Cursor],
    news: &Cursor,
    citations: &Cursor,
    further: &Cursor,
    gaps: &Cursor,
) -> Vec<Block> {
    let mut blocks = vec![Block::Claims(notes.iter().map(Draft::quote_note).collect())];
    let is_further = |source: &Cursor| further.each("").any(|id| id.str("") == source.str("id"));
    let lists: [(_, _, Vec<_>); 2] = [
        (
            "The title's news",
            "Tin tức về trò chơi",
            news.each("").map(|source| name(&source)).collect(),
        ),
        (
            "Further reading, found by topic",
            "Đọc thêm, tìm theo chủ đề",
            citations.each("").filter(is_further).map(|source| name(&source)).collect(),
        ),
    ];
    for (english, vietnamese, sources) in lists.into_iter().filter(|list| !list.2.is_empty()) {
        blocks.extend([Block::Subheading(gaps.say(english, vietnamese)), Block::Claims(sources)]);
    }
    let uncovered = || {
        gaps.say(
            "The knowledge base has no source on: {}.",
            "Cơ sở tri thức chưa có nguồn nào về: {}.",
        )
    };
    blocks.extend(gaps.has("0").then(|| Block::Remark(uncovered())));
    blocks
}

/// It says nothing of what the source holds.
fn name(source: &Cursor) -> super::Line {
    let wording =
        if source.has("published") { "{title} ({published})" } else { "{title} ({year:04})" };
    source.show(wording).citing([source.str("id")])
}
