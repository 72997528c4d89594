//! What a user may say about how a corpus is read.

use questline_input::jq::Jq;

use super::error::CorpusError;
use super::preset::{self, FieldNames, Preset, Syntax};

/// The user's own presets and jq expression.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ReadOptions {
    jq: Option<String>,
    presets: Vec<String>,
}

impl ReadOptions {
    /// Reads every JSON, YAML and TOML file with an expression that turns a record into rows.
    #[must_use]
    pub fn with_jq(mut self, expression: impl Into<String>) -> Self {
        self.jq = Some(expression.into());
        self
    }

    /// Adds a preset, given as YAML. It is tried before those added later, and the built-in ones.
    #[must_use]
    pub fn with_preset(mut self, yaml: impl Into<String>) -> Self {
        self.presets.push(yaml.into());
        self
    }
}

/// The options, checked and ready for use.
pub(super) struct Rules {
    pub(super) jq: Option<Jq>,
    presets: Vec<Preset>,
}

impl Rules {
    pub(super) fn new(options: &ReadOptions) -> Result<Self, CorpusError> {
        let mut presets = Vec::new();
        for (number, text) in (1..).zip(&options.presets) {
            let invalid =
                |cause| CorpusError::BadInput(format!("preset {number} is not valid: {cause}"));
            let preset = Preset::parse(text).map_err(invalid)?;
            preset.jq.as_deref().map(compile).transpose()?;
            presets.push(preset);
        }
        Ok(Self { jq: options.jq.as_deref().map(compile).transpose()?, presets })
    }

    /// The first preset that knows a file with these fields.
    pub(super) fn preset_for(&self, syntax: Syntax, fields: &FieldNames) -> &Preset {
        let mut presets = self.presets.iter().chain(preset::BUILT_IN.iter());
        presets.find(|preset| preset.recognises(syntax, fields)).unwrap_or(&preset::GENERAL)
    }
}

pub(super) fn compile(expression: &str) -> Result<Jq, CorpusError> {
    Jq::compile(expression).map_err(CorpusError::BadInput)
}
