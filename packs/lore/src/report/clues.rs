//! What was worked out from the evidence: ciphers, the entity graph and the timeline.

use questline_ciphers::Step;
use questline_messages::messages;
use questline_report::{Block, Cursor, Graph, Line, at};

use super::parts::Parts;
use super::passages::quote;
use crate::theory::ciphers::{Cipher, Ciphers};
use crate::theory::timeline::Event;

messages! {
    mod text = "clues";
    ciphers: Ciphers,
    cipher: Cipher,
    step: Step,
    event: Event,
}

pub(super) fn ciphers(parts: &Parts) -> Vec<Block> {
    let analysis = &parts.analysis;
    let account = at!(analysis.ciphers);
    let mut blocks = vec![Block::Claim(account.say(text::ciphers::TRIED))];
    for (place, cipher) in at!(account.read).each().zip(&parts.findings.ciphers.read) {
        let shown = match cipher.evidence {
            Some(position) => quote(parts, &at!(place.ciphertext), position, Line::default()),
            None => Some(Block::Claim(place.say(text::cipher::GIVEN))),
        };
        let Some(shown) = shown else { continue };
        blocks.push(shown);
        blocks.push(match cipher.plaintext {
            Some(_) => Block::Claims(at!(place.steps).each().map(solving_step).collect()),
            None => Block::Claim(place.say(text::cipher::UNSOLVED)),
        });
        if !cipher.unsure_words.is_empty() {
            blocks.push(Block::Remark(place.say(text::cipher::UNSURE)));
        }
    }
    blocks
}

fn solving_step(step: Cursor<Step>) -> Line {
    step.say(if at!(step.key).exists() { text::step::WITH_KEY } else { text::step::WITHOUT_KEY })
}

pub(super) fn entities(parts: &Parts) -> Vec<Block> {
    let analysis = &parts.analysis;
    let graph = &parts.findings.entity_graph;
    if graph.edges.is_empty() {
        return vec![Block::Claim(analysis.say(text::NO_LINKS))];
    }
    let name = |position: usize| {
        let node = at!(analysis.entity_graph.nodes).item(position);
        at!(node.name).plain()
    };
    let drawn = Graph {
        caption: analysis.say(text::GRAPH),
        nodes: (0..graph.nodes.len()).map(name).collect(),
        edges: graph.edges.iter().map(|edge| (edge.from, edge.to)).collect(),
    };
    let rows = graph.edges.iter().map(|edge| {
        vec![name(edge.from), name(edge.to), parts.links(edge.evidence.iter().copied())]
    });
    let table = analysis.table(&[text::NAME, text::APPEARS_WITH, text::PASSAGES], rows);
    vec![Block::Graph(drawn), Block::Folded(analysis.say(text::TABLE), table)]
}

pub(super) fn timeline(parts: &Parts) -> Vec<Block> {
    let analysis = &parts.analysis;
    let mut blocks = Vec::new();
    let mut scale = None;
    let mut date = None;
    for (place, event) in at!(analysis.timeline).each().zip(&parts.findings.timeline) {
        let Some(quote) = quote(parts, &at!(place.quote), event.evidence, Line::default()) else {
            continue;
        };
        if scale != Some(&event.scale) {
            scale = Some(&event.scale);
            blocks.push(Block::Subheading(match event.scale.as_str() {
                "year" => place.say(text::BY_YEAR),
                "day" => place.say(text::BY_DAY),
                "ago" => place.say(text::BY_TIME_AGO),
                _ => at!(place.scale).plain(),
            }));
        }
        if date.replace((&event.scale, event.value)) != Some((&event.scale, event.value)) {
            blocks.push(Block::Milestone(place.say(text::event::WHEN)));
        }
        blocks.push(quote);
    }
    if blocks.is_empty() {
        return vec![Block::Claim(analysis.say(text::NO_DATES))];
    }
    blocks.insert(0, Block::Remark(analysis.say(text::ORDER)));
    blocks
}
