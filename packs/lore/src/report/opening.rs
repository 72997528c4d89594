//! The advisor's sections: answer, verdict, disclosure, next steps, risks and scenarios.

use questline_messages::messages;
use questline_report::{Block, Cursor, Line, Tone, at};

use super::hypotheses;
use super::labels::label;
use super::parts::Parts;
use super::passages::quote_item;
use crate::advice::Point;
use crate::answer::{Answer, NO_CONCLUSION};
use crate::conclusion::Conclusion;
use crate::reasons;
use crate::theory::ciphers::Cipher;
use crate::theory::hypothesis::{Hypothesis, Origin};
use crate::theory::verdict::{Scenarios, Verdict};

messages! {
    mod text = "opening";
    hypothesis: Hypothesis,
    cipher: Cipher,
    scenarios: Scenarios,
answer: Answer,
}

/// How many passages stand under the answer.
const KEY_QUOTES: usize = 3;

/// Verdicts keep their English names, which scripts and summaries use.
fn headline(parts: &Parts, name: Line, verdict: Verdict) -> Block {
    let tone = match verdict {
        Verdict::Confirmed | Verdict::Supported => Tone::Good,
        Verdict::Contested => Tone::Caution,
        Verdict::Contradicted => Tone::Bad,
        Verdict::Undetermined => Tone::Unknown,
    };
    Block::Verdict(name + parts.advisor.label_of(label::gloss::LABELS, verdict.name()), tone)
}

fn no_verdict(parts: &Parts) -> Vec<Block> {
    let reason = if parts.is_withheld { text::WITHHELD } else { text::STEP_FAILED };
    let verdict = Verdict::Undetermined;
    vec![
        headline(parts, Line::term(verdict.name()), verdict),
        Block::Claim(parts.advisor.say(reason)),
    ]
}

/// The leading hypothesis, with its place in the advisor's output.
fn lead<'a>(
    parts: &Parts<'a>,
    conclusion: &'a Conclusion,
) -> Option<(Cursor<'a, Hypothesis>, &'a Hypothesis)> {
    let advisor = &parts.advisor;
    let position = conclusion.leader.filter(|_| parts.findings.check.is_none())?;
    Some((at!(advisor.hypotheses).item(position), conclusion.hypotheses.get(position)?))
}

pub(super) fn answer(parts: &Parts) -> Vec<Block> {
    let Parts { analysis, advisor, .. } = parts;
    let Some(conclusion) = parts.allowed_conclusion() else {
        return vec![Block::Remark(advisor.say(NO_CONCLUSION))];
    };
    let answer = at!(advisor.answer);
    let mut blocks = Vec::new();
    if at!(answer.short).exists() {
        blocks.push(Block::Claim(answer.say(text::answer::SHORT)));
    }
    blocks.push(Block::Remark(at!(answer.explanation).prose()));
    for cipher in at!(analysis.ciphers.read).each() {
        let plaintext = at!(cipher.plaintext);
        if plaintext.exists()
            && !at!(cipher.evidence).exists()
            && plaintext.str() != at!(answer.short).str()
        {
            blocks.push(Block::Claim(cipher.say(text::cipher::READS)));
        }
    }
    match lead(parts, conclusion).filter(|(_, lead)| lead.verdict != Verdict::Undetermined) {
        Some((place, lead)) => {
            blocks.extend(hypotheses::judgements(parts, &place, lead, KEY_QUOTES))
        }
        None if parts.findings.check.is_some() => {}
        None => {
            let positions = conclusion.answer.iter().flat_map(|answer| &answer.evidence);
            blocks.extend(
                positions.filter_map(|&position| quote_item(parts, position, Line::default())),
            );
        }
    }
    blocks
}

pub(super) fn verdict(parts: &Parts) -> Vec<Block> {
    let Some(conclusion) = parts.allowed_conclusion() else { return no_verdict(parts) };
    let advisor = &parts.advisor;
    let is_decided = conclusion.conclusion != Verdict::Undetermined;
    let mut blocks = vec![headline(parts, at!(advisor.conclusion).plain(), conclusion.conclusion)];
    if let Some((place, lead)) = lead(parts, conclusion)
        && (is_decided || lead.label == Origin::Theory)
    {
        blocks.push(Block::Claim(place.say(text::hypothesis::TESTED)));
    }
    let mut reason = at!(advisor.reason).prose();
    if is_decided {
        reason = reason
            + advisor.say(text::CONFIDENCE)
            + at!(advisor.confidence).label(label::confidence::LABELS);
    }
    blocks.push(Block::Remark(reason));
    blocks
}

pub(super) fn disclosure(parts: &Parts) -> Vec<Block> {
    let advisor = &parts.advisor;
    let written = at!(advisor.disclosure);
    vec![Block::Remark(if written.exists() {
        written.prose()
    } else {
        advisor.say(reasons::DISCLOSURE)
    })]
}

pub(super) fn points(parts: &Parts, list: &Cursor<Vec<Point>>) -> Vec<Block> {
    if parts.allowed_conclusion().is_none() || list.is_empty() {
        return vec![Block::Claim(Line::unavailable())];
    }
    list.each().map(|own| point(parts, &own)).collect()
}

/// A point links to its passages or, with none, cites the works on its topic.
fn point(parts: &Parts, point: &Cursor<Point>) -> Block {
    let line = at!(point.text).prose();
    let links = parts.links(at!(point.evidence).read().unwrap_or_default());
    if !links.0.is_empty() {
        return Block::Claim(line + links);
    }
    let topic = at!(point.topic).str();
    for note in parts.material.notes() {
        if at!(note.topics).each().any(|own| own.str() == topic) {
            return Block::Claim(line.citing(at!(note.sources).each().take(1).map(|id| id.str())));
        }
    }
    Block::Remark(line)
}

pub(super) fn scenarios(parts: &Parts) -> Vec<Block> {
    let advisor = &parts.advisor;
    if parts.allowed_conclusion().is_none_or(|conclusion| conclusion.evidence_chain.is_empty()) {
        return vec![Block::Claim(advisor.say(text::NO_SCENARIOS))];
    }
    let cases = [text::scenarios::BEST, text::scenarios::BASE, text::scenarios::WORST];
    vec![Block::Claims(cases.map(|case| at!(advisor.scenarios).say(case)).into())]
}
