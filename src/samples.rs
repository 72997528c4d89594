//! The example data, as an empty console offers it.

use std::path::Path;

use bytes::Bytes;
use questline_api::SampleView;
use questline_router::Sample;

use crate::embedded;

/// A report on the example data: its files are by role and path.
pub(crate) struct Example {
    pub id: &'static str,
    pub title: &'static str,
    pub pack: &'static str,
    pub query: &'static str,
    pub files: &'static [(&'static str, &'static str)],
}

pub(crate) const EXAMPLES: [Example; 2] = [
    Example {
        id: "dossier",
        title: "The bundled mystery",
        pack: "lore",
        query: "Who put out the lamp?",
        files: &[
            ("canon", "mystery/canon"),
            ("datamined", "mystery/datamined"),
            ("community", "mystery/community"),
        ],
    },
    Example {
        id: "audit",
        title: "Simulated ladder",
        pack: "matchmaking",
        query: "Is our matchmaking fair?",
        files: &[("matches", "ladder.csv")],
    },
];

pub(crate) fn all() -> Vec<Sample> {
    let embedded = embedded::examples();
    let sample = |example: &Example| {
        let mut files = Vec::new();
        for &(role, place) in example.files {
            for &(path, content) in
                embedded.iter().filter(|(path, _)| path.starts_with(Path::new(place)))
            {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                files.push((role.to_owned(), name, Bytes::from_static(content)));
            }
        }
        let [id, title, pack, query] =
            [example.id, example.title, example.pack, example.query].map(str::to_owned);
        Sample { view: SampleView { id, title, pack, query }, files }
    };
    EXAMPLES.iter().map(sample).collect()
}
