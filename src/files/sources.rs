//! The folders and S3 prefixes that titles pull from.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use async_trait::async_trait;
use questline_backend::{S3Settings, S3Source};
use questline_input::table::is_bookkeeping;
use questline_router::{SourceFile, Sources};

use super::bucket::is_address;
use super::local::last_name;
use super::members::{self, Member};

/// How the name of a file that is still being written usually ends.
const UNFINISHED: [&str; 4] = [".tmp", ".part", ".partial", ".crdownload"];

pub(crate) struct FolderSources(pub(crate) S3Settings);

fn nanoseconds(time: SystemTime) -> u128 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos()
}

fn holds_data(file: &SourceFile) -> bool {
    let is_unfinished = UNFINISHED.iter().any(|ending| file.name.ends_with(ending));
    file.size > 0 && !is_unfinished && !file.name.split('/').any(is_bookkeeping)
}

fn list_local(path: &Path, roots: Option<Vec<String>>) -> io::Result<Vec<SourceFile>> {
    let real_roots: Option<Vec<PathBuf>> = roots
        .map(|roots| roots.iter().filter_map(|root| std::fs::canonicalize(root).ok()).collect());
    let real_path_of = |path: &Path| {
        let real = std::fs::canonicalize(path)?;
        match &real_roots {
            Some(roots) if !roots.iter().any(|root| real.starts_with(root)) => {
                Err(io::Error::other("a link in it leads out of the allowed folders"))
            }
            _ => Ok(real),
        }
    };
    let members = if members::is_pattern(path) {
        match members::of_pattern(path) {
            // Its first file may be yet to come.
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            found => found?.1,
        }
    } else if real_path_of(path)?.is_dir() {
        members::of_folder(path)?
    } else if path.is_file() {
        vec![Member { name: last_name(path).into(), path: path.to_owned() }]
    } else {
        return Err(io::Error::other("it is neither a file nor a folder"));
    };
    let mut files = Vec::new();
    for Member { name, path } in members {
        let real = real_path_of(&path)?;
        let about = real.metadata()?;
        let parts: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
        files.push(SourceFile {
            name: parts.join("/"),
            address: real.to_string_lossy().into_owned(),
            size: about.len(),
            changed_at: nanoseconds(about.modified()?),
        });
    }
    Ok(files)
}

async fn list_bucket(address: &str, settings: &S3Settings) -> io::Result<Vec<SourceFile>> {
    let source = match S3Source::list(address, settings).await {
        // A prefix exists only once it has an object.
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        listed => listed?,
    };
    let bucket = address.trim_start_matches("s3://").split('/').next().unwrap_or_default();
    let file = |(name, (key, size, changed_at)): (&str, (&str, u64, SystemTime))| SourceFile {
        name: if source.is_one_object() { last_name(Path::new(key)) } else { name.to_owned() },
        address: format!("s3://{bucket}/{key}"),
        size,
        changed_at: nanoseconds(changed_at),
    };
    Ok(source.names().zip(source.details()).map(file).collect())
}

#[async_trait]
impl Sources for FolderSources {
    fn allows(&self, path: &str, roots: &[String]) -> bool {
        if is_address(Path::new(path)) {
            // With no closing slash, an address also stands for every name that starts like it.
            let is_within =
                |root: &String| path.starts_with(&format!("{}/", root.trim_end_matches('/')));
            return !path.split('/').any(|part| part == "..") && roots.iter().any(is_within);
        }
        let path = Path::new(path);
        let is_plain =
            path.is_absolute() && !path.components().any(|part| part == Component::ParentDir);
        is_plain && roots.iter().any(|root| Path::new(root).is_absolute() && path.starts_with(root))
    }

    async fn list(&self, path: &str, roots: Option<&[String]>) -> io::Result<Vec<SourceFile>> {
        let mut files = if is_address(Path::new(path)) {
            list_bucket(path, &self.0).await?
        } else {
            let path = PathBuf::from(path);
            let roots = roots.map(<[String]>::to_vec);
            tokio::task::spawn_blocking(move || list_local(&path, roots)).await??
        };
        files.retain(holds_data);
        Ok(files)
    }

    async fn fetch(&self, file: &SourceFile, to: &Path) -> io::Result<()> {
        if is_address(Path::new(&file.address)) {
            let source = S3Source::list(&file.address, &self.0).await?;
            return source.download(&[to.to_owned()], 1).await;
        }
        tokio::fs::copy(&file.address, to).await.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn nothing_outside_the_roots_is_allowed_or_listed() {
        let sources = FolderSources(S3Settings::default());
        let roots = ["/logs/a".to_owned(), "s3://logs/a".to_owned()];
        for path in ["/logs/a", "/logs/a/*.csv", "s3://logs/a/", "s3://logs/a/eu"] {
            assert!(sources.allows(path, &roots), "{path}");
        }
        for path in [
            "/logs/ab",
            "/logs/a/../b",
            "logs/a",
            "/",
            "s3://logs/a",
            "s3://logs/ab/",
            "s3://logs/a/../b",
        ] {
            assert!(!sources.allows(path, &roots), "{path}");
        }

        let folder = tempfile::tempdir().unwrap();
        let inside = folder.path().join("inside");
        std::fs::create_dir(&inside).unwrap();
        for name in ["inside/day.csv", "inside/day.csv.tmp", "inside/.hidden", "outside.csv"] {
            std::fs::write(folder.path().join(name), "a").unwrap();
        }
        let root = inside.to_string_lossy().into_owned();
        let roots = [root.clone()];
        let listed = sources.list(&root, Some(&roots)).await.unwrap();
        assert_eq!(listed.iter().map(|file| &file.name).collect::<Vec<_>>(), ["day.csv"]);
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(folder.path().join("outside.csv"), inside.join("link.csv"))
                .unwrap();
            assert!(sources.list(&root, Some(&roots)).await.is_err());
        }
    }
}
