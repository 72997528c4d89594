//! Watched titles.

mod alerts;
mod cluster;
mod definitions;
mod files;

use questline_servers::daily_files;
use serde_json::Value;

use crate::Workdir;

/// A file's name and its content.
pub(crate) type DailyFile = (String, String);

impl Workdir {
    /// Simulated duels, 120 a day from 2025-01-01 on.
    pub(crate) fn season(&self, days: usize, flags: &[&str]) -> Vec<DailyFile> {
        let [days, matches] = [days, 120 * days].map(|number| number.to_string());
        let size = ["simulate", "--days", &days, "--matches", &matches, "--players", "200"];
        self.run(&[&size, flags, &["--out", "season.csv"]].concat()).ok();
        daily_files(&self.read("season.csv"))
    }

    pub(crate) fn write_days(&self, folder: &str, days: &[DailyFile]) {
        for (name, content) in days {
            self.write(&format!("{folder}/{name}"), content);
        }
    }

    fn titles(&self, arguments: &[&str]) -> String {
        self.run(&[&["titles"], arguments].concat()).ok()
    }

    fn check(&self, title: &str) -> Value {
        self.run(&["titles", "run", title, "--json"]).json()
    }

    pub(crate) fn title(&self, name: &str) -> Value {
        self.run(&["titles", "show", name, "--json"]).json()
    }
}

/// One field of each item of a list.
fn each(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// The duels in a file of [`Workdir::season`].
fn duels((_, content): &DailyFile) -> usize {
    (content.lines().count() - 1) / 2
}

/// The count of matches on each day of a title's history.
fn matches_by_day(title: &Value) -> Vec<usize> {
    each(&title["history"], "matches")
        .iter()
        .map(|count| count.as_f64().unwrap() as usize)
        .collect()
}
