//! Turns a job into a request, with all that this machine adds to it.

use std::sync::Arc;

use questline_api::PackView;
use questline_core::plan::Planner;
use questline_core::request::{InputFile, RunRequest};
use questline_router::KeywordPlanner;

use crate::assembly::Assembly;
use crate::declarations::{Declarations, as_flag_value};
use crate::files::{LocalFile, LocalFiles, distinct_names};
use crate::job::JobFile;
use crate::{Error, Job, presets};

const SEMANTIC: &str = "semantic";

/// A job whose files are hashed.
pub(crate) struct Prepared {
    pub(crate) request: RunRequest,
    pub(crate) files: Vec<Arc<LocalFile>>,
}

pub(crate) async fn prepare(
    job: Job,
    opened: &LocalFiles,
    assembly: &Assembly,
    declarations: &Declarations,
) -> Result<Prepared, Error> {
    let Job { query, title, pack, language, files, map, inputs, settings, semantic } = job;
    let language = language.or(assembly.settings.language);
    let request =
        RunRequest { query, title, pack, language, map, inputs, settings, ..RunRequest::default() };
    let mut prepared = Prepared { request, files: Vec::new() };
    for file in &files {
        refuse_stray_folder(file, declarations)?;
    }
    prepared.add_files(files, opened).await?;
    let Some(pack) = likely_pack(&prepared.request, assembly, declarations) else {
        // The router refuses it, and says why.
        return Ok(prepared);
    };
    if !prepared.files.is_empty() {
        prepared.add_files(presets::stored(pack, &assembly.settings)?, opened).await?;
    }
    let request = &mut prepared.request;
    for input in pack.intake.inputs.iter().filter(|input| input.flag_value.is_some()) {
        if let Some(value) = request.inputs.get_mut(&*input.name) {
            *value = as_flag_value(input, value.take());
        }
    }
    refuse_stray_flags(request, pack, declarations)?;
    if semantic {
        turn_on_models(request, pack);
    }
    // The client's settings travel with the request, so that a cluster gives the figures that this process would.
    for (key, value) in assembly.settings.packs.get(&pack.name).into_iter().flatten() {
        request.settings.entry(key.clone()).or_insert_with(|| value.clone());
    }
    Ok(prepared)
}

impl Prepared {
    async fn add_files(&mut self, given: Vec<JobFile>, opened: &LocalFiles) -> Result<(), Error> {
        let mut files = Vec::new();
        for file in &given {
            files.push(opened.open(&file.path).await?);
        }
        let names = distinct_names(&files);
        for ((given, local), name) in given.into_iter().zip(&files).zip(names) {
            self.request.files.push(InputFile { role: given.role, name, blob: local.blob.clone() });
        }
        self.files.extend(files);
        Ok(())
    }
}

/// The router would refuse it too, but only once the whole folder had been sent.
fn refuse_stray_folder(file: &JobFile, declarations: &Declarations) -> Result<(), Error> {
    declarations.role(&file.role)?;
    let takes_folders = declarations.roles().any(|role| role.name == file.role && role.folders);
    if file.path.is_dir() && !takes_folders {
        return Err(Error::in_file(
            &file.path,
            "it is a folder; name one file, or use `questline batch`",
        ));
    }
    Ok(())
}

/// A pack would ignore another's flag, and so answer another question than was asked.
fn refuse_stray_flags(
    request: &RunRequest,
    pack: &PackView,
    declarations: &Declarations,
) -> Result<(), Error> {
    for input in declarations.input_flags() {
        let is_taken = pack.intake.inputs.iter().any(|own| own.name == input.name);
        if request.inputs.contains_key(&*input.name) && !is_taken {
            return Err(Error::Invalid(format!(
                "the pack {} does not take --{}",
                pack.name, input.name
            )));
        }
    }
    Ok(())
}

/// The pack that the router is expected to choose.
fn likely_pack<'a>(
    request: &RunRequest,
    assembly: &Assembly,
    declarations: &'a Declarations,
) -> Option<&'a PackView> {
    if let Some(name) = &request.pack {
        return declarations.pack(name).ok();
    }
    let roles = request.files.iter().map(|file| &file.role);
    let packs = declarations.packs().iter();
    let able: Vec<_> = packs.filter(|pack| pack.intake.has_roles(roles.clone())).collect();
    if let [only] = able[..] {
        return Some(only);
    }
    let decision = KeywordPlanner.plan(request, assembly.registry.packs()).ok()?;
    declarations.pack(&decision.pack).ok()
}

fn turn_on_models(request: &mut RunRequest, pack: &PackView) {
    if pack.settings().any(|(name, _)| name == SEMANTIC) {
        request.settings.insert(SEMANTIC.to_owned(), true.into());
    } else {
        tracing::warn!(pack = pack.name, "this pack uses no models, so --semantic changes nothing");
    }
}
