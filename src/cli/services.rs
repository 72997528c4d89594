//! `questline router` and `questline worker`.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use axum::serve::ListenerExt;
use clap::Args;
use questline_core::id::SkillId;
use questline_router::Access;
use questline_worker::Worker;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::exit::Exit;
use super::grouping::MessageGrouping;
use crate::assembly::Assembly;
use crate::{Error, Settings};

/// How long open requests get at shutdown. Event streams and long waits never end by themselves.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(3);

#[derive(Args)]
pub(super) struct Listen {
    /// HOST:PORT, or a port on loopback
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Listen beyond loopback with no token
    #[arg(long)]
    allow_anonymous: bool,
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  QUESTLINE_TOKEN=... questline router --listen 0.0.0.0:8080 --nats-url nats://nats:4222 --redis-url redis://redis"
)]
pub(super) struct RouterFlags {
    #[command(flatten)]
    listen: Listen,
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  questline worker --skill matchmaking/sub-core-analysis --listen 0.0.0.0:9090"
)]
pub(super) struct WorkerFlags {
    /// Serve only these [default: all]
    #[arg(long, value_name = "PACK/SKILL", value_delimiter = ',')]
    skill: Vec<SkillId>,
    /// Serve /healthz, /readyz and /metrics here
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
}

impl Listen {
    /// Also makes the address that of alerts' links, unless the settings give one or it is no machine's own.
    pub(super) async fn bind(
        &self,
        settings: &mut Settings,
    ) -> Result<(TcpListener, Access), Error> {
        let access = settings.access()?;
        let listener = bind(&self.listen).await?;
        let address = listener.local_addr().map_err(Error::failed)?;
        if !address.ip().is_unspecified() {
            settings.titles.public_url.get_or_insert_with(|| format!("http://{address}"));
        }
        if address.ip().is_loopback() || !access.is_open() || self.allow_anonymous {
            return Ok((listener, access));
        }
        Err(Error::Invalid(format!(
            "{} can be reached from other machines; set QUESTLINE_TOKEN, or pass --allow-anonymous",
            self.listen
        )))
    }
}

impl RouterFlags {
    pub(super) async fn execute(
        self,
        mut assembly: Assembly,
        grouping: &MessageGrouping,
    ) -> Result<Exit, Error> {
        let (listener, access) = self.listen.bind(&mut assembly.settings).await?;
        let router =
            assembly.router(questline_backend::connect(assembly.settings.cluster()).await?).await?;
        let watched = router.clone();
        grouping.follow(move || watched.activity());
        let stop = stop_token()?;
        let api = assembly.api(router, access);
        tokio::join!(api.run(stop.clone()), serve(listener, api.routes(), stop));
        Ok(Exit::Ok)
    }
}

impl WorkerFlags {
    pub(super) async fn execute(
        self,
        assembly: Assembly,
        grouping: &MessageGrouping,
    ) -> Result<Exit, Error> {
        self.skill.iter().try_for_each(|skill| assembly.registry.resolve(skill).map(drop))?;
        let worker = assembly
            .worker(questline_backend::connect(assembly.settings.cluster()).await?, self.skill)?;
        let watched = worker.clone();
        grouping.follow(move || watched.activity());
        let stop = stop_token()?;
        if let Some(address) = &self.listen {
            serve_probes(address, worker.clone()).await?;
        }
        tracing::info!("the worker is taking steps");
        worker.run(stop).await.map(|()| Exit::Ok).map_err(Error::failed)
    }
}

/// A service with no API of its own.
#[async_trait::async_trait]
pub(super) trait Probed: Send + Sync {
    async fn readiness(&self) -> Result<(), String>;

    async fn metrics(&self) -> Result<String, String>;
}

#[async_trait::async_trait]
impl Probed for Worker {
    async fn readiness(&self) -> Result<(), String> {
        Worker::readiness(self).await
    }

    async fn metrics(&self) -> Result<String, String> {
        Ok(Worker::metrics(self))
    }
}

/// It answers until the process ends, through any drain.
pub(super) async fn serve_probes(address: &str, service: Arc<dyn Probed>) -> Result<(), Error> {
    let refuse = |why| (StatusCode::SERVICE_UNAVAILABLE, why);
    let ready = async move |State(service): State<Arc<dyn Probed>>| {
        service.readiness().await.map(|()| "ready\n").map_err(refuse)
    };
    let metrics = async move |State(service): State<Arc<dyn Probed>>| {
        service
            .metrics()
            .await
            .map(|text| ([(CONTENT_TYPE, questline_core::metrics::MEDIA_TYPE)], text))
            .map_err(refuse)
    };
    let routes = axum::Router::new().route("/healthz", get(async || "ok\n"));
    let routes =
        routes.route("/readyz", get(ready)).route("/metrics", get(metrics)).with_state(service);
    tokio::spawn(serve(bind(address).await?, routes, CancellationToken::new()));
    Ok(())
}

pub(super) async fn bind(address: &str) -> Result<TcpListener, Error> {
    let whole = address
        .parse::<u16>()
        .map_or_else(|_| address.to_owned(), |port| format!("127.0.0.1:{port}"));
    TcpListener::bind(whole)
        .await
        .map_err(|error| Error::Invalid(format!("cannot listen on {address}: {error}")))
}

pub(super) async fn serve(listener: TcpListener, routes: axum::Router, stop: CancellationToken) {
    tracing::info!(
        address = listener.local_addr().ok().map(|address| address.to_string()),
        "listening"
    );
    // Without it, an answer's last small packet waits for an ack.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    tokio::select! {
        _ = axum::serve(listener, routes).with_graceful_shutdown(stop.clone().cancelled_owned()) => {}
        () = async { stop.cancelled().await; tokio::time::sleep(SHUTDOWN_GRACE).await } => {}
    }
}

/// Resolves at Ctrl-C or SIGTERM. It listens from the moment that it is called.
#[cfg(unix)]
pub(super) fn stop_signal() -> Result<impl Future<Output = ()>, Error> {
    use tokio::signal::unix::{SignalKind, signal};
    let listen = |kind| signal(kind).map_err(Error::failed);
    let mut interrupt = listen(SignalKind::interrupt())?;
    let mut terminate = listen(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub(super) fn stop_signal() -> Result<impl Future<Output = ()>, Error> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

pub(super) fn stop_token() -> Result<CancellationToken, Error> {
    let stop = CancellationToken::new();
    let signal = stop_signal()?;
    let guard = stop.clone().drop_guard();
    tokio::spawn(async move {
        signal.await;
        tracing::info!("draining");
        drop(guard);
    });
    Ok(stop)
}
