//! Finds the text, title and speaker among the named fields of a JSON, CSV or XML record.

use super::code;
use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::markup::listed;
use super::preset::Preset;
use super::prose::fact;
use super::role::{Role, is_for_translation, is_identifier, is_prose, may_be_note};

pub(super) struct Field<'a> {
    name: &'a str,
    role: Role,
    /// Without its markup.
    value: String,
    location: String,
    looks_like_code: bool,
}

impl<'a> Field<'a> {
    pub(super) fn new(
        name: &'a str,
        role: Role,
        value: &str,
        location: String,
        preset: &Preset,
    ) -> Self {
        // A file that no preset knows may keep a whole script in one field.
        let looks_like_code = !preset.is_named() && code::has_comment(value);
        Self { name, role, value: preset.shown(value), location, looks_like_code }
    }
}

/// The fields that say what a record is, rather than hold its text.
struct LabelFields<'a> {
    key: Option<&'a Field<'a>>,
    /// The record's own name.
    name: Option<&'a Field<'a>>,
    scene: Option<&'a Field<'a>>,
    /// Its name, or else its scene or topic.
    title: Option<&'a Field<'a>>,
    speaker: Option<&'a Field<'a>>,
}

impl<'a> LabelFields<'a> {
    fn among(fields: &[&'a Field<'a>]) -> Self {
        // A sentence under a key such as "character" is a text in a string table, not a name.
        let first = |role| {
            let fits = |field: &Field| role == Role::Title || !is_prose(&field.value);
            fields.iter().copied().find(|field| field.role == role && fits(field))
        };
        let name = first(Role::Title);
        let scene = first(Role::Scene);
        Self {
            key: first(Role::Key),
            name,
            scene,
            title: name.or(scene).or(first(Role::Topic)),
            speaker: first(Role::Speaker),
        }
    }

    fn all(&self) -> impl Iterator<Item = &'a Field<'a>> {
        [self.key, self.scene, self.title, self.speaker].into_iter().flatten()
    }

    /// A label that the record lacks comes from the record around it.
    fn labels(&self, outer: &Labels) -> Labels {
        let mut labels = outer.clone();
        if let Some(key) = self.key {
            labels.key = Some(key.value.clone());
        }
        if let Some(title) = self.title {
            labels.title = Some(title.value.replace('_', " "));
        }
        if let Some(scene) = self.scene {
            labels.scene = Some(scene.value.clone());
        }
        if let Some(speaker) = self.speaker {
            labels.speaker = Some(speaker.value.clone());
        }
        labels
    }
}

/// Adds a record's texts, and its short fields as one passage of facts.
/// Returns the labels that the records inside it inherit.
pub(super) fn add(
    fields: &[Field],
    outer: &Labels,
    location: &str,
    out: &mut Collector,
) -> Result<Labels, ReadError> {
    let fields: Vec<&Field> = fields.iter().filter(|field| !field.value.is_empty()).collect();
    let own = LabelFields::among(&fields);
    let labels = own.labels(outer);
    let is_label = |field: &Field| own.all().any(|label| std::ptr::eq(label, field));
    let describes_something = own.all().next().is_some()
        || labels.title.is_some()
        || fields.iter().any(|field| field.role == Role::Text);

    let is_translated =
        fields.iter().any(|field| is_prose(&field.value) && is_for_translation(field.name));
    let mut facts = Vec::new();
    // A table that is not translated yet has the same text in two columns.
    let mut texts = foldhash::HashSet::default();
    for field in fields.iter().filter(|field| !is_label(field)) {
        let is_number = field.value.parse::<f64>().is_ok();
        if !field.role.is_read() {
            if field.value.contains(' ') && is_prose(&field.value) {
                out.leave_out_field(field.name);
            }
        } else if field.role == Role::Text && !is_number || is_prose(&field.value) {
            if texts.insert(&field.value) {
                let is_doubtful = is_translated && may_be_note(field.name, field.role);
                let looks_like_code = field.looks_like_code || is_doubtful;
                let labels = Labels { looks_like_code, ..labels.clone() };
                out.add(&field.value, &labels, &field.location)?;
            }
        } else if is_identifier(&field.value) || (is_number && labels.title.is_none()) {
            continue;
        } else if !describes_something {
            out.add(&field.value, &labels, &field.location)?;
        } else if own.name.is_some() || !listed("type kind class", &field.name.to_lowercase()) {
            facts.push(fact(field.name, &field.value));
        }
    }
    if let Some(name) = own.name.filter(|name| !is_identifier(&name.value)) {
        let is_only_text = texts.is_empty() && is_prose(&name.value);
        if is_only_text || !facts.is_empty() {
            facts.insert(0, fact(name.name, &name.value));
        }
    }
    out.add(&facts.join("\n"), &labels, location)?;
    Ok(labels)
}
