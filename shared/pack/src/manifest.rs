//! A pack as data.

use std::sync::Arc;

use questline_core::budget::Phase;
use questline_core::intake::{FileRole, Input, Intake};
use questline_core::manifest::{AnalysisType, GateManifest, OnFailure, PackManifest, StepManifest};
use questline_core::schema::{self, Schema};
use questline_core::watch::Watching;
use questline_messages::Words;
use questline_report::universal_gates;
use schemars::JsonSchema;

use crate::names::{ADVISOR, ANALYSIS, EVIDENCE, KNOWLEDGE, REQUIREMENTS, REVIEW};

/// What a pack takes and gives. The command line, jobs, MCP and the console learn of the pack from this alone.
#[derive(Debug, Clone)]
#[must_use]
pub struct Manifest {
    pub(crate) pack: PackManifest,
    pub(crate) intake: Intake,
    pub(crate) method_topics: &'static [&'static str],
    pub(crate) news_subject: &'static str,
}

impl Manifest {
    /// A pack with the six standard steps and the gates U1 to U6.
    pub fn new(name: &'static str, description: &'static str) -> Self {
        let gates = universal_gates().collect();
        let pack = PackManifest {
            name,
            description,
            steps: standard_steps(),
            gates,
            ..PackManifest::default()
        };
        Self { pack, intake: Intake::default(), method_topics: &[], news_subject: name }
    }

    /// Words that point a question at this pack, in lower case and without diacritics.
    pub fn keywords(mut self, keywords: Words) -> Self {
        self.pack.keywords = keywords.all();
        self
    }

    /// Adds a part of the analysis that leads the report when a question has its words.
    pub fn analysis_type(mut self, name: &'static str, keywords: Words) -> Self {
        self.pack.analysis_types.push(AnalysisType { name, keywords: keywords.all() });
        self
    }

    /// Adds a kind of file that the pack reads.
    pub fn file(mut self, role: FileRole) -> Self {
        self.intake.files.push(role);
        self
    }

    /// Adds a value that a user may state.
    pub fn input(mut self, input: Input) -> Self {
        self.intake.inputs.push(input);
        self
    }

    /// The pack takes these settings. A step reads them with `StepContext::settings`.
    pub fn settings<T: JsonSchema>(mut self) -> Self {
        self.pack.settings_schema = Some(Arc::new(Schema::new(schema::of_input::<T>())));
        self
    }

    /// What it can do for a watched title, beyond running again.
    pub fn watching(mut self, watching: Watching) -> Self {
        self.intake.watching = watching;
        self
    }

    /// The verdicts that it can give, worst first.
    pub fn verdicts(mut self, verdicts: &'static [&'static str]) -> Self {
        self.pack.verdicts = verdicts;
        self
    }

    /// Adds gates of the pack's own, after U1 to U6.
    pub fn gates(mut self, gates: impl IntoIterator<Item = GateManifest>) -> Self {
        self.pack.gates.extend(gates);
        self
    }

    /// The topics in the knowledge base that every report draws on.
    pub fn method_topics(self, method_topics: &'static [&'static str]) -> Self {
        Self { method_topics, ..self }
    }

    /// What to search the web for, after the title's name. It is the pack's name by default.
    pub fn news_subject(self, news_subject: &'static str) -> Self {
        Self { news_subject, ..self }
    }

    /// Runs the knowledge step beside core analysis, for a pack whose topics do not depend on its findings.
    pub fn knowledge_beside_analysis(self) -> Self {
        self.with_step(KNOWLEDGE, |step| step.after = &[EVIDENCE])
    }

    /// Gives the files to the fifth step too, so that a language model can search them.
    pub fn advisor_reads_files(self) -> Self {
        self.with_step(ADVISOR, |step| step.reads_files = true)
    }

    /// Gives the files to the last step too, so that its gates can check against them.
    pub fn review_reads_files(self) -> Self {
        self.with_step(REVIEW, |step| step.reads_files = true)
    }

    fn with_step(mut self, skill: &str, change: fn(&mut StepManifest)) -> Self {
        self.pack.steps.iter_mut().filter(|step| step.skill == skill).for_each(change);
        self
    }
}

fn standard_steps() -> Vec<StepManifest> {
    let step = |skill, after, phase, on_failure| StepManifest {
        skill,
        after,
        phase,
        on_failure,
        ..StepManifest::default()
    };
    vec![
        step(REQUIREMENTS, &[], Phase::Intake, OnFailure::FailRun),
        StepManifest {
            background: &["key_finding"],
            ..step(EVIDENCE, &[REQUIREMENTS], Phase::Intake, OnFailure::Degrade)
        },
        StepManifest {
            reads_files: true,
            cacheable: true,
            ..step(ANALYSIS, &[EVIDENCE], Phase::Analysis, OnFailure::WithholdVerdict)
        },
        StepManifest {
            background: &["key_finding", "text"],
            ..step(KNOWLEDGE, &[ANALYSIS], Phase::Analysis, OnFailure::Degrade)
        },
        step(ADVISOR, &[ANALYSIS, KNOWLEDGE], Phase::Analysis, OnFailure::WithholdVerdict),
        step(REVIEW, &[ADVISOR], Phase::Review, OnFailure::FailRun),
    ]
}
