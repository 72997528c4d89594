//! `questline backup` and `questline restore`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use futures::TryStreamExt;
use questline_api::BackupCounts;
use reqwest::{Body, Method};
use tokio_util::io::ReaderStream;

use super::exit::Exit;
use super::output;
use crate::Error;
use crate::assembly::Assembly;
use crate::client::{DataPlace, Service};

const LONGEST_RESTORE: Duration = Duration::from_secs(24 * 3600);
const WHERE: &str = "It works on a cluster with --server, or with --redis-url and --nats-url, and otherwise on the data folder.";

#[derive(Args)]
#[command(after_help = WHERE)]
pub(super) struct Backup {
    /// A tar archive. It holds players' ids, so keep it as you keep the logs
    file: PathBuf,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
}

fn summary(counts: &BackupCounts) -> String {
    let BackupCounts { runs, knowledge, titles, records, files, .. } = counts;
    format!(
        "runs: {runs}, titles: {titles}, knowledge entries: {knowledge}, other records: {records}, files: {files}"
    )
}

fn is_whole(counts: &BackupCounts) -> bool {
    counts.missing_files == 0 && counts.damaged_runs.is_empty()
}

/// The counts in a backup's last entry. Without it, the backup was cut short.
fn counts_in(backup: &std::fs::File) -> std::io::Result<BackupCounts> {
    let mut archive = tar::Archive::new(backup);
    for entry in archive.entries_with_seek()? {
        let entry = entry?;
        if *entry.path_bytes() == *b"end.json" {
            return Ok(serde_json::from_reader(entry)?);
        }
    }
    Err(std::io::Error::other("the backup was cut short"))
}

impl Backup {
    /// The file appears only once it is whole, so an earlier backup is never replaced by a part of one.
    pub(super) async fn write(self, mut assembly: Assembly) -> Result<Exit, Error> {
        let unwritable = |error| Error::writing(&self.file, error);
        let folder =
            self.file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let mut draft = tempfile::NamedTempFile::new_in(folder)
            .map_err(|error| Error::in_file(&self.file, error))?;
        let service = Service::on_stored_data(&mut assembly, false).await?;
        // A file of settings can name a cluster, so the command alone does not show where it works.
        output::note(format_args!("Backing up {}", DataPlace::of(&assembly.settings)));
        let response =
            service.server.send(service.server.request(Method::POST, &["backup"])).await?;
        let broke_off = |_| Error::failed("the backup broke off; the router's log says why");
        let mut chunks = response.bytes_stream();
        while let Some(chunk) = chunks.try_next().await.map_err(broke_off)? {
            draft.write_all(&chunk).map_err(unwritable)?;
        }
        draft.as_file().sync_all().map_err(unwritable)?;
        let counts = draft.reopen().and_then(|written| counts_in(&written)).map_err(unwritable)?;
        let is_whole = is_whole(&counts);
        let file =
            if is_whole { self.file.clone() } else { self.file.with_added_extension("partial") };
        draft.persist(&file).map_err(|error| unwritable(error.error))?;
        output::record(self.json, &counts, format_args!("Backed up {}", summary(&counts)))?;
        if counts.missing_files > 0 {
            output::note(format_args!(
                "The store lacks {} files of runs and titles. \
                 Check that blobs.folder and s3.bucket are as on the routers, or use --server.",
                counts.missing_files
            ));
        }
        for id in &counts.damaged_runs {
            output::note(format_args!(
                "Run {id} is damaged. Restore an earlier backup to mend it, or delete the run."
            ));
        }
        if !is_whole {
            output::note(format_args!(
                "The backup is not whole, so it is saved as {}.",
                file.display()
            ));
        }
        Ok(Exit::ok_if(is_whole))
    }

    pub(super) async fn restore(self, mut assembly: Assembly) -> Result<Exit, Error> {
        let unreadable = |error| Error::in_file(&self.file, error);
        let content = tokio::fs::File::open(&self.file).await.map_err(unreadable)?;
        if content.metadata().await.map_err(unreadable)?.is_dir() {
            return Err(Error::in_file(&self.file, "it is a folder, and a backup is one file"));
        }
        let service = Service::on_stored_data(&mut assembly, true).await?;
        output::note(format_args!("Restoring into {}", DataPlace::of(&assembly.settings)));
        let body = Body::wrap_stream(ReaderStream::with_capacity(content, 256 * 1024));
        let request = service.server.request(Method::POST, &["restore"]).body(body);
        let counts: BackupCounts = service.server.json(request, LONGEST_RESTORE).await?;
        let text = format!(
            "Restored {}. Already there, and left as they were: {}.",
            summary(&counts),
            counts.left_alone
        );
        output::record(self.json, &counts, text)?;
        for title in &counts.titles_in_the_way {
            output::note(format_args!(
                "{title} is not restored, since a title of that name has other data. Remove it, and restore again."
            ));
        }
        if counts.missing_files > 0 {
            output::note(format_args!(
                "This backup lacks {} files of runs and titles. Restore a whole one to add them.",
                counts.missing_files
            ));
        }
        for id in &counts.damaged_runs {
            output::note(format_args!("This backup lacks run {id}, which was damaged."));
        }
        Ok(Exit::ok_if(counts.titles_in_the_way.is_empty() && is_whole(&counts)))
    }
}
