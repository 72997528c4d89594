//! A model's files, from the Hugging Face cache or else from the hub.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hf_hub::api::sync::ApiBuilder;
use hf_hub::{Cache, Repo};
use tempfile::NamedTempFile;

pub(super) type Error = Box<dyn std::error::Error + Send + Sync>;

/// How long the hub may stay silent.
const READ_TIMEOUT: Duration = Duration::from_secs(120);

pub(super) fn fetch(folder: &Path, model: &str, file: &str) -> Result<PathBuf, Error> {
    let cached = Cache::new(folder.to_owned()).model(model.to_owned()).get(file);
    cached.map_or_else(|| download(folder, model, file), Ok).map_err(|error| {
        format!(
            "cannot download {file} ({error}); check the network, or set HF_ENDPOINT to a mirror"
        )
        .into()
    })
}

/// hf-hub's own download has no timeout, and wants headers on a ranged reply that mirrors leave out.
/// This asks as the Python client does, with HEAD and then GET, and keeps its layout.
fn download(folder: &Path, model: &str, file: &str) -> Result<PathBuf, Error> {
    let cache = Cache::new(folder.to_owned());
    let mut hub = ApiBuilder::from_cache(cache.clone());
    if let Some(endpoint) =
        std::env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty())
    {
        hub = hub.with_endpoint(endpoint.trim_end_matches('/').to_owned());
    }
    let url = hub.build()?.model(model.to_owned()).url(file);
    let agent = || ureq::builder().try_proxy_from_env(true).timeout_read(READ_TIMEOUT);
    let described = agent().redirects(0).build().head(&url).call()?;
    let is_hash =
        |commit: &&str| commit.len() == 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
    let commit =
        described.header("x-repo-commit").filter(is_hash).ok_or("the reply names no commit")?;

    let snapshot =
        folder.join(Repo::model(model.to_owned()).folder_name()).join("snapshots").join(commit);
    std::fs::create_dir_all(&snapshot)?;
    let mut partial = NamedTempFile::new_in(&snapshot)?;
    std::io::copy(&mut agent().build().get(&url).call()?.into_reader(), &mut partial)?;
    partial.persist(snapshot.join(file))?;
    cache.model(model.to_owned()).create_ref(commit)?;
    Ok(snapshot.join(file))
}
