//! Step 3: indexes the corpus, and investigates the question in it.

use std::sync::Arc;

use questline_ciphers::{Decoded, Request};
use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::id::ContentHash;
use questline_core::outcome::{Cause, Failure};
use questline_core::request::Language;
use questline_core::skill::Skill;
use questline_core::tool::Tool;
use questline_messages::{language, messages};
use questline_pack::names::ANALYSIS;
use questline_pack::require;
use schemars::JsonSchema;
use serde::Deserialize;

use super::uploads::{open_collection, open_drafts, read_options};
use crate::continuity::check::{Check, NewText, check};
use crate::corpus::code_warning;
use crate::findings::Findings;
use crate::index::IndexCache;
use crate::retrieval::{Collection, Hybrid};
use crate::semantic::Models;
use crate::settings::{CIPHER, Settings};
use crate::text::is_verbatim;
use crate::theory::dossier::{Dossier, Inquiry, investigate};
use crate::theory::trail::Sources;
use crate::tools::CipherDecode;

messages!(mod text = "analysis");

pub(crate) struct CoreAnalysis {
    pub cache: Arc<IndexCache>,
    pub models: Arc<dyn Models>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Brief {
    #[expect(dead_code, reason = "the contract requires it; the question names what to look for")]
    object: String,
    #[serde(default)]
    query: String,
    #[serde(default)]
    cipher_candidates: Vec<String>,
    #[serde(default)]
    rivals: Vec<String>,
    #[serde(default)]
    revision: bool,
}

/// What a run is to find out, and from which text.
struct Task {
    brief: Brief,
    collection: Collection,
    /// With this, the run checks continuity and asks no question.
    new_text: Option<NewText>,
}

type Found = (Dossier, Option<Check>);

impl Skill for CoreAnalysis {
    type Input = Brief;
    type Output = Findings;

    const NAME: &'static str = ANALYSIS;
    const DESCRIPTION: &'static str = "Searches the corpus in rounds, solves its ciphers, and tests competing hypotheses against the passages.";
    const TOOLS: &'static [&'static str] = &[CipherDecode::NAME];
    const GATE: &'static str = "Every quote is part of its passage.";

    fn run(&self, context: &mut StepContext, brief: Brief) -> Result<Findings, Failure> {
        let options = read_options(context)?;
        let collection = open_collection(context, &options, &self.cache)?;
        let new_text = open_drafts(context, &options, &self.cache)?
            .map(|passages| NewText { passages, is_revision: brief.revision });
        let task = Task { brief, collection, new_text };
        let with_models = self.search_with_models(context, &task)?;
        let semantic = with_models.is_some();
        let (dossier, check) = match with_models {
            Some(found) => found,
            None => self.search(context, &task, None)?,
        };
        let language = context.language();
        let mut findings = Findings::new(dossier, check, &task.collection, semantic, language);
        if let Some(new_text) = &task.new_text {
            findings.add_skipped(new_text.passages.skipped(language));
        }
        declare_limits(context, &findings);
        if let Some(warning) = code_warning(task.collection.passages(), language) {
            context.limit(Level::Partial, warning);
        }
        findings.limitations = context.degradation().limitations;
        Ok(findings)
    }

    fn gate(&self, findings: &Findings) -> Result<(), String> {
        let holds =
            findings.evidence_trail.iter().all(|item| is_verbatim(&item.quote, &item.passage));
        require(holds, "a quote is not part of its passage")
    }
}

impl CoreAnalysis {
    /// `None` when the models are off, cannot read the text, or fail.
    fn search_with_models(
        &self,
        context: &mut StepContext,
        task: &Task,
    ) -> Result<Option<Found>, Failure> {
        let language = context.language();
        let monitor = context.monitor();
        let settings: Settings = context.settings()?;
        if !settings.semantic || task.collection.len() == 0 {
            return Ok(None);
        }
        let first_draft = task
            .new_text
            .as_ref()
            .filter(|new| new.passages.len() > 0)
            .map(|new| &new.passages.passage(0).text);
        if language::detect(first_draft.unwrap_or(&task.brief.query)) != Language::En {
            context.limit(Level::Partial, text::ONLY_ENGLISH.get(language));
            return Ok(None);
        }
        let opened = Hybrid::open(
            &task.collection,
            self.models.clone(),
            settings.embedded_megabytes,
            &self.cache,
            monitor,
        );
        if opened.as_ref().is_ok_and(|hybrid| !hybrid.has_embedded_all()) {
            context.limit(Level::Full, text::PARTLY_EMBEDDED.get(language));
        }
        match opened.and_then(|hybrid| self.search(context, task, Some(&hybrid))) {
            Ok(found) => Ok(Some(found)),
            Err(failure) if failure.cause == Cause::BadInput => Err(failure),
            Err(failure) => {
                monitor.check()?;
                context
                    .limit(Level::Partial, text::ModelsFailed { failure: &failure }.text(language));
                Ok(None)
            }
        }
    }

    fn search(
        &self,
        context: &mut StepContext,
        task: &Task,
        hybrid: Option<&Hybrid>,
    ) -> Result<Found, Failure> {
        let Task { brief, collection, new_text } = task;
        let monitor = context.monitor();
        let sources = Sources { collection, hybrid, monitor };
        if let Some(new_text) = new_text {
            let (dossier, check) = check(new_text, &sources)?;
            return Ok((dossier, Some(check)));
        }
        let inquiry = Inquiry {
            query: &brief.query,
            rivals: &brief.rivals,
            cipher_candidates: &brief.cipher_candidates,
            is_about_ciphers: context.run().spec.decision.analysis_type == CIPHER,
        };
        let mut solve = |request: Request| {
            monitor.check()?;
            // Every question on a corpus meets the same strings.
            let key = ContentHash::of(format!("{request:?}").as_bytes());
            let decode = || Ok(context.call_tool::<Decoded>(CipherDecode::NAME, &request)?);
            self.cache.in_memory(&key, monitor, decode).map(Arc::unwrap_or_clone)
        };
        Ok((investigate(&inquiry, &sources, &mut solve)?, None))
    }
}

fn declare_limits(context: &mut StepContext, findings: &Findings) {
    let language = context.language();
    if findings.passages == 0 && !findings.mystery_sources.is_empty() {
        context.limit(Level::MissingInput, text::NO_TEXT.get(language));
    }
    if findings.skipped_count > 0 {
        context
            .limit(Level::Partial, text::Skipped { count: &findings.skipped_count }.text(language));
    }
}
