//! Ink, as its writers type it.

use std::sync::LazyLock;

use regex::Regex;

use super::script::{Line, Script};
use crate::corpus::branches::{CLOSE, OPEN, OR};
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup::{self, Rewrites, blank_out, pattern};
use crate::corpus::passage::Flow;
use crate::text::SLOT;

const GLUE: &str = "<>";

static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"//.*|(?s:/\*.*?(?:\*/|\z))"));
static ESCAPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\([[:punct:]])"));
static HEADER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(=+)\s*(function\s+)?(\w+)"));
static LOGIC: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:~|>>>|TODO\b|(?:VAR|CONST|LIST|INCLUDE|EXTERNAL)\s)"));
/// The bullets of a choice, its label, and its conditions.
static CHOICE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^((?:[*+]\s*)+)(?:\(\w+\)\s*)?(?:\{(?:[^{}:|]|\|\|)*\}\s*)*"));
static GATHER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^((?:-\s*)+)(?:\(\w+\)\s*)?"));
/// The `else:` or `coins > 3:` after a dash, inside a block of alternatives.
static CASE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^:{]*:"));
/// What follows an opening brace and is not shown: a condition, or the kind of a sequence.
static CONDITION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\A(?:(?:[^{}:|]|\|\|)*:|\s*[&!~$])"));
static EXPRESSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\A[^{}:|]*\}"));
static SPEAKER_TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)#\s*(?:speaker|character)\s*:\s*([^#]+)"));
static UNSHOWN: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        // Diverts, tunnels and threads.
        (r"(?:->|<-)\s*(?:[\w.]+\s*(?:\([^()]*\))?)?", ""),
        // A tag runs to the end of its line, or of its brackets. An entity and a colour are no tags.
        (r"(^|[^&=])#[^\]}|]*", "$1"),
    ])
});

struct Reader<'a, 'b> {
    script: Script<'a, 'b>,
    knot: String,
    in_function: bool,
    /// How many choices lead to the current line.
    choice_depth: usize,
    open_braces: usize,
    /// The line before ends in glue.
    is_glued: bool,
}

pub(in crate::corpus) fn read(
    text: &str,
    title: &str,
    out: &mut Collector,
) -> Result<(), ReadError> {
    // An escaped sign becomes an entity, which no later step takes for syntax.
    let text = ESCAPED
        .replace_all(text, |found: &regex::Captures| format!("&#{};", found[1].as_bytes()[0]));
    let text = blank_out(&COMMENT, &text);
    let mut reader = Reader {
        script: Script::new(title, out),
        knot: String::new(),
        in_function: false,
        choice_depth: 0,
        open_braces: 0,
        is_glued: false,
    };
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        reader.line(line, number)?;
    }
    reader.script.flush()
}

impl Reader<'_, '_> {
    fn line(&mut self, line: &str, number: usize) -> Result<(), ReadError> {
        if let Some(header) = HEADER.captures(line) {
            return self.open_scene(header[1].len() > 1, header.get(2).is_some(), &header[3]);
        }
        if self.in_function {
            return Ok(());
        }
        let line = self.after_dashes(line, number)?;
        if LOGIC.is_match(line) {
            return Ok(());
        }
        match CHOICE.captures(line) {
            Some(bullets) => {
                self.choice_depth = bullets[1].matches(['*', '+']).count();
                self.choice(&line[bullets[0].len()..], number)
            }
            None => self.say(line, number),
        }
    }

    /// Dashes gather the branches of choices or, between braces, start the next alternative.
    fn after_dashes<'l>(&mut self, line: &'l str, number: usize) -> Result<&'l str, ReadError> {
        let before_divert = line.split("->").next().unwrap_or_default();
        let Some(dashes) = GATHER.captures(before_divert) else { return Ok(line) };
        let rest = &line[dashes[0].len()..];
        if self.open_braces == 0 {
            self.choice_depth = dashes[1].matches('-').count() - 1;
            return Ok(rest);
        }
        self.script.add(Line::new(OR.into(), Flow::Main, number))?;
        Ok(rest[CASE.find(rest).map_or(0, |case| case.end())..].trim_start())
    }

    fn open_scene(
        &mut self,
        is_knot: bool,
        is_function: bool,
        name: &str,
    ) -> Result<(), ReadError> {
        self.choice_depth = 0;
        self.open_braces = 0;
        self.is_glued = false;
        if is_knot {
            self.in_function = is_function;
            name.clone_into(&mut self.knot);
            return self.script.open_scene(name);
        }
        self.script.open_scene(format!("{}.{name}", self.knot).trim_start_matches('.'))
    }

    /// In `Hello[.], you.` the option is `Hello.`, and choosing it shows `Hello, you.`
    fn choice(&mut self, line: &str, number: usize) -> Result<(), ReadError> {
        let line = UNSHOWN.apply(line);
        let (both, rest) = line.split_once('[').unwrap_or((&line, ""));
        let (option_only, after) = rest.split_once(']').unwrap_or((rest, ""));
        let option = self.shown(&format!("{both}{option_only}"));
        self.script.add(Line::new(option, Flow::Choice, number))?;
        self.is_glued = false;
        if after.trim().is_empty() {
            return Ok(());
        }
        self.say(&format!("{both}{after}"), number)
    }

    fn say(&mut self, line: &str, number: usize) -> Result<(), ReadError> {
        let words = UNSHOWN.apply(line);
        let words = words.trim();
        if words.is_empty() {
            return Ok(());
        }
        let flow = if self.choice_depth > 0 { Flow::Branch } else { Flow::Main };
        let continues = self.is_glued || words.starts_with(GLUE);
        self.is_glued = words.ends_with(GLUE);
        let line = Line {
            speaker: SPEAKER_TAG.captures(line).map(|tag| tag[1].to_owned()),
            ..Line::new(self.shown(words), flow, number)
        };
        if continues { self.script.continue_with(line) } else { self.script.add(line) }
    }

    /// The spaces beside glue are kept, since they part the joined words.
    fn shown(&mut self, words: &str) -> String {
        let words = words.replace(GLUE, "");
        let before = if words.starts_with(' ') { " " } else { "" };
        let after = if words.ends_with(' ') { " " } else { "" };
        format!("{before}{}{after}", markup::strip(&self.mark_alternatives(&words)))
    }

    fn mark_alternatives(&mut self, line: &str) -> String {
        let mut marked = String::new();
        let mut rest = line;
        while let Some(at) = rest.find(['{', '|', '}']) {
            marked.push_str(&rest[..at]);
            let sign = &rest[at..=at];
            rest = &rest[at + 1..];
            if sign == "{" {
                if let Some(expression) = EXPRESSION.find(rest) {
                    marked.push_str(SLOT);
                    rest = &rest[expression.end()..];
                } else {
                    marked.push(OPEN);
                    self.open_braces += 1;
                    rest = &rest[CONDITION.find(rest).map_or(0, |found| found.end())..];
                }
            } else if self.open_braces == 0 {
                marked.push_str(sign);
            } else if sign == "|" {
                marked.push(OR);
            } else {
                marked.push(CLOSE);
                self.open_braces -= 1;
            }
        }
        marked + rest
    }
}
