//! Quotes, tier by tier, and the passages that they link to.

use questline_report::{Block, Cursor, Line, Passage, Quote, Span};

use super::Material;
use crate::retrieval::Collection;
use crate::text::is_verbatim;
use crate::theory::evidence::{Evidence, Round};
use crate::tier::Tier;

/// How many of a tier's items are quoted in its section. The rest are linked.
const QUOTED: usize = 6;

/// A passage as the corpus holds it.
#[derive(Clone, Copy)]
pub(crate) struct Original<'a> {
    pub tier: Tier,
    pub text: &'a str,
}

impl<'a> Original<'a> {
    /// Two files may give one id and place to different text, so the closest match is taken.
    pub(crate) fn of(item: &Evidence, collection: &'a Collection) -> Option<Self> {
        let passages = collection
            .files
            .iter()
            .flat_map(|file| file.index.passages.iter().map(|own| (file.tier, own)));
        let named = passages.filter(|(_, own)| {
            own.id == item.id && own.source == item.source && own.location == item.location
        });
        let closest =
            named.max_by_key(|(tier, own)| (own.text.contains(&item.passage), *tier == item.tier));
        closest.map(|(tier, own)| Self { tier, text: &own.text })
    }
}

impl<'a> Material<'a> {
    pub(super) fn original(&self, position: usize) -> Option<Original<'a>> {
        self.originals.get(position).copied().flatten()
    }

    pub(super) fn is_in_corpus(&self, text: &str, position: usize) -> bool {
        self.original(position).is_some_and(|original| is_verbatim(text, original.text))
    }

    /// Until a gate fails, everything is shown, so that the gates see it.
    pub(super) fn may_show(&self, position: usize) -> bool {
        let Some(item) = self.findings.evidence_trail.get(position) else { return false };
        let is_sound = || {
            [&item.quote, &item.passage].iter().all(|text| self.is_in_corpus(text, position))
                && self.original(position).is_some_and(|original| original.tier == item.tier)
        };
        !self.is_withheld || is_sound()
    }

    pub(super) fn item(&self, position: usize) -> Cursor<'a> {
        self.analysis.at(&format!("evidence_trail/{position}"))
    }

    /// Quotes the text at a cursor as part of an item's passage.
    pub(super) fn quote(&self, text: &Cursor, position: usize, lead: Line) -> Option<Block> {
        let is_allowed = self.may_show(position)
            && (!self.is_withheld || self.is_in_corpus(text.str(""), position));
        let credit = lead + credit(&self.item(position));
        is_allowed
            .then(|| Block::Quote(Quote { text: text.show("{}"), credit, passage: position + 1 }))
    }

    pub(super) fn quote_item(&self, position: usize, lead: Line) -> Option<Block> {
        self.quote(&self.item(position).at("quote"), position, lead)
    }

    pub(super) fn links(&self, positions: impl IntoIterator<Item = usize>) -> Line {
        let shown = positions.into_iter().filter(|&position| self.may_show(position));
        shown.fold(Line::default(), |line, position| line + Line(vec![Span::Passage(position + 1)]))
    }
}

fn credit(item: &Cursor) -> Line {
    let optional = [("speaker", "{speaker},"), ("title", "{title},")];
    let known = optional.into_iter().filter(|(field, _)| item.has(field));
    known.fold(Line::default(), |line, (_, wording)| line + item.show(wording))
        + item.show("{source}, {location} ({tier})")
}

pub(super) fn of_tier(material: &Material, tier: Tier) -> Vec<Block> {
    let (analysis, trail) = (&material.analysis, &material.findings.evidence_trail);
    let own: Vec<_> =
        (0..trail.len()).filter(|&at| trail[at].tier == tier && material.may_show(at)).collect();
    if own.is_empty() {
        return vec![Block::Claim(analysis.say(
            "No passage of this tier bears on the question: {?}.",
            "Không có đoạn nào thuộc bậc này liên quan đến câu hỏi: {?}.",
        ))];
    }
    let mut blocks = Vec::new();
    if tier == Tier::Community
        && let Some(lead) = material.standing().and_then(|conclusion| conclusion.leader)
    {
        blocks.push(Block::Claim(material.advisor.at(&format!("confidence_distribution/{lead}")).say(
            "Community passages that agree with {hypothesis}: {community_for}. That disagree: {community_against}. They never change the verdict.",
            "Số đoạn của cộng đồng đồng ý với {hypothesis}: {community_for}. Không đồng ý: {community_against}. Chúng không làm thay đổi kết luận.",
        )));
    }
    let (quoted, linked): (Vec<_>, Vec<_>) = own
        .iter()
        .enumerate()
        .partition(|&(rank, &at)| rank < QUOTED || trail[at].found_by == Round::Counter);
    for (_, &at) in quoted {
        let lead = match trail[at].found_by {
            Round::Question | Round::Cipher => Line::default(),
            Round::Names => {
                analysis.say("Found by following a name.", "Tìm được khi lần theo một cái tên.")
            }
            Round::Counter => {
                analysis.say("Found by the counter-search.", "Tìm được khi tìm phản chứng.")
            }
        };
        blocks.extend(material.quote_item(at, lead));
    }
    if !linked.is_empty() {
        let links = material.links(linked.into_iter().map(|(_, &at)| at));
        blocks.push(Block::Claim(analysis.say("Also found:", "Cũng tìm được:") + links));
    }
    blocks
}

pub(super) fn all(material: &Material) -> Vec<Block> {
    let remark = material.analysis.say(
        "Best first. Of a long passage, only the part around the quote is shown.",
        "Xếp theo mức liên quan. Với đoạn dài, chỉ hiển thị phần quanh câu trích dẫn.",
    );
    let shown = (0..material.findings.evidence_trail.len()).filter(|&at| material.may_show(at));
    let passages = shown.map(|position| {
        let item = material.item(position);
        let (text, quote) = (item.show("{passage}"), item.str("quote").to_owned());
        Block::Passage(Passage { number: position + 1, credit: credit(&item), text, quote })
    });
    [Block::Remark(remark)].into_iter().chain(passages).collect()
}
