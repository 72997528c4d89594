//! Yarn Spinner scripts.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::script::{Line, Script};
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup::{self, Rewrites, pattern};
use crate::corpus::passage::Flow;
use crate::text::SLOT;

static ESCAPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\([[:punct:]])"));
static COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern(r"<<\s*(\w*).*?(?:>>|$)"));
/// The first version's `[[option|Node]]`, and its `[[Node]]`, which only jumps.
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\[\[(?:([^|\]]*)\|)?[^\]]*\]\]"));
static SPEAKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([^:.,!?]{1,40}):\s+"));
static UNSHOWN: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (r"\[(?:plural|select|ordinal)\s[^\]]*\]|\{[^{}]*\}", SLOT),
        // Tags end the line. An entity and a colour are no tags.
        (r"(^|[^&=])#.*", "$1"),
    ])
});

/// Where a node's body stands.
#[derive(Default)]
struct Body {
    open_conditions: usize,
    /// The indent of each option that the current line belongs to.
    options: Vec<usize>,
}

pub(in crate::corpus) fn read(
    text: &str,
    title: &str,
    out: &mut Collector,
) -> Result<(), ReadError> {
    // An escaped sign becomes an entity, which no later step takes for syntax.
    let text =
        ESCAPED.replace_all(text, |found: &Captures| format!("&#{};", found[1].as_bytes()[0]));
    let mut script = Script::new(title, out);
    let mut body = Body::default();
    let mut in_header = true;
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split("//").next().unwrap_or_default();
        match line.trim() {
            "" => {}
            "---" => in_header = false,
            "===" => {
                in_header = true;
                body = Body::default();
            }
            header if in_header => match header.split_once(':') {
                Some(("title", name)) => script.open_scene(name)?,
                Some(("when", condition)) if condition.trim() != "always" => {
                    body.open_conditions = 1
                }
                _ => {}
            },
            _ => script.add(body.line(line, number))?,
        }
    }
    script.flush()
}

impl Body {
    fn line(&mut self, line: &str, number: usize) -> Line {
        let indent = line.len() - line.trim_start().len();
        while self.options.pop_if(|option| *option >= indent).is_some() {}
        let words = COMMAND.replace_all(line, "");
        let mut words = words.trim();
        let mut is_conditional = self.open_conditions > 0 || !self.options.is_empty();
        for command in COMMAND.captures_iter(line) {
            match &command[1] {
                "if" | "once" if line.trim_start().starts_with("<<") => self.open_conditions += 1,
                "endif" | "endonce" => {
                    self.open_conditions = self.open_conditions.saturating_sub(1)
                }
                _ => {}
            }
            is_conditional |= matches!(&command[1], "if" | "once");
        }
        let mut flow = if is_conditional { Flow::Branch } else { Flow::Main };
        if let Some(rest) = words.strip_prefix("->").or(words.strip_prefix("=>")) {
            // The player picks among arrows, and the game among double arrows.
            flow = if words.starts_with('-') { Flow::Choice } else { Flow::Branch };
            self.options.push(indent);
            words = rest.trim_start();
        } else if let Some(link) = LINK.captures(words) {
            flow = Flow::Choice;
            words = link.get(1).map_or("", |option| option.as_str());
        }
        let shown = markup::strip(&UNSHOWN.apply(words));
        let named = SPEAKER.captures(&shown);
        let text = shown[named.as_ref().map_or(0, |label| label[0].len())..].to_owned();
        Line { speaker: named.map(|label| label[1].to_owned()), ..Line::new(text, flow, number) }
    }
}
