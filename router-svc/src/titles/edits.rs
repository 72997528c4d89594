//! What users do to a title: push and drop files, mark dates, decide on flags, and remove it.

use chrono::NaiveDate;
use questline_api::{Decision, Mark, MarkView, TitleFile};
use questline_core::message::decode;
use questline_core::now;
use questline_core::watch::FileName;

use super::ledger::Arrival;
use super::record::{TITLES, Title};
use super::service::{Titles, no_such_title};
use crate::RouterError::{self, Invalid, NotFound};
use crate::files::Spooled;

const MAX_FILE_NAME_CHARS: usize = 500;
const MAX_MARKS: usize = 1_000;
const MAX_LABEL_CHARS: usize = 200;

/// The name becomes a path in an archive.
fn check_file_name(name: &str) -> Result<(), RouterError> {
    let has_plain_parts = name.split('/').all(|part| !matches!(part, "" | "." | ".."));
    let has_bad_letter = name.contains(|letter: char| letter.is_control() || letter == '\\');
    if has_plain_parts && !has_bad_letter && name.chars().count() <= MAX_FILE_NAME_CHARS {
        return Ok(());
    }
    Err(Invalid(format!(
        "a file's name is a relative path of up to {MAX_FILE_NAME_CHARS} characters"
    )))
}

impl Titles {
    /// The file's role is the pack's main one unless another is given.
    fn file_name(
        &self,
        title: &Title,
        role: Option<&str>,
        name: &str,
    ) -> Result<FileName, RouterError> {
        let intake = &self.pack(title.pack())?.intake;
        let found = role.map_or(intake.files.first(), |role| intake.role(role));
        let role = found.ok_or_else(|| {
            Invalid(format!(
                "the pack {} has no file role {:?}",
                title.pack(),
                role.unwrap_or_default()
            ))
        })?;
        check_file_name(name)?;
        Ok(FileName { role: role.name.to_string(), name: name.to_owned() })
    }

    /// Adds a file, in place of any of its name. The title's next run reads it.
    pub(crate) async fn push(
        &self,
        name: &str,
        role: Option<&str>,
        file: &str,
        spooled: Spooled,
    ) -> Result<TitleFile, RouterError> {
        let seen = self.load(name).await?;
        let watching = &self.pack(seen.pack())?.intake.watching;
        let file = self.file_name(&seen, role, file)?;
        let arrival = Arrival { file, blob: spooled.blob.clone(), stamp: None };
        let enter = |title: &mut Title| {
            if title.id != seen.id {
                return Err(no_such_title(name));
            }
            title.receive(&arrival, watching, now())?;
            let limit = self.settings.max_bytes;
            if title.pushed_bytes() > limit {
                let problem = format!(
                    "a title holds {limit} bytes of pushed files at most (titles.max_bytes)"
                );
                return Err(RouterError::TooLarge(problem));
            }
            let entry = title.files.iter().find(|entry| entry.shown.file == arrival.file);
            entry.map(|entry| entry.shown.clone()).ok_or_else(|| no_such_title(name))
        };
        // A trial on a copy refuses the file before it is stored, and shows whether it needs storing.
        if enter(&mut seen.clone())?.pushed {
            self.ports().kept.keep(&seen.id, &arrival.blob, spooled.into_content().await?).await?;
        }
        Ok(self.edit(name, enter).await?.1)
    }

    pub(crate) async fn drop_file(
        &self,
        name: &str,
        role: Option<&str>,
        file: &str,
    ) -> Result<(), RouterError> {
        let seen = self.load(name).await?;
        let file = self.file_name(&seen, role, file)?;
        if let Some(found) = self.list_sources(&seen).await.unwrap_or_default().get(&file) {
            let address = &found.address;
            return Err(Invalid(format!(
                "the next run would read it again; first take {address} away"
            )));
        }
        self.edit(name, |title| {
            let watching = &self.pack(title.pack())?.intake.watching;
            match title.drop_file(&file, watching) {
                true => Ok(()),
                false => Err(NotFound(format!("the title has no file {:?}", file.name))),
            }
        })
        .await
        .map(drop)
    }

    /// Adds a mark, or gives the one of its date another label. The title's next run compares around it.
    pub(crate) async fn mark(&self, name: &str, mark: Mark) -> Result<(), RouterError> {
        if mark.label.chars().count() > MAX_LABEL_CHARS {
            return Err(Invalid(format!(
                "a mark's label has {MAX_LABEL_CHARS} characters at most"
            )));
        }
        self.edit(name, |title| {
            let label = mark.label.clone();
            match title.marks.binary_search_by_key(&mark.date, |known| known.date) {
                Ok(place) => title.marks[place].label = label,
                Err(_) if title.marks.len() >= MAX_MARKS => {
                    return Err(Invalid(format!("a title has {MAX_MARKS} marks at most")));
                }
                Err(place) => {
                    title
                        .marks
                        .insert(place, MarkView { date: mark.date, label, comparison: None });
                    title.progress.revision += 1;
                }
            }
            Ok(())
        })
        .await
        .map(drop)
    }

    pub(crate) async fn unmark(&self, name: &str, date: NaiveDate) -> Result<(), RouterError> {
        self.edit(name, |title| {
            let place = title.marks.iter().position(|mark| mark.date == date);
            title
                .marks
                .remove(place.ok_or_else(|| NotFound(format!("the title has no mark on {date}")))?);
            // Its neighbours' comparisons stopped at it.
            title.progress.revision += 1;
            Ok(())
        })
        .await
        .map(drop)
    }

    /// Notes a person's decision on every flag of an account.
    pub(crate) async fn decide(
        &self,
        name: &str,
        account: &str,
        decision: Decision,
    ) -> Result<(), RouterError> {
        self.edit(name, |title| {
            let mut flags =
                title.flags.iter_mut().filter(|known| known.flag.account == account).peekable();
            flags
                .peek()
                .ok_or_else(|| NotFound(format!("no run of the title has flagged {account:?}")))?;
            for known in flags {
                known.decision = decision;
                known.new = false;
            }
            Ok(())
        })
        .await
        .map(drop)
    }

    /// Removes a title with its history and its files, and every run and data set under its name, watched or not.
    pub(crate) async fn remove(&self, name: &str) -> Result<(), RouterError> {
        let was_watched = self.remove_record(name).await?;
        let had_data = self.router.delete_data_of(name).await?;
        if was_watched || had_data { Ok(()) } else { Err(no_such_title(name)) }
    }

    /// Says whether there was one. A damaged one can go too.
    async fn remove_record(&self, name: &str) -> Result<bool, RouterError> {
        let ports = self.ports();
        let Some(stored) = ports.tables.row(TITLES, name).await? else { return Ok(false) };
        // The files go first, so that a removal that fails can be asked for again.
        if let Ok(title) = decode::<Title>(&stored) {
            ports.kept.clear(&title.id).await?;
        }
        ports.tables.set(TITLES, name, None).await?;
        self.refresh(name).await?;
        Ok(true)
    }
}
