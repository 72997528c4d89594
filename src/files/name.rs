//! The parts of a file's name.

use std::path::Path;

use questline_core::intake::FileRole;

use super::local::last_name;

const COMPRESSED_ENDINGS: [&str; 3] = ["gz", "zst", "bz2"];

/// For `EU.csv.gz`, the stem is `EU` and the ending is `csv`.
pub(crate) struct FileName {
    pub(crate) whole: String,
    pub(crate) stem: String,
    /// In lower case.
    ending: String,
}

impl FileName {
    pub(crate) fn of(path: &Path) -> Self {
        let split = |name: &str| {
            let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
            (stem.to_owned(), ending.to_lowercase())
        };
        let whole = last_name(path);
        let (mut stem, mut ending) = split(&whole);
        if COMPRESSED_ENDINGS.contains(&ending.as_str()) {
            (stem, ending) = split(&stem);
        }
        Self { whole, stem, ending }
    }

    /// Whether it ends as the role's files usually do.
    pub(crate) fn suits(&self, role: &FileRole) -> bool {
        role.endings.iter().any(|ending| *ending == self.ending)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ending_is_read_through_case_and_compression() {
        let role = FileRole::new("log", "").endings(&["csv", "jsonl"]);
        for name in ["a.csv", "A.CSV", "a.jsonl.gz", "a.b.csv.zst"] {
            assert!(FileName::of(Path::new(name)).suits(&role), "{name}");
        }
        for name in ["LICENSE", "a.md", "a.gz", "csv", "csv.gz"] {
            assert!(!FileName::of(Path::new(name)).suits(&role), "{name}");
        }
    }
}
