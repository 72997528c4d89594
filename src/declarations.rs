//! The file roles and inputs that the packs declare, as flags and as a job's keys.

use questline_api::PackView;
use questline_core::intake::{FileRole, Input};
use questline_core::pack::{Registry, RegistryError};
use serde_json::Value;

use crate::Error;
use crate::job::JobFile;

#[derive(Clone, Default)]
pub(crate) struct Declarations {
    packs: Vec<PackView>,
}

/// A flag, and the roles that share it. The first is the default.
pub(crate) struct FileFlag<'a> {
    pub(crate) name: &'a str,
    pub(crate) roles: Vec<&'a FileRole>,
}

impl Declarations {
    pub(crate) fn of(registry: &Registry) -> Self {
        Self { packs: PackView::all(registry) }
    }

    pub(crate) fn new(packs: Vec<PackView>) -> Self {
        Self { packs }
    }

    pub(crate) fn packs(&self) -> &[PackView] {
        &self.packs
    }

    pub(crate) fn pack(&self, name: &str) -> Result<&PackView, Error> {
        let unknown =
            || RegistryError::unknown("pack", name, self.packs.iter().map(|pack| &pack.name));
        Ok(self.packs.iter().find(|pack| pack.name == name).ok_or_else(unknown)?)
    }

    pub(crate) fn roles(&self) -> impl Iterator<Item = &FileRole> {
        self.packs.iter().flat_map(|pack| &pack.intake.files)
    }

    /// The first declaration of the role.
    pub(crate) fn role(&self, name: &str) -> Result<&FileRole, Error> {
        self.roles().find(|role| role.name == name).ok_or_else(|| {
            let known: std::collections::BTreeSet<_> =
                self.roles().map(|role| &role.name).collect();
            RegistryError::unknown("file role", name, known).into()
        })
    }

    pub(crate) fn file_flags(&self) -> Vec<FileFlag<'_>> {
        let mut flags: Vec<FileFlag> = Vec::new();
        for role in self.roles() {
            let Some(name) = role.flag.as_deref() else { continue };
            match flags.iter_mut().find(|flag| flag.name == name) {
                Some(flag) if flag.roles.iter().any(|known| known.name == role.name) => {}
                Some(flag) => flag.roles.push(role),
                None => flags.push(FileFlag { name, roles: vec![role] }),
            }
        }
        flags
    }

    /// The inputs that are flags too, each name once.
    pub(crate) fn input_flags(&self) -> Vec<&Input> {
        let mut inputs: Vec<&Input> = Vec::new();
        for input in self.packs.iter().flat_map(|pack| &pack.intake.inputs) {
            if input.flag_value.is_some() && inputs.iter().all(|known| known.name != input.name) {
                inputs.push(input);
            }
        }
        inputs
    }

    /// The file that a flag or a role's name stands for.
    pub(crate) fn file(&self, key: &str, text: &str) -> Result<JobFile, Error> {
        match self.file_flags().iter().find(|flag| flag.name == key) {
            Some(flag) => Ok(flag.file(text)),
            None => Ok(JobFile::new(&self.role(key)?.name, text)),
        }
    }
}

impl FileFlag<'_> {
    pub(crate) fn is_shared(&self) -> bool {
        self.roles.len() > 1
    }

    /// Reads `[ROLE=]PATH`. An `=` after anything but one of its roles belongs to the path.
    pub(crate) fn file(&self, text: &str) -> JobFile {
        if self.is_shared()
            && let Some((name, path)) = text.split_once('=')
            && let Some(role) =
                self.roles.iter().find(|role| role.name.eq_ignore_ascii_case(name.trim()))
        {
            return JobFile::new(&role.name, path);
        }
        JobFile::new(&self.roles[0].name, text)
    }

    pub(crate) fn help(&self) -> String {
        let default = self.roles[0];
        if !self.is_shared() {
            return default.description.to_string();
        }
        let others: Vec<_> = self.roles[1..].iter().map(|role| &*role.name).collect();
        let description = default.description.trim_end_matches('.');
        format!("{description}. ROLE is {} (default), {}", default.name, others.join(", "))
    }
}

/// The value as the input's flag would give it: text, or a list of texts if the flag repeats.
pub(crate) fn as_flag_value(input: &Input, value: Value) -> Value {
    let as_text = |value: Value| match value {
        Value::Number(_) | Value::Bool(_) => value.to_string().into(),
        other => other,
    };
    match value {
        Value::Array(values) => values.into_iter().map(as_text).collect(),
        value if input.many => vec![as_text(value)].into(),
        value => as_text(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_role_is_split_from_a_path() {
        let roles = ["canon", "community"].map(|name| FileRole::new(name, ""));
        let flag = FileFlag { name: "corpus", roles: roles.iter().collect() };
        assert_eq!(flag.file("wiki"), JobFile::new("canon", "wiki"));
        assert_eq!(flag.file("Community=a=b"), JobFile::new("community", "a=b"));
        assert_eq!(flag.file("lang=en/text"), JobFile::new("canon", "lang=en/text"));
    }
}
