//! Ink, compiled to JSON: nested lists of texts and instructions.

use foldhash::HashMap;
use serde_json::{Map, Value};

use super::script::{Line, Script};
use crate::corpus::branches::{CLOSE, OPEN, OR};
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup;
use crate::corpus::passage::Flow;
use crate::text::SLOT;

pub(in crate::corpus) fn is_story(document: &Value) -> bool {
    document["inkVersion"].is_number() && document["root"].is_array()
}

pub(in crate::corpus) fn read(
    story: &Value,
    title: &str,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let mut reader = Reader { script: Script::new(title, out), state: State::default() };
    reader.container(&story["root"], "", Flow::Main)?;
    reader.end_line(Flow::Main)?;
    reader.script.flush()
}

struct Reader<'a, 'b> {
    script: Script<'a, 'b>,
    state: State,
}

#[derive(Default)]
struct State {
    line: String,
    /// The line has ended, unless glue comes next.
    awaits_glue: bool,
    /// Glue came last, so a line break does not count.
    is_glued: bool,
    in_tag: bool,
    /// The strings of the expression that is being worked out. They are shown only as a choice.
    strings: String,
    expression_depth: usize,
    /// The words of the option whose branch is being read. They are no fact when they stand alone.
    option: String,
    /// By the name of a choice's branch, the words that open both the option and the branch.
    openings: HashMap<String, String>,
}

impl Reader<'_, '_> {
    /// A container is a list whose last item holds the containers that have names.
    fn container(&mut self, container: &Value, scene: &str, flow: Flow) -> Result<(), ReadError> {
        let Some((last, items)) = container.as_array().and_then(|items| items.split_last()) else {
            return Ok(());
        };
        let mut in_conditional = false;
        for item in items {
            // Each case of a conditional is a list that holds a container named `b`.
            let is_case =
                item.as_array().and_then(|list| list.last()).is_some_and(|end| end["b"].is_array());
            if is_case {
                self.write(&if in_conditional { OR } else { OPEN }.to_string(), flow)?;
                in_conditional = true;
            } else if item == "nop" && std::mem::take(&mut in_conditional) {
                self.write(&CLOSE.to_string(), flow)?;
            }
            match item {
                Value::String(instruction) => self.instruction(instruction, flow)?,
                Value::Array(_) => self.container(item, scene, flow)?,
                _ => {
                    if let Some(target) = item["*"].as_str() {
                        self.choice(target, &last["s"], flow)?;
                    }
                }
            }
        }
        match last.as_object() {
            Some(named) => self.named(named, scene, flow),
            None => Ok(()),
        }
    }

    fn named(
        &mut self,
        named: &Map<String, Value>,
        scene: &str,
        flow: Flow,
    ) -> Result<(), ReadError> {
        let is_step = |name: &str| name.strip_prefix('s').is_some_and(|n| n.parse::<u32>().is_ok());
        let steps: Vec<_> = named.iter().filter(|(name, _)| is_step(name)).collect();
        for (index, (_, step)) in steps.iter().enumerate() {
            self.write(&if index == 0 { OPEN } else { OR }.to_string(), flow)?;
            self.container(step, scene, flow)?;
        }
        if !steps.is_empty() {
            self.write(&CLOSE.to_string(), flow)?;
        }
        for (name, inner) in named.iter().filter(|(name, inner)| inner.is_array() && !is_step(name))
        {
            match name.as_str() {
                "s" | "global decl" => {}
                "b" => self.container(inner, scene, flow)?,
                _ if name.starts_with("c-") || name.starts_with("g-") => {
                    let own_flow = if name.starts_with("c-") { Flow::Branch } else { flow };
                    self.end_line(flow)?;
                    self.state.option = self.state.openings.remove(name).unwrap_or_default();
                    self.state.line.clone_from(&self.state.option);
                    self.container(inner, scene, own_flow)?;
                    self.end_line(own_flow)?;
                }
                _ => {
                    let path = format!("{scene}.{name}");
                    let path = path.trim_start_matches('.');
                    self.end_line(flow)?;
                    self.script.open_scene(path)?;
                    self.container(inner, path, flow)?;
                    self.end_line(flow)?;
                }
            }
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &str, flow: Flow) -> Result<(), ReadError> {
        let state = &mut self.state;
        match instruction {
            "#" | "/#" => state.in_tag = instruction == "#",
            "ev" => {
                if state.expression_depth == 0 {
                    state.strings.clear();
                }
                state.expression_depth += 1;
            }
            "/ev" => state.expression_depth = state.expression_depth.saturating_sub(1),
            "\n" => state.awaits_glue = !state.is_glued,
            "<>" => {
                state.is_glued = true;
                state.awaits_glue = false;
            }
            _ if state.in_tag => {}
            "out" => {
                // The value goes where the text around this expression goes.
                let depth = state.expression_depth;
                state.expression_depth = depth.saturating_sub(1);
                self.write(SLOT, flow)?;
                self.state.expression_depth = depth;
            }
            _ => {
                if let Some(text) = instruction.strip_prefix('^') {
                    self.write(text, flow)?;
                }
            }
        }
        Ok(())
    }

    fn choice(&mut self, target: &str, opening: &Value, flow: Flow) -> Result<(), ReadError> {
        self.end_line(flow)?;
        let items = opening.as_array().into_iter().flatten().filter_map(Value::as_str);
        let shown = items.take_while(|item| *item != "#");
        let opening: String = shown.filter_map(|item| item.strip_prefix('^')).collect();
        self.state.line = format!("{opening}{}", std::mem::take(&mut self.state.strings));
        let branch = target.rsplit('.').next().unwrap_or(target);
        self.state.openings.insert(branch.to_owned(), opening);
        self.end_line(Flow::Choice)
    }

    fn write(&mut self, text: &str, flow: Flow) -> Result<(), ReadError> {
        if self.state.expression_depth > 0 {
            self.state.strings.push_str(text);
            return Ok(());
        }
        if self.state.awaits_glue {
            self.end_line(flow)?;
        }
        self.state.is_glued &= text.trim().is_empty();
        self.state.line.push_str(text);
        Ok(())
    }

    fn end_line(&mut self, flow: Flow) -> Result<(), ReadError> {
        self.state.awaits_glue = false;
        let line = std::mem::take(&mut self.state.line);
        if line.trim() == std::mem::take(&mut self.state.option).trim() {
            return Ok(());
        }
        let text = markup::strip(&line);
        self.script.add(Line { text, speaker: None, flow, lines: None })
    }
}
