//! Checks messages against the JSON Schema of the type that they describe. `messages!` makes tests of these.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::format::Format;
use crate::message::Wordings;
use crate::wording::{Piece, pieces};

/// The field that names the variant of an enum whose variants have fields.
pub const TAG: &str = "kind";

/// The schema of `T` as it is written, with no references.
pub fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default()
        .for_serialize()
        .with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().into()
}

/// The schema itself, and each of its variants and flattened parts.
fn forms(schema: &Value) -> Vec<&Value> {
    let inner =
        ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    [schema].into_iter().chain(inner.flat_map(forms)).collect()
}

/// The schemas that a field or a list position has, in any form of `schema`.
pub fn children<'a>(schema: &'a Value, key: &str) -> Vec<&'a Value> {
    let child = |form: &'a Value| match key.parse::<usize>() {
        Ok(position) => form["prefixItems"].get(position).or(form.get("items")),
        Err(_) => form["properties"].get(key),
    };
    forms(schema).into_iter().filter_map(child).collect()
}

fn check_slot(schema: &Value, path: &str, format: &str) -> Result<(), String> {
    Format::parse(format).ok_or(format!("`{format}` is no format"))?;
    let mut places = vec![schema];
    for key in path.split('/').filter(|_| !path.is_empty()) {
        places = places.into_iter().flat_map(|place| children(place, key)).collect();
    }
    let is_object =
        |place: &&Value| forms(place).iter().any(|form| form.get("properties").is_some());
    let is_interval =
        |place: &Value| ["value", "low", "high"].iter().all(|key| !children(place, key).is_empty());
    if places.is_empty() {
        return Err(format!("there is no field `{path}`"));
    }
    if !places.into_iter().filter(is_object).all(is_interval) {
        return Err(format!("`{path}` is neither a figure nor an interval"));
    }
    Ok(())
}

fn check_message(schema: &Value, name: &str, wordings: Wordings) -> Result<(), String> {
    for piece in wordings.iter().flat_map(|(_, wording)| pieces(wording)) {
        if let Piece::Slot { path, format } = piece {
            check_slot(schema, path, format).map_err(|problem| format!("{name}: {problem}"))?;
        }
    }
    Ok(())
}

/// Each slot leads to a figure of `T`.
pub fn messages<T: JsonSchema>(messages: &[(&str, Wordings)]) -> Result<(), String> {
    let schema = schema::<T>();
    messages.iter().try_for_each(|(name, wordings)| check_message(&schema, name, wordings))
}

/// The variants that one form of an enum's schema stands for.
fn variant_names(form: &Value) -> Vec<&str> {
    let names = form["properties"].get(TAG).unwrap_or(form);
    let listed = names["enum"].as_array().into_iter().flatten();
    listed.chain(names.get("const")).filter_map(Value::as_str).collect()
}

/// Each variant of `T` has a label, whose slots lead to that variant's figures, and no label is left over.
pub fn labels<T: JsonSchema>(labels: &[(&str, Wordings)]) -> Result<(), String> {
    let schema = schema::<T>();
    let mut unused: BTreeSet<_> = labels.iter().map(|(name, _)| *name).collect();
    for form in forms(&schema) {
        for variant in variant_names(form) {
            let label = labels.iter().find(|(name, _)| *name == variant);
            let (_, wordings) = label.ok_or(format!("`{variant}` has no label"))?;
            check_message(form, variant, wordings)?;
            unused.remove(variant);
        }
    }
    match unused.first() {
        Some(name) => Err(format!("`{name}` is no variant")),
        None => Ok(()),
    }
}

#[cfg(test)]
#[expect(dead_code, reason = "only the schemas of these types are read")]
mod tests {
    use super::*;

    #[derive(JsonSchema)]
    struct Share {
        value: f64,
        low: f64,
        high: f64,
    }

    #[derive(JsonSchema)]
    struct Findings {
        shares: Option<Vec<Share>>,
        warning: Warning,
    }

    #[derive(JsonSchema)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    enum Warning {
        NoTimes,
        SharedName { name: String },
    }

    #[test]
    fn a_slot_must_lead_to_a_figure() {
        let check = |wordings| messages::<Findings>(&[("m", wordings)]);
        assert_eq!(check(&[("en", "{shares/0:%} {shares/1/low} {warning/name}")]), Ok(()));
        assert!(check(&[("en", "{shares/0/renamed}")]).unwrap_err().contains("no field"));
        assert!(check(&[("en", "{warning}")]).unwrap_err().contains("neither"));
        assert!(check(&[("en", "{shares/0:x}")]).unwrap_err().contains("no format"));
    }

    #[test]
    fn labels_must_match_the_variants() {
        const PLAIN: Wordings = &[("en", "")];
        const NAMED: Wordings = &[("en", "{name}")];
        assert_eq!(labels::<Warning>(&[("no_times", PLAIN), ("shared_name", NAMED)]), Ok(()));
        assert!(labels::<Warning>(&[("no_times", PLAIN)]).is_err());
        assert!(labels::<Warning>(&[("no_times", NAMED), ("shared_name", NAMED)]).is_err());
        assert!(
            labels::<Warning>(&[("no_times", PLAIN), ("shared_name", PLAIN), ("old", PLAIN)])
                .is_err()
        );
    }
}
