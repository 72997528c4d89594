//! Folders, patterns and `s3://` prefixes in place of one file.

use serde_json::Value;

use crate::stand_in::{Asked, StandIn, reply};
use crate::{Workdir, execute};

const OBJECTS: [(&str, &str); 3] = [
    ("text/act1/lines.txt", "Ilse rang the bell."),
    ("text/act2/lines.txt", "Odo hid the bell."),
    ("text/notes.md", "Bren cast the bell."),
];

/// The sources of the passages that mention the bell, in order of name.
fn sources(hits: &Value) -> Vec<&str> {
    let hits = hits["hits"].as_array().unwrap().iter();
    let mut sources: Vec<_> = hits.map(|hit| hit["source"].as_str().unwrap()).collect();
    sources.sort_unstable();
    sources
}

#[test]
fn a_pattern_takes_only_its_files_and_equal_names_are_told_apart() {
    let workdir = Workdir::new();
    for (name, text) in OBJECTS {
        workdir.write(&format!("[old]/{name}"), text);
    }
    let found =
        workdir.run(&["search", "bell", "--json", "--corpus", "[old]/text/**/*.txt"]).json();
    let names = sources(&found);
    assert!(names.len() == 2 && names[0].ends_with("act1/lines.txt"), "{names:?}");
    let [first, second] = ["act1", "act2"].map(|act| format!("[old]/text/{act}/lines.txt"));
    let found =
        workdir.run(&["search", "bell", "--json", "--corpus", &first, "--corpus", &second]).json();
    assert_eq!(sources(&found), ["act1/lines.txt", "act2/lines.txt"]);
    workdir.run(&["run", "Audit", "--matches", "logs/*.csv"]).refused("no file matches it");
}

/// The bucket `studio`, with only the calls that a reader makes.
fn bucket(asked: &Asked) -> axum::response::Response {
    if asked.get("list-type") == "2" {
        let mut listing = String::new();
        for (key, text) in OBJECTS.iter().filter(|(key, _)| key.starts_with(asked.get("prefix"))) {
            let time = "<LastModified>2026-01-01T00:00:00Z</LastModified>";
            listing +=
                &format!("<Contents><Key>{key}</Key><Size>{}</Size>{time}</Contents>", text.len());
        }
        return reply(200, &[], format!("<ListBucketResult>{listing}</ListBucketResult>"));
    }
    let headers = [("etag", "\"1\""), ("last-modified", "Thu, 01 Jan 2026 00:00:00 GMT")];
    match OBJECTS.iter().find(|(key, _)| asked.path == format!("/studio/{key}")) {
        Some((_, text)) => reply(200, &headers, text),
        None => reply(404, &[], ""),
    }
}

#[test]
fn the_client_reads_an_s3_object_or_prefix_with_its_own_key() {
    let workdir = Workdir::new();
    let s3 = StandIn::start(bucket);
    let search = |address: &str| {
        let mut command = workdir.command(&["search", "bell", "--json", "--corpus", address]);
        command.env("AWS_ENDPOINT_URL", &s3.url).env("NO_PROXY", "127.0.0.1");
        command.env("AWS_ACCESS_KEY_ID", "own-key").env("AWS_SECRET_ACCESS_KEY", "secret");
        execute(command, "")
    };
    for (key, files) in [("text/", 3), ("text", 3), ("text/act", 2), ("text/notes.md", 1)] {
        assert_eq!(sources(&search(&format!("s3://studio/{key}")).json()).len(), files, "{key}");
    }
    search("s3://studio/absent/").refused("no object has that prefix");
    for asked in s3.asked("/") {
        assert!(asked.headers["authorization"].to_str().unwrap().contains("own-key"));
    }
}
