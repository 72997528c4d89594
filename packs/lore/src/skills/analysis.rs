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
use questline_messages::language;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{ANALYSIS, open_collection, require};
use crate::findings::Findings;
use crate::index::IndexCache;
use crate::manifest::{CIPHER, Settings};
use crate::retrieval::{Collection, Hybrid};
use crate::semantic::Models;
use crate::text::is_verbatim;
use crate::theory::dossier::{Dossier, Inquiry, investigate};
use crate::tools::CipherDecode;

pub(super) struct CoreAnalysis {
    pub cache: Arc<IndexCache>,
    pub models: Arc<dyn Models>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Brief {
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
        let (language, monitor) = (context.language(), context.monitor());
        let collection = open_collection(context, &self.cache)?;
        let mut dossier = None;
        if context.settings::<Settings>()?.semantic
            && collection.len() > 0
            && suits_models(context, &brief.query)
        {
            let opened = Hybrid::open(&collection, self.models.clone(), &self.cache, monitor);
            match opened
                .and_then(|hybrid| search(context, &brief, &collection, &self.cache, Some(&hybrid)))
            {
                Ok(found) => dossier = Some(found),
                Err(failure) => {
                    monitor.check()?;
                    let english = format!(
                        "The models could not be used, so passages were found by their words alone: {failure}"
                    );
                    let vietnamese = format!(
                        "Không dùng được các mô hình nên chỉ tìm đoạn văn theo từ ngữ: {failure}"
                    );
                    context.limit(Level::Partial, language.pick(english, vietnamese));
                }
            }
        }
        let semantic = dossier.is_some();
        let dossier =
            dossier.map_or_else(|| search(context, &brief, &collection, &self.cache, None), Ok)?;
        let mut findings = Findings::new(dossier, &collection, semantic, language);
        declare_limits(context, &findings);
        findings.limitations = context.degradation().limitations;
        Ok(findings)
    }

    fn gate(&self, findings: &Findings) -> Result<(), String> {
        let holds =
            findings.evidence_trail.iter().all(|item| is_verbatim(&item.quote, &item.passage));
        require(holds, "a quote is not part of its passage")
    }
}

fn suits_models(context: &mut StepContext, query: &str) -> bool {
    let is_english = language::detect(query) == Language::En;
    if !is_english {
        let english = "The models read only English, so this question was answered without them.";
        let vietnamese =
            "Các mô hình chỉ đọc được tiếng Anh nên câu hỏi này được xử lý mà không dùng chúng.";
        context.limit(Level::Partial, context.language().pick(english, vietnamese));
    }
    is_english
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
        let english = "The corpus holds no readable text.";
        let vietnamese = "Kho văn bản không có nội dung nào đọc được.";
        context.limit(Level::MissingInput, language.pick(english, vietnamese));
    }
    if let count @ 1.. = findings.skipped_count {
        let english = format!(
            "Files or parts of files that were skipped: {count}. The report lists them with the reason."
        );
        let vietnamese =
            format!("Số tệp hoặc phần tệp bị bỏ qua: {count}. Báo cáo liệt kê chúng kèm lý do.");
        context.limit(Level::Partial, language.pick(english, vietnamese));
    }
}
