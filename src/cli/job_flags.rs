//! The flags that the commands which take a job share.

use clap::Args;
use questline_core::request::{Language, Values};
use serde_json::Value;

use crate::settings::typed_value;
use crate::{Error, Job};

/// How files are read.
#[derive(Args)]
pub(super) struct ReadFlags {
    /// A file in any role that a pack declares
    #[arg(long, value_name = "ROLE=PATH", value_parser = pair, help_heading = "Files")]
    file: Vec<(String, String)>,
    /// Say which column holds a field. Join slot columns with commas
    #[arg(long, value_name = "FIELD=COLUMN", value_parser = pair, help_heading = "Files")]
    map: Vec<(String, String)>,
    /// Give any of the pack's inputs. The report marks a stated fact as not measured
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair, help_heading = "Inputs")]
    input: Vec<(String, String)>,
    /// The language to answer in, such as en or vi [default: the question's]
    #[arg(long, value_parser = language)]
    language: Option<Language>,
}

#[derive(Args)]
pub(super) struct JobFlags {
    #[command(flatten)]
    read: ReadFlags,
    /// Change one of the pack's settings, which `questline packs` lists
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Use the pack's models. They are downloaded on first use
    #[arg(long)]
    semantic: bool,
    /// One of `questline packs` [default: chosen from the files and the question]
    #[arg(long)]
    pack: Option<String>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text
        .split_once('=')
        .filter(|(name, _)| !name.trim().is_empty())
        .ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

pub(super) fn language(code: &str) -> Result<Language, String> {
    Language::from_code(code.trim()).ok_or_else(|| {
        let codes: Vec<_> = Language::ALL.iter().map(|language| language.code()).collect();
        format!("choose {}", codes.join(" or "))
    })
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

impl ReadFlags {
    pub(super) fn add_to(self, mut job: Job) -> Result<Job, Error> {
        job.language = self.language;
        for (role, path) in self.file {
            job = job.file(&role, path);
        }
        for (field, column) in self.map {
            if job.map.insert(field.clone(), column).is_some() {
                return Err(Error::Invalid(format!(
                    "--map {field} is given twice; join slot columns with commas"
                )));
            }
        }
        for (key, value) in values(self.input) {
            if job.inputs.insert(key.clone(), value).is_some() {
                return Err(Error::Invalid(format!(
                    "--{key} and --input {key} are both given; use one"
                )));
            }
        }
        Ok(job)
    }
}

impl JobFlags {
    pub(super) fn add_to(self, job: Job) -> Result<Job, Error> {
        let Self { read, set, semantic, pack } = self;
        let settings = set.into_iter().map(|(key, text)| (key, typed_value(&text))).collect();
        Ok(Job { settings, semantic, pack, ..read.add_to(job)? })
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
