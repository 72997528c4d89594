//! Reads JSON of any shape, through a jq expression that turns each record into rows.

use std::borrow::Cow;

use questline_input::jq::Jq;
use serde_json::Value;

use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::json_records::scalar;
use super::options;
use super::preset::Preset;
use super::skip::SkipReason;

enum Expression<'a> {
    User(&'a Jq),
    Preset(Jq),
}

pub(super) struct Rows<'a> {
    expression: Expression<'a>,
    preset: &'a Preset,
}

impl<'a> Rows<'a> {
    /// `None` when neither the user nor the preset gives an expression.
    pub(super) fn new(
        preset: &'a Preset,
        out: &mut Collector<'a>,
    ) -> Result<Option<Self>, ReadError> {
        let expression = match (&out.rules().jq, &preset.jq) {
            (Some(jq), _) => {
                out.name_preset("jq");
                Expression::User(jq)
            }
            (None, Some(source)) => {
                Expression::Preset(options::compile(source).map_err(ReadError::Fatal)?)
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(Self { expression, preset }))
    }

    /// Each item of a list is a record. Any other document is one.
    pub(super) fn add_document(
        &self,
        document: &Value,
        out: &mut Collector,
    ) -> Result<(), ReadError> {
        let Some(records) = document.as_array() else { return self.add_record(document, "$", out) };
        for (index, record) in records.iter().enumerate() {
            self.add_record(record, &format!("$[{index}]"), out)?;
        }
        Ok(())
    }

    pub(super) fn add_record(
        &self,
        record: &Value,
        place: &str,
        out: &mut Collector,
    ) -> Result<(), ReadError> {
        let jq = match &self.expression {
            Expression::User(jq) => jq,
            Expression::Preset(jq) => jq,
        };
        let failed = |cause: String| SkipReason::JqFailed { place: place.to_owned(), cause };
        let rows = jq.run(record).map_err(failed)?;
        for (number, row) in (1..).zip(&rows) {
            let Some(text) = row.as_str().or(row["text"].as_str()) else {
                return Err(SkipReason::RowWithoutText { place: place.to_owned() }.into());
            };
            let get = |name: &str| scalar(&row[name]).map(Cow::into_owned);
            let labels = Labels {
                key: get("id"),
                title: get("title").or(get("scene")),
                speaker: get("speaker"),
                scene: get("scene"),
                ..Labels::default()
            };
            out.add(&self.preset.shown(text), &labels, &format!("{place}, row {number}"))?;
        }
        out.check()
    }
}
