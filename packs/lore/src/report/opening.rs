//! The advisor's sections: verdict, disclosure, next steps, risks and scenarios.

use questline_messages::messages;
use questline_report::{Block, Cursor, Line, Tone, at};

use super::hypotheses;
use super::labels::label;
use super::parts::Parts;
use super::passages::quote_item;
use crate::advice::Point;
use crate::answer::Answer;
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

/// How many passages stand under the verdict.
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

pub(super) fn verdict(parts: &Parts) -> Vec<Block> {
    let Some(conclusion) = parts.allowed_conclusion() else { return no_verdict(parts) };
    let Parts { analysis, advisor, .. } = parts;
    let is_decided = conclusion.conclusion != Verdict::Undetermined;
    let lead = conclusion.leader.and_then(|position| {
        Some((at!(advisor.hypotheses).item(position), conclusion.hypotheses.get(position)?))
    });

    let mut blocks = vec![headline(parts, at!(advisor.conclusion).plain(), conclusion.conclusion)];
    let answer = at!(advisor.answer);
    if at!(answer.short).exists() {
        blocks.push(Block::Claim(answer.say(text::answer::SHORT)));
    }
    if answer.exists() {
        blocks.push(Block::Remark(at!(answer.explanation).prose()));
    }
    if parts.findings.check.is_some() {
        return blocks;
    }
    if let Some((place, lead)) = &lead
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
    for cipher in at!(analysis.ciphers.read).each() {
        if at!(cipher.plaintext).exists() && !at!(cipher.evidence).exists() {
            blocks.push(Block::Claim(cipher.say(text::cipher::READS)));
        }
    }
    match lead.filter(|_| is_decided) {
        Some((place, lead)) => {
            blocks.extend(hypotheses::judgements(parts, &place, lead, KEY_QUOTES))
        }
        None if parts.findings.short_answer.is_some() => {
            blocks.extend(quote_item(parts, 0, Line::default()))
        }
        None => {
            blocks.extend((0..KEY_QUOTES).filter_map(|at| quote_item(parts, at, Line::default())))
        }
    }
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
