//! Alerts, marks and flags, and the pages that show them.

use serde_json::{Value, json};

use super::each;
use crate::Workdir;

#[test]
fn a_real_rise_is_raised_once_and_ends_when_it_recovers() {
    let workdir = Workdir::new();
    let calm = workdir.season(21, &[]);
    let broken = workdir.season(21, &["--pairing-noise", "400"]);
    for name in ["arena", "steady"] {
        workdir.write_days(name, &calm[..14]);
        workdir.titles(&["add", name, "--matches", name, "--limit", "lopsided_share=0.9"]);
        assert_eq!(workdir.check(name)["alerts"], json!([]));
    }
    workdir.titles(&["mark", "arena", "2025-01-15", "Patch <1.4>"]);
    workdir.write_days("arena", &broken[14..16]);
    let check = workdir.check("arena");
    let alerts = check["alerts"].as_array().unwrap();
    let alert = alerts.iter().find(|alert| alert["metric"] == "lopsided_share").unwrap();
    assert_eq!((&alert["since"], &alert["run_id"]), (&json!("2025-01-15"), &check["run_id"]));
    let answer = workdir.title("arena")["answer"].to_string();
    assert!(
        answer.starts_with("\"Lopsided matches rose") && answer.contains("2025-01-15"),
        "{answer}"
    );
    workdir.write_days("arena", &broken[16..17]);
    assert_eq!(workdir.check("arena")["alerts"], json!([]));

    let mark = &workdir.title("arena")["marks"][0];
    assert!(
        mark["comparison"]["metrics"]["lopsided_share"]["difference"]["low"].as_f64() > Some(0.0)
    );
    let list = workdir.titles(&["list", "--out", "pages", "--language", "vi"]);
    assert!(list.starts_with("arena") && list.contains("ALERT"), "{list}");
    let portfolio = workdir.read("pages/index.html");
    assert!(
        portfolio.contains(r#"lang="vi""#) && portfolio.matches("class=\"sparkline").count() == 2
    );
    workdir.titles(&["show", "arena", "--out", "page"]);
    assert!(workdir.read("page/index.html").contains("Patch &lt;1.4&gt;"));

    workdir.write_days("arena", &calm[17..]);
    workdir.check("arena");
    let title = workdir.title("arena");
    assert_eq!(title["alerts"], json!([]));
    assert_eq!(each(&title["past_alerts"], "id").len(), alerts.len());
}

#[test]
fn a_decision_on_a_flag_is_remembered_and_later_runs_show_what_is_new() {
    let workdir = Workdir::new();
    let days = workdir.season(30, &["--newcomers", "40", "--smurfs", "8"]);
    workdir.write_days("logs", &days[..20]);
    workdir.titles(&["add", "arena", "--matches", "logs"]);
    workdir.check("arena");
    let first = workdir.title("arena")["flags"].clone();
    let earlier = each(&first, "account");
    assert!(!earlier.is_empty() && each(&first, "new").iter().all(|new| new == true));
    workdir.titles(&["flag", "arena", earlier[0].as_str().unwrap(), "cleared"]);
    workdir.run(&["titles", "flag", "arena", "nobody", "cleared"]).refused("nobody");

    workdir.write_days("logs", &days[20..]);
    workdir.check("arena");
    let title = workdir.title("arena");
    let flags = title["flags"].as_array().unwrap();
    let is_cleared = |flag: &Value| flag["account"] == earlier[0];
    assert!(flags.len() > earlier.len() && flags.iter().any(is_cleared));
    for flag in flags {
        assert_eq!(flag["new"], !earlier.contains(&flag["account"]));
        assert_eq!(flag["decision"], if is_cleared(flag) { "cleared" } else { "open" });
    }
}
