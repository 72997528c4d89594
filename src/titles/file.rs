//! The YAML file that defines many titles.

use std::collections::HashSet;
use std::path::Path;

use questline_api::{TitleSpec, TitleView};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::definition::Definition;
use crate::declarations::Declarations;
use crate::{Error, text_file};

const MAX_FILE_BYTES: u64 = 32 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TitlesFile {
    titles: Vec<Value>,
}

/// Each title, or why it cannot be one. Paths are relative to the file.
pub(crate) fn read(
    path: &Path,
    declarations: &Declarations,
) -> Result<Vec<Result<Definition, Error>>, Error> {
    let text = text_file::read(path, MAX_FILE_BYTES)?;
    let mut options = serde_saphyr::Options::default();
    // The size limit bounds it, and the usual budget would refuse a few thousand titles.
    options.budget = None;
    let file: TitlesFile =
        serde_saphyr::from_str_with_options(&text, options).map_err(|error| {
            Error::in_file(
                path,
                format_args!("{}; it must hold a list under `titles:`", error.without_snippet()),
            )
        })?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut names = HashSet::new();
    let read_one = |json| {
        let definition = Definition::read(json, folder, declarations)?;
        match names.insert(definition.name.clone()) {
            true => Ok(definition),
            false => Err(Error::Invalid(format!("{}: it is listed twice", definition.name))),
        }
    };
    Ok(file.titles.into_iter().map(read_one).collect())
}

/// A file that [`read`] takes. It leaves out what is at its default.
pub(crate) fn write(titles: &[TitleView]) -> Result<String, Error> {
    let file = TitlesFile { titles: titles.iter().map(entry).collect() };
    serde_saphyr::to_string(&file).map_err(Error::failed)
}

fn entry(title: &TitleView) -> Value {
    let mut keys = Map::new();
    keys.insert("name".to_owned(), title.name.clone().into());
    let mut own = json!(TitleSpec { sources: Vec::new(), ..title.definition.clone() });
    drop_defaults(&mut own, &json!(TitleSpec::default()));
    keys.extend(own.as_object().cloned().unwrap_or_default());
    for source in &title.definition.sources {
        let paths = &mut keys.entry("files").or_insert(json!({}))[&source.role];
        let mut all = paths.as_array().cloned().unwrap_or_default();
        all.push(source.path.clone().into());
        *paths = all.into();
    }
    if !title.marks.is_empty() {
        let marks = title.marks.iter().map(|mark| json!({"date": mark.date, "label": mark.label}));
        keys.insert("marks".to_owned(), marks.collect());
    }
    keys.into()
}

fn drop_defaults(value: &mut Value, defaults: &Value) {
    if let Value::Object(fields) = value {
        fields.retain(|key, field| defaults.get(key) != Some(field));
        for (key, field) in fields {
            drop_defaults(field, &defaults[key]);
        }
    }
}
