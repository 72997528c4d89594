//! The pack as data, and its steps.

use std::sync::Arc;

use questline_core::intake::{FileRole, Input};
use questline_core::manifest::GateManifest;
use questline_core::pack::{Registry, RegistryError};
use questline_core::watch::{Metric, Revision, Watching};
use questline_messages::messages;
use questline_pack::{Manifest, Services, Steps};

use crate::index::IndexCache;
use crate::report::{self, GATES};
use crate::resources::Resources;
use crate::semantic::Models;
use crate::settings::{CIPHER, ENTITIES, Settings, TIMELINE};
use crate::skills::advisor::Advisor;
use crate::skills::analysis::CoreAnalysis;
use crate::skills::evidence::EvidenceCollector;
use crate::skills::knowledge::KnowledgeUpdater;
use crate::skills::lookups::{DECODE, ENTITY, PASSAGE, SEARCH};
use crate::skills::requirements::{CIPHER_CANDIDATES, GatherRequirements, REVISION, RIVALS};
use crate::skills::uploads::{self, DRAFT, JQ, PRESET};
use crate::tier::Tier;
use crate::tools::CipherDecode;

messages!(mod words = "manifest");

fn corpus(tier: Tier, description: &'static str) -> FileRole {
    let folder_names = match tier {
        Tier::Canon => words::folders::CANON,
        Tier::Developer => words::folders::DEVELOPER,
        Tier::Datamined => words::folders::DATAMINED,
        Tier::Community => words::folders::COMMUNITY,
    };
    FileRole::new(tier.name(), description)
        .flag("corpus")
        .many()
        .folders()
        .folder_names(folder_names.all())
}

/// A watched title checks each new version of its text against the last.
fn watching() -> Watching {
    let charted = [report::CONFLICTS, report::PASSAGES];
    let metrics = charted.map(|(name, label)| Metric::new(name, label, ".0"));
    let revision = Revision {
        role: DRAFT.into(),
        input: REVISION.into(),
        question: "Check the draft against canon".into(),
        faults: report::CONFLICTS.0.into(),
    };
    Watching { remembers: Vec::new(), metrics: metrics.into(), revision: Some(revision) }
}

fn manifest(parallel_knowledge: bool) -> Manifest {
    let description =
        "Tests theories against a game's own text, with verbatim quotes, and cracks its ciphers.";
    let gates =
        GATES.iter().map(|gate| GateManifest { id: gate.id, description: gate.description });
    let manifest = Manifest::new("lore", description)
        .keywords(words::KEYWORDS)
        .analysis_type(CIPHER, words::CIPHER)
        .analysis_type(TIMELINE, words::TIMELINE)
        .analysis_type(ENTITIES, words::ENTITIES)
        .file(corpus(Tier::Canon, "The game's own text, as a file or a folder."))
        .file(corpus(Tier::Developer, "What the game's makers have said."))
        .file(corpus(Tier::Datamined, "Text in the game's files that the game does not show."))
        .file(corpus(Tier::Community, "What players have written. It never changes a verdict."))
        .file(FileRole::new(DRAFT, "New text to check against canon.").many().folders())
        .file(FileRole::new(PRESET, "A YAML file that describes the fields of an export.").many())
        .input(Input::new(JQ, "A jq expression that turns a JSON record into rows of text."))
        .input(Input::new(REVISION, "With `true`, the draft is a new version of the corpus."))
        .input(Input::new(RIVALS, "A theory to test beside the question's.").many())
        .input(Input::new(CIPHER_CANDIDATES, "A text to decode and search for.").many())
        .watching(watching())
        .input(Input::new(SEARCH, "Words to find in the corpus.").lookup())
        .input(Input::new(PASSAGE, "The id of a passage to read with its neighbours.").lookup())
        .input(Input::new(ENTITY, "The name of a character, place or item.").lookup())
        .input(Input::new(DECODE, "A cipher to crack. It needs no corpus.").lookup())
        .settings::<Settings>()
        .verdicts(&["Contradicted", "Contested", "Undetermined", "Supported", "Confirmed"])
        .gates(gates)
        .method_topics(&["competing-hypotheses", "canon", "interpretation", "cryptanalysis"])
        .news_subject("lore news")
        .advisor_reads_files()
        .review_reads_files();
    if parallel_knowledge { manifest.knowledge_beside_analysis() } else { manifest }
}

pub(crate) fn register(
    registry: &mut Registry,
    services: &Services,
    resources: &Resources,
    models: Arc<dyn Models>,
) -> Result<(), RegistryError> {
    let manifest = manifest(resources.parallel_knowledge);
    let cache = Arc::new(IndexCache::new(resources));
    let inspectors_cache = cache.clone();
    registry.add_tool(CipherDecode)?;
    Steps::new(manifest.clone(), services)
        .with(GatherRequirements(manifest.clone()))?
        .with(EvidenceCollector { manifest, services: services.clone() })?
        .with(CoreAnalysis { cache: cache.clone(), models })?
        .with(KnowledgeUpdater(services.clone()))?
        .with(Advisor { llm: services.llm.clone(), cache: cache.clone() })?
        .with_inspector(move |context| uploads::inspect(context, &inspectors_cache))
        .with_review(move |context, material| report::write(context, material, &cache))?
        .register(registry)
}
