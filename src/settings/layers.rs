//! Lays the environment over a YAML file.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::fields::Settings;
use crate::{Error, text_file};

pub(crate) const LOCAL_FILE: &str = "questline.yaml";
const MAX_FILE_BYTES: u64 = 1 << 20;
/// Lowest first.
const PREFIXES: [&str; 2] = ["MSO_", "QUESTLINE_"];
/// Variables that are ours, but name no setting.
const OTHER_VARIABLES: [&str; 2] = ["CONFIG", "EVAL_DIR"];

pub(crate) struct Loaded {
    pub(crate) settings: Settings,
    pub(crate) unknown_variables: UnknownVariables,
}

/// Variables that have our prefix and name no setting.
pub(crate) struct UnknownVariables(pub(super) Vec<String>);

impl Settings {
    /// Reads the environment, and the file that `QUESTLINE_CONFIG` names or `./questline.yaml`.
    pub fn load() -> Result<Self, Error> {
        let loaded = Self::load_from(None)?;
        loaded.unknown_variables.warn();
        Ok(loaded.settings)
    }

    pub(crate) fn load_from(file: Option<&Path>) -> Result<Loaded, Error> {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let environment = std::env::vars_os().map(|(name, value)| (text(name), text(value)));
        load(file, &environment.collect())
    }
}

impl UnknownVariables {
    /// Not an error: Kubernetes sets such variables for any service whose name starts with `questline`.
    pub(crate) fn warn(&self) {
        if !self.0.is_empty() {
            let names = self.0.join(", ");
            tracing::warn!(names, "these variables name no setting; see `questline config`");
        }
    }
}

/// Each setting's path, with its default.
pub(super) fn leaves() -> Vec<(Vec<String>, Value)> {
    fn walk(value: Value, path: &[String], found: &mut Vec<(Vec<String>, Value)>) {
        match value {
            Value::Object(fields) => {
                for (name, field) in fields {
                    walk(field, &[path, &[name]].concat(), found);
                }
            }
            leaf => found.push((path.to_vec(), leaf)),
        }
    }
    let mut found = Vec::new();
    walk(json!(Settings::default()), &[], &mut found);
    found
}

pub(super) fn variable_name(path: &[String]) -> String {
    path.join("_").to_uppercase()
}

/// A number, a list or the like where the text reads as JSON, and otherwise the text.
pub(crate) fn typed_value(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|_| text.into())
}

/// An environment variable with one of our prefixes.
struct Variable<'a> {
    whole_name: &'a str,
    /// Without the prefix.
    name: &'a str,
    text: &'a str,
}

/// Lowest first, and without those that are set to nothing.
fn our_variables(environment: &BTreeMap<String, String>) -> Vec<Variable<'_>> {
    let mut variables = Vec::new();
    for prefix in PREFIXES {
        for (whole_name, text) in environment {
            if let Some(name) = whole_name.strip_prefix(prefix)
                && !text.trim().is_empty()
            {
                variables.push(Variable { whole_name, name, text: text.trim() });
            }
        }
    }
    variables
}

impl Variable<'_> {
    /// The path of the setting that it names, and its value.
    fn setting(&self, leaves: &[(Vec<String>, Value)]) -> Option<(Vec<String>, Value)> {
        if let Some((path, default)) =
            leaves.iter().find(|(path, _)| variable_name(path) == self.name)
        {
            return Some((path.clone(), typed_like(default, self.text)));
        }
        let (pack, key) = self.name.strip_prefix("PACKS_")?.split_once('_')?;
        Some((["packs", pack, key].map(str::to_lowercase).into(), typed_value(self.text)))
    }
}

pub(super) fn load(
    file: Option<&Path>,
    environment: &BTreeMap<String, String>,
) -> Result<Loaded, Error> {
    let variables = our_variables(environment);
    let named = variables.iter().rfind(|variable| variable.name == "CONFIG");
    let named = named.map(|variable| Path::new(variable.text));
    let local = Some(Path::new(LOCAL_FILE)).filter(|path| path.exists());
    let leaves = leaves();
    let mut given = match file.or(named).or(local) {
        Some(path) => read_file(path, &leaves)?,
        None => json!({}),
    };

    let mut unknown_variables = Vec::new();
    let mut origins = BTreeMap::new();
    for variable in variables {
        let whole_name = variable.whole_name;
        let Some((path, value)) = variable.setting(&leaves) else {
            if !OTHER_VARIABLES.contains(&variable.name) {
                unknown_variables.push(whole_name.to_owned());
            }
            continue;
        };
        let slot = path.iter().try_fold(&mut given, |section, name| {
            Some(section.as_object_mut()?.entry(name).or_insert_with(|| json!({})))
        });
        *slot.ok_or_else(|| {
            Error::Invalid(format!("{whole_name}: its section of the file is not a map"))
        })? = value;
        origins.insert(path.join("."), whole_name);
    }
    let names_servers = ["/nats/url", "/redis/url"].iter().any(|url| given.pointer(url).is_some());
    let settings: Settings = serde_path_to_error::deserialize(given).map_err(|error| {
        let path = error.path().to_string();
        let origin = origins.get(&path).copied().unwrap_or(&path);
        Error::Invalid(format!("{origin}: {}", without_value(error.inner())))
    })?;
    settings.check_counts()?;
    Ok(Loaded {
        settings: Settings { names_servers, ..settings },
        unknown_variables: UnknownVariables(unknown_variables),
    })
}

/// The error without the text that it quotes, since text in the wrong place may be a password.
fn without_value(error: &impl ToString) -> String {
    let message = error.to_string();
    match (message.split_once("string \""), message.rsplit_once("\", expected ")) {
        (Some((start, _)), Some((_, wanted))) if wanted.starts_with("struct ") => {
            format!("{start}text, expected a section with keys of its own")
        }
        (Some((start, _)), Some((_, wanted))) => format!("{start}text, expected {wanted}"),
        _ => message,
    }
}

/// Reads a variable's text as its default's type.
fn typed_like(default: &Value, text: &str) -> Value {
    match (default, text.to_lowercase().as_str()) {
        (Value::Bool(_), "true" | "1" | "yes" | "on") => true.into(),
        (Value::Bool(_), "false" | "0" | "no" | "off") => false.into(),
        (Value::Number(_), _) => typed_value(text),
        _ => text.into(),
    }
}

fn read_file(path: &Path, leaves: &[(Vec<String>, Value)]) -> Result<Value, Error> {
    let text = text_file::read(path, MAX_FILE_BYTES)?;
    // A snippet of the file could show a password.
    let parsed = serde_saphyr::from_str(&text)
        .map_err(|error| Error::in_file(path, error.without_snippet()))?;
    let mut given = match parsed {
        Value::Null => json!({}),
        map @ Value::Object(_) => map,
        _ => {
            return Err(Error::in_file(
                path,
                "it must be a YAML map; `questline config --init` writes one",
            ));
        }
    };
    drop_nulls(&mut given);
    for (leaf, _) in leaves.iter().filter(|(_, default)| default.is_string() || default.is_null()) {
        if let Some(value) =
            given.pointer_mut(&format!("/{}", leaf.join("/"))).filter(|value| value.is_number())
        {
            *value = value.to_string().into();
        }
    }
    serde_path_to_error::deserialize::<_, Settings>(&given)
        .map_err(|error| Error::in_file(path, without_value(&error)))?;
    Ok(given)
}

/// A key with no value, or a section whose keys are all commented out, keeps its default.
fn drop_nulls(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.is_null());
        fields.values_mut().for_each(drop_nulls);
    }
}
