use questline_core::gate::Gate;
use questline_core::request::Language;
use questline_report::{Block, Cursor, Document, Draft, Role, Section};
use serde_json::{Value, json};

use super::GATES;
use crate::skills::ANALYSIS;

/// An output that holds 0.25 at the pointer.
fn put(output: &mut Value, pointer: &str) {
    *pointer.split('/').skip(1).fold(output, |place, key| &mut place[key]) = json!(0.25);
}

#[test]
fn each_gate_fails_on_a_silent_section_and_its_fix_invents_nothing() {
    for (gate, is_measured) in GATES.iter().flat_map(|gate| [(gate, true), (gate, false)]) {
        let mut output = Value::Null;
        gate.figures
            .iter()
            .filter(|_| is_measured)
            .for_each(|(pointer, ..)| put(&mut output, pointer));
        let analysis = Cursor::new(ANALYSIS, Some(&output), Language::En);
        let sections = vec![Section::new(gate.section, "", Role::Finding, Vec::new())];
        let mut draft = Draft {
            document: Document { sections, ..Document::default() },
            outline: Vec::new(),
            outputs: vec![analysis.clone()],
            sources: Vec::new(),
            notes: Vec::new(),
            disclosure: analysis,
        };
        assert!(gate.check(&draft).is_err(), "{}", gate.id);
        gate.fix(&mut draft);
        assert_eq!(gate.check(&draft), Ok(()));
        for block in &draft.document.sections[0].blocks {
            let Block::Claim(line) = block else { panic!("{block:?}") };
            assert_eq!(line.text(Language::En) == "DATA UNAVAILABLE", !is_measured);
            assert!(line.figures().all(|figure| figure.value == 0.25));
        }
    }
}
