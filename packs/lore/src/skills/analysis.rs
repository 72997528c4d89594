//! Step 3: indexes the corpus, and investigates the question in it.

use std::sync::Arc;

use questline_ciphers::{Decoded, Request};
use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::id::ContentHash;
use questline_core::outcome::Failure;
use questline_core::request::Language;
use questline_core::skill::Skill;
use questline_core::tool::Tool;
use questline_messages::{language, messages};
use questline_pack::names::ANALYSIS;
use questline_pack::require;
use schemars::JsonSchema;
use serde::Deserialize;

use super::uploads::open_collection;
use crate::corpus::code_warning;
use crate::findings::Findings;
use crate::index::IndexCache;
use crate::retrieval::{Collection, Hybrid};
use crate::semantic::Models;
use crate::settings::{CIPHER, Settings};
use crate::text::is_verbatim;
use crate::theory::dossier::{Dossier, Inquiry, investigate};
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
}

impl Skill for CoreAnalysis {
    type Input = Brief;
    type Output = Findings;

    const NAME: &'static str = ANALYSIS;
    const DESCRIPTION: &'static str = "Searches the corpus in rounds, solves its ciphers, and tests competing hypotheses against the passages.";
    const TOOLS: &'static [&'static str] = &[CipherDecode::NAME];
    const GATE: &'static str = "Every quote is part of its passage.";

    fn run(&self, context: &mut StepContext, brief: Brief) -> Result<Findings, Failure> {
        let collection = open_collection(context, &self.cache)?;
        let with_models = self.search_with_models(context, &brief, &collection)?;
        let semantic = with_models.is_some();
        let dossier = match with_models {
            Some(dossier) => dossier,
            None => search(context, &brief, &collection, &self.cache, None)?,
        };
        let mut findings = Findings::new(dossier, &collection, semantic, context.language());
        declare_limits(context, &findings);
        if let Some(warning) = code_warning(collection.passages(), context.language()) {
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
    /// `None` when the models are off, cannot read the question, or fail.
    fn search_with_models(
        &self,
        context: &mut StepContext,
        brief: &Brief,
        collection: &Collection,
    ) -> Result<Option<Dossier>, Failure> {
        let language = context.language();
        let monitor = context.monitor();
        if !context.settings::<Settings>()?.semantic || collection.len() == 0 {
            return Ok(None);
        }
        if language::detect(&brief.query) != Language::En {
            context.limit(Level::Partial, text::ONLY_ENGLISH.get(language));
            return Ok(None);
        }
        let hybrid = Hybrid::open(collection, self.models.clone(), &self.cache, monitor);
        let found = hybrid
            .and_then(|hybrid| search(context, brief, collection, &self.cache, Some(&hybrid)));
        if let Err(failure) = &found {
            monitor.check()?;
            context.limit(Level::Partial, text::ModelsFailed { failure }.text(language));
        }
        Ok(found.ok())
    }
}

fn search(
    context: &mut StepContext,
    brief: &Brief,
    collection: &Collection,
    cache: &IndexCache,
    hybrid: Option<&Hybrid>,
) -> Result<Dossier, Failure> {
    let inquiry = Inquiry {
        query: &brief.query,
        rivals: &brief.rivals,
        cipher_candidates: &brief.cipher_candidates,
        is_about_ciphers: context.run().spec.decision.analysis_type == CIPHER,
    };
    let monitor = context.monitor();
    let mut solve = |request: Request| {
        monitor.check()?;
        // Every question on a corpus meets the same strings.
        let key = ContentHash::of(format!("{request:?}").as_bytes());
        let decode = || Ok(context.call_tool::<Decoded>(CipherDecode::NAME, &request)?);
        cache.in_memory(&key, monitor, decode).map(Arc::unwrap_or_clone)
    };
    investigate(&inquiry, collection, hybrid, &mut solve, monitor)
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
