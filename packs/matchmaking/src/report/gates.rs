//! The pack's own gates. Each asks one section for its key figures, or for DATA UNAVAILABLE.

use questline_messages::messages;
use questline_pack::names::ANALYSIS;
use questline_report::Shows;

use self::text::figure;
use super::outline::Part;
use crate::findings::Analysis;

messages! {
    mod text = "gates";
    figure: Analysis,
}

pub(crate) static GATES: [Shows<Analysis>; 4] = [
    Shows {
        id: "G1",
        description: "Rating systems are scored, with their uncertainty.",
        section: Part::Rating.id(),
        step: ANALYSIS,
        figures: &[figure::BEST_LOSS, figure::BEST_LOSS_HIGH],
    },
    Shows {
        id: "G2",
        description: "Match quality is scored.",
        section: Part::Quality.id(),
        step: ANALYSIS,
        figures: &[figure::QUALITY, figure::LOPSIDED],
    },
    Shows {
        id: "G3",
        description: "The wait is given, with its trade against quality.",
        section: Part::Queue.id(),
        step: ANALYSIS,
        figures: &[figure::WAIT, figure::SKILL_RANGE],
    },
    Shows {
        id: "G4",
        description: "Smurfs and abuse were looked for.",
        section: Part::Abuse.id(),
        step: ANALYSIS,
        figures: &[figure::SMURFS, figure::WIN_TRADING],
    },
];

#[cfg(test)]
mod tests {
    use questline_core::gate::Gate;
    use questline_messages::{Language, Piece, pieces};
    use questline_report::{Block, Cursor, Document, Draft};
    use serde_json::{Value, json};

    use super::*;
    use crate::report::outline::Topic;

    /// An output that holds 0.25 at each of the gate's figures.
    fn measured_output(gate: &Shows<Analysis>) -> Value {
        let mut output = Value::Null;
        for piece in gate.figures.iter().flat_map(|figure| pieces(figure.wording(Language::En))) {
            if let Piece::Slot { path, .. } = piece {
                *path.split('/').fold(&mut output, |place, key| &mut place[key]) = json!(0.25);
            }
        }
        output
    }

    fn silent_draft<'a>(gate: &Shows<Analysis>, output: &'a Value) -> Draft<'a> {
        let heading = Topic::Part(Part::in_order(gate.section)[0]).heading();
        let sections = vec![heading.over(Vec::new(), Language::En)];
        Draft {
            document: Document { sections, ..Document::default() },
            outline: Vec::new(),
            outputs: vec![Cursor::new(ANALYSIS, Some(output), Language::En)],
            sources: Vec::new(),
            notes: Vec::new(),
            disclosure: Cursor::new(ANALYSIS, None, Language::En),
        }
    }

    #[test]
    fn each_gate_fails_on_a_silent_section_and_its_fix_invents_nothing() {
        for gate in &GATES {
            for output in [measured_output(gate), Value::Null] {
                let mut draft = silent_draft(gate, &output);
                assert!(gate.check(&draft).is_err(), "{}", gate.id);
                gate.fix(&mut draft);
                assert_eq!(gate.check(&draft), Ok(()));
                for block in &draft.document.sections[0].blocks {
                    let Block::Claim(line) = block else { panic!("{block:?}") };
                    assert_eq!(line.text(Language::En) == "DATA UNAVAILABLE", output.is_null());
                    assert!(line.figures().all(|figure| figure.value == 0.25));
                }
            }
        }
    }
}
