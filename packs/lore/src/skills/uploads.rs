//! A run's files, opened as passages.

use questline_core::context::StepContext;
use questline_core::inspection::Inspection;
use questline_core::outcome::{Cause, Failure};
use questline_pack::read_text;
use serde_json::Value;

use super::lookups;
use crate::corpus::{self, ReadOptions};
use crate::index::{IndexCache, Upload};
use crate::retrieval::Collection;
use crate::tier::Tier;

pub(crate) const JQ: &str = "jq";
pub(crate) const PRESET: &str = "preset";

/// The run's jq expression and presets. A step can take them only once.
pub(crate) fn read_options(context: &mut StepContext) -> Result<ReadOptions, Failure> {
    let mut options = match context.run().spec.request.inputs.get(JQ) {
        None => ReadOptions::default(),
        Some(Value::String(expression)) => ReadOptions::default().with_jq(expression),
        Some(_) => return Err(Failure::new(Cause::BadInput, "the input `jq` must be one text")),
    };
    while let Some(preset) = read_text(context, PRESET)? {
        options = options.with_preset(preset);
    }
    Ok(options)
}

/// Answers the run's look-up or, with none, shows how its corpus and drafts would be read.
pub(crate) fn inspect(
    context: &mut StepContext,
    cache: &IndexCache,
) -> Result<Inspection, Failure> {
    if let Some(answer) = lookups::answer(context, cache)? {
        return Ok(answer);
    }
    let options = read_options(context)?;
    let mut files = Vec::new();
    for role in Tier::ALL.map(Tier::name).into_iter().chain([DRAFT]) {
        while let Some((input, file)) = context.take_file(role) {
            files.push((input.name.clone(), file));
        }
    }
    if files.is_empty() {
        return Err(Failure::new(Cause::BadInput, "there is no corpus and no draft"));
    }
    corpus::inspect(files, &options, context.language(), context.monitor())
}

/// The run's corpus, for a step that reads files.
pub(crate) fn open_collection(
    context: &mut StepContext,
    options: &ReadOptions,
    cache: &IndexCache,
) -> Result<Collection, Failure> {
    let mut uploads = Vec::<Upload>::new();
    for tier in Tier::ALL {
        while let Some((input, file)) = context.take_file(tier.name()) {
            let name = input.name.clone();
            let hash = input.blob.hash.clone();
            if uploads.iter().any(|other| other.hash == hash && other.tier != tier) {
                return Err(Failure::new(
                    Cause::BadInput,
                    format!("{name} is given in two tiers; choose one"),
                ));
            }
            uploads.push(Upload { tier, name, file, hash });
        }
    }

    Collection::open(uploads, options, cache, context.monitor())
}

/// The role of the new text in a continuity check.
pub(crate) const DRAFT: &str = "draft";

/// The new text, read as a corpus is. `None` when the run has none.
pub(super) fn open_drafts(
    context: &mut StepContext,
    options: &ReadOptions,
    cache: &IndexCache,
) -> Result<Option<Collection>, Failure> {
    let mut uploads = Vec::new();
    while let Some((input, file)) = context.take_file(DRAFT) {
        uploads.push(Upload {
            tier: Tier::Canon,
            name: input.name.clone(),
            file,
            hash: input.blob.hash.clone(),
        });
    }
    if uploads.is_empty() {
        return Ok(None);
    }
    Collection::open(uploads, options, cache, context.monitor()).map(Some)
}
