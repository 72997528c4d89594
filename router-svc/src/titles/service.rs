//! The titles' shared state, and how a record is loaded and changed.

use std::sync::Arc;

use questline_api::PackView;
use questline_core::message::{decode, encode};
use questline_core::port::Ports;
use questline_net::web::{Http, WebSettings};
use tokio::sync::Semaphore;

use super::metrics::TitleMetrics;
use super::record::{TITLES, Title};
use super::scan::Sources;
use super::settings::TitleSettings;
use super::views::CARDS;
use crate::{Router, RouterError};

/// What [`Titles`] are made from.
pub struct TitlesParts {
    /// Runs their analyses, and holds the ports.
    pub router: Arc<Router>,
    /// Opens the folders and prefixes that they pull from.
    pub sources: Arc<dyn Sources>,
    /// What the operator allows.
    pub settings: TitleSettings,
    /// How webhooks are called.
    pub web: WebSettings,
}

/// Keeps titles, checks them, and raises their alerts. Replicas are interchangeable.
pub struct Titles {
    pub(super) router: Arc<Router>,
    pub(super) sources: Arc<dyn Sources>,
    pub(super) settings: TitleSettings,
    pub(super) http: Http,
    /// One for each title that this router may check at once.
    pub(super) slots: Arc<Semaphore>,
    pub(super) metrics: TitleMetrics,
}

pub(super) fn no_such_title(name: &str) -> RouterError {
    RouterError::NotFound(format!("there is no title named {name:?}"))
}

impl Titles {
    /// Schedules run only while [`Titles::run`] does.
    pub fn new(parts: TitlesParts) -> Arc<Self> {
        let TitlesParts { router, sources, settings, web } = parts;
        let slots = Arc::new(Semaphore::new(settings.at_once.max(1)));
        let metrics = TitleMetrics::default();
        Arc::new(Self { router, sources, settings, http: Http::new(web), slots, metrics })
    }

    pub(super) fn ports(&self) -> &Ports {
        &self.router.ports
    }

    pub(super) fn pack(&self, name: &str) -> Result<&PackView, RouterError> {
        let packs = self.router.pack_views();
        packs.iter().find(|pack| pack.name == name).ok_or_else(|| {
            let known = packs.iter().map(|pack| &pack.name);
            let unknown = questline_core::pack::RegistryError::unknown("pack", name, known);
            RouterError::Invalid(unknown.to_string())
        })
    }

    pub(crate) async fn find(&self, name: &str) -> Result<Option<Title>, RouterError> {
        let stored = self.ports().tables.row(TITLES, name).await?;
        Ok(stored.as_deref().map(decode).transpose()?)
    }

    pub(super) async fn load(&self, name: &str) -> Result<Title, RouterError> {
        self.find(name).await?.ok_or_else(|| no_such_title(name))
    }

    /// Changes a title that exists. `change` is called again if another writer gets in first.
    pub(super) async fn edit<R>(
        &self,
        name: &str,
        mut change: impl FnMut(&mut Title) -> Result<R, RouterError>,
    ) -> Result<(Title, R), RouterError> {
        self.write(name, |title| {
            let mut title = title.ok_or_else(|| no_such_title(name))?;
            change(&mut title).map(|result| (title, result))
        })
        .await
    }

    /// Stores what `change` makes of a title or of none, and removes the kept files that it no longer holds.
    pub(crate) async fn write<R>(
        &self,
        name: &str,
        mut change: impl FnMut(Option<Title>) -> Result<(Title, R), RouterError>,
    ) -> Result<(Title, R), RouterError> {
        let Ports { tables, kept, .. } = self.ports();
        loop {
            let stored = tables.row(TITLES, name).await?;
            let before: Option<Title> = stored.as_deref().map(decode).transpose()?;
            let held_before = before.as_ref().map(Title::kept_hashes).unwrap_or_default();
            let (title, result) = change(before)?;
            let changed = encode(&title);
            if stored.as_ref() == Some(&changed) {
                return Ok((title, result));
            }
            if tables.swap_row(TITLES, name, stored.as_deref(), Some(&changed)).await? {
                self.refresh(name).await?;
                for hash in held_before.difference(&title.kept_hashes()) {
                    kept.remove(&title.id, hash).await?;
                }
                return Ok((title, result));
            }
        }
    }

    /// Writes the rows that follow from a title: its card and its reminder. It goes on until they match the latest record.
    pub(super) async fn refresh(&self, name: &str) -> Result<(), RouterError> {
        let tables = &self.ports().tables;
        let mut stored = tables.row(TITLES, name).await?;
        loop {
            let title: Option<Title> = stored.as_deref().map(decode).transpose()?;
            let card = title.as_ref().map(|title| encode(&self.card(title)));
            tables.set(CARDS, name, card.as_deref()).await?;
            self.remind(name, title.as_ref()).await?;
            let latest = tables.row(TITLES, name).await?;
            if latest == stored {
                return Ok(());
            }
            stored = latest;
        }
    }
}
