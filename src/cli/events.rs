//! `questline events`.

use clap::Args;
use clap::builder::PossibleValuesParser;
use futures::StreamExt;
use questline_core::event::EventKind;
use questline_core::id::RunId;
use questline_core::port::EventFilter;

use super::exit::Exit;
use super::output;
use crate::client::Remote;
use crate::{Error, Settings};

#[derive(Args)]
#[command(
    after_help = "It follows through --server if one is set, and otherwise on NATS.\nAn event can come twice: dedup on its id."
)]
pub(super) struct Events {
    /// Only this run's
    #[arg(long, value_name = "ID")]
    run: Option<RunId>,
    /// Only this kind
    #[arg(long, value_parser = PossibleValuesParser::new(EventKind::all_names()))]
    kind: Option<String>,
    /// Start from the oldest event kept
    #[arg(long)]
    replay: bool,
    /// It is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

impl Events {
    pub(super) async fn execute(self, settings: &Settings) -> Result<Exit, Error> {
        let kind = EventKind::all_names().find(|name| Some(*name) == self.kind.as_deref());
        let filter = EventFilter { run: self.run, kind, replay: self.replay };
        let mut lines = match settings.server {
            Some(_) => {
                let body = Remote::connect(settings).await?.follow(&filter).await?.bytes_stream();
                body.take_while(|chunk| std::future::ready(chunk.is_ok()))
                    .map(|chunk| chunk.unwrap_or_default().into())
                    .boxed()
            }
            None => {
                let events = questline_backend::connect_bus(settings.cluster())
                    .await?
                    .events(filter)
                    .await?;
                events.map(|event| [&event[..], b"\n"].concat()).boxed()
            }
        };
        while let Some(line) = lines.next().await {
            if !output::print(&line)? {
                return Ok(Exit::Ok);
            }
        }
        Err(Error::Unavailable(
            "the server ended the stream of events; --replay starts again from the oldest"
                .to_owned(),
        ))
    }
}
