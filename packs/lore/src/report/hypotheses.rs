//! The hypotheses, each with the words for and against it.

use questline_messages::messages;
use questline_report::{Block, Cursor, Line, at};

use super::labels::label;
use super::parts::Parts;
use super::passages::quote;
use crate::conclusion::Tally;
use crate::theory::hypothesis::{Hypothesis, Origin};
use crate::theory::judgement::{Judgement, Method, Stance};
use crate::theory::proposal::Proposal;

messages! {
    mod text = "hypotheses";
    judgement: Judgement,
    proposal: Proposal,
    hypothesis: Hypothesis,
    tally: Tally,
}

/// A hypothesis's first judgements: each quote and, for a cipher, what it says.
pub(super) fn judgements(
    parts: &Parts,
    of: &Cursor<Hypothesis>,
    hypothesis: &Hypothesis,
    most: usize,
) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (place, judged) in at!(of.judgements).each().zip(&hypothesis.judgements).take(most) {
        let mut lead = match (judged.method, judged.stance) {
            (Method::Wording, _) => at!(place.stance).label(label::stance::LABELS),
            (Method::Retraction, _) => place.say(text::RETRACTION),
            // The first link of an argument against a claim holds, and the last does not.
            (Method::Joined, Stance::Against)
                if hypothesis.judgements.iter().rfind(|own| own.link.is_some()) == Some(judged) =>
            {
                place.say(text::judgement::LINK_AGAINST)
            }
            (Method::Joined, _) => place.say(text::judgement::LINK_FOR),
            (_, Stance::For) => place.say(text::MODEL_FOR),
            (_, Stance::Against) => place.say(text::MODEL_AGAINST),
        };
        if judged.is_spoken {
            lead = lead + place.say(text::SPOKEN);
        }
        blocks.extend(quote(parts, &at!(place.quote), judged.evidence, lead));
        if judged.plaintext.is_some() {
            blocks.push(Block::Claim(place.say(text::judgement::DECODED)));
        }
    }
    blocks
}

pub(super) fn proposed(parts: &Parts) -> Vec<Block> {
    let Some(conclusion) = parts.allowed_conclusion() else { return Vec::new() };
    let advisor = &parts.advisor;
    let mut blocks = Vec::new();
    for (place, proposal) in at!(advisor.proposals).each().zip(&conclusion.proposals) {
        blocks.push(Block::Subheading(place.say(text::proposal::TITLE)));
        blocks.push(Block::Remark(place.say(text::UNCHECKED)));
        for (judged, judgement) in at!(place.judgements).each().zip(&proposal.judgements) {
            let lead = at!(judged.stance).label(label::stance::LABELS);
            blocks.extend(quote(parts, &at!(judged.quote), judgement.passage - 1, lead));
        }
    }
    blocks
}

fn title(place: &Cursor<Hypothesis>, hypothesis: &Hypothesis) -> Line {
    place.say(match hypothesis.label {
        Origin::Denial => text::hypothesis::DENIAL,
        Origin::Answer => text::hypothesis::ANSWER,
        Origin::Suspect => text::hypothesis::SUSPECT,
        Origin::Theory | Origin::Rival | Origin::Draft => text::hypothesis::STATED,
    })
}

fn listed<'a>(parts: &Parts<'a>) -> Vec<(Cursor<'a, Hypothesis>, &'a Hypothesis)> {
    let Some(conclusion) = parts.allowed_conclusion() else { return Vec::new() };
    let advisor = &parts.advisor;
    at!(advisor.hypotheses).each().zip(&conclusion.hypotheses).collect()
}

fn none(parts: &Parts) -> Vec<Block> {
    vec![Block::Claim(parts.advisor.say(text::NONE))]
}

pub(super) fn each(parts: &Parts) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (place, hypothesis) in listed(parts) {
        blocks.push(Block::Subheading(title(&place, hypothesis)));
        let verdict = if hypothesis.judgements.is_empty() {
            place.say(text::hypothesis::UNJUDGED)
        } else {
            place.say(text::hypothesis::JUDGED)
                + at!(place.confidence).label(label::confidence::LABELS)
        };
        // The theory above it has already shown a denial's quotes.
        if hypothesis.label == Origin::Denial {
            blocks.push(Block::Claim(with_links_by_stance(parts, verdict, hypothesis)));
            continue;
        }
        blocks.push(Block::Claim(verdict));
        blocks.extend(judgements(parts, &place, hypothesis, usize::MAX));
        let related = parts.links(hypothesis.related.iter().copied());
        if !related.0.is_empty() {
            blocks.push(Block::Claim(place.say(text::RELATED) + related));
        }
    }
    if blocks.is_empty() { none(parts) } else { blocks }
}

fn with_links_by_stance(parts: &Parts, mut line: Line, hypothesis: &Hypothesis) -> Line {
    for (stance, lead) in
        [(Stance::For, text::PASSAGES_FOR), (Stance::Against, text::PASSAGES_AGAINST)]
    {
        let taking_it = hypothesis.judgements.iter().filter(|own| own.stance == stance);
        let links = parts.links(taking_it.map(|own| own.evidence));
        if !links.0.is_empty() {
            line = line + parts.advisor.say(lead) + links;
        }
    }
    line
}

pub(super) fn side_by_side(parts: &Parts) -> Vec<Block> {
    use text::head;
    let advisor = &parts.advisor;
    let mut rows = Vec::new();
    for ((place, hypothesis), tally) in
        listed(parts).into_iter().zip(at!(advisor.confidence_distribution).each())
    {
        rows.push(vec![
            title(&place, hypothesis),
            at!(place.verdict).plain(),
            tally.say(text::tally::CANON),
            tally.say(text::tally::OTHER),
            tally.say(text::tally::COMMUNITY),
        ]);
    }
    if rows.is_empty() {
        return none(parts);
    }
    let head = [head::HYPOTHESIS, head::VERDICT, head::CANON, head::OTHER, head::COMMUNITY];
    vec![Block::Table(advisor.table(&head, rows)), Block::Remark(advisor.say(text::PAIRS))]
}
