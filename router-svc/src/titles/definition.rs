//! Checks and stores what a user says of a title.

use questline_api::{PackView, TitleSpec};
use questline_core::{Timestamp, inspection, now};

use super::alerts::OWN_METRICS;
use super::record::Title;
use super::schedule::Schedule;
use super::service::Titles;
use crate::RouterError::{self, Invalid};

const MAX_NAME_CHARS: usize = 100;
const MAX_WINDOW_DAYS: u32 = 3660;
const MAX_SOURCES: usize = 100;
const MAX_QUERY_CHARS: usize = 20_000;
/// In an entry of `titles.sources`, it stands for the title's name.
const OWN_NAME: &str = "{title}";

/// Which paths a caller may name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Authority {
    /// Any, since the caller is on the router's own machine.
    Operator,
    /// Those within `titles.sources`.
    AllTitles,
    /// Those within the entries of `titles.sources` that are this title's alone.
    OwnTitles,
}

fn check_name(name: &str) -> Result<(), RouterError> {
    let has_bad_letter =
        name.contains(|letter: char| letter.is_control() || "/\\".contains(letter));
    let is_plain = name == name.trim() && !name.starts_with('.') && !has_bad_letter;
    if is_plain && (1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
        return Ok(());
    }
    Err(Invalid(format!(
        "a title's name has 1 to {MAX_NAME_CHARS} characters, with no slash, no leading dot and no space at its ends"
    )))
}

impl Titles {
    /// Adds a title, or with `replaces` changes one and keeps its data.
    pub(crate) async fn define(
        &self,
        name: &str,
        mut spec: TitleSpec,
        authority: Authority,
        replaces: bool,
    ) -> Result<(), RouterError> {
        check_name(name)?;
        let earlier = self.find(name).await?;
        let pack = self.choose_pack(&spec, earlier.as_ref())?;
        spec.pack = Some(pack.name.clone());
        self.check_spec(&spec, pack)?;
        let trusted = self.check_sources(name, &spec, earlier.as_ref(), authority).await?;
        let next_run = self.next_run(name, &spec, now());
        self.write(name, |title| {
            let mut title = match title {
                Some(_) if !replaces => {
                    return Err(RouterError::Conflict(format!(
                        "the title {name:?} exists already"
                    )));
                }
                Some(title) => title,
                None => Title::new(name, spec.clone()),
            };
            if title.spec.schedule != spec.schedule || title.progress.next_run.is_none() {
                title.progress.next_run = next_run;
            }
            title.trusted.clone_from(&trusted);
            title.redefine(spec.clone());
            Ok((title, ()))
        })
        .await
        .map(drop)
    }

    pub(super) fn next_run(
        &self,
        name: &str,
        spec: &TitleSpec,
        now: Timestamp,
    ) -> Option<Timestamp> {
        Schedule::parse(spec.schedule.as_deref()?).ok()?.next(
            name,
            self.settings.spread_seconds,
            now,
        )
    }

    fn choose_pack(
        &self,
        spec: &TitleSpec,
        earlier: Option<&Title>,
    ) -> Result<&PackView, RouterError> {
        let roles = spec.sources.iter().map(|source| &source.role);
        let packs = self.router.pack_views();
        let able = packs.iter().find(|pack| pack.intake.has_roles(roles.clone()));
        let able = able.or(packs.first()).map(|pack| pack.name.as_str());
        let name = spec.pack.as_deref().or(earlier.map(Title::pack)).or(able).unwrap_or_default();
        if earlier.is_some_and(|title| title.pack() != name) {
            let problem = "a title's history is of one pack; remove the title to change its pack";
            return Err(RouterError::Conflict(problem.to_owned()));
        }
        self.pack(name)
    }

    fn check_spec(&self, spec: &TitleSpec, pack: &PackView) -> Result<(), RouterError> {
        if !(1..=MAX_WINDOW_DAYS).contains(&spec.window_days) {
            return Err(Invalid(format!("the window is from 1 to {MAX_WINDOW_DAYS} days")));
        }
        if let Some(query) = &spec.query
            && !(1..=MAX_QUERY_CHARS).contains(&query.trim().chars().count())
        {
            return Err(Invalid(format!("the question has 1 to {MAX_QUERY_CHARS} characters")));
        }
        if spec.inputs.contains_key(inspection::INPUT) {
            return Err(Invalid("a title's runs cannot be inspections".to_owned()));
        }
        spec.schedule.as_deref().map(Schedule::parse).transpose().map_err(Invalid)?;
        for manifest in self.router.packs().iter().filter(|manifest| manifest.name == pack.name) {
            manifest.check_settings(&spec.settings).map_err(|error| Invalid(error.to_string()))?;
        }
        let metrics = &pack.intake.watching.metrics;
        // A pack that declares no metrics has those of its reports' headlines, which only a run shows.
        if !metrics.is_empty() {
            let limited = metrics.iter().filter(|metric| metric.takes_limit);
            let limited: Vec<_> = limited.map(|metric| &*metric.name).collect();
            check_among("limit", spec.alerts.limits.keys(), &limited)?;
            let all: Vec<_> =
                metrics.iter().map(|metric| &*metric.name).chain(OWN_METRICS).collect();
            check_among("metric", &spec.alerts.mute, &all)?;
        }
        for (name, &limit) in &spec.alerts.limits {
            let is_share =
                metrics.iter().any(|metric| metric.name == *name && metric.format == "%");
            if !limit.is_finite() || (is_share && !(0.0..=1.0).contains(&limit)) {
                return Err(Invalid(format!(
                    "the limit of {name} is a share from 0 to 1, not {limit}"
                )));
            }
        }
        let webhooks: Vec<_> = self.settings.webhooks.keys().map(String::as_str).collect();
        check_among("webhook in the router's titles.webhooks", &spec.alerts.notify, &webhooks)
    }

    /// Makes sure that each source is allowed and is there. Gives those that are allowed whatever the settings say.
    async fn check_sources(
        &self,
        name: &str,
        spec: &TitleSpec,
        earlier: Option<&Title>,
        authority: Authority,
    ) -> Result<Vec<String>, RouterError> {
        if spec.sources.len() > MAX_SOURCES {
            return Err(Invalid(format!("a title has {MAX_SOURCES} sources at most")));
        }
        let pack = self.pack(spec.pack.as_deref().unwrap_or_default())?;
        let roles: Vec<_> = pack.intake.files.iter().map(|role| &*role.name).collect();
        check_among("file role", spec.sources.iter().map(|source| &source.role), &roles)?;
        let mut trusted = Vec::new();
        for source in &spec.sources {
            let path = &source.path;
            let was_trusted = earlier.is_some_and(|title| title.trusted.contains(path));
            if was_trusted || authority == Authority::Operator {
                trusted.push(path.clone());
            }
            if earlier.is_some_and(|title| title.spec.sources.contains(source)) {
                continue;
            }
            let roots = (!trusted.contains(path)).then(|| self.roots(name, authority));
            if let Some(roots) = roots.as_deref().filter(|roots| !self.sources.allows(path, roots))
            {
                return Err(RouterError::Forbidden(not_allowed(path, roots)));
            }
            let listed = self.sources.list(path, roots.as_deref()).await;
            listed.map_err(|error| Invalid(format!("{path}: {error}")))?;
        }
        Ok(trusted)
    }

    /// The folders and prefixes that a title may pull from.
    pub(super) fn roots(&self, name: &str, authority: Authority) -> Vec<String> {
        let is_open = |root: &&String| authority != Authority::OwnTitles || root.contains(OWN_NAME);
        self.settings
            .sources
            .iter()
            .filter(is_open)
            .map(|root| root.replace(OWN_NAME, name))
            .collect()
    }
}

pub(super) fn not_allowed(path: &str, roots: &[String]) -> String {
    match roots {
        [] => format!("the router may not read {path}: its setting titles.sources allows nothing"),
        _ => format!("the router may not read {path}: it allows only {}", roots.join(", ")),
    }
}

fn check_among<'a>(
    what: &str,
    given: impl IntoIterator<Item = &'a String>,
    known: &[&str],
) -> Result<(), RouterError> {
    let Some(unknown) = given.into_iter().find(|name| !known.contains(&name.as_str())) else {
        return Ok(());
    };
    let choices = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
    Err(Invalid(format!("there is no {what} named {unknown:?}; choose from: {choices}")))
}

impl Title {
    /// Whether this is only a definition, as after `titles apply` on an empty cluster.
    pub(crate) fn can_take_data_of(&self, saved: &Self) -> bool {
        let has_no_data = self.latest.is_none() && self.files.is_empty();
        has_no_data && self.id != saved.id && self.pack() == saved.pack()
    }

    /// A backup's title, under this one's definition and with its marks too.
    pub(crate) fn with_data_of(self, mut saved: Self) -> Self {
        saved.trusted = self.trusted;
        saved.progress.next_run = self.progress.next_run;
        saved.redefine(self.spec);
        for mark in self.marks {
            if let Err(place) = saved.marks.binary_search_by_key(&mark.date, |known| known.date) {
                saved.marks.insert(place, mark);
                saved.progress.revision += 1;
            }
        }
        saved
    }

    /// Takes a new definition, and notes what the next run must do again.
    fn redefine(&mut self, spec: TitleSpec) {
        let old = &self.spec;
        let is_read_anew = old.map != spec.map || old.window_days < spec.window_days;
        let schedule = spec.schedule.clone();
        let is_same_analysis = TitleSpec { schedule, ..old.clone() } == spec;
        self.spec = spec;
        if is_read_anew {
            self.read_all_again();
        }
        if !is_same_analysis {
            self.progress.revision += 1;
            self.progress.reconfigured = self.progress.revision;
        }
    }
}
