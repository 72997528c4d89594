//! JSON Schemas made from Rust types, and errors that point at the place.

use std::sync::OnceLock;

use jsonschema::error::ValidationErrorKind;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A value broke its schema at a place such as `skill[sub-advisor].output.key_risks[0]`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct Violation {
    /// Where in the value.
    pub place: String,
    /// What is wrong there.
    pub problem: String,
}

/// The schema of what may be read as a `T`.
pub fn of_input<T: JsonSchema>() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<T>().to_value()
}

/// The schema of what a `T` is written as.
pub fn of_output<T: JsonSchema>() -> Value {
    SchemaSettings::draft07()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

/// A schema that is compiled once, on first use.
#[derive(Debug, serde::Serialize)]
#[serde(transparent)]
pub struct Schema {
    json: Value,
    #[serde(skip)]
    validator: OnceLock<Result<jsonschema::Validator, String>>,
}

impl Schema {
    /// Wraps a draft 7 schema.
    pub fn new(json: Value) -> Self {
        Self { json, validator: OnceLock::new() }
    }

    /// The schema itself.
    pub fn json(&self) -> &Value {
        &self.json
    }

    /// `root` names the value in an error.
    pub fn validate(&self, value: &Value, root: impl Fn() -> String) -> Result<(), Violation> {
        let validator = self
            .validator
            .get_or_init(|| jsonschema::draft7::new(&self.json).map_err(|e| e.to_string()));
        let validator = validator.as_ref().map_err(|error| Violation {
            place: root(),
            problem: format!("its schema is invalid: {error}"),
        })?;
        if validator.is_valid(value) {
            return Ok(());
        }
        validator.validate(value).map_err(|error| {
            let mut place = root();
            for segment in error.instance_path().as_str().split('/').skip(1) {
                place += &segment
                    .parse::<usize>()
                    .map_or_else(|_| format!(".{segment}"), |index| format!("[{index}]"));
            }
            match error.kind() {
                ValidationErrorKind::Required { property } => Violation {
                    place: format!("{place}.{}", property.as_str().unwrap_or_default()),
                    problem: "is required".to_owned(),
                },
                _ => Violation { place, problem: error.masked_with("the value").to_string() },
            }
        })
    }

    /// Validates a value, and reads it as a `T`.
    pub fn read<T: DeserializeOwned>(
        &self,
        value: &Value,
        root: impl Fn() -> String,
    ) -> Result<T, Violation> {
        self.validate(value, &root)?;
        typed(value, root)
    }
}

pub(crate) fn typed<T: DeserializeOwned>(
    value: &Value,
    root: impl Fn() -> String,
) -> Result<T, Violation> {
    serde_path_to_error::deserialize(value).map_err(|error| Violation {
        place: format!("{}.{}", root(), error.path()).trim_end_matches('.').to_owned(),
        problem: error.into_inner().to_string(),
    })
}
