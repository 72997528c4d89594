//! A router's whole API, on a server or in this process. Titles, backups and deletion are written once against it.

use std::fmt;
use std::path::{Path, PathBuf};

use questline_backend::Local;
use questline_core::port::Ports;
use questline_core::secret::Secret;
use questline_router::Access;

use super::in_process::InProcess;
use super::server::Server;
use crate::assembly::Assembly;
use crate::{Error, Settings};

/// Where the settings say that runs, titles and knowledge are stored.
pub(crate) enum DataPlace {
    Router(Secret),
    NatsAndRedis(Secret, Secret),
    Folder(PathBuf),
}

impl DataPlace {
    pub(crate) fn of(settings: &Settings) -> Self {
        if let Some(server) = &settings.server {
            Self::Router(server.clone())
        } else if settings.names_servers {
            Self::NatsAndRedis(settings.nats.url.clone(), settings.redis.url.clone())
        } else {
            Self::Folder(settings.data_folder())
        }
    }
}

impl fmt::Display for DataPlace {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Router(url) => write!(out, "the router at {url}"),
            Self::NatsAndRedis(nats, redis) => write!(out, "the cluster at {nats} and {redis}"),
            Self::Folder(folder) => write!(out, "the data folder {}", folder.display()),
        }
    }
}

pub(crate) struct Service {
    pub(crate) server: Server,
    /// Dropping it stops the router and the worker of this process.
    _engine: Option<InProcess>,
}

impl Service {
    /// The router that the settings name, or else a router and a worker on the data folder.
    pub(crate) async fn open(assembly: &Assembly) -> Result<Self, Error> {
        if assembly.settings.server.is_some() {
            return Ok(Self { server: Server::of(&assembly.settings)?, _engine: None });
        }
        let engine = InProcess::start(assembly).await?;
        let api = assembly.api(engine.router(), Access::operator());
        Ok(Self { server: Server::in_process(api.routes())?, _engine: Some(engine) })
    }

    /// The router that the settings name. Or else one that runs nothing, on the servers that they name or on `serve`'s runs.
    pub(crate) async fn on_stored_data(
        assembly: &mut Assembly,
        writes: bool,
    ) -> Result<Self, Error> {
        let ports = match DataPlace::of(&assembly.settings) {
            DataPlace::Router(_) => return Self::open(assembly).await,
            DataPlace::NatsAndRedis(..) => {
                questline_backend::connect(assembly.settings.cluster()).await?
            }
            DataPlace::Folder(folder) => folder_ports(&folder, &mut assembly.settings, writes)?,
        };
        let api = assembly.api(assembly.router(ports).await?, Access::operator());
        Ok(Self { server: Server::in_process(api.routes())?, _engine: None })
    }

    pub(crate) fn is_in_process(&self) -> bool {
        self.server.is_in_process()
    }
}

fn folder_ports(folder: &Path, settings: &mut Settings, writes: bool) -> Result<Ports, Error> {
    if !writes && !folder.is_dir() {
        return Err(Error::in_file(folder, "there is no such data folder"));
    }
    settings.keep_runs_for_good();
    let open = if writes { Local::keeping_runs } else { Local::reading_runs };
    let local = open(folder, &settings.retention);
    let with_hint =
        |error| Error::Unavailable(format!("{error}; to reach a running one, pass --server URL"));
    Ok(local.map_err(with_hint)?.ports())
}
