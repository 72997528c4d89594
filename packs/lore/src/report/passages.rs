//! Quotes, tier by tier, and the passages that they link to.

use questline_messages::messages;
use questline_report::{Block, Cursor, Line, Passage, Quote, Span, at};

use super::labels::label;
use super::parts::Parts;
use crate::conclusion::Tally;
use crate::theory::evidence::{Evidence, Round};
use crate::tier::Tier;

messages! {
    mod text = "passages";
    item: Evidence,
    tally: Tally,
}

/// How many of a tier's items are quoted in its section. The rest are linked.
const QUOTED: usize = 6;

/// Quotes the text at a cursor as part of an item's passage.
pub(super) fn quote(
    parts: &Parts,
    words: &Cursor<String>,
    position: usize,
    lead: Line,
) -> Option<Block> {
    let is_unfounded = parts.is_withheld && !parts.is_in_corpus(words.str(), position);
    if is_unfounded || !parts.may_show(position) {
        return None;
    }
    let credit = lead + credit(&parts.item(position));
    Some(Block::Quote(Quote { text: words.plain(), credit, passage: position + 1 }))
}

pub(super) fn quote_item(parts: &Parts, position: usize, lead: Line) -> Option<Block> {
    let item = parts.item(position);
    quote(parts, &at!(item.quote), position, lead)
}

fn credit(item: &Cursor<Evidence>) -> Line {
    let mut line = Line::default();
    if at!(item.speaker).exists() {
        line = line + item.say(text::item::SPEAKER);
    }
    if at!(item.title).exists() {
        line = line + item.say(text::item::TITLE);
    }
    let mut tier = at!(item.tier).label(label::tier::LABELS);
    tier.0.insert(0, Span::Words("(".into()));
    tier.0.push(Span::Words(")".into()));
    line + item.say(text::item::PLACE) + tier
}

pub(super) fn of_tier(parts: &Parts, tier: Tier) -> Vec<Block> {
    let Parts { analysis, advisor, .. } = parts;
    let trail = &parts.findings.evidence_trail;
    let own: Vec<_> =
        (0..trail.len()).filter(|&at| trail[at].tier == tier && parts.may_show(at)).collect();
    if own.is_empty() {
        return vec![Block::Claim(analysis.say(text::NONE_OF_TIER))];
    }
    let mut blocks = Vec::new();
    if tier == Tier::Community
        && let Some(lead) = parts.allowed_conclusion().and_then(|conclusion| conclusion.leader)
    {
        let tally = at!(advisor.confidence_distribution).item(lead);
        blocks.push(Block::Claim(tally.say(text::tally::COMMUNITY)));
    }
    let mut linked = Vec::new();
    for (rank, position) in own.into_iter().enumerate() {
        let lead = match trail[position].found_by {
            Round::Counter => analysis.say(text::BY_COUNTER_SEARCH),
            _ if rank >= QUOTED => {
                linked.push(position);
                continue;
            }
            Round::Names => analysis.say(text::BY_NAME),
            Round::Question | Round::Cipher | Round::Further => Line::default(),
        };
        blocks.extend(quote_item(parts, position, lead));
    }
    if !linked.is_empty() {
        blocks.push(Block::Claim(analysis.say(text::ALSO_FOUND) + parts.links(linked)));
    }
    blocks
}

/// The words of a passage that took a stance: on the leading hypothesis, or else on any.
fn deciding_words<'a>(parts: &Parts<'a>, position: usize) -> Option<&'a str> {
    let conclusion = parts.allowed_conclusion()?;
    let lead = conclusion.leader.and_then(|lead| conclusion.hypotheses.get(lead));
    let judgements = lead.into_iter().chain(&conclusion.hypotheses).flat_map(|own| &own.judgements);
    let mut quotes =
        judgements.filter(|own| own.evidence == position).map(|own| own.quote.as_str());
    quotes.find(|quote| parts.findings.evidence_trail[position].passage.contains(quote))
}

pub(super) fn all(parts: &Parts) -> Vec<Block> {
    let mut blocks = vec![Block::Remark(parts.analysis.say(text::ORDER))];
    for position in (0..parts.findings.evidence_trail.len()).filter(|&at| parts.may_show(at)) {
        let item = parts.item(position);
        blocks.push(Block::Passage(Passage {
            number: position + 1,
            credit: credit(&item),
            text: at!(item.passage).plain(),
            quote: deciding_words(parts, position).unwrap_or(at!(item.quote).str()).to_owned(),
        }));
    }
    blocks
}
