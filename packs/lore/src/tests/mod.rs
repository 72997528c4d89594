//! Whole runs, step by step through the registry, on the bundled mystery.

mod answers;
mod cases;
mod continuity;
mod dossier;
mod evaluation;
mod gates;
mod long;
mod lookups;
mod models;
mod search;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use questline_core::context::StepInputs;
use questline_core::id::{BlobRef, ContentHash, RunId, SkillId, Traceparent};
use questline_core::monitor::Unwatched;
use questline_core::outcome::{Cause, Failure, StepSummary};
use questline_core::pack::Registry;
use questline_core::plan::RunSpec;
use questline_core::request::{InputFile, RunRequest};
use questline_core::state::{Run, StepState, StepStatus};
use questline_knowledge::{Knowledge, KnowledgeBase};
use questline_net::web::Web;
use questline_pack::Services;
use serde_json::Value;
use tempfile::TempDir;

use crate::semantic::Models;
use crate::{IndexStore, Resources, Searcher};

#[derive(Default)]
struct MemoryStore {
    blobs: Mutex<BTreeMap<String, Vec<u8>>>,
    saves: Mutex<usize>,
}

impl IndexStore for MemoryStore {
    fn load(&self, key: &ContentHash) -> Option<Vec<u8>> {
        self.blobs.lock().unwrap().get(key.as_str()).cloned()
    }

    fn save(&self, key: &ContentHash, index: &[u8]) {
        *self.saves.lock().unwrap() += 1;
        self.blobs.lock().unwrap().insert(key.to_string(), index.to_vec());
    }
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Where the evaluations keep the models and their outputs.
fn build_folder() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| in_repository("target"), PathBuf::from)
}

fn resources(data_dir: &Path, store: Arc<dyn IndexStore>) -> Resources {
    Resources {
        data_dir: data_dir.to_owned(),
        index_cache_bytes: 1 << 28,
        store,
        parallel_knowledge: true,
    }
}

/// A corpus, and a pack to run on it.
struct TestPack {
    folder: TempDir,
    files: Vec<(InputFile, PathBuf)>,
    registry: Registry,
}

struct Published {
    json: Value,
    markdown: String,
    html: String,
}

impl TestPack {
    fn with(models: Option<Arc<dyn Models>>, store: Arc<dyn IndexStore>) -> Self {
        let read =
            |name| (name, std::fs::read_to_string(in_repository("knowledge").join(name)).unwrap());
        let files = ["citations.jsonl", "lore.notes.json"].map(read);
        let knowledge_base = Arc::new(KnowledgeBase::new(
            Knowledge::parse(&files.each_ref().map(|(name, text)| (*name, &**text))).unwrap(),
        ));
        let web = Arc::new(Web::new(Default::default(), knowledge_base.clone()));
        let services = Services::new(knowledge_base, web, None);
        let folder = TempDir::new().unwrap();
        let mut registry = Registry::default();
        let resources = resources(folder.path(), store);
        let models = models.unwrap_or_else(|| crate::semantic::models(&resources));
        services.register_tools(&mut registry).unwrap();
        crate::manifest::register(&mut registry, &services, &resources, models).unwrap();
        Self { folder, files: Vec::new(), registry }
    }

    fn empty() -> Self {
        Self::with(None, Arc::new(MemoryStore::default()))
    }

    fn mystery() -> Self {
        let files = [
            "canon/chronicle.md",
            "canon/letters.md",
            "canon/inquest.csv",
            "datamined/unused_strings.json",
            "community/forum.txt",
        ];
        files.into_iter().fold(Self::empty(), |pack, file| {
            pack.add(file.split_once('/').unwrap().0, in_repository("examples/mystery").join(file))
        })
    }

    fn add(mut self, tier: &str, path: PathBuf) -> Self {
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        let blob = BlobRef::of(&std::fs::read(&path).unwrap());
        self.files.push((InputFile { role: tier.to_owned(), name, blob }, path));
        self
    }

    fn write(self, tier: &str, name: &str, content: &str) -> Self {
        let path = self.folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        self.add(tier, path)
    }

    /// A JSON Lines file whose passages have the ids 0, 1 and so on.
    fn passages(self, role: &str, texts: &[&str]) -> Self {
        let line = |(id, text): (usize, &&str)| {
            format!("{}\n", serde_json::json!({"id": id.to_string(), "text": text}))
        };
        self.write(
            role,
            &format!("{role}.jsonl"),
            &texts.iter().enumerate().map(line).collect::<String>(),
        )
    }

    fn uploads(&self) -> Vec<(String, String, File, ContentHash)> {
        let upload = |(input, path): &(InputFile, PathBuf)| {
            (
                input.role.clone(),
                input.name.clone(),
                File::open(path).unwrap(),
                input.blob.hash.clone(),
            )
        };
        self.files.iter().map(upload).collect()
    }

    fn searcher(&self, semantic: bool, store: Arc<dyn IndexStore>) -> Searcher {
        Searcher::open(self.uploads(), semantic, &resources(&build_folder(), store), &Unwatched)
            .unwrap()
    }

    fn ask(&self, query: &str) -> Published {
        self.ask_with(query, |_| {})
    }

    fn ask_models(&self, query: &str) -> Published {
        self.ask_with(query, |spec| drop(spec.settings.insert("semantic".into(), true.into())))
    }

    fn ask_with(&self, query: &str, plan: impl FnOnce(&mut RunSpec)) -> Published {
        self.run(query, plan, |_, _| {}).unwrap()
    }

    fn spec(&self, query: &str) -> RunSpec {
        let files = self.files.iter().map(|file| file.0.clone()).collect();
        let mut spec = RunSpec {
            format: 1,
            created_at: 0,
            traceparent: Traceparent::new(1, 1),
            request: RunRequest { query: query.to_owned(), files, ..RunRequest::default() },
            decision: Default::default(),
            steps: self.registry.packs()[0].graph().unwrap(),
            settings: Default::default(),
            budget: Default::default(),
            knowledge_version: String::new(),
        };
        spec.decision.analysis_type = "combined".to_owned();
        spec.decision.pack = "lore".to_owned();
        spec
    }

    /// `tamper` sees each step's output. One that it sets to null counts as failed.
    fn run(
        &self,
        query: &str,
        plan: impl FnOnce(&mut RunSpec),
        tamper: impl Fn(&str, &mut Value),
    ) -> Result<Published, Failure> {
        let mut spec = self.spec(query);
        plan(&mut spec);
        let mut run = Run { id: RunId::for_key("", None), spec, state: Default::default() };
        run.state.steps = vec![StepState::default(); run.spec.steps.len()];
        let mut made = BTreeMap::new();
        let mut attached = BTreeMap::new();
        for (number, step) in run.spec.steps.clone().iter().enumerate() {
            let mut outputs: BTreeMap<usize, Value> = BTreeMap::clone(&made);
            outputs.retain(|earlier, _| run.spec.ancestors(number).contains(earlier));
            let files = self
                .uploads()
                .into_iter()
                .filter(|_| step.reads_files)
                .map(|upload| upload.2)
                .collect();
            let inputs = StepInputs { run: &run, outputs: &outputs, files, monitor: &Unwatched };
            let mut product =
                self.registry.execute(&SkillId::new("lore", &step.skill).unwrap(), inputs)?;
            tamper(&step.skill, &mut product.output);
            run.state.steps[number].status = if product.output.is_null() {
                StepStatus::Failed(Failure::new(Cause::Panic, "broken"))
            } else {
                made.insert(number, product.output);

                StepStatus::Succeeded(StepSummary {
                    limitations: product.limitations,
                    gate_problem: product.gate_problem,
                    ..Default::default()
                })
            };
            attached = product.files;
        }
        let json = serde_json::from_str(&attached["report.json"]).unwrap();
        Ok(Published {
            json,
            markdown: attached["report.md"].clone(),
            html: attached["report.html"].clone(),
        })
    }
}

impl Published {
    fn verdict(&self) -> &str {
        self.json["verdict"].as_str().unwrap()
    }

    fn output(&self, skill: &str) -> &Value {
        &list(&self.json["steps"]).iter().find(|step| step["skill"] == skill).unwrap()["output"]
    }

    fn sections(&self) -> Vec<&str> {
        list(&self.output(questline_pack::names::REVIEW)["sections"])
            .iter()
            .map(|id| id.as_str().unwrap())
            .collect()
    }

    /// The gates that failed at first. All must pass in the end.
    fn mended(&self) -> Vec<&str> {
        let gates = list(&self.json["gates"]);
        assert!(gates.len() == 10 && gates.iter().all(|gate| gate["passed"] == true), "{gates:?}");
        gates
            .iter()
            .filter(|gate| gate["fixes"] != 0)
            .map(|gate| gate["id"].as_str().unwrap())
            .collect()
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
