use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::layers::{Loaded, leaves, load, variable_name};
use crate::Error;
use crate::embedded::DEFAULT_SETTINGS;

fn loaded(yaml: &str, variables: &[(&str, &str)]) -> Result<Loaded, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, yaml).unwrap();
    let variables: BTreeMap<_, _> =
        variables.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    load(Some(file.path()), &variables)
}

#[test]
fn variables_beat_their_alias_which_beats_the_file() {
    let yaml =
        "router: {max_attempts: 4, batch_window: 5, max_active_runs: 6}\nworker:\ntoken: 1234";
    let variables = [
        ("MSO_ROUTER_MAX_ATTEMPTS", "7"),
        ("QUESTLINE_ROUTER_MAX_ATTEMPTS", "8"),
        ("MSO_ROUTER_BATCH_WINDOW", "9"),
        ("QUESTLINE_ROUTER_MAX_ACTIVE_RUNS", ""),
        ("QUESTLINE_FEATURES_CACHE", "Off"),
        ("QUESTLINE_PACKS_MATCHMAKING_WAIT_TARGET_SECONDS", "90"),
        ("QUESTLINE_NATS_ULR", "x"),
    ];
    let Loaded { settings, unknown_variables } = loaded(yaml, &variables).unwrap();
    let router = &settings.router;
    assert_eq!((router.max_attempts, router.batch_window, router.max_active_runs), (8, 9, 6));
    assert_eq!(settings.tokens(), ["1234"]);
    assert!(!settings.features.cache);
    assert_eq!(settings.packs["matchmaking"]["wait_target_seconds"], 90);
    assert_eq!(unknown_variables.0, ["QUESTLINE_NATS_ULR"]);
}

#[test]
fn a_mistake_is_named_and_no_secret_is_shown() {
    let refusal = |yaml, variables: &[_]| loaded(yaml, variables).err().unwrap().to_string();
    assert!(
        refusal("", &[("QUESTLINE_WORKER_SLOTS", "many")]).starts_with("QUESTLINE_WORKER_SLOTS: ")
    );
    assert!(refusal("router: {max_atempts: 1}", &[]).contains("router.max_atempts"));
    assert!(refusal("router: {batch_window: 0}", &[]).contains("1 or more"));
    for misplaced in ["redis: redis://:hunter2@host", "nats: {replicas: hunter2}"] {
        let said = refusal(misplaced, &[]);
        assert!(said.contains("text, expected") && !said.contains("hunter2"), "{said}");
    }
    assert!(!refusal("", &[("QUESTLINE_NATS_REPLICAS", "hunter2")]).contains("hunter2"));
    assert!(refusal("- a", &[]).contains("YAML map"));
    assert!(!refusal("token: hunter2\n  bad: [", &[]).contains("hunter2"));
}

#[test]
fn the_shipped_files_list_every_setting_at_its_default() {
    let written: Value = serde_saphyr::from_str(DEFAULT_SETTINGS).unwrap();
    let example = include_str!("../../config/.env.example");
    for (path, _) in leaves() {
        assert!(written.pointer(&format!("/{}", path.join("/"))).is_some(), "{path:?}");
        assert!(example.contains(&format!("QUESTLINE_{}=", variable_name(&path))), "{path:?}");
    }
    let mut settings = loaded(DEFAULT_SETTINGS, &[]).unwrap().settings;
    settings.packs.clear();
    assert_eq!(json!(settings), json!(crate::Settings::default()));
    let pairs = example.lines().filter_map(|line| line.trim_start_matches("# ").split_once('='));
    let Loaded { mut settings, unknown_variables } =
        loaded("", &pairs.collect::<Vec<_>>()).unwrap();
    settings.packs.clear();
    assert_eq!((json!(settings), unknown_variables.0), (json!(crate::Settings::default()), vec![]));
}
