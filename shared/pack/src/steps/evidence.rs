//! Step 2: the files at hand, the title's news, and the works that the method rests on.

use questline_core::context::StepContext;
use questline_core::degradation::DATA_UNAVAILABLE;
use questline_core::id::BlobRef;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_knowledge::{Note, Source};
use questline_net::web;
use schemars::JsonSchema;
use serde::Serialize;

use super::inputs::{Subject, require};
use crate::manifest::Manifest;
use crate::names::EVIDENCE;
use crate::services::Services;

/// What there is to work from. A pack's own second step keeps the names of the last three fields.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "StandardEvidence")]
#[non_exhaustive]
pub struct Evidence {
    /// One for each file, and one for each role that has none.
    pub current_data: Vec<DataFile>,
    /// The works that the notes rest on.
    pub authoritative_docs: Vec<Source>,
    /// The title's news: crawled and, with the network on, searched for.
    pub recent_news: Vec<Source>,
    /// Notes on the method. They stand in when the knowledge step fails.
    pub method_notes: Vec<Note>,
}

/// A file of the run, or the lack of one.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DataFile {
    /// What the file is to the pack.
    pub role: String,
    /// `supplied`, or DATA UNAVAILABLE.
    pub status: &'static str,
    /// As the user named it.
    pub name: Option<String>,
    /// Its hash and size.
    pub content: Option<BlobRef>,
}

impl Evidence {
    /// Looks up the manifest's method topics and the title's news.
    pub fn collect(
        context: &mut StepContext,
        manifest: &Manifest,
        services: &Services,
    ) -> Result<Self, Failure> {
        let knowledge = services.knowledge_base.of_run(context)?;
        let method_notes =
            knowledge.notes(manifest.pack.name, manifest.method_topics, context.language());
        Ok(Self {
            current_data: data_files(context, manifest),
            authoritative_docs: knowledge.sources_of(&method_notes),
            recent_news: web::recent_news(
                &services.web,
                &knowledge,
                context,
                manifest.news_subject,
            ),
            method_notes,
        })
    }
}

fn data_files(context: &StepContext, manifest: &Manifest) -> Vec<DataFile> {
    let files = &context.run().spec.request.files;
    let mut listed = Vec::new();
    for role in &manifest.intake.files {
        let role = role.name.to_string();
        if files.iter().all(|file| file.role != role) {
            listed.push(DataFile {
                role: role.clone(),
                status: DATA_UNAVAILABLE,
                name: None,
                content: None,
            });
        }
        for file in files.iter().filter(|file| file.role == role) {
            let name = Some(file.name.clone());
            let content = Some(file.blob.clone());
            listed.push(DataFile { role: role.clone(), status: "supplied", name, content });
        }
    }
    listed
}

pub(crate) struct EvidenceCollector(pub Manifest, pub Services);

impl Skill for EvidenceCollector {
    type Input = Subject;
    type Output = Evidence;

    const NAME: &'static str = EVIDENCE;
    const DESCRIPTION: &'static str =
        "Lists the supplied files, the title's news and the works behind the method.";
    const TOOLS: &'static [&'static str] = &["web_search", "web_fetch"];
    const GATE: &'static str = "No supplied file is empty.";

    fn run(&self, context: &mut StepContext, _: Subject) -> Result<Evidence, Failure> {
        Evidence::collect(context, &self.0, &self.1)
    }

    fn gate(&self, evidence: &Evidence) -> Result<(), String> {
        let mut contents = evidence.current_data.iter().flat_map(|file| &file.content);
        require(contents.all(|content| content.size > 0), "a file is empty")
    }
}
