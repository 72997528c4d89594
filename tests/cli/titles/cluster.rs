//! Titles on NATS and Redis, with several routers.

use questline_servers::{Cluster, eventually};
use serde_json::{Value, json};

use super::{duels, each, matches_by_day};
use crate::stand_in::{StandIn, reply};
use crate::{QUESTLINE, Workdir, execute};

#[tokio::test]
async fn two_routers_run_a_schedule_once_and_tell_of_stopped_data_once() {
    let workdir = Workdir::new();
    let days = workdir.season(4, &[]);
    workdir.write_days("logs", &days[..3]);
    let logs = workdir.path("logs").display().to_string();
    let chat = StandIn::start(|asked| reply(if asked.earlier == 0 { 503 } else { 204 }, &[], ""));
    let webhook = format!("{}/hook", chat.url);
    let settings = [
        ("TITLES_SOURCES", logs.as_str()),
        ("TITLES_WEBHOOK", &webhook),
        ("TITLES_PUBLIC_URL", "https://questline.example"),
    ];
    let mut cluster = Cluster::start(QUESTLINE, 1, &settings).await;
    cluster.grow(1, 0).await;
    let api = cluster.api();
    let spec = json!({"sources": [{"role": "matches", "path": logs}], "schedule": "*/2 * * * * *"});
    assert_eq!(api.post("/v1/titles/arena", &spec).await.0, 200);

    let sent = async |count| Some(chat.asked("/hook")).filter(|asked| asked.len() >= count);
    let attempts = eventually("the alert is sent again", async || sent(2).await).await;
    let message: Value = serde_json::from_slice(&attempts[1].body).unwrap();
    assert_eq!(attempts[0].body, attempts[1].body);
    for text in [&message["text"], &message["content"]].map(|text| text.as_str().unwrap()) {
        assert!(
            text.starts_with("arena: Data has stopped") && text.contains("2025-01-03"),
            "{text}"
        );
        assert!(text.contains("https://questline.example/#/titles/arena/reports/"), "{text}");
    }
    let alert = &api.get("/v1/titles/arena").await["alerts"][0];
    assert_eq!(api.text(alert["report"].as_str().unwrap()).await.0, 200);
    assert_eq!(cluster.routers[1].metric(r#"questline_title_alerts{metric="data"}"#).await, 1.0);
    assert_eq!(api.get("/v1/runs").await.as_array().unwrap().len(), 1);

    // It must not be seen half written.
    workdir.write("next.csv", &days[3].1);
    std::fs::rename(workdir.path("next.csv"), workdir.path("logs/next.csv")).unwrap();
    let all = eventually("the alert's end is sent", async || sent(3).await).await;
    assert!(String::from_utf8_lossy(&all[2].body).contains("This alert has ended"));
    let title = api.get("/v1/titles/arena").await;
    assert_eq!(matches_by_day(&title), days.iter().map(duels).collect::<Vec<_>>());
    assert_eq!(api.get("/v1/runs").await.as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn a_router_opens_only_the_folders_that_its_settings_allow() {
    let workdir = Workdir::new();
    let days = workdir.season(2, &[]);
    workdir.write_days("private", &days);
    workdir.write("open/README", "");
    std::os::unix::fs::symlink(workdir.path("private"), workdir.path("open/link")).unwrap();
    let path = |name| workdir.path(name).display().to_string();
    let cluster = Cluster::start(QUESTLINE, 1, &[("TITLES_SOURCES", &path("open"))]).await;
    for name in ["private", "open/../private", "open/link", "opening"] {
        let spec = json!({"sources": [{"role": "matches", "path": path(name)}]});
        let (status, _) = cluster.api().post("/v1/titles/arena", &spec).await;
        assert!((400..500).contains(&status), "{name}: {status}");
    }

    // The command line pushes what the router may not read.
    let titles =
        |arguments: &[&str]| execute(cluster.client(&[&["titles"], arguments].concat()), "");
    titles(&["add", "arena", "--matches", &path("private")]).ok();
    titles(&["run", "arena"]).ok();
    let title = titles(&["show", "arena", "--json"]).json();
    assert_eq!(each(&title["files"], "pushed"), [true, true]);
    assert_eq!(matches_by_day(&title), days.iter().map(duels).collect::<Vec<_>>());

    titles(&["remove", "arena"]).ok();
    assert_eq!(cluster.api().get("/v1/runs").await, json!([]));
    assert_eq!(cluster.api().get("/v1/titles").await["total"], 0);
}
