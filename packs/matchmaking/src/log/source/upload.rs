//! The files of one role, sorted into groups that are each read as one table.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::Arc;

use foldhash::HashMap;
use questline_core::context::StepContext;
use questline_core::monitor::Monitor;
use questline_input::table::{Fault, Part, Unpacker};

use crate::log::options::{FileKind, Options};
use crate::log::source::database;
use crate::log::source::part::OpenPart;
use crate::log::source::presets::{self, Preset};

/// A file and its name. A name that ends in a slash is that of a folder, sent as a tar archive.
pub(crate) type NamedFile = (String, File);

/// All of a run's files in one role.
pub(crate) fn take_files(context: &mut StepContext, role: &str) -> Vec<NamedFile> {
    let files = std::iter::from_fn(|| context.take_file(role));
    files.map(|(input, file)| (input.name.clone(), file)).collect()
}

/// What to read, and how.
pub(crate) struct Upload<'a> {
    pub(crate) files: Vec<NamedFile>,
    /// The user's own presets.
    pub(crate) presets: Vec<NamedFile>,
    /// The `--map` pairs.
    pub(crate) map: &'a BTreeMap<String, String>,
    /// Reading stops after this many rows, for a quick look.
    pub(crate) row_limit: Option<u64>,
}

impl<'a> Upload<'a> {
    #[cfg(test)]
    pub(crate) fn of_one(file: File, name: &str, map: &'a BTreeMap<String, String>) -> Self {
        Self { files: vec![(name.to_owned(), file)], presets: Vec::new(), map, row_limit: None }
    }

    /// The files' names, for messages.
    pub(crate) fn name(&self) -> String {
        let names: Vec<_> = self.files.iter().take(3).map(|(name, _)| name.as_str()).collect();
        let more = if self.files.len() > names.len() { ", ..." } else { "" };
        names.join(", ") + more
    }

    pub(crate) fn into_groups(
        self,
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<Groups, Fault> {
        let is_for_presets = options.kind == FileKind::Matches && options.jq.is_none();
        let presets = if is_for_presets {
            presets::to_try(self.presets, options.preset.as_deref())?
        } else {
            Vec::new()
        };
        let query = std::cell::OnceCell::new();
        let choose_query = |tables: &[_]| {
            database::query(tables, options).inspect(|chosen| _ = query.set(chosen.clone()))
        };
        let mut unpacker = Unpacker::new(options.sheet.as_deref(), &choose_query, monitor);
        if let Some(rows) = self.row_limit {
            unpacker = unpacker.at_most(PARTS_FOR_A_LOOK, rows);
        }
        let parts = unpacker.unpack(self.files)?;
        let is_cut_short = self.row_limit.is_some() && parts.len() >= PARTS_FOR_A_LOOK;

        let query = query.into_inner();
        let mut groups = Groups { alike: Vec::new(), unreadable: Vec::new(), query, is_cut_short };
        groups.sort_in(parts, options, &presets, monitor)?;
        let is_used = |group: &Vec<OpenPart>| group[0].preset.is_some();
        if let Some(preset) = presets
            .first()
            .filter(|_| options.preset.is_some() && !groups.alike.iter().any(is_used))
        {
            return Err(format!("the preset {} recognises no match here", preset.name).into());
        }
        Ok(groups)
    }
}

/// A quick look opens no more files than this.
const PARTS_FOR_A_LOOK: usize = 200;

pub(crate) struct Groups {
    /// Parts with the same format, header and preset, in the order of each group's first.
    pub(crate) alike: Vec<Vec<OpenPart>>,
    /// Files in a folder or an archive that hold no table.
    pub(crate) unreadable: Vec<(String, Fault)>,
    /// The query by which a database was read.
    pub(crate) query: Option<String>,
    pub(crate) is_cut_short: bool,
}

impl Groups {
    fn sort_in(
        &mut self,
        parts: Vec<Part>,
        options: &Options,
        presets: &[Arc<Preset>],
        monitor: &dyn Monitor,
    ) -> Result<(), Fault> {
        let mut group_of_shape = HashMap::default();
        for (part, number) in parts.into_iter().zip(0..) {
            monitor.check()?;
            let name = part.name.clone();
            let is_inner = part.is_inner;
            match OpenPart::new(part, number, options, presets)
                .map_err(|fault| fault.in_file(&name))
            {
                Ok(open) => {
                    let group = *group_of_shape.entry(shape(&open)).or_insert(self.alike.len());
                    if group == self.alike.len() {
                        self.alike.push(Vec::new());
                    }
                    self.alike[group].push(open);
                }
                Err(fault @ Fault::Bad { .. }) if is_inner => self.unreadable.push((name, fault)),
                Err(fault) => return Err(fault),
            }
        }
        Ok(())
    }
}

fn shape(part: &OpenPart) -> impl std::hash::Hash + Eq + use<> {
    let partitions: Vec<_> = part.partitions().into_iter().map(|(key, _)| key.to_owned()).collect();
    let preset = part.preset.as_ref().map(|preset| preset.name.clone());
    (part.format as u8, part.header.clone(), partitions, preset, part.part.is_inner)
}
