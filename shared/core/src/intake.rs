//! What a pack takes from its users: files by role, and stated values.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::request::{InputFile, Values};
use crate::watch::{self, Watching};

/// The files and inputs of one pack. Its settings are in its manifest's schema.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Intake {
    /// The main role first.
    pub files: Vec<FileRole>,
    /// The values that the pack gives meaning to.
    pub inputs: Vec<Input>,
    /// The pack can show how it would read its files, without a report.
    #[serde(default)]
    pub inspects: bool,
    /// What it can do for a watched title.
    #[serde(default)]
    pub watching: Watching,
}

impl Intake {
    /// The role with this name.
    pub fn role(&self, name: &str) -> Option<&FileRole> {
        self.files.iter().find(|role| role.name == name)
    }

    /// Whether the pack reads files in each of these roles.
    pub fn has_roles<'a>(&self, mut names: impl Iterator<Item = &'a String>) -> bool {
        names.all(|name| self.role(name).is_some())
    }

    /// Refuses a look-up in a run that writes a report, which would not answer it.
    pub(crate) fn refuse_lookups(&self, inputs: &Values) -> Result<(), String> {
        match self.inputs.iter().find(|input| input.lookup && inputs.contains_key(&*input.name)) {
            Some(Input { name, .. }) => Err(format!(
                "`{name}` is a look-up, which gives no report: leave it out, or add the input `inspect` with the value true"
            )),
            None => Ok(()),
        }
    }

    /// Refuses files that the pack would not read.
    pub fn check(&self, files: &[InputFile]) -> Result<(), String> {
        for file in files.iter().filter(|file| !watch::is_own_role(&file.role)) {
            let name = &file.role;
            let Some(role) = self.role(name) else {
                let known: Vec<_> = self.files.iter().map(|role| &*role.name).collect();
                return Err(format!(
                    "there is no file role named {name:?}; choose from: {}",
                    known.join(", ")
                ));
            };
            if !role.many && files.iter().filter(|other| other.role == *name).count() > 1 {
                return Err(format!("the role {name} takes one file, and several are given"));
            }
            if !role.folders && file.name.ends_with('/') {
                return Err(format!("{} is a folder, and the role {name} takes a file", file.name));
            }
        }
        Ok(())
    }
}

/// A kind of file that a pack reads. Any role can be given as `--file ROLE=PATH`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[must_use]
pub struct FileRole {
    /// The role, as a request names it.
    pub name: Cow<'static, str>,
    /// One line of help.
    pub description: Cow<'static, str>,
    /// A flag and a job's key of its own. Roles that share one take `[ROLE=]PATH`, and the first is the default.
    pub flag: Option<Cow<'static, str>>,
    /// A run may have several files in this role.
    pub many: bool,
    /// It may be a folder, which arrives as a tar archive whose name ends in a slash.
    pub folders: bool,
    /// The endings of its usual file names, in lower case. In a batch's folder, each such file makes a job.
    #[serde(default)]
    pub endings: Vec<Cow<'static, str>>,
    /// The question for such a job, when the user gives none.
    #[serde(default)]
    pub question: Option<Cow<'static, str>>,
    /// The keys that a request's `map` may have for it: fields, and options of reading.
    #[serde(default)]
    pub fields: Vec<Cow<'static, str>>,
    /// A folder with one of these names, in lower case, holds files of this role.
    #[serde(default)]
    pub folder_names: Vec<Cow<'static, str>>,
}

impl FileRole {
    /// One file, with no flag of its own.
    pub fn new(name: &'static str, description: &'static str) -> Self {
        Self { name: name.into(), description: description.into(), ..Self::default() }
    }

    /// Gives it the flag `--FLAG`.
    pub fn flag(self, flag: &'static str) -> Self {
        Self { flag: Some(flag.into()), ..self }
    }

    /// Lets a run have several.
    pub fn many(self) -> Self {
        Self { many: true, ..self }
    }

    /// Lets it be a folder.
    pub fn folders(self) -> Self {
        Self { folders: true, ..self }
    }

    /// Says how its files' names usually end, as in `csv`.
    pub fn endings(self, endings: &[&'static str]) -> Self {
        Self { endings: endings.iter().map(|&ending| ending.into()).collect(), ..self }
    }

    /// Says which fields can be mapped to its columns.
    pub fn fields(self, fields: impl IntoIterator<Item = impl Into<Cow<'static, str>>>) -> Self {
        Self { fields: fields.into_iter().map(Into::into).collect(), ..self }
    }

    /// Says which names of folders mean this role.
    pub fn folder_names(self, names: &[&'static str]) -> Self {
        Self { folder_names: names.iter().map(|&name| name.into()).collect(), ..self }
    }

    /// Gives it a usual question.
    pub fn question(self, question: &'static str) -> Self {
        Self { question: Some(question.into()), ..self }
    }
}

/// A value that a user may state. Any can be given as `--input NAME=VALUE`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[must_use]
pub struct Input {
    /// Its key in a request's `inputs`.
    pub name: Cow<'static, str>,
    /// One line of help.
    pub description: Cow<'static, str>,
    /// With this, it is also the flag `--NAME VALUE` and a job's key. It names the value in help, as in `DATE`.
    pub flag_value: Option<Cow<'static, str>>,
    /// It may be given several times, and is then a list.
    pub many: bool,
    /// An inspection answers it, as a `Lookup`. A run that writes a report refuses it.
    #[serde(default)]
    pub lookup: bool,
}

impl Input {
    /// One value, with no flag of its own.
    pub fn new(name: &'static str, description: &'static str) -> Self {
        Self { name: name.into(), description: description.into(), ..Self::default() }
    }

    /// Gives it the flag `--NAME VALUE`.
    pub fn flag(self, value: &'static str) -> Self {
        Self { flag_value: Some(value.into()), ..self }
    }

    /// Makes it a look-up.
    pub fn lookup(self) -> Self {
        Self { lookup: true, ..self }
    }

    /// Lets it be given several times.
    pub fn many(self) -> Self {
        Self { many: true, ..self }
    }
}
