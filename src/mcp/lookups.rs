//! The MCP tools that search a game's text and look things up in it, without a run.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use questline_core::outcome::Failure;
use questline_core::request::Language;
use questline_core::schema::of_input;
use questline_lore::Searcher;
use rmcp::model::{CallToolResult, ContentBlock, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::describe::{Effect, describe};
use super::runs::typed;
use crate::Error;
use crate::assembly::Assembly;
use crate::corpus::{Corpus, error_of, is_always_semantic};

const SEARCH: &str = "corpus_search";
const PASSAGE: &str = "corpus_passage";
const ENTITY: &str = "corpus_entity";
const VERIFY: &str = "corpus_verify_quote";
pub(super) const NAMES: [&str; 4] = [SEARCH, PASSAGE, ENTITY, VERIFY];

/// How many corpora stay in memory.
const KEPT: usize = 4;
const DEFAULT_HITS: usize = 10;
/// More would not fit an assistant's context.
const MOST_HITS: usize = 100;
const DEFAULT_NEIGHBOURS: usize = 2;
const MOST_SKIPPED_LISTED: usize = 20;

/// The keys that all the tools share.
#[derive(Deserialize, JsonSchema)]
struct Text {
    /// Files or folders of the game's text on this machine, each as `[TIER=]PATH`.
    corpus: Paths,
    /// YAML files that describe the fields of an export.
    #[serde(default)]
    presets: Vec<PathBuf>,
    /// A jq expression that turns a JSON record into rows of text.
    jq: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
enum Paths {
    One(String),
    Several(Vec<String>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    query: String,
    /// From 1 to 100. The default is 10.
    limit: Option<usize>,
    /// Also search by meaning. The models are downloaded on first use.
    semantic: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Passage {
    /// The id of a hit or of a report's evidence.
    id: String,
    /// Needed only when several files use the id.
    source: Option<String>,
    /// How many passages to add on each side, up to 20. The default is 2.
    neighbours: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Entity {
    /// Any of its names.
    name: String,
    /// The language of the page's headings.
    language: Option<Language>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Verify {
    quote: String,
}

pub(super) fn tools() -> [Tool; 4] {
    [
        tool::<Search>(SEARCH, "Finds passages in a game's text, each with a verbatim quote."),
        tool::<Passage>(PASSAGE, "Gives a passage whole, with those around it in its file."),
        tool::<Entity>(
            ENTITY,
            "Gives the page of a character, place or item: aliases, quotes, relations and dates.",
        ),
        tool::<Verify>(
            VERIFY,
            "Says whether a quote stands in a game's text, and where. That does not make it true.",
        ),
    ]
}

/// The tool's input has the keys of [`Text`] beside its own.
fn tool<Own: JsonSchema>(name: &'static str, description: &'static str) -> Tool {
    let mut schema = of_input::<Own>();
    let shared = of_input::<Text>();
    for (key, property) in shared["properties"].as_object().into_iter().flatten() {
        schema["properties"][key] = property.clone();
    }
    if let Some(required) = schema["required"].as_array_mut() {
        required.push("corpus".into());
    }
    describe(name, description, &schema, Effect::Reads)
}

/// Takes the keys of [`Text`] out of a tool's input.
fn take_corpus(input: &mut Value) -> Result<Corpus, Error> {
    let taken = ["corpus", "presets", "jq"]
        .into_iter()
        .filter_map(|key| input.as_object_mut()?.remove_entry(key));
    let Text { corpus, presets, jq } = typed(Value::Object(taken.collect()))?;
    let paths = match corpus {
        Paths::One(path) => vec![path],
        Paths::Several(paths) => paths,
    };
    Ok(Corpus { paths, presets, jq })
}

/// Keeps the latest corpora indexed, the least recently used first.
#[derive(Default)]
pub(super) struct Lookups(Mutex<VecDeque<(String, Arc<Searcher>)>>);

impl Lookups {
    pub(super) async fn call(
        &self,
        assembly: &Assembly,
        name: &str,
        mut input: Value,
    ) -> Result<CallToolResult, Error> {
        let corpus = take_corpus(&mut input)?;
        let open = |semantic| self.searcher(corpus, semantic, assembly);
        match name {
            SEARCH => {
                let Search { query, limit, semantic } = typed(input)?;
                let limit = limit.unwrap_or(DEFAULT_HITS);
                if !(1..=MOST_HITS).contains(&limit) {
                    return Err(Error::Invalid(format!("limit: choose from 1 to {MOST_HITS}")));
                }
                let searcher = open(semantic.unwrap_or(is_always_semantic(assembly))).await?;
                look_up(searcher, move |own| Ok(json!({"hits": own.search(&query, limit)?}))).await
            }
            PASSAGE => {
                let Passage { id, source, neighbours } = typed(input)?;
                let neighbours = neighbours.unwrap_or(DEFAULT_NEIGHBOURS);
                let read = move |own: &Searcher| {
                    Ok(json!(own.passage(&id, source.as_deref(), neighbours)?))
                };
                look_up(open(false).await?, read).await
            }
            ENTITY => {
                let Entity { name, language } = typed(input)?;
                let language = language.or(assembly.settings.language).unwrap_or(Language::En);
                let searcher = open(false).await?;
                let page = searcher.entity(&name).map_err(error_of)?;
                let mut result = with_skipped(json!(page), &searcher);
                result.content = vec![ContentBlock::text(page.markdown(language))];
                Ok(result)
            }
            _ => {
                let Verify { quote } = typed(input)?;
                look_up(open(false).await?, move |own| Ok(json!(own.verify(&quote)?))).await
            }
        }
    }

    /// The files are hashed at every call, so that an edit is seen.
    async fn searcher(
        &self,
        corpus: Corpus,
        semantic: bool,
        assembly: &Assembly,
    ) -> Result<Arc<Searcher>, Error> {
        let corpus = corpus.hash(assembly).await?;
        let identity = format!("{} {semantic}", corpus.identity());
        let mut kept = self.0.lock().await;
        let position = kept.iter().position(|(own, _)| *own == identity);
        let searcher = match position.and_then(|position| kept.remove(position)) {
            Some((_, searcher)) => searcher,
            None => Arc::new(corpus.index(semantic, assembly).await?),
        };
        kept.push_back((identity, searcher.clone()));
        if kept.len() > KEPT {
            kept.pop_front();
        }
        Ok(searcher)
    }
}

async fn look_up(
    searcher: Arc<Searcher>,
    find: impl FnOnce(&Searcher) -> Result<Value, Failure> + Send + 'static,
) -> Result<CallToolResult, Error> {
    let work = move || find(&searcher).map(|found| with_skipped(found, &searcher));
    tokio::task::spawn_blocking(work).await.map_err(Error::failed)?.map_err(error_of)
}

/// "Not found" means less when a file was not read.
fn with_skipped(mut found: Value, searcher: &Searcher) -> CallToolResult {
    let skipped = searcher.skipped();
    if !skipped.is_empty() {
        found["skipped"] = json!(skipped[..skipped.len().min(MOST_SKIPPED_LISTED)]);
        found["skipped_count"] = skipped.len().into();
    }
    CallToolResult::structured(found)
}
