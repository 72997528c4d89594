//! Ren'Py scripts and their translation files.

use std::sync::LazyLock;

use regex::Regex;

use super::script::{Line, Script};
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup::{self, Rewrites, listed, one_line, pattern};
use crate::corpus::passage::Flow;
use crate::corpus::role::is_identifier;
use crate::corpus::skip::SkipReason;
use crate::corpus::split::{LineSpan, Lines};
use crate::text::SLOT;

/// Statements that may hold a string, and say nothing.
const COMMANDS: &str = "call camera default define hide image init jump nvl pause play queue \
    return scene show stop style voice window with";
/// These stand where a character would, and name none.
const NOT_CHARACTERS: &str = "narrator centered vcentered nvl_narrator extend old new";

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?sx)
        """(?:\\.|[^\\])*?""" | '''(?:\\.|[^\\])*?'''
            | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | `(?:\\.|[^`\\])*`
        | \#[^\n]* | \\\n | [^"'`\#\\\n()\[\]{}]+ | ."#,
    )
});
/// The code of `define m = Character("Mirel")`, whose strings are taken out.
static CHARACTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(\w+)\s*=\s*\w*Character\(\s*(?:name\s*=\s*)?(?:_\(\s*)?("|None)"#)
});
/// A character and its attributes, then one or two strings.
static SAY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^(?:([\w.]+)[\w\s@-]*)?"(\s*")?"#));
static TEXT: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (r"\[\[", "&#91;"),
        (r"\{\{", "&#123;"),
        (r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]", SLOT),
        (r"%%|\\%", "&#37;"),
        (r"\\ ", " "),
    ])
});

/// One statement, which strings and brackets may stretch over several lines.
#[derive(Default)]
struct Statement<'a> {
    indent: usize,
    /// With a quotation mark in place of each string.
    code: String,
    strings: Vec<&'a str>,
    lines: LineSpan,
}

#[derive(Clone, Copy, PartialEq)]
enum Block {
    /// A label or a translation: its lines are said.
    Story,
    Menu,
    Branch,
    /// Python, a screen, an animation or any other block.
    Code,
}

pub(in crate::corpus) fn read(
    text: &str,
    title: &str,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let mut script = Script::new(title, out);
    // Each open block, with the indent of the statement that opened it.
    let mut blocks: Vec<(usize, Block)> = Vec::new();
    for statement in statements(text)? {
        while blocks.pop_if(|(indent, _)| *indent >= statement.indent).is_some() {}
        if let Some(found) = CHARACTER.captures(&statement.code) {
            let name = statement.strings.first().filter(|_| &found[2] != "None");
            script.out.name_speaker(&found[1], name.map(|name| shown(name)));
        }
        let is_inside = |kind| blocks.iter().any(|(_, block)| *block == kind);
        if is_inside(Block::Code) {
            continue;
        }
        let flow = if is_inside(Block::Branch) { Flow::Branch } else { Flow::Main };
        if statement.code.ends_with(':') {
            let in_menu = matches!(blocks.last(), Some((_, Block::Menu)));
            let block = open_block(&statement, in_menu, &mut script)?;
            blocks.push((statement.indent, block));
        } else {
            say(&statement, flow, &mut script)?;
        }
    }
    script.flush()
}

fn statements(text: &str) -> Result<Vec<Statement<'_>>, ReadError> {
    let numbers = Lines::of(text);
    let mut all = Vec::new();
    let mut current = Statement::default();
    let mut start = 0;
    let mut open_brackets = 0_usize;
    for token in TOKEN.find_iter(text) {
        match token.as_str() {
            "\n" if open_brackets == 0 => {
                all.push(
                    std::mem::take(&mut current).finished(numbers.span(&(start..token.start()))),
                );
                start = token.end();
            }
            "\"" | "'" | "`" => {
                return Err(SkipReason::UnclosedQuote { line: numbers.at(token.start()) }.into());
            }
            string if string.starts_with(['"', '\'', '`']) => {
                let is_triple = string.starts_with("\"\"\"") || string.starts_with("'''");
                let quotes = if is_triple { 3 } else { 1 };
                current.strings.push(&string[quotes..string.len() - quotes]);
                current.code.push('"');
            }
            skipped if skipped.starts_with(['#', '\\']) => {}
            code => {
                open_brackets += usize::from(matches!(code, "(" | "[" | "{"));
                open_brackets =
                    open_brackets.saturating_sub(usize::from(matches!(code, ")" | "]" | "}")));
                current.code.push_str(code);
            }
        }
    }
    all.push(current.finished(numbers.span(&(start..text.len()))));
    all.retain(|statement| !statement.code.is_empty());
    Ok(all)
}

impl Statement<'_> {
    fn finished(self, lines: LineSpan) -> Self {
        let indent = self.code.len() - self.code.trim_start().len();
        Self { indent, code: self.code.trim().to_owned(), strings: self.strings, lines }
    }
}

fn open_block(
    statement: &Statement,
    in_menu: bool,
    script: &mut Script,
) -> Result<Block, ReadError> {
    if let Some(option) = statement.strings.first().filter(|_| in_menu) {
        script.add(Line::new(shown(option), Flow::Choice, statement.lines.first))?;
        return Ok(Block::Branch);
    }
    let words: Vec<&str> =
        statement.code.split([' ', ':', '(']).filter(|w| !w.is_empty()).collect();
    Ok(match words[..] {
        ["label", name, ..] | ["translate", _, name] if name != "python" => {
            script.open_scene(name.trim_start_matches('.'))?;
            Block::Story
        }
        ["if", "False" | "0"] => Block::Code,
        ["menu", ..] => Block::Menu,
        ["if" | "elif" | "else" | "while", ..] => Block::Branch,
        _ => Block::Code,
    })
}

fn say(statement: &Statement, flow: Flow, script: &mut Script) -> Result<(), ReadError> {
    let Some(found) = SAY.captures(&statement.code) else { return Ok(()) };
    let character = found.get(1).map(|name| name.as_str());
    if character.is_some_and(|name| listed(COMMANDS, name)) {
        return Ok(());
    }
    let (speaker, words) = match statement.strings[..] {
        [name, words, ..] if found.get(2).is_some() => (Some(shown(name)), words),
        [words, ..] => {
            (character.filter(|name| !listed(NOT_CHARACTERS, name)).map(Into::into), words)
        }
        [] => return Ok(()),
    };
    // A game's own statement, such as `sfx "door.ogg"`, has the shape of a line.
    if is_identifier(words) {
        return Ok(());
    }
    // Each paragraph of a monologue is said by itself.
    for paragraph in words.split("\n\n") {
        let text = format!(" {}", shown(paragraph));
        let line = Line { text, speaker: speaker.clone(), flow, lines: Some(statement.lines) };
        if character == Some("extend") { script.continue_with(line)? } else { script.add(line)? }
    }
    Ok(())
}

fn shown(string: &str) -> String {
    markup::strip(&TEXT.apply(&one_line(string)))
}
