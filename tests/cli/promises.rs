//! What each release stored and named still works. A fixture is never changed; a new format gets a new folder.

use std::path::PathBuf;

use questline::core::event::Event;
use questline::core::message::{DoneMessage, StepMessage, decode};
use questline_servers::{Service, eventually, in_repository};
use serde_json::Value;

use crate::Workdir;

#[path = "../fixtures/format-1/program.rs"]
mod first_program;

fn fixture(name: &str) -> PathBuf {
    in_repository("tests/fixtures/format-1").join(name)
}

fn workdir_with_fixtures() -> Workdir {
    let workdir = Workdir::new();
    for file in walkdir::WalkDir::new(fixture(""))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        workdir.write(
            file.path().strip_prefix(fixture("")).unwrap().to_str().unwrap(),
            std::fs::read(file.path()).unwrap(),
        );
    }
    workdir
}

#[tokio::test]
async fn stored_runs_open_and_an_unfinished_one_goes_on() {
    let workdir = workdir_with_fixtures();
    let serve = Service::start(workdir.command(&["serve"])).await;
    let all_finished = async || {
        Some(serve.http.get("/v1/runs").await)
            .filter(|runs| runs.as_array().unwrap().iter().all(|run| run["status"] == "finished"))
    };
    let runs = eventually("the runs finish", all_finished).await;
    assert_eq!(runs.as_array().unwrap().len(), 2);
    for id in runs.as_array().unwrap().iter().map(|run| run["run_id"].as_str().unwrap()) {
        let report: questline::Report = serde_json::from_value(
            serve.http.get(&format!("/v1/runs/{id}/files/report.json")).await,
        )
        .unwrap();
        let events: Vec<Event> =
            serde_json::from_value(serve.http.get(&format!("/v1/runs/{id}/events")).await).unwrap();
        assert!(report.ok && report.steps.len() == 6 && events.len() > 12);
    }
}

#[test]
fn stored_knowledge_batches_and_messages_open() {
    let workdir = workdir_with_fixtures();
    let listed = workdir.run(&["kb", "list", "--json"]).ok();
    let entry: Value = serde_json::from_str(&workdir.read("entry.json")).unwrap();
    let stored: Value = serde_json::from_str(listed.lines().last().unwrap()).unwrap();
    assert!(
        entry.as_object().unwrap().iter().all(|(field, value)| stored[field] == *value),
        "{stored}"
    );
    workdir.write("jobs.jsonl", r#"{"id":"a","query":"Review our queue"}"#);
    workdir.run(&["batch", "jobs.jsonl", "--out", "out", "--since", "."]).ok();
    assert!(workdir.read("out/summary.csv").contains("changed,Inconclusive"));
    assert_eq!(decode::<StepMessage>(workdir.read("step.json").as_bytes()).unwrap().needs, [0, 1]);
    decode::<DoneMessage>(workdir.read("done.json").as_bytes()).unwrap();
}

/// Each line is a command or a schema file, a colon, and words that must still be in its help or its text.
#[test]
fn public_names_are_still_there() {
    let workdir = Workdir::new();
    for (place, names) in std::fs::read_to_string(fixture("names.txt"))
        .unwrap()
        .lines()
        .filter_map(|line| line.split_once(": "))
    {
        let text = match place.strip_prefix("questline") {
            Some(command) => {
                workdir.run(&command.split_whitespace().chain(["--help"]).collect::<Vec<_>>()).ok()
            }
            None => std::fs::read_to_string(in_repository(place)).unwrap(),
        };
        let words: Vec<_> = text.split([' ', '\n', '"', ',', ':']).collect();
        names.split(' ').for_each(|name| assert!(words.contains(&name), "{place} has lost {name}"));
    }
}

#[tokio::test]
async fn a_program_written_against_the_library_still_works() {
    first_program::main(&in_repository("examples"), &Workdir::new().path("")).await.unwrap();
}

/// Whether a value has all that an earlier one had. It may have gained fields.
fn holds(value: &Value, earlier: &Value) -> bool {
    match (value, earlier) {
        (_, Value::Object(fields)) => fields.iter().all(|(key, field)| holds(&value[key], field)),
        (Value::Array(items), Value::Array(earlier)) => {
            items.len() == earlier.len() && items.iter().zip(earlier).all(|(a, b)| holds(a, b))
        }
        _ => value == earlier,
    }
}

#[test]
fn a_stored_title_and_its_backup_open_whole_and_go_on() {
    let from_folder = workdir_with_fixtures();
    std::fs::remove_dir_all(from_folder.path("data")).unwrap();
    std::fs::rename(from_folder.path("titles/data"), from_folder.path("data")).unwrap();
    let from_backup = Workdir::new();
    from_backup.run(&["restore", fixture("titles/backup.tar").to_str().unwrap()]).ok();
    let shown: Value = serde_json::from_str(&from_folder.read("titles/shown.json")).unwrap();
    for workdir in [from_folder, from_backup] {
        assert!(holds(&workdir.title("arena"), &shown), "{}", workdir.title("arena"));
        let next_day = fixture("titles/2025-01-04.csv");
        workdir.run(&["titles", "push", "arena", next_day.to_str().unwrap()]).ok();
        workdir.run(&["titles", "run", "arena"]).ok();
        let title = workdir.title("arena");
        assert_eq!(title["history"].as_array().unwrap().len(), 4);
        assert!(title["flags"].to_string().contains("confirmed"));
    }
}

#[tokio::test]
async fn a_backup_of_an_unfinished_run_goes_on_with_its_own_knowledge() {
    let workdir = Workdir::new();
    workdir.run(&["restore", fixture("unfinished-run.tar").to_str().unwrap()]).ok();
    let serve = Service::start(workdir.command(&["serve"])).await;
    let run = "/v1/runs/c67eb96b038d04c23bb23fa99fe09f39";
    assert_eq!(serve.http.get(&format!("{run}?wait=60")).await["status"], "finished");
    let report = serve.http.get(&format!("{run}/files/report.json")).await;
    assert_eq!(report["knowledge_version"], "f4b01cc8d53af904-657b09180a637b70");
    assert_eq!(serve.metric("questline_step_retries_total").await, 0.0);
    assert!(workdir.run(&["kb", "list"]).ok().contains("Added after the run"));
}
