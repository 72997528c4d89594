//! Shows how files would be read, by whichever pack they suit.

use std::path::PathBuf;

use questline_api::PackView;
use questline_core::inspection;
use serde_json::Value;

use crate::files::{FileName, LocalFiles};
use crate::{Answer, Error, Job, Questline};

/// The planner wants a question, though an inspection reads none.
pub(crate) const QUESTION: &str = "How are these files read?";

/// How a pack would read some files.
pub(crate) struct Inspected {
    pub(crate) details: Value,
    pub(crate) text: String,
}

impl Inspected {
    fn of(answer: &Answer) -> Result<Self, Error> {
        let file =
            |name| answer.file(name).ok_or_else(|| Error::failed("the server cannot inspect"));
        Ok(Self {
            details: serde_json::from_slice(file(inspection::JSON_FILE)?).map_err(Error::failed)?,
            text: String::from_utf8_lossy(file(inspection::TEXT_FILE)?).into_owned(),
        })
    }
}

impl Questline {
    /// Inspects the job's files, and `paths` as the main files of the first pack that they suit.
    pub(crate) async fn inspect(&self, paths: &[PathBuf], job: Job) -> Result<Inspected, Error> {
        let job = Job { query: QUESTION.to_owned(), ..job }.input(inspection::INPUT, true);
        let opened = self.assembly.local_files();
        if paths.is_empty() {
            return self.inspect_job(job, &opened).await;
        }
        for path in paths {
            opened.open(path).await?;
        }
        let mut refusals = Vec::new();
        let mut unlikely = None;
        for pack in self.packs_to_try(&job)? {
            let role = &pack.intake.files[0];
            let add = |job: Job, path| job.file(&role.name, path);
            let job = paths.iter().fold(job.clone().pack(&pack.name), add);
            let suits = |path: &PathBuf| !path.is_file() || FileName::of(path).suits(role);
            let is_expected = role.endings.is_empty() || paths.iter().any(suits);
            match self.inspect_job(job, &opened).await {
                Ok(found) if found.details["is_likely"] == true => return Ok(found),
                Ok(found) => unlikely = unlikely.or(Some(found)),
                Err(Error::Invalid(cause)) => refusals.push((is_expected, &pack.name, cause)),
                Err(error) => return Err(error),
            }
        }
        let has_expected = refusals.iter().any(|(is_expected, ..)| *is_expected);
        refusals.retain(|(is_expected, ..)| *is_expected == has_expected);
        match (unlikely, &refusals[..]) {
            (Some(found), _) if !has_expected => Ok(found),
            (_, []) => Err(Error::invalid("no pack can inspect these files with these flags")),
            (_, [(.., cause)]) => Err(Error::invalid(cause)),
            _ => {
                let by_pack = refusals.iter().map(|(_, pack, cause)| format!("[{pack}] {cause}"));
                Err(Error::Invalid(by_pack.collect::<Vec<_>>().join(" ")))
            }
        }
    }

    /// The pack that the job names, or else those that take all that it gives.
    fn packs_to_try(&self, job: &Job) -> Result<Vec<&PackView>, Error> {
        let named = job.pack.as_deref().map(|name| self.declarations.pack(name)).transpose()?;
        let takes_job = |pack: &&PackView| {
            let intake = &pack.intake;
            let Some(main) = intake.files.first().filter(|_| intake.inspects) else { return false };
            let has_input = |key: &String| {
                key == inspection::INPUT || intake.inputs.iter().any(|input| input.name == *key)
            };
            match named {
                Some(named) => named.name == pack.name,
                None => {
                    (job.map.is_empty() || !main.fields.is_empty())
                        && job.inputs.keys().all(has_input)
                        && job.files.iter().all(|file| intake.role(&file.role).is_some())
                }
            }
        };
        Ok(self.declarations.packs().iter().filter(takes_job).collect())
    }

    async fn inspect_job(&self, job: Job, opened: &LocalFiles) -> Result<Inspected, Error> {
        let prepared = self.prepare(job, opened).await?;
        Inspected::of(&self.run_prepared(prepared, None, None).await?)
    }
}
