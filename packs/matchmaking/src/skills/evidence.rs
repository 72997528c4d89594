//! Step 2: the data at hand, the works that the methods rest on, and reference figures.

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_pack::names::EVIDENCE;
use questline_pack::{Evidence, Manifest, Services, Subject, require};
use schemars::JsonSchema;
use serde::Serialize;

use crate::settings::Settings;

pub(crate) struct EvidenceCollector {
    pub manifest: Manifest,
    pub services: Services,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct EvidenceBundle {
    #[serde(flatten)]
    standard: Evidence,
    reference_benchmarks: Vec<Benchmark>,
}

#[derive(Serialize, JsonSchema)]
struct Benchmark {
    name: &'static str,
    value: f64,
}

impl Skill for EvidenceCollector {
    type Input = Subject;
    type Output = EvidenceBundle;

    const NAME: &'static str = EVIDENCE;
    const DESCRIPTION: &'static str = "Lists the supplied data, the title's news, the works behind the methods, and reference figures.";
    const TOOLS: &'static [&'static str] = &["web_search", "web_fetch"];
    const GATE: &'static str = "Current data and authoritative documents are present.";

    fn run(&self, context: &mut StepContext, _: Subject) -> Result<EvidenceBundle, Failure> {
        let settings = Settings::of(context)?;
        Ok(EvidenceBundle {
            standard: Evidence::collect(context, &self.manifest, &self.services)?,
            reference_benchmarks: vec![
                Benchmark { name: "coin_log_loss", value: std::f64::consts::LN_2 },
                Benchmark { name: "max_lopsided_share", value: settings.max_lopsided_share },
                Benchmark { name: "wait_target_seconds", value: settings.wait_target_seconds },
            ],
        })
    }

    fn gate(&self, bundle: &EvidenceBundle) -> Result<(), String> {
        let Evidence { current_data, authoritative_docs, .. } = &bundle.standard;
        require(!current_data.is_empty(), "no data is listed")?;
        require(!authoritative_docs.is_empty(), "the knowledge base has no work on the methods")
    }
}
