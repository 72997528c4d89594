//! From a job and some rules to a stored title.

use std::path::Path;

use questline_api::{AlertRules, ErrorCode, Mark, TitleSource, TitleSpec, TitleView};
use questline_router::Sources;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::client::TitleClient;
use crate::declarations::{Declarations, as_flag_value};
use crate::{Error, Job, files, json_job};

/// Stands in for the question while a job is read, since a title need not have one.
const NO_QUERY: &str = "\u{0}";

const OWN_KEYS: [&str; 4] = ["schedule", "window_days", "alerts", "marks"];

/// What a title has beyond a job.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rules {
    /// A cron line, in UTC, such as `0 3 * * *`.
    pub schedule: Option<String>,
    /// How many days, up to the newest match, each run analyses. 90 by default.
    pub window_days: Option<u32>,
    pub alerts: AlertRules,
    /// Dates to compare before and after.
    pub marks: Vec<Mark>,
}

/// A title as a user defines it on this machine.
pub(crate) struct Definition {
    pub name: String,
    pub job: Job,
    pub rules: Rules,
}

impl Definition {
    /// The keys of a job, with `name` and those of [`Rules`]. Paths are relative to `folder`.
    pub(crate) fn read(
        mut json: Value,
        folder: &Path,
        declarations: &Declarations,
    ) -> Result<Self, Error> {
        let keys =
            json.as_object_mut().ok_or_else(|| Error::invalid("a title is a map, with a name"))?;
        let name = match keys.remove("name") {
            Some(Value::String(name)) => name,
            Some(Value::Number(name)) => name.to_string(),
            _ => return Err(Error::invalid("a title needs a name")),
        };
        let own = OWN_KEYS.into_iter().filter_map(|key| keys.remove_entry(key));
        let own = Value::Object(own.filter(|(_, value)| !value.is_null()).collect());
        let named = |error: &dyn std::fmt::Display| Error::Invalid(format!("{name}: {error}"));
        let rules = serde_path_to_error::deserialize(own).map_err(|error| {
            let is_date = error.path().to_string().ends_with(".date");
            named(&format_args!("{error}{}", if is_date { "; write it as YYYY-MM-DD" } else { "" }))
        })?;
        let job_keys: Vec<_> = keys.keys().cloned().collect();
        let job = json_job::read(json, folder, &Job::new(NO_QUERY), declarations);
        let mut job = job.map_err(|error| {
            let schema = json_job::schema(declarations);
            if job_keys.iter().all(|key| schema["properties"].get(key).is_some()) {
                return named(&error);
            }
            named(&format_args!("{error}. A title also has: {}", OWN_KEYS.join(", ")))
        })?;
        job.query.retain(|letter| !NO_QUERY.contains(letter));
        Ok(Self { name, job, rules })
    }
}

impl TitleClient {
    /// Stores a title. Gives it, and whether this machine must push its files because the router may not read them.
    pub(crate) async fn define(
        &self,
        definition: Definition,
        replaces: bool,
    ) -> Result<(TitleView, bool), Error> {
        let Definition { name, job, rules } = definition;
        let mut spec = self.spec(job, &rules)?;
        let mut pushed = Vec::new();
        let view = match self.store(&name, &spec, replaces).await {
            Err(refusal) if refusal.code == ErrorCode::Unauthorized && !spec.sources.is_empty() => {
                pushed = std::mem::take(&mut spec.sources);
                for source in &pushed {
                    let listed = self.sources.list(&source.path, None).await;
                    listed.map_err(|error| Error::in_file(Path::new(&source.path), error))?;
                }
                self.store(&name, &spec, replaces).await?
            }
            stored => stored?,
        };
        let must_push = !pushed.is_empty();
        if !replaces {
            self.note_sources(&name, Vec::new())?;
        }
        self.note_sources(&name, pushed)?;
        for mark in &rules.marks {
            self.mark(&name, mark).await?;
        }
        self.push_own_sources(&name).await?;
        Ok((view, must_push))
    }

    fn spec(&self, job: Job, rules: &Rules) -> Result<TitleSpec, Error> {
        let Job { query, pack, language, files, map, mut inputs, mut settings, semantic, .. } = job;
        let mut sources = Vec::new();
        for file in files {
            self.declarations.role(&file.role)?;
            let here = std::env::current_dir().map_err(Error::failed)?;
            let path = files::without_dots(&files::relative_to(&here, &file.path));
            sources.push(TitleSource { role: file.role, path });
        }
        // The router cannot choose the pack by the sources if they turn out to be pushed.
        let roles = sources.iter().map(|source| &source.role);
        let packs = self.declarations.packs();
        let able = packs.iter().find(|pack| pack.intake.has_roles(roles.clone()));
        let of_sources = able.filter(|_| !sources.is_empty());
        let pack = pack.or(of_sources.map(|pack| pack.name.clone()));
        for input in self.declarations.input_flags() {
            if let Some(value) = inputs.get_mut(&*input.name) {
                *value = as_flag_value(input, value.take());
            }
        }
        if semantic {
            settings.insert("semantic".to_owned(), true.into());
        }
        let query = Some(query).filter(|query| !query.trim().is_empty());
        let of_query = query.as_deref().map(questline_messages::language::detect);
        Ok(TitleSpec {
            pack,
            language: language.or(self.language).or(of_query).unwrap_or_default(),
            query,
            sources,
            map,
            inputs,
            settings,
            window_days: rules.window_days.unwrap_or(TitleSpec::default().window_days),
            schedule: rules.schedule.clone(),
            alerts: rules.alerts.clone(),
        })
    }
}
