//! A pack that writes only its analysis, its advice and its report.

use std::sync::Arc;

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::pack::{Registry, RegistryError};
use questline_core::skill::Skill;
use questline_messages::{Text, messages};
use questline_report::{
    Block, Cursor, Headline, Line, ReportAnswer, Review, Section, Summary, Tone, at, publish,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::assembly::Steps;
use crate::headings;
use crate::manifest::Manifest;
use crate::material::Material;
use crate::names::{ADVISOR, ANALYSIS, KNOWLEDGE};
use crate::services::Services;
use crate::steps::{Advice, Literature, Subject, require};

messages!(mod text = "standard");

/// The verdict of a run whose analysis or advice failed.
const INCONCLUSIVE: &str = "Inconclusive";

/// A pack on the standard steps. Add it with [`register`].
pub trait StandardPack: Send + Sync + 'static {
    /// A struct with what the analysis found. Every figure in the report comes from it.
    type Findings: Serialize + DeserializeOwned + JsonSchema;

    /// Names the report, as in "Word count".
    const TITLE: Text;

    /// What the pack takes and gives.
    fn manifest(&self) -> Manifest;

    /// Reads the files and measures them. The same request and settings must give the same findings.
    fn analyse(
        &self,
        context: &mut StepContext,
        services: &Services,
    ) -> Result<Self::Findings, Failure>;

    /// Gives the verdict. `place` words statements from `findings`.
    fn advise(
        &self,
        context: &mut StepContext,
        services: &Services,
        findings: &Self::Findings,
        place: &Cursor<Self::Findings>,
    ) -> Result<Advice, Failure>;

    /// The sections between the advice and the published work.
    fn report(&self, findings: &Cursor<Self::Findings>) -> Vec<Section>;
}

/// Makes the argument of `Builder::register`.
pub fn register<P: StandardPack>(
    pack: P,
) -> impl FnOnce(&mut Registry) -> Result<(), RegistryError> {
    move |registry| {
        let pack = Arc::new(pack);
        let services = Services::of(registry)?;
        let manifest = pack.manifest();
        let verdicts = manifest.pack.verdicts;
        Steps::new(manifest, &services)
            .with(CoreAnalysis { pack: pack.clone(), services: services.clone() })?
            .with(Advisor { pack: pack.clone(), services, verdicts })?
            .with_review(move |context, material| write_report(&*pack, context, material))?
            .register(registry)
    }
}

struct CoreAnalysis<P> {
    pack: Arc<P>,
    services: Services,
}

impl<P: StandardPack> Skill for CoreAnalysis<P> {
    type Input = Subject;
    type Output = P::Findings;

    const NAME: &'static str = ANALYSIS;
    const DESCRIPTION: &'static str = "Reads the files and measures them.";
    const GATE: &'static str = "Later steps can read the findings.";

    fn run(&self, context: &mut StepContext, _: Subject) -> Result<P::Findings, Failure> {
        self.pack.analyse(context, &self.services)
    }

    fn gate(&self, findings: &P::Findings) -> Result<(), String> {
        let read_back =
            serde_json::to_value(findings).and_then(serde_json::from_value::<P::Findings>);
        read_back.map(drop).map_err(|error| error.to_string())
    }
}

struct Advisor<P> {
    pack: Arc<P>,
    services: Services,
    verdicts: &'static [&'static str],
}

impl<P: StandardPack> Skill for Advisor<P> {
    type Input = Subject;
    type Output = Advice;

    const NAME: &'static str = ADVISOR;
    const DESCRIPTION: &'static str = "Gives the verdict with its reason, and the actions.";
    const GATE: &'static str = "The verdict is a declared one, and the disclosure is present.";

    fn run(&self, context: &mut StepContext, _: Subject) -> Result<Advice, Failure> {
        let place = Cursor::of(context, ANALYSIS);
        match context.output(ANALYSIS)? {
            Some(findings) => self.pack.advise(context, &self.services, &findings, &place),
            None => Ok(no_conclusion(&place)),
        }
    }

    fn gate(&self, advice: &Advice) -> Result<(), String> {
        let is_declared =
            advice.verdict == INCONCLUSIVE || self.verdicts.contains(&advice.verdict.as_str());
        require(is_declared, "the manifest does not declare the verdict")?;
        require(!advice.disclosure.trim().is_empty(), "there is no disclosure")
    }
}

fn no_conclusion<T>(findings: &Cursor<T>) -> Advice {
    let disclosure = text::STEP_FAILED.get(findings.language());
    Advice::new(INCONCLUSIVE, Tone::Unknown, findings.statement(text::NO_CONCLUSION), disclosure)
}

fn write_report<P: StandardPack>(
    pack: &P,
    context: &mut StepContext,
    material: &Material,
) -> Result<Review, Failure> {
    let language = material.language();
    let findings = material.output::<P::Findings>(ANALYSIS);
    let advised = material.output::<Advice>(ADVISOR);
    let advice = advised.read().unwrap_or_else(|| no_conclusion(&findings));

    let verdict = Block::Verdict(Line::term(advice.verdict.clone()), advice.tone);
    let reason = Block::Claim(findings.restate(&advice.reason));
    let disclosure = if advised.exists() {
        at!(advised.disclosure).prose()
    } else {
        advised.say(text::STEP_FAILED)
    };
    let mut sections = vec![
        headings::VERDICT.over(vec![verdict, reason], language),
        headings::DISCLOSURE.over(vec![Block::Remark(disclosure)], language),
    ];
    if !advice.actions.is_empty() {
        let actions = advice.actions.iter().map(|action| findings.restate(action));
        sections.push(headings::ACTIONS.over(vec![Block::Claims(actions.collect())], language));
    }
    sections.extend(pack.report(&findings));
    sections.push(headings::BACKGROUND.over(published_work(material), language));

    let draft = material.draft(P::TITLE.get(language), sections);
    let mut summary = Summary::new(&advice.verdict, headline(&findings));
    summary.answer = Some(ReportAnswer::new(advice.answer_status, advice.reason.text));
    publish(context, draft, &[], |_| summary)
}

/// A new pack has no sources until its users add some, and its report says so.
fn published_work(material: &Material) -> Vec<Block> {
    let literature = material.output::<Literature>(KNOWLEDGE);
    let mut blocks = material.background(&at!(literature.further_reading), &at!(literature.gaps));
    if literature.exists() && !questline_report::are_enough_sources(&material.sources()) {
        blocks.push(Block::Claim(literature.say(text::TOO_FEW_SOURCES)));
    }
    blocks
}

/// Each number at the top of the findings, for a batch's summary.
fn headline<T>(findings: &Cursor<T>) -> Vec<Headline> {
    let fields = findings.value().as_object().into_iter().flatten();
    let numbers = fields.filter(|(_, value)| value.is_number());
    numbers
        .map(|(name, value)| Headline { name: name.clone(), value: value.as_number().cloned() })
        .collect()
}
