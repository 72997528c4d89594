//! YAML and TOML, which are read as the JSON that they stand for.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use serde_saphyr::options::DuplicateKeyPolicy;

use super::collector::Collector;
use super::error::ReadError;
use super::markup::{Rewrites, pattern};
use super::skip::SkipReason;
use super::split::Lines;
use super::{json, limits};

/// An alias repeats its anchor, so a small file could fill the memory.
const MAX_VALUES: usize = 5_000_000;

/// Unity names its own types in a way that other parsers refuse.
static UNITY_TAGS: LazyLock<Rewrites> =
    LazyLock::new(|| Rewrites::new(&[(r"(?m)^%(?:YAML|TAG) .*", ""), (r"(?m)^--- !u!.*", "---")]));
static UNITY_STRINGS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^ *m_TableData:"));

/// Of the many kinds of `.asset`, only a string table is read without being asked for.
pub(super) fn is_unity_string_table(text: &str) -> bool {
    UNITY_STRINGS.is_match(text)
}

pub(super) fn read(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    limits::check_yaml(text)?;
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_nodes: MAX_VALUES, max_events: 2 * MAX_VALUES },
    };
    let documents: Vec<Value> =
        serde_saphyr::from_multiple_with_options(&UNITY_TAGS.apply(text), options)
            .map_err(|error| SkipReason::InvalidYaml { cause: error.to_string() })?;
    match <[Value; 1]>::try_from(documents) {
        Ok([only]) => json::read_value(&only, out),
        Err(documents) => json::read_value(&documents.into(), out),
    }
}

pub(super) fn read_toml(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    limits::check_toml(text)?;
    let document: Value = toml::from_str(text).map_err(|error| SkipReason::InvalidToml {
        line: Lines::of(text).at(error.span().map_or(0, |bytes| bytes.start)),
        cause: error.message().to_owned(),
    })?;
    json::read_value(&document, out)
}
