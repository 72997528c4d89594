//! A router's whole API, on a server or in this process. Titles, backups and deletion are written once against it.

use questline_backend::Local;
use questline_core::port::Ports;
use questline_router::Access;

use super::in_process::InProcess;
use super::server::Server;
use crate::Error;
use crate::assembly::Assembly;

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
        let api = assembly.api(engine.router(), Access::operator(), false);
        Ok(Self { server: Server::in_process(api.routes())?, _engine: Some(engine) })
    }

    /// The router that the settings name. Or else one that runs nothing, on the servers that they name or on `serve`'s runs.
    pub(crate) async fn on_stored_data(
        assembly: &mut Assembly,
        writes: bool,
    ) -> Result<Self, Error> {
        if assembly.settings.server.is_some() {
            return Self::open(assembly).await;
        }
        let ports = stored_ports(assembly, writes).await?;
        let api = assembly.api(assembly.router(ports).await?, Access::operator(), true);
        Ok(Self { server: Server::in_process(api.routes())?, _engine: None })
    }

    pub(crate) fn is_in_process(&self) -> bool {
        self.server.is_in_process()
    }
}

async fn stored_ports(assembly: &mut Assembly, writes: bool) -> Result<Ports, Error> {
    if assembly.settings.names_servers {
        return Ok(questline_backend::connect(assembly.settings.cluster()).await?);
    }
    let folder = assembly.settings.data_folder();
    if !writes && !folder.is_dir() {
        return Err(Error::in_file(&folder, "there is no such data folder"));
    }
    assembly.settings.keep_runs_for_good();
    let open = if writes { Local::keeping_runs } else { Local::reading_runs };
    let local = open(&folder, &assembly.settings.retention);
    let with_hint =
        |error| Error::Unavailable(format!("{error}; to reach a running one, pass --server URL"));
    Ok(local.map_err(with_hint)?.ports())
}
