//! `questline doctor`.

use std::fmt::Display;

use questline_backend::{Local, RedisSettings};
use questline_core::port::{PortResult, Ports};
use questline_router::TokensFile;

use super::exit::Exit;
use super::output;
use crate::assembly::Assembly;
use crate::client::{Api, Remote};
use crate::{Error, Settings};

/// What was checked, and what was found or is wrong.
type Finding = (&'static str, Result<String, String>);

/// Workers may scale from zero, so their absence is only a warning.
const WORKERS: &str = "workers";
/// They stop no other work.
const DAMAGED_RUNS: &str = "damaged runs";
const ONLY_WARNINGS: [&str; 2] = [WORKERS, DAMAGED_RUNS];

fn found(what: &'static str, result: Result<impl Display, impl Display>) -> Finding {
    (what, result.map(|good| good.to_string()).map_err(|bad| bad.to_string()))
}

pub(super) async fn execute(assembly: &Assembly) -> Result<Exit, Error> {
    let settings = &assembly.settings;
    let mut findings = vec![
        found("settings", check_settings(settings)),
        found("data folder", data_folder(assembly).await),
    ];
    if let Ok((folder, count @ 1..)) = Local::damaged_runs_in(&settings.data_folder()) {
        let advice = "restore each from a backup, or use `runs delete ID`";
        findings.push((DAMAGED_RUNS, Err(format!("{count} in {}; {advice}", folder.display()))));
    }
    if let Some(path) = &settings.tokens_file {
        let count = |file: TokensFile| format!("{} in {}", file.tokens.len(), path.display());
        findings.push(found("tokens", TokensFile::read(path).map(count)));
    }
    if settings.server.is_some() {
        findings.extend(router(assembly).await);
    }
    if settings.names_servers {
        findings.extend(servers(settings).await);
    } else if settings.server.is_none() {
        findings.push(("servers", Ok("none is set, so work is done in this process".to_owned())));
    }
    if findings.iter().all(|(what, result)| *what != "Redis" || result.is_ok()) {
        findings.push(found("knowledge", knowledge(assembly).await));
    }
    for (what, result) in &findings {
        let (mark, text) = match result {
            Ok(text) => ("ok  ", text),
            Err(text) if ONLY_WARNINGS.contains(what) => ("warn", text),
            Err(text) => ("FAIL", text),
        };
        output::line(format_args!("{mark}  {what:12} {text}"))?;
    }
    let passes = |(what, result): &Finding| result.is_ok() || ONLY_WARNINGS.contains(what);
    Ok(Exit::ok_if(findings.iter().all(passes)))
}

async fn data_folder(assembly: &Assembly) -> PortResult<String> {
    let outputs = assembly.local_ports().outputs;
    outputs.check().await?;
    outputs.room().await?.and_then(|room| room.refusal()).map_or(Ok(()), Err)?;
    Ok(assembly.settings.data_folder().display().to_string())
}

async fn knowledge(assembly: &Assembly) -> Result<String, Error> {
    assembly.open_key_values().await?;
    let all = assembly.services.knowledge_base.latest().await?;
    let place = if assembly.settings.names_servers { "Redis" } else { "the data folder" };
    Ok(format!("{} entries, version {}, in {place}", all.sources().len(), all.version()))
}

fn check_settings(Settings { retention, web, llm, .. }: &Settings) -> Result<String, &'static str> {
    if retention.blobs_seconds < retention.runs_seconds {
        return Err(
            "retention.blobs_seconds is below retention.runs_seconds, so reports would expire before their runs",
        );
    }
    if web.enabled && web.searxng_url.is_none() && web.brave_key.is_none() {
        return Err(
            "web.enabled is on with no web.searxng_url or web.brave_key, so every run would be degraded",
        );
    }
    let state = |is_on| if is_on { "on" } else { "off" };
    Ok(format!(
        "valid; the web is {} and the language model is {}",
        state(web.enabled),
        state(llm.enabled)
    ))
}

async fn router(assembly: &Assembly) -> Vec<Finding> {
    let router = match Remote::connect(&assembly.settings).await {
        Ok(router) => router,
        Err(error) => return vec![("router", Err(error.to_string()))],
    };
    let workers = router.workers().await.map_err(|problem| problem.error).map(|workers| {
        let skills = assembly.registry.skills().into_iter().map(|(id, _)| id);
        let unserved: Vec<_> = skills
            .filter(|id| workers.iter().all(|worker| !worker.skills.contains(id)))
            .map(|id| id.as_str())
            .collect();
        match unserved.is_empty() {
            true => format!("{} answer", workers.len()),
            // An autoscaler holds idle workers at zero, so this is no failure.
            false => format!(
                "warning: none serves {}; that is expected only if they scale from zero",
                unserved.join(", ")
            ),
        }
    });
    let ready =
        router.ready().await.map(|()| format!("version {}, and ready", router.info().version));
    vec![found("router", ready), (WORKERS, workers)]
}

async fn servers(settings: &Settings) -> Vec<Finding> {
    let durable = RedisSettings { require_durable: true, ..settings.redis.clone() };
    let (nats, redis) = tokio::join!(
        questline_backend::connect_bus(settings.cluster()),
        questline_backend::connect_key_values(&durable)
    );
    let mut findings = vec![
        found(
            "NATS",
            nats.map(|_| format!("{} has JetStream, and is new enough", settings.nats.url)),
        ),
        found(
            "Redis",
            redis.map(|_| format!("{} has AOF on, and evicts nothing", settings.redis.url)),
        ),
    ];
    if findings.iter().all(|(_, result)| result.is_ok()) {
        match questline_backend::connect(settings.cluster()).await {
            Ok(ports) => findings.extend(storage(settings, &ports).await),
            Err(error) => findings.push(("storage", Err(error.to_string()))),
        }
    }
    findings
}

/// Whether the stores take writes, and how full each is.
async fn storage(settings: &Settings, ports: &Ports) -> Vec<Finding> {
    let mut findings = vec![found("writes", ports.runs.check().await.map(|()| "Redis takes them"))];
    let place = match (&settings.s3.bucket, &settings.blobs.folder) {
        (Some(bucket), _) => Some(("S3", format!("bucket {bucket}"))),
        (None, Some(folder)) => Some(("blob folder", folder.display().to_string())),
        (None, None) => None,
    };
    if let Some((what, place)) = place {
        findings.push(found(what, ports.outputs.check().await.map(|()| place + " takes writes")));
    }
    for room in ports.rooms().await {
        let limit = room.limit_bytes.map(|limit| format!(" of {limit}")).unwrap_or_default();
        let used = format!("{}: {}{limit} bytes are used", room.store, room.used_bytes);
        findings.push(found("storage", room.refusal().map_or(Ok(used), Err)));
    }
    findings
}
