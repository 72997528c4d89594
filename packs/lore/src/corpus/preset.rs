//! Presets: data files that say how to recognise a known export, and what its fields are for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashSet;
use include_dir::{Dir, File, include_dir};
use serde::Deserialize;

use super::role::{Neighbours, Role};
use super::{discord, markup};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/presets");

pub(super) static BUILT_IN: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    let parse = |text| Preset::parse(text).expect("the tests read every built-in preset");
    FOLDER.files().filter_map(File::contents_utf8).map(parse).collect()
});

/// For a file that no preset knows: every field's role comes from its name.
pub(super) static GENERAL: LazyLock<Preset> = LazyLock::new(|| {
    let never_shown = ["cut", "unused", "deprecated"].map(str::to_owned).to_vec();
    // Each is a value of `status`, or a column to tick.
    let ticked = ["true", "yes", "x"].map(str::to_owned).to_vec();
    let columns = never_shown.iter().map(|name| (name.clone(), ticked.clone()));
    let skip_when = columns.chain([("status".to_owned(), never_shown.clone())]).collect();
    Preset { skip_when, ..Preset::default() }
});

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Syntax {
    /// JSON, and what reads as JSON: JSON Lines, YAML and TOML.
    #[default]
    Json,
    Xml,
    Table,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Markup {
    #[default]
    Game,
    Discord,
}

/// The name of a field, or `parent/name`. The top of a file has an empty name, and `*` is any text.
#[derive(Debug, Clone, Deserialize)]
struct FieldPattern(String);

/// Each field of a file, with the name of its parent.
pub(super) type FieldNames<'a> = HashSet<(&'a str, &'a str)>;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Preset {
    pub(super) name: String,
    syntax: Syntax,
    /// A file is this preset's when it has all of these fields.
    recognise: Vec<FieldPattern>,
    /// When it is given, no other field is text.
    text: Vec<FieldPattern>,
    key: Vec<FieldPattern>,
    title: Vec<FieldPattern>,
    scene: Vec<FieldPattern>,
    speaker: Vec<FieldPattern>,
    ignore: Vec<FieldPattern>,
    /// A record is never shown when its `field`, or its `child/field`, has one of the values.
    skip_when: BTreeMap<String, Vec<String>>,
    markup: Markup,
    /// Turns each record into rows, in place of the fields above.
    pub(super) jq: Option<String>,
}

impl Preset {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let preset: Self = serde_saphyr::from_str(text).map_err(|error| error.to_string())?;
        if preset.name.is_empty() || preset.recognise.is_empty() {
            return Err("it needs a `name`, and the fields to `recognise` a file by".into());
        }
        if preset.jq.is_some() && preset.syntax != Syntax::Json {
            return Err("`jq` needs `syntax: json`".into());
        }
        Ok(preset)
    }

    pub(super) fn recognises(&self, syntax: Syntax, fields: &FieldNames) -> bool {
        let is_present = |wanted: &FieldPattern| {
            fields.iter().any(|(parent, name)| wanted.matches(parent, name))
        };
        self.syntax == syntax && self.recognise.iter().all(is_present)
    }

    pub(super) fn role(&self, parent: &str, name: &str) -> Role {
        let stated = [
            (&self.ignore, Role::Note),
            (&self.key, Role::Key),
            (&self.title, Role::Title),
            (&self.scene, Role::Scene),
            (&self.speaker, Role::Speaker),
            (&self.text, Role::Text),
        ];
        for (patterns, role) in stated {
            if patterns.iter().any(|pattern| pattern.matches(parent, name)) {
                return role;
            }
        }
        if self.text.is_empty() { Role::of(name) } else { Role::Setting }
    }

    /// The role of each field of a record.
    pub(super) fn roles<'n>(
        &self,
        parent: &str,
        names: impl Iterator<Item = &'n str>,
    ) -> Vec<Role> {
        let fields: Vec<_> = names.map(|name| (name, self.role(parent, name))).collect();
        let mut neighbours = Neighbours::default();
        if self.text.is_empty() {
            for &(name, role) in &fields {
                neighbours.add(name, role);
            }
        }
        let settled =
            |(name, role)| if neighbours.makes_a_note_of(name) { Role::Note } else { role };
        fields.into_iter().map(settled).collect()
    }

    /// False for [`GENERAL`].
    pub(super) fn is_named(&self) -> bool {
        !self.name.is_empty()
    }

    /// Whether a record is never shown. `value_of` gives the record's value at a path.
    pub(super) fn skips<'v>(
        &self,
        value_of: impl Fn(&str) -> Option<std::borrow::Cow<'v, str>>,
    ) -> bool {
        self.skip_when.iter().any(|(path, values)| {
            value_of(path).is_some_and(|own| values.iter().any(|value| fits(value, &own)))
        })
    }

    /// A value as the player reads it.
    pub(super) fn shown(&self, value: &str) -> String {
        match self.markup {
            Markup::Game => markup::strip(value),
            Markup::Discord => discord::strip(value),
        }
    }
}

impl FieldPattern {
    fn matches(&self, parent: &str, name: &str) -> bool {
        match self.0.split_once('/') {
            Some((own_parent, own_name)) => fits(own_name, name) && fits(own_parent, parent),
            None => fits(&self.0, name),
        }
    }
}

/// Whether a text fits a pattern in which `*` is any text. Case does not count.
fn fits(pattern: &str, text: &str) -> bool {
    if !pattern.contains('*') {
        return pattern.eq_ignore_ascii_case(text);
    }
    let pattern = pattern.to_ascii_lowercase();
    let text = text.to_ascii_lowercase();
    let mut parts = pattern.split('*');
    let start = parts.next().unwrap_or_default();
    let end = parts.next_back().unwrap_or_default();
    let middle = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    middle
        .and_then(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}
