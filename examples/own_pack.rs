//! Questline's whole command line, with one more pack and a hook.

use questline::core::context::StepContext;
use questline::core::manifest::{PackManifest, StepManifest};
use questline::core::outcome::Failure;
use questline::core::pack::Pack;
use questline::core::skill::Skill;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

struct CountWords;

#[derive(Deserialize, JsonSchema)]
struct Question {
    query: String,
}

#[derive(Serialize, JsonSchema)]
struct Count {
    words: usize,
}

impl Skill for CountWords {
    type Input = Question;
    type Output = Count;
    const NAME: &'static str = "count";
    const DESCRIPTION: &'static str = "Counts the question's words.";
    const GATE: &'static str = "There is a word.";

    fn run(&self, context: &mut StepContext, question: Question) -> Result<Count, Failure> {
        let words = question.query.split_whitespace().count();
        context.attach("report.md", format!("The question has {words} words.\n"));
        Ok(Count { words })
    }

    fn gate(&self, count: &Count) -> Result<(), String> {
        if count.words > 0 { Ok(()) } else { Err("there is no word".to_owned()) }
    }
}

fn main() -> std::process::ExitCode {
    let steps = vec![StepManifest { skill: CountWords::NAME, ..StepManifest::default() }];
    let manifest = PackManifest { name: "words", steps, ..PackManifest::default() };
    questline::Builder::default()
        .register(|registry| registry.add_pack(Pack::new(manifest).with_skill(CountWords)?))
        .hook("announce", |event, _run| {
            eprintln!("{}", event.kind.name());
            Ok(None)
        })
        .main()
}
