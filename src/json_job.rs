//! A job as a jobs file or an assistant writes it.

use std::collections::BTreeMap;
use std::path::Path;

use questline_core::request::{Language, Values};
use questline_core::schema::of_input;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::declarations::Declarations;
use crate::job::JobFile;
use crate::{Error, Job, files};

#[derive(Deserialize, JsonSchema)]
struct JsonJob {
    /// The question or theory, in English or Vietnamese.
    query: Option<String>,
    /// The game's name, for the report.
    title: Option<String>,
    /// It is chosen from the files and the question when absent.
    pack: Option<String>,
    /// The report's language. It is the question's when absent.
    language: Option<Language>,
    /// Paths, by role.
    files: Option<BTreeMap<String, Names>>,
    /// Which column holds which field.
    map: Option<BTreeMap<String, Names>>,
    /// The pack's inputs. Stated facts are reported as not measured.
    inputs: Option<Values>,
    /// The pack's settings, such as thresholds.
    settings: Option<Values>,
    /// Use the pack's models, which are downloaded on first use.
    semantic: Option<bool>,
    /// The keys that the packs declare.
    #[serde(flatten)]
    declared: Values,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub(crate) enum Names {
    One(String),
    Many(Vec<String>),
}

impl Names {
    pub(crate) fn into_list(self) -> Vec<String> {
        match self {
            Self::One(name) => vec![name],
            Self::Many(names) => names,
        }
    }
}

/// Paths are relative to `folder`, and `defaults` fills what is left out.
pub(crate) fn read(
    json: Value,
    folder: &Path,
    defaults: &Job,
    declarations: &Declarations,
) -> Result<Job, Error> {
    let given: JsonJob = serde_path_to_error::deserialize(json).map_err(Error::invalid)?;
    let mut job = Job {
        query: given.query.unwrap_or_else(|| defaults.query.clone()),
        title: given.title.or_else(|| defaults.title.clone()),
        pack: given.pack.or_else(|| defaults.pack.clone()),
        language: given.language.or(defaults.language),
        semantic: given.semantic.unwrap_or(defaults.semantic),
        files: Vec::new(),
        ..defaults.clone()
    };
    if job.query.trim().is_empty() {
        return Err(Error::invalid("it needs a query"));
    }
    for (field, names) in given.map.unwrap_or_default() {
        job.map.insert(field, names.into_list().join(","));
    }
    job.inputs.extend(given.inputs.unwrap_or_default());
    job.settings.extend(given.settings.unwrap_or_default());
    for (key, value) in given.declared {
        add_declared(&mut job, key, value, declarations)?;
    }
    for (role, paths) in given.files.unwrap_or_default() {
        job.files.extend(paths.into_list().iter().map(|path| JobFile::new(&role, path)));
    }
    for file in &mut job.files {
        file.path = files::relative_to(folder, &file.path);
    }
    job.add_default_files(defaults);
    Ok(job)
}

fn add_declared(
    job: &mut Job,
    key: String,
    value: Value,
    declarations: &Declarations,
) -> Result<(), Error> {
    let is_input = declarations.input_flags().iter().any(|input| input.name == key);
    if !is_input && declarations.file(&key, "").is_err() {
        let keys = schema(declarations)["properties"].take();
        let keys: Vec<_> =
            keys.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
        return Err(Error::Invalid(format!(
            "unknown field `{key}`; choose from: {}",
            keys.join(", ")
        )));
    }
    if value.is_null() {
        return Ok(());
    }
    if is_input {
        job.inputs.insert(key, value);
        return Ok(());
    }
    let paths =
        Names::deserialize(value).map_err(|error| Error::Invalid(format!("{key}: {error}")))?;
    for path in paths.into_list() {
        job.files.push(declarations.file(&key, &path)?);
    }
    Ok(())
}

/// The JSON Schema of a job, with the keys and settings of these packs.
pub(crate) fn schema(declarations: &Declarations) -> Value {
    let mut schema = of_input::<JsonJob>();
    schema["additionalProperties"] = false.into();
    let mut declare = |key: &str, description: &str, many: bool| {
        let property = &mut schema["properties"][key];
        if property.is_null() {
            let text = json!({"type": "string"});
            *property = if many {
                json!({"anyOf": [text, {"type": "array", "items": text}]})
            } else {
                text
            };
            property["description"] = description.into();
        }
    };
    for flag in declarations.file_flags() {
        let form = if flag.is_shared() { "[ROLE=]PATH" } else { "PATH" };
        declare(flag.name, &format!("{form}: {}", flag.help()), flag.roles[0].many);
    }
    for role in declarations.roles() {
        declare(&role.name, &format!("PATH: {}", role.description), role.many);
    }
    for input in declarations.input_flags() {
        let form = input.flag_value.as_deref().unwrap_or_default();
        declare(&input.name, &format!("{form}: {}", input.description), input.many);
    }
    for pack in declarations.packs() {
        let help =
            |description: &str| json!({"description": format!("{}: {description}", pack.name)});
        for input in pack.intake.inputs.iter().filter(|input| input.flag_value.is_none()) {
            schema["properties"]["inputs"]["properties"][&*input.name] = help(&input.description);
        }
        for (name, setting) in pack.settings() {
            let description = setting["description"].as_str().unwrap_or_default();
            schema["properties"]["settings"]["properties"][name] = help(description);
        }
    }
    schema
}
