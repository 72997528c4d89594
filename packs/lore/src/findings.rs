//! The output of core analysis.

use questline_core::request::Language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::continuity::check::Check;
use crate::corpus::{FormatUse, SkippedFile};
use crate::reasons;
use crate::retrieval::Collection;
use crate::theory::ciphers::Ciphers;
use crate::theory::dossier::Dossier;
use crate::theory::entities::EntityGraph;
use crate::theory::evidence::Evidence;
use crate::theory::hypothesis::{Hypothesis, leader};
use crate::theory::judgement::Stance;
use crate::theory::rounds::Search;
use crate::theory::short_answer::ShortAnswer;
use crate::theory::timeline::Event;
use crate::theory::verdict::{Confidence, Scenarios};
use crate::tier::Tier;

/// The most skipped files that are listed by name.
const MOST_SKIPPED: usize = 200;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "LoreFindings")]
pub(crate) struct Findings {
    pub mystery_sources: Vec<CorpusFile>,
    pub passages: usize,
    pub skipped: Vec<SkippedFile>,
    pub skipped_count: usize,
    /// The models were used.
    pub semantic: bool,
    pub methodology: String,
    pub searches: Vec<Search>,
    pub hypotheses: Vec<Hypothesis>,
    /// Best first.
    pub evidence_trail: Vec<Evidence>,
    /// The ids of the evidence of each tier. `speculation` is the community's.
    pub canon: Vec<String>,
    pub developer: Vec<String>,
    pub datamined: Vec<String>,
    pub speculation: Vec<String>,
    pub community_corroboration: Corroboration,
    pub ciphers: Ciphers,
    pub entity_graph: EntityGraph,
    pub timeline: Vec<Event>,
    pub theory_synthesis: String,
    pub confidence: Confidence,
    pub scenarios: Scenarios,
    pub limitations: Vec<String>,
    /// An extractive model's answer to an open question.
    #[serde(default)]
    pub short_answer: Option<ShortAnswer>,
    /// Present when a draft was checked.
    #[serde(default)]
    pub check: Option<Check>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct CorpusFile {
    pub source: String,
    pub tier: Tier,
    pub passages: usize,
    /// The formats and presets that it was read with.
    #[serde(default)]
    pub formats: Vec<FormatUse>,
}

/// The community's passages in the evidence, and their stances on the leading hypothesis.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Corroboration {
    pub passages: usize,
    pub agree: usize,
    pub disagree: usize,
}

/// How many passages of a tier take a stance.
pub(crate) fn count(
    hypothesis: Option<&Hypothesis>,
    trail: &[Evidence],
    tier: Tier,
    stance: Stance,
) -> usize {
    let judgements = hypothesis.map_or(&[][..], |hypothesis| &hypothesis.judgements);
    let takes_it =
        |at| judgements.iter().any(|judged| (judged.evidence, judged.stance) == (at, stance));
    (0..trail.len()).filter(|&at| trail[at].tier == tier && takes_it(at)).count()
}

impl Findings {
    pub(crate) fn new(
        dossier: Dossier,
        check: Option<Check>,
        collection: &Collection,
        semantic: bool,
        language: Language,
    ) -> Self {
        let Dossier { trail, hypotheses, searches, ciphers, entities, timeline, short_answer } =
            dossier;
        let ids = |tier| {
            trail.iter().filter(|item| item.tier == tier).map(|item| item.id.clone()).collect()
        };
        let lead = leader(&hypotheses).map(|at| &hypotheses[at]);
        let reason = match &check {
            Some(check) => reasons::of_check(check),
            None => reasons::reason(lead, &trail, short_answer.is_some()),
        };
        let speculation: Vec<_> = ids(Tier::Community);
        let files = collection.files.iter().map(|file| CorpusFile {
            source: file.name.clone(),
            tier: file.tier,
            passages: file.index.passages.len(),
            formats: file.index.formats.clone(),
        });
        let mut findings = Self {
            mystery_sources: files.collect(),
            passages: collection.len(),
            skipped: Vec::new(),
            skipped_count: 0,
            semantic,
            methodology: reasons::methodology(semantic).get(language).to_owned(),
            searches,
            canon: ids(Tier::Canon),
            developer: ids(Tier::Developer),
            datamined: ids(Tier::Datamined),
            community_corroboration: Corroboration {
                passages: speculation.len(),
                agree: count(lead, &trail, Tier::Community, Stance::For),
                disagree: count(lead, &trail, Tier::Community, Stance::Against),
            },
            speculation,
            ciphers,
            entity_graph: entities,
            timeline,
            theory_synthesis: reason.get(language).to_owned(),
            confidence: lead.map(|lead| lead.confidence).unwrap_or_default(),
            scenarios: lead.map(|lead| Scenarios::of(&lead.judgements, &trail)).unwrap_or_default(),
            limitations: Vec::new(),
            short_answer,
            check,
            hypotheses,
            evidence_trail: trail,
        };
        findings.add_skipped(collection.skipped(language));
        findings
    }

    pub(crate) fn add_skipped(&mut self, files: Vec<SkippedFile>) {
        self.skipped_count += files.len();
        self.skipped.extend(files);
        self.skipped.truncate(MOST_SKIPPED);
    }
}
