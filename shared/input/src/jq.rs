//! A user's jq expression, which reshapes one JSON record.
//!
//! An expression cannot read files or the environment, and cannot define functions or loop without an end.

use jaq_core::data::JustLut;
use jaq_core::load::lex::{StrPart, Tok, Token};
use jaq_core::load::{self, Arena, File, Lexer, Loader};
use jaq_core::{Compiler, Ctx, Filter, Vars};
use jaq_json::{Num, Val};
use serde_json::Value;

const MAX_TOKENS: usize = 1_500;
const MAX_NESTING: usize = 32;
const MAX_RESULTS: usize = 1_000_000;
/// Results can share their parts inside jq, and are copied in full when they leave it.
const MAX_RESULTS_MIB: usize = 512;
/// About what a value or a key takes in memory, apart from its text.
const VALUE_BYTES: usize = 100;
/// With these, an expression could run for ever.
const REFUSED_WORDS: &str = "def repeat recurse while until range combinations import include halt";
/// The library's definitions that need its features for mathematics, patterns, times, formats and logging.
const UNAVAILABLE: &str = "stderr debug halt halt_error logb significand pow10 drem nexttoward scalb gamma test scan_ \
    scan match capture splits sub gsub todate fromdate @html @htmld @uri @urid @base64 @base64d";

/// A compiled jq expression.
pub struct Jq(Filter<JustLut<Val>>);

impl Jq {
    /// Compiles an expression, or says what is wrong with it.
    pub fn compile(expression: &str) -> Result<Self, String> {
        check_bounds(expression)?;
        let is_available = |definition: &load::parse::Def<&str>| {
            let splits_by_pattern = definition.name == "split" && definition.args.len() == 2;
            !splits_by_pattern
                && !UNAVAILABLE.split_whitespace().any(|name| name == definition.name)
        };
        let definitions = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs());
        let functions = jaq_core::funs().chain(jaq_std::base_funs()).chain(jaq_json::funs());
        let arena = Arena::default();
        let modules = Loader::new(definitions.filter(is_available))
            .load(&arena, File { code: expression, path: () })
            .map_err(|errors| syntax_error(errors.first().map(|(_, error)| error)))?;
        let filter =
            Compiler::default().with_funs(functions).compile(modules).map_err(|errors| {
                let names: Vec<_> =
                    errors.iter().flat_map(|(_, errors)| errors).map(|(name, _)| *name).collect();
                format!("the jq expression uses {}, which is not defined here", names.join(", "))
            })?;
        Ok(Self(filter))
    }

    /// Every result of the expression for one record.
    pub fn run(&self, record: &Value) -> Result<Vec<Value>, String> {
        let context = Ctx::<JustLut<Val>>::new(&self.0.lut, Vars::new([]));
        let mut results = Vec::new();
        let mut room = MAX_RESULTS_MIB << 20;
        for result in self.0.id.run((context, to_jq(record))) {
            let result = result.map_err(|stop| match stop.get_err() {
                Ok(error) => format!("the jq expression failed: {}", clipped(&error.to_string())),
                Err(_) => "the jq expression stopped".to_owned(),
            })?;
            if results.len() == MAX_RESULTS {
                return Err(format!(
                    "the jq expression gives more than {MAX_RESULTS} results for one record"
                ));
            }
            room = room_after(&result, room).ok_or_else(|| {
                format!("the jq expression gives more than {MAX_RESULTS_MIB} MiB for one record")
            })?;
            results.push(from_jq(&result));
        }
        Ok(results)
    }
}

fn check_bounds(expression: &str) -> Result<(), String> {
    // The lexer descends into brackets, so their depth is checked before it runs.
    let mut depth = 0_usize;
    for letter in expression.chars() {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(format!("the jq expression nests deeper than the limit of {MAX_NESTING}"));
        }
    }
    let tokens = Lexer::new(expression)
        .lex()
        .map_err(|errors| syntax_error(Some(&load::Error::Lex(errors))))?;
    let mut waiting: Vec<&Token<&str>> = tokens.iter().collect();
    let mut count = 0;
    while let Some(Token(text, kind)) = waiting.pop() {
        count += 1;
        match kind {
            Tok::Word if REFUSED_WORDS.split(' ').any(|word| word == *text) => {
                return Err(format!(
                    "a jq expression may not use {text}; to number a list, use to_entries"
                ));
            }
            Tok::Block(inner) => waiting.extend(inner),
            Tok::Str(parts) => {
                for part in parts {
                    if let StrPart::Term(inner) = part {
                        waiting.push(inner);
                    }
                }
            }
            _ => {}
        }
    }
    if count > MAX_TOKENS {
        return Err(format!(
            "the jq expression is longer than the limit of {MAX_TOKENS} words and signs"
        ));
    }
    Ok(())
}

fn syntax_error(error: Option<&load::Error<&str>>) -> String {
    let first = match error {
        Some(load::Error::Lex(errors)) => {
            errors.first().map(|(expected, rest)| (expected.as_str(), *rest))
        }
        Some(load::Error::Parse(errors)) => {
            errors.first().map(|(expected, rest)| (expected.as_str(), *rest))
        }
        _ => None,
    };
    match first {
        Some((expected, "")) => {
            format!("the jq expression is not valid: expected {expected} at its end")
        }
        Some((expected, rest)) => {
            format!("the jq expression is not valid: expected {expected} at {}", clipped(rest))
        }
        None => "the jq expression is not valid".to_owned(),
    }
}

/// An error may quote a whole record.
fn clipped(text: &str) -> String {
    text.chars().take(200).collect()
}

fn to_jq(value: &Value) -> Val {
    match value {
        Value::Null => Val::Null,
        Value::Bool(flag) => Val::Bool(*flag),
        Value::Number(number) => match (number.as_i64(), number.as_u64()) {
            (Some(whole), _) => Val::Num(Num::from_integral(whole)),
            (_, Some(whole)) => Val::Num(Num::from_integral(whole)),
            _ => number.as_f64().map_or(Val::Null, Val::from),
        },
        Value::String(text) => text.clone().into(),
        Value::Array(items) => items.iter().map(to_jq).collect(),
        Value::Object(fields) => {
            Val::obj(fields.iter().map(|(key, value)| (key.clone().into(), to_jq(value))).collect())
        }
    }
}

/// What is left of `room`, in bytes, after a copy of the value. `None` when the copy would not fit.
fn room_after(value: &Val, room: usize) -> Option<usize> {
    let room = room.checked_sub(VALUE_BYTES)?;
    match value {
        Val::TStr(bytes) | Val::BStr(bytes) => room.checked_sub(bytes.len()),
        Val::Arr(items) => items.iter().try_fold(room, |room, item| room_after(item, room)),
        Val::Obj(fields) => fields
            .iter()
            .try_fold(room, |room, (key, value)| room_after(value, room_after(key, room)?)),
        _ => Some(room),
    }
}

fn from_jq(value: &Val) -> Value {
    let text = |value: &Val| match value {
        Val::TStr(bytes) | Val::BStr(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        other => other.to_string(),
    };
    match value {
        Val::Null => Value::Null,
        Val::Bool(flag) => Value::Bool(*flag),
        Val::Num(Num::Int(whole)) => (*whole).into(),
        Val::Num(number) => number.to_string().parse().map_or(Value::Null, Value::Number),
        Val::TStr(_) | Val::BStr(_) => text(value).into(),
        Val::Arr(items) => items.iter().map(from_jq).collect(),
        Val::Obj(fields) => {
            Value::Object(fields.iter().map(|(key, value)| (text(key), from_jq(value))).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_expression_turns_a_record_into_rows() {
        let jq = Jq::compile(
            ".id as $id | .sides[] | {$id, name: (.name | ascii_downcase), range: .range}",
        );
        assert!(jq.is_err(), "a refused word must be quoted to be a key");
        let jq = Jq::compile(
            r#".id as $id | .sides[] | {$id, name: (.name | ascii_downcase), "range": .range}"#,
        )
        .unwrap();
        let record =
            json!({"id": u64::MAX, "sides": [{"name": "Ann", "range": 1.5}, {"name": "Bé"}]});
        let rows = [
            json!({"id": u64::MAX, "name": "ann", "range": 1.5}),
            json!({"id": u64::MAX, "name": "bé", "range": null}),
        ];
        assert_eq!(jq.run(&record).unwrap(), rows);
        assert!(jq.run(&json!({"sides": 3})).unwrap_err().contains("failed"));
    }

    #[test]
    fn what_is_wrong_or_unbounded_is_refused_with_its_cause() {
        for (expression, cause) in [
            (".a |", "not valid"),
            ("env", "uses env, which is not defined"),
            ("def f: f; f", "may not use def"),
            (r#""\(repeat(1))""#, "may not use repeat"),
            (&"[".repeat(100), "nests deeper"),
            (&".a|".repeat(2_000), "longer than"),
        ] {
            let error = Jq::compile(expression).err().unwrap();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn results_that_would_fill_the_memory_are_refused_before_they_are_copied() {
        let record = serde_json::json!({"text": "a".repeat(1 << 20), "list": vec![0; 600]});
        let copies = Jq::compile(". as $all | [.list[] | $all.text]").unwrap().run(&record);
        assert!(copies.unwrap_err().contains("512 MiB"));
    }
}
