//! Known sources, as data: how each is recognised, how it maps, and which of its matches were never played.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::sync::{Arc, LazyLock, OnceLock};

use questline_input::table::Fault;
use questline_input::{Jq, text};
use serde::Deserialize;
use serde_json::Value;

const MAX_PRESET_BYTES: u64 = 64 << 10;
/// How many objects may wrap a match, as in `data.event.sets.nodes`.
const MAX_WRAPPERS: usize = 8;

/// The first that fits is used.
const BUILT_IN: [&str; 19] = [
    include_str!("../../../presets/riot-match-v5.yaml"),
    include_str!("../../../presets/dota-match.yaml"),
    include_str!("../../../presets/dota-players.yaml"),
    include_str!("../../../presets/faceit.yaml"),
    include_str!("../../../presets/challonge.yaml"),
    include_str!("../../../presets/startgg.yaml"),
    include_str!("../../../presets/online-go.yaml"),
    include_str!("../../../presets/relic.yaml"),
    include_str!("../../../presets/beyond-all-reason.yaml"),
    include_str!("../../../presets/riot-match-v4.yaml"),
    include_str!("../../../presets/ballchasing.yaml"),
    include_str!("../../../presets/battlefy.yaml"),
    include_str!("../../../presets/chess-com.yaml"),
    include_str!("../../../presets/clash-royale.yaml"),
    include_str!("../../../presets/halo-infinite.yaml"),
    include_str!("../../../presets/mcsr-ranked.yaml"),
    include_str!("../../../presets/pandascore.yaml"),
    include_str!("../../../presets/pubg.yaml"),
    include_str!("../../../presets/pgn.yaml"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Preset {
    pub(crate) name: String,
    #[serde(default, rename = "description")]
    _description: String,
    /// Paths that a match has, or columns that a table has.
    recognise: Vec<String>,
    /// A jq expression from a match to its rows.
    rows: Option<String>,
    /// A jq expression from a match to the reason why it was never played, or to null.
    not_played: Option<String>,
    /// As `--map`, which overrides it. Columns that a file lacks are passed over.
    #[serde(default)]
    pub(crate) map: BTreeMap<String, String>,
    #[serde(skip)]
    compiled: OnceLock<Result<Jq, String>>,
}

/// The presets to try, the user's first. `choice` is `--map preset`.
pub(crate) fn to_try(
    files: Vec<(String, File)>,
    choice: Option<&str>,
) -> Result<Vec<Arc<Preset>>, Fault> {
    static PARSED: LazyLock<Vec<Arc<Preset>>> = LazyLock::new(|| {
        let parse =
            |text| Arc::new(serde_saphyr::from_str(text).expect("the built-in presets are tested"));
        BUILT_IN.into_iter().map(parse).collect()
    });
    let mut presets = Vec::new();
    for (name, file) in files {
        presets.push(Arc::new(Preset::read(file).map_err(|fault| fault.in_file(&name))?));
    }
    presets.extend(PARSED.iter().cloned());
    let Some(choice) = choice else { return Ok(presets) };
    if choice.is_empty() || choice == "none" {
        return Ok(Vec::new());
    }
    let names: Vec<_> = presets.iter().map(|preset| preset.name.clone()).collect();
    presets.retain(|preset| preset.name == choice);
    if presets.is_empty() {
        return Err(format!("--map preset={choice} is not one of: none {}", names.join(" ")).into());
    }
    Ok(presets)
}

impl Preset {
    fn read(file: File) -> Result<Self, Fault> {
        let mut bytes = Vec::new();
        file.take(MAX_PRESET_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_PRESET_BYTES {
            return Err(format!("a preset may have {MAX_PRESET_BYTES} bytes at most").into());
        }
        let text = text::decode(&bytes).map_err(|error| error.to_string())?;
        let preset: Self = serde_saphyr::from_str(&text)
            .map_err(|error| format!("this is not a preset: {error}"))?;
        if preset.recognise.is_empty() {
            return Err("a preset's recognise must list at least one path or column"
                .to_owned()
                .into());
        }
        preset.program()?;
        Ok(preset)
    }

    /// Whether records go through jq, and are not only mapped.
    pub(crate) fn reshapes(&self) -> bool {
        self.rows.is_some() || self.not_played.is_some()
    }

    /// One expression for the whole preset. A match with no rows gives one, so that it is still counted.
    pub(crate) fn program(&self) -> Result<&Jq, String> {
        let compile = || {
            let reason = self.not_played.as_deref().unwrap_or("null");
            let rows = self.rows.as_deref().unwrap_or(".");
            Jq::compile(&format!(
                "[{reason}\n][0] as $reason | [{rows}\n] | (if length > 0 then .[] else {{}} end) \
                 | if $reason then . + {{not_played: $reason}} else . end"
            ))
        };
        self.compiled.get_or_init(compile).as_ref().map_err(Clone::clone)
    }

    pub(crate) fn fits_header(&self, header: &[String]) -> bool {
        self.recognise.iter().all(|name| header.contains(name))
    }

    fn is_match(&self, value: &Value) -> bool {
        value.is_object() && self.recognise.iter().all(|path| has_path(value, path))
    }

    /// The matches in a record, however they are wrapped. `None` is something else in a list of matches.
    pub(crate) fn matches_in<'a>(&self, record: &'a Value) -> Vec<Option<&'a Value>> {
        let mut matches = Vec::new();
        self.collect(record, MAX_WRAPPERS, &mut matches);
        matches
    }

    fn collect<'a>(
        &self,
        value: &'a Value,
        wrappers_left: usize,
        matches: &mut Vec<Option<&'a Value>>,
    ) {
        if self.is_match(value) {
            matches.push(Some(value));
            return;
        }
        let Some(wrappers_left) = wrappers_left.checked_sub(1) else { return };
        match value {
            Value::Object(fields) => {
                for inner in fields.values() {
                    self.collect(inner, wrappers_left, matches);
                }
            }
            Value::Array(items) => {
                let mut others = 0;
                for item in items {
                    let before = matches.len();
                    self.collect(item, wrappers_left, matches);
                    others += usize::from(matches.len() == before);
                }
                if others < items.len() {
                    matches.resize(matches.len() + others, None);
                }
            }
            _ => {}
        }
    }
}

/// Whether a value has a path such as `info.participants.puuid`. A list has it if any of its items does.
fn has_path(value: &Value, path: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| has_path(item, path)),
        Value::Object(fields) => {
            let has_rest = |(key, rest)| fields.get(key).is_some_and(|inner| has_path(inner, rest));
            fields.contains_key(path) || path.split_once('.').is_some_and(has_rest)
        }
        _ => false,
    }
}
