//! `questline kb`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use questline_knowledge::{Added, Found, Kind, Provenance, Source, Tier};

use super::exit::Exit;
use super::{input, output};
use crate::assembly::Assembly;
use crate::client::Remote;
use crate::kb::{self, Format};
use crate::{Error, text_file};

const EXAMPLES: &str = "\
It works on a cluster with --server or --redis-url, and otherwise in the data folder.

Examples:
  questline kb search \"win trading\"
  questline kb add --pack matchmaking --title \"Season notes\" --url https://example.org/notes --news
  questline kb export SECOND-KNOWLEDGE-BRAIN.md";

const KNOWN: &str = "Known entries were left as they are. Papers match by DOI, arXiv id, or title and year, and news (--news) by id or URL.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Kb {
    #[command(subcommand)]
    action: Action,
    /// Only this pack's entries or, for add and import, the pack to add to
    #[arg(long, global = true)]
    pack: Option<String>,
    /// Print JSON, one entry a line
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// List the entries
    List,
    /// Rank entries by relevance, tier and age
    Search {
        /// Each is a word or a phrase
        #[arg(required = true)]
        keywords: Vec<String>,
        #[arg(long, default_value_t = 10)]
        limit: usize,
    },
    /// Add one entry or, with no --title, the JSON entries on stdin
    Add(Entry),
    /// Add the entries of a .jsonl or .bib file
    Import { file: PathBuf },
    /// Write every entry, as .jsonl, .bib or .md
    Export {
        /// [default: stdout]
        file: Option<PathBuf>,
        #[arg(long, hide = true, conflicts_with = "file")]
        out: Option<PathBuf>,
        /// [default: from the file's name, or jsonl]
        #[arg(long)]
        format: Option<Format>,
    },
}

#[derive(Args)]
struct Entry {
    #[arg(long, requires = "url", requires = "pack")]
    title: Option<String>,
    /// A URL or a DOI
    #[arg(long, alias = "doi", requires = "title")]
    url: Option<String>,
    #[arg(long)]
    author: Vec<String>,
    /// [default: this year]
    #[arg(long)]
    year: Option<u16>,
    #[arg(long)]
    venue: Option<String>,
    /// 1 peer-reviewed, 2 official or preprint, 3 industry, 4 community
    #[arg(long, default_value_t = 4)]
    tier: u8,
    #[arg(long)]
    topic: Vec<String>,
    /// What it found, in a sentence or two
    #[arg(long)]
    finding: Option<String>,
    /// It is news, and is matched by its URL and not its title
    #[arg(long)]
    news: bool,
}

impl Entry {
    fn sources(self, pack: Option<&str>) -> Result<Vec<Source>, Error> {
        let Some(((title, url), pack)) = self.title.zip(self.url).zip(pack) else {
            let text = input::lines().collect::<Result<Vec<_>, _>>()?.join("\n");
            return kb::read_json(&text)
                .map_err(|problem| Error::Invalid(format!("stdin: {problem}")));
        };
        let usual = Source::new(pack, &title, &url);
        Ok(vec![Source {
            kind: if self.news { Kind::News } else { Kind::Paper },
            tier: Tier::try_from(self.tier).map_err(Error::invalid)?,
            authors: self.author,
            year: self.year.unwrap_or(usual.year),
            venue: self.venue,
            topics: self.topic,
            finding: self.finding,
            ..usual
        }])
    }
}

enum Store<'a> {
    Router(Box<Remote>),
    Direct(&'a questline_knowledge::KnowledgeBase),
}

impl<'a> Store<'a> {
    async fn open(assembly: &'a Assembly) -> Result<Self, Error> {
        if assembly.settings.server.is_some() {
            return Ok(Self::Router(Box::new(Remote::connect(&assembly.settings).await?)));
        }
        assembly.open_key_values().await?;
        Ok(Self::Direct(&assembly.services.knowledge_base))
    }

    /// With the knowledge base's version.
    async fn entries(&self, pack: Option<&str>) -> Result<(Vec<Source>, String), Error> {
        let (mut entries, version) = match self {
            Self::Router(router) => {
                router.knowledge().await.map(|listing| (listing.entries, listing.version))?
            }
            Self::Direct(knowledge_base) => knowledge_base
                .latest()
                .await
                .map(|all| (all.sources().to_vec(), all.version().to_owned()))?,
        };
        entries.retain(|entry| pack.is_none_or(|pack| entry.pack == pack));
        Ok((entries, version))
    }

    async fn search(
        &self,
        keywords: &str,
        pack: Option<&str>,
        limit: usize,
    ) -> Result<Found, Error> {
        Ok(match self {
            Self::Router(router) => router.search_knowledge(keywords, pack, limit).await?,
            Self::Direct(knowledge_base) => knowledge_base.latest().await?.search(
                &keywords.split(',').map(str::trim).collect::<Vec<_>>(),
                pack,
                limit,
            ),
        })
    }

    async fn add(&self, mut entries: Vec<Source>, how: &str) -> Result<Added, Error> {
        for entry in &mut entries {
            entry.found.get_or_insert_with(|| Provenance::now(how));
        }
        Ok(match self {
            Self::Router(router) => router.add_knowledge(&entries).await?,
            Self::Direct(knowledge_base) => knowledge_base.add(&entries).await?,
        })
    }
}

impl Kb {
    pub(super) async fn execute(self, assembly: &Assembly) -> Result<Exit, Error> {
        let pack = self.pack.as_deref();
        if let Some(pack) = pack {
            assembly.pack(pack)?;
        }
        let store = Store::open(assembly).await?;
        match self.action {
            Action::List => {
                let (entries, _) = store.entries(pack).await?;
                for entry in &entries {
                    output::record(self.json, entry, one_line(entry))?;
                }
            }
            Action::Search { keywords, limit } => {
                show_found(&store.search(&keywords.join(","), pack, limit).await?, self.json)?;
            }
            Action::Add(entry) => {
                show_added(&store.add(entry.sources(pack)?, "kb add").await?, self.json)?;
            }
            Action::Import { file } => {
                show_added(&store.add(kb::read(&file, pack)?, "kb import").await?, self.json)?;
            }
            Action::Export { file, out, format } => {
                let (entries, version) = store.entries(pack).await?;
                let file = file.or(out);
                let format = format.or(file.as_deref().map(Format::of)).unwrap_or(Format::Jsonl);
                let text = format.write(&entries, &version);
                if let Some(file) = file {
                    text_file::replace(&file, text.as_bytes())?;
                } else {
                    output::print(text.as_bytes())?;
                }
            }
        }
        Ok(Exit::Ok)
    }
}

fn one_line(entry: &Source) -> String {
    format!("{:24}  tier {}  {}  {}", entry.id, u8::from(entry.tier), entry.year, entry.title)
}

fn show_found(found: &Found, json: bool) -> Result<(), Error> {
    for hit in &found.citations {
        output::record(json, hit, one_line(&hit.source))?;
    }
    let mut note = format!("Coverage: {:?}.", found.coverage);
    if !found.gaps.is_empty() {
        note += &format!(" No one entry covers: {}", found.gaps.join(", "));
    }
    output::note(note);
    Ok(())
}

fn show_added(added: &Added, json: bool) -> Result<(), Error> {
    if added.known > 0 {
        output::note(KNOWN);
    }
    for title in &added.known_elsewhere {
        output::note(format_args!(
            "Left out as a known work, though its address differs: {title:?}"
        ));
    }
    let counts = format!("{} added, {} already known", added.added, added.known);
    output::record(json, added, format_args!("{counts}; the version is {}", added.version))
}
