//! Step 6: writes each section, puts the report through the gates, and attaches its files.

use questline_core::context::StepContext;
use questline_core::gate::Gate;
use questline_core::outcome::Failure;
use questline_knowledge::Note;
use questline_messages::messages;
use questline_pack::names::KNOWLEDGE;
use questline_pack::{Literature, Material};
use questline_report::{Block, Cursor, Draft, Review, Section, at, publish};

use super::gates::GATES;
use super::outline::{self, Part, Topic};
use super::outputs::Outputs;
use super::{
    abuse, answer, comparison, competition, files, first_screen, opening, player, quality, queue,
    rating, side_by_side, stated, summary, to_log, working,
};
use crate::findings::Analysis;

messages! {
    mod text = "report";
    note: Note,
}

pub(crate) fn write(context: &mut StepContext, material: &Material) -> Result<Review, Failure> {
    let language = material.language();
    let outputs = Outputs::of(material);
    let mut sections = Vec::new();
    for topic in outline::topics(&material.run.spec.decision, &outputs) {
        let mut section = topic.heading().over(Vec::new(), language);
        fill(topic, material, &outputs, &mut section);
        if matches!(topic, Topic::Part(Part::Rating | Part::Abuse)) {
            section.blocks.extend(answer::whole_log_remark(&outputs.analysis));
        }
        sections.push(section);
    }
    first_screen::compose(&outputs, &mut sections);
    let kind = if outputs.has_log() { text::AUDIT } else { text::REVIEW };
    let draft = material.draft(kind.get(language), sections);
    let gates = GATES.each_ref().map(|gate| gate as &dyn Gate<Draft>);
    publish(context, draft, &gates, |_| summary::of(&outputs))
}

fn fill(topic: Topic, material: &Material, outputs: &Outputs, section: &mut Section) {
    let analysis = &outputs.analysis;
    match topic {
        // It borrows from the other sections, so it is filled last.
        Topic::Answer => {}
        Topic::ToLog => to_log::write(analysis, section),
        Topic::Player => player::write(&at!(analysis.player), section),
        Topic::Verdict => opening::verdict(outputs, section),
        Topic::Disclosure => opening::disclosure(outputs, section),
        Topic::Actions => opening::actions(outputs, section),
        Topic::Risks => opening::risks(outputs, section),
        Topic::Scenarios => opening::scenarios(&at!(analysis.scenarios), section),
        Topic::Working => working::write(outputs, section),
        Topic::SideBySide => side_by_side::write(analysis, section),
        Topic::Comparison => comparison::write(analysis, section),
        Topic::Competition => competition::write(&at!(analysis.competition), section),
        Topic::Stated => stated::write(outputs, section),
        Topic::Files => files::write(analysis, section),
        Topic::Part(part) if !is_measured(part, analysis) => {
            section.blocks.push(Block::Claim(analysis.say(text::NOT_MEASURED)));
            section.blocks.extend(published_advice(part, &material.notes()));
        }
        Topic::Part(Part::Rating) => rating::write(&at!(analysis.rating_system.findings), section),
        Topic::Part(Part::Quality) => quality::write(analysis, section),
        Topic::Part(Part::Queue) if at!(analysis.competition).exists() => {
            queue::write_scheduled(&at!(analysis.queue_tuning.findings), section)
        }
        Topic::Part(Part::Queue) => queue::write(analysis, section),
        Topic::Part(Part::Abuse) => abuse::write(&at!(analysis.smurf_detection.findings), section),
        Topic::Background => {
            let literature = material.output::<Literature>(KNOWLEDGE);
            let further_reading = at!(literature.further_reading);
            section.blocks = material.background(&further_reading, &at!(literature.gaps));
        }
    }
}

fn is_measured(part: Part, analysis: &Cursor<Analysis>) -> bool {
    match part {
        Part::Rating => at!(analysis.rating_system.findings).exists(),
        Part::Quality => at!(analysis.match_quality.findings).exists(),
        Part::Queue => at!(analysis.queue_tuning.findings).exists(),
        Part::Abuse => at!(analysis.smurf_detection.findings).exists(),
    }
}

/// What the knowledge base advises on a part that was not measured.
fn published_advice(part: Part, notes: &[Cursor<Note>]) -> Vec<Block> {
    let mut claims = Vec::new();
    for note in notes {
        if at!(note.topics).each().any(|topic| part.topics().contains(&topic.str())) {
            let sources = at!(note.sources).each().map(|id| id.str());
            claims.push(Block::Claim(note.say(text::note::ADVICE).citing(sources)));
        }
    }
    claims
}
