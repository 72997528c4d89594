//! The pack as data: the words that pick it, its files, its inputs, its gates and its verdicts.

use questline_core::intake::{FileRole, Input};
use questline_core::pack::{Registry, RegistryError};
use questline_messages::messages;
use questline_pack::{Manifest, Services, Steps};
use questline_report::Shows;

use crate::log::FileKind;
use crate::names::{MATCHES, PACK, PRESET, TICKETS, VERDICTS};
use crate::question::{COMPARE, FROM, MARK, PLAYER, TO, WHERE};
use crate::report::{self, GATES, Part};
use crate::settings::Settings;
use crate::skills::{
    Advisor, CoreAnalysis, EvidenceCollector, GatherRequirements, KnowledgeUpdater,
};
use crate::{stated, tools};

messages!(mod keywords = "keywords");

/// Every report draws on these, so it keeps its sources even when the knowledge step fails.
const METHOD_TOPICS: &[&str] = &["uncertainty", "population"];
const WHERE_HELP: &str =
    "Report on the matches with these values; skills still come from the whole log";
const COMPARE_HELP: &str = "Compare before and after a day, or two values of a column";

/// The files that a batch over a folder takes for match logs.
const LOG_ENDINGS: &[&str] = &[
    "csv", "tsv", "json", "jsonl", "ndjson", "parquet", "pgn", "xlsx", "xlsm", "xlsb", "xls",
    "ods", "db", "sqlite", "sqlite3", "zip", "tar", "tgz",
];

/// Adds the pack and its tools. Add the services' tools first.
pub fn register(registry: &mut Registry, services: &Services) -> Result<(), RegistryError> {
    tools::register(registry)?;
    Steps::new(manifest(), services)
        .with(GatherRequirements { manifest: manifest(), llm: services.llm.clone() })?
        .with(EvidenceCollector { manifest: manifest(), services: services.clone() })?
        .with(CoreAnalysis)?
        .with(KnowledgeUpdater { services: services.clone() })?
        .with(Advisor { llm: services.llm.clone() })?
        .with_inspector(crate::inspect::inspect)
        .with_review(report::write)?
        .register(registry)
}

fn match_log() -> FileRole {
    FileRole::new(MATCHES, "The match log")
        .flag(MATCHES)
        .many()
        .folders()
        .endings(LOG_ENDINGS)
        .question("Audit the matchmaking in this log")
        .fields(FileKind::Matches.map_keys())
}

fn tickets() -> FileRole {
    FileRole::new(TICKETS, "Queue tickets")
        .flag(TICKETS)
        .many()
        .folders()
        .fields(FileKind::Tickets.map_keys())
}

fn manifest() -> Manifest {
    let description = "Audits ratings, match quality, queues and smurfs from a game's match log.";
    let gates = GATES.iter().map(Shows::manifest);
    let mut manifest = Manifest::new(PACK, description)
        .keywords(keywords::PACK)
        .analysis_type(Part::Rating.id(), keywords::RATING)
        .analysis_type(Part::Quality.id(), keywords::QUALITY)
        .analysis_type(Part::Queue.id(), keywords::QUEUE)
        .analysis_type(Part::Abuse.id(), keywords::ABUSE)
        .file(match_log())
        .file(tickets())
        .file(FileRole::new(PRESET, "A preset that says how to read a source of matches").many())
        .input(Input::new(WHERE, WHERE_HELP).flag("FIELD=VALUE[,VALUE]").many())
        .input(Input::new(FROM, "Report on the matches from this day on, in UTC").flag("DATE"))
        .input(Input::new(TO, "Report on the matches up to and including this day").flag("DATE"))
        .input(Input::new(COMPARE, COMPARE_HELP).flag("DATE|FIELD=A,B"))
        .input(Input::new(PLAYER, "Add a page on this player").flag("NAME"))
        .watching(crate::watch::watching())
        .input(Input::new(MARK, "Mark this day on the plots over time").flag("DATE[=LABEL]").many())
        .settings::<Settings>()
        .verdicts(VERDICTS)
        .gates(gates)
        .method_topics(METHOD_TOPICS)
        .news_subject("matchmaking patch notes");
    for (name, description) in stated::INPUTS {
        manifest = manifest.input(Input::new(name, description));
    }
    manifest
}
