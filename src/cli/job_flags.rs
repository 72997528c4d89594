//! The flags that `run` and `batch` share.

use clap::Args;
use questline_core::request::{Language, Values};
use serde_json::Value;

use crate::settings::typed_value;
use crate::{Error, Job};

#[derive(Args)]
pub(super) struct JobFlags {
    /// Say which column holds a field. Join slot columns with commas
    #[arg(long, value_name = "FIELD=COLUMN", value_parser = pair)]
    map: Vec<(String, String)>,
    /// State a fact. The report marks it as not measured
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    input: Vec<(String, String)>,
    /// Change one of the pack's settings, such as wait_target_seconds=90
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Use language models for lore. They are downloaded on first use
    #[arg(long)]
    semantic: bool,
    /// matchmaking or lore [default: chosen from the files and the question]
    #[arg(long)]
    pack: Option<String>,
    /// The report's language, en or vi [default: the question's]
    #[arg(long, value_parser = language)]
    language: Option<Language>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text
        .split_once('=')
        .filter(|(name, _)| !name.trim().is_empty())
        .ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn language(code: &str) -> Result<Language, &'static str> {
    let is_it = |language: &Language| language.code().eq_ignore_ascii_case(code.trim());
    [Language::En, Language::Vi].into_iter().find(is_it).ok_or("choose en or vi")
}

/// A key that is given again makes a list.
fn values(pairs: Vec<(String, String)>) -> Values {
    let mut values = Values::new();
    for (key, text) in pairs {
        // A long run of digits, such as a cipher, would not survive as a number.
        let is_changed =
            |value: &Value| value.as_number().is_some_and(|number| number.to_string() != text);
        let typed = Some(typed_value(&text))
            .filter(|value| !is_changed(value))
            .unwrap_or_else(|| text.as_str().into());
        let value = match (values.remove(&key), typed) {
            (None, value) => value,
            (Some(Value::Array(earlier)), value) => earlier.into_iter().chain([value]).collect(),
            (Some(earlier), value) => vec![earlier, value].into(),
        };
        values.insert(key, value);
    }
    values
}

impl JobFlags {
    pub(super) fn job(self, query: String) -> Result<Job, Error> {
        let Self { map, input, set, semantic, pack, language } = self;
        let settings = set.into_iter().map(|(key, text)| (key, typed_value(&text))).collect();
        let mut job = Job {
            query,
            pack,
            language,
            semantic,
            inputs: values(input),
            settings,
            ..Job::default()
        };
        for (field, column) in map {
            if job.map.insert(field.clone(), column).is_some() {
                return Err(Error::Invalid(format!(
                    "--map {field} is given twice; join slot columns with commas"
                )));
            }
        }
        Ok(job)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_input_is_a_list_and_keeps_every_digit() {
        let digits = "123456789012345678901234567890";
        let given = ["2", digits, "007"].map(|text| ("key".to_owned(), text.to_owned()));
        assert_eq!(values(given.into())["key"], serde_json::json!([2, digits, "007"]));
    }
}
