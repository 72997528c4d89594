//! Questline's whole command line, with one more pack: `words` counts the words of a text.
//!
//! `cargo run --example own_pack -- run "How long is it?" --file text=README.md --out count`

use std::collections::BTreeSet;

use questline::core::context::StepContext;
use questline::core::intake::FileRole;
use questline::core::outcome::Failure;
use questline::pack::{
    Advice, Block, Cursor, Heading, Manifest, Section, Services, StandardPack, Text, Tone, at,
    messages, read_text, register,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// The wording is in examples/words/LANGUAGE/report.toml.
messages! {
    mod text = "examples/words/report";
    count: Count,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// A text with more words than this is too long.
    max_words: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_words: 100_000 }
    }
}

/// The counts are null when no file was given.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Count {
    words: Option<usize>,
    different_words: Option<usize>,
    max_words: usize,
}

struct Words;

impl StandardPack for Words {
    type Findings = Count;
    const TITLE: Text = text::TITLE;

    fn manifest(&self) -> Manifest {
        Manifest::new("words", "Counts the words of a text.")
            .keywords(text::KEYWORDS)
            .file(FileRole::new("text", "The text to count").endings(&["txt", "md"]))
            .settings::<Settings>()
            .verdicts(&["Too long", "Inconclusive", "Within the limit"])
    }

    fn analyse(&self, context: &mut StepContext, _: &Services) -> Result<Count, Failure> {
        let Settings { max_words } = context.settings()?;
        let text = read_text(context, "text")?;
        let words: Option<Vec<_>> = text.as_ref().map(|text| text.split_whitespace().collect());
        Ok(Count {
            words: words.as_ref().map(Vec::len),
            different_words: words.map(|words| BTreeSet::from_iter(words).len()),
            max_words,
        })
    }

    fn advise(
        &self,
        _: &mut StepContext,
        _: &Services,
        count: &Count,
        place: &Cursor<Count>,
    ) -> Result<Advice, Failure> {
        let (verdict, tone) = match count.words {
            None => ("Inconclusive", Tone::Unknown),
            Some(words) if words > count.max_words => ("Too long", Tone::Bad),
            Some(_) => ("Within the limit", Tone::Good),
        };
        let reason = place.statement(text::count::REASON);
        let mut advice = Advice::new(verdict, tone, reason, text::DISCLOSURE.get(place.language()));
        if tone == Tone::Bad {
            advice.actions.push(place.statement(text::count::SHORTEN));
        }
        Ok(advice)
    }

    fn report(&self, count: &Cursor<Count>) -> Vec<Section> {
        let different = count.say(text::DIFFERENT_WORDS) + at!(count.different_words).plain();
        let heading = Heading::new("vocabulary", text::VOCABULARY);
        vec![heading.over(vec![Block::Claim(different)], count.language())]
    }
}

fn main() -> std::process::ExitCode {
    questline::Builder::default().register(register(Words)).main()
}
