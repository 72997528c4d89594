//! `questline run` on the matchmaking pack.

use serde_json::{Value, json};

use crate::{Workdir, execute, output};

fn sections(report: &Value) -> Vec<&str> {
    output(report, "sub-quality-review")["sections"]
        .as_array()
        .unwrap()
        .iter()
        .map(|id| id.as_str().unwrap())
        .collect()
}

#[test]
fn an_audit_writes_the_promised_files() {
    let workdir = Workdir::new();
    let report = workdir.report(&["Is it fair?", "--matches", "ladder.csv", "--out", "out"]);
    assert_eq!(serde_json::from_str::<Value>(&workdir.read("out/report.json")).unwrap(), report);
    assert_eq!(
        (&report["verdict"], &report["degradation"]["level"]),
        (&json!("Low Match Quality"), &json!(0))
    );
    let predictions = workdir.read("out/predictions.csv");
    let matches = report["data"]["matches"].as_u64().unwrap() as usize;
    assert!(predictions.starts_with("match_id,team,win_probability,held_out\n"));
    assert_eq!(
        (predictions.lines().count() - 1, predictions.matches(",true").count()),
        (2 * matches, 2 * matches / 5)
    );
    assert_eq!(
        json!(workdir.read("out/ratings.csv").lines().count() - 1),
        report["data"]["players"]
    );
    assert!(workdir.read("out/flagged.csv").starts_with("player,probability,"));
    assert!(!workdir.read("out/report.md").contains("LIMITATION"));

    let lenient = ["Is it fair?", "--matches", "ladder.csv", "--set", "max_lopsided_share=0.7"];
    assert_eq!(workdir.report(&lenient)["verdict"], "Optimal Matchmaking");
    assert_eq!(
        workdir.report(&[&lenient[..], &["--set", "wait_target_seconds=20"]].concat())["verdict"],
        "Conditional (queue-time)"
    );
}

#[test]
fn every_report_passes_every_gate_with_no_fix() {
    let workdir = Workdir::new();
    workdir.write("tiny.csv", "winner,loser,note\nx,y,a\nx,x,b\n");
    let teams = "simulate --out teams.csv --columns all --matches 1500 --players 150 --team-size 3 --party-share 0.4 --party-bonus 90 \
                 --regions 3 --modes 2 --draw-share 0.1 --win-trading-pairs 2 --derankers 2 --newcomers 60 --smurfs 6 --smurf-gap 1500";
    workdir.run(&teams.split_whitespace().collect::<Vec<_>>()).ok();
    let stated = [
        "--input",
        "skill_spread=300",
        "--input",
        "latency_ms=150",
        "--input",
        "wait_seconds=200",
        "--input",
        "players_per_minute=9",
    ];
    for input in [
        &["--matches", "ladder.csv"][..],
        &["--matches", "teams.csv"],
        &["--matches", "tiny.csv"],
        &stated,
        &[],
    ] {
        for question in [
            "Explain the audit",
            "Compare the systems",
            "Có rủi ro gì không?",
            "so sanh cac he thong",
            "Giải thích kết luận",
        ] {
            let report = workdir.report(&[&[question], input].concat());
            let gates = report["gates"].as_array().unwrap();
            assert_eq!(report["language"] == "en", question.contains("the"));
            assert!(
                gates.len() == 10
                    && gates.iter().all(|gate| gate["passed"] == true && gate["fixes"] == 0),
                "{question} {input:?} {gates:?}"
            );
        }
    }
}

#[test]
fn the_intent_and_the_analysis_type_shape_the_report() {
    let workdir = Workdir::new();
    for (question, intent, leading) in [
        ("Audit the ladder", "standard", ["actions", "quality"]),
        ("Any smurfs?", "standard", ["actions", "abuse"]),
        ("Hàng chờ có ổn không?", "standard", ["actions", "queue"]),
        ("Compare Elo with Glicko", "compare", ["comparison", "actions"]),
        ("What are the risks?", "risk", ["risks", "scenarios"]),
        ("Explain the verdict", "explain", ["working", "actions"]),
    ] {
        let report = workdir.report(&[question, "--matches", "ladder.csv"]);
        assert_eq!(
            (report["decision"]["intent"].as_str().unwrap(), &sections(&report)[3..5]),
            (intent, &leading[..])
        );
    }
    let level = |question| {
        workdir.report(&[question, "--matches", "ladder.csv"])["degradation"]["level"].clone()
    };
    assert_eq!([level("Audit it offline"), level("Audit it on local knowledge only")], [0, 2]);
}

#[test]
fn with_no_log_there_is_a_cited_review_that_measures_nothing() {
    let text = Workdir::new()
        .run(&[
            "run",
            "Review our queue",
            "--input",
            "players_per_minute=30",
            "--input",
            "wait_seconds=90",
        ])
        .ok();
    for expected in [
        "LIMITATION (level 3",
        "**Inconclusive**",
        "DATA UNAVAILABLE",
        "(not measured)",
        "about 45.0 players",
        "Tier 1",
    ] {
        assert!(text.contains(expected), "{expected}\n{text}");
    }
}

#[test]
fn a_spent_budget_shortens_the_report_and_alters_no_figure() {
    let workdir = Workdir::new();
    let arguments = ["run", "Audit", "--matches", "ladder.csv", "--json", "--out", "out"];
    let full = workdir.run(&arguments).json();
    let full_text = workdir.read("out/report.md");
    let mut command = workdir.command(&arguments);
    command.env("MSO_BUDGET_MAX_TOKENS", "5000").env("MSO_FEATURES_CACHE", "false");
    let short = execute(command, "").json();
    assert_eq!(short["context_mode"], "summary_only");
    assert_eq!(output(&short, "sub-core-analysis"), output(&full, "sub-core-analysis"));
    assert!(workdir.read("out/report.md").len() < full_text.len());
}

#[test]
fn when_core_analysis_fails_there_is_no_verdict() {
    let workdir = Workdir::new();
    let mut command = workdir.command(&["run", "Audit", "--matches", "ladder.csv", "--json"]);
    // The step's large tables cannot be stored under a file.
    command.env("QUESTLINE_DATA_DIR", workdir.path("ladder.csv"));
    command.env("QUESTLINE_WORKER_LEASE_SECONDS", "2").env("QUESTLINE_ROUTER_MAX_ATTEMPTS", "1");
    let outcome = execute(command, "");
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(
        json!([outcome.code, report["ok"], report["verdict"], report["degradation"]["level"]]),
        json!([1, false, "Inconclusive", 4])
    );
    assert!(report["gates"].as_array().unwrap().iter().all(|gate| gate["passed"] == true));
}

#[test]
fn bad_input_exits_2_with_the_file_the_row_and_the_cause() {
    let workdir = Workdir::new();
    workdir.write(
        "logs/bad.csv",
        "match_id,played_at,team,player,rank\n1,2025-01-01,a,x,1\n1,never,b,y,2\n",
    );
    workdir.write("empty.csv", "");
    let refusal = workdir.run(&["run", "Audit", "--matches", "logs/bad.csv"]);
    assert!(
        refusal.stderr.contains("never") && refusal.stderr.contains(" 3"),
        "{}",
        refusal.stderr
    );
    refusal.refused("logs/bad.csv");
    workdir.run(&["run", "Audit", "--matches", "empty.csv"]).refused("empty.csv");
    workdir.run(&["run", "Audit", "--matches", "absent.csv"]).refused("absent.csv");
    workdir.run(&["run", "Audit", "--matches", "logs"]).refused("logs/bad.csv");
    workdir
        .run(&["run", "Audit", "--matches", "ladder.csv", "--map", "player=nobody"])
        .refused("nobody");
    workdir.run(&["run", "Audit", "--set", "lopsided=1"]).refused("lopsided");
    workdir.run(&["run", "Audit", "--pack", "chess"]).refused("matchmaking");
    workdir.run(&["run", " "]).refused("empty");
}

#[test]
fn thin_or_skewed_data_never_reads_as_optimal() {
    let workdir = Workdir::new();
    let audit = |more: &[&str]| {
        workdir.report(&[&["Audit", "--set", "max_lopsided_share=0.7"], more].concat())
    };
    let tickets = (0..200).map(|ticket| {
        format!(
            "{ticket},{},20,{}\n",
            1_750_000_000 + ticket,
            if ticket % 4 == 0 { "matched" } else { "abandoned" }
        )
    });
    workdir.write(
        "tickets.csv",
        format!("ticket_id,enqueued_at,wait_seconds,outcome\n{}", tickets.collect::<String>()),
    );
    let abandoned = audit(&["--matches", "ladder.csv", "--tickets", "tickets.csv"]);
    assert_eq!(output(&abandoned, "sub-core-analysis")["decision"]["reason"], "many_abandon");
    assert!(abandoned["gates"].as_array().unwrap().iter().all(|gate| gate["fixes"] == 0));
    workdir
        .write("few.csv", "ticket_id,enqueued_at,wait_seconds\n1,1750000000,9\n2,1750000009,20\n");
    let few = audit(&["--tickets", "few.csv"]);
    assert_eq!(output(&few, "sub-core-analysis")["decision"]["wait_p90_seconds"], Value::Null);
    workdir.write("holes.csv", "match_id,team,player,rank\n1,a,x,1\n1,b,y,2\n2,a,x,\n2,b,y,\n");
    assert!(
        audit(&["--matches", "holes.csv"])["degradation"].to_string().contains("2 of the 4 rows")
    );
}

#[test]
fn clan_tags_stay_in_names_and_a_rank_of_0_or_1_is_asked_about() {
    let workdir = Workdir::new();
    let row = |seat: usize| {
        format!(
            "{},t{},{} | p{},{}\n",
            seat / 2,
            seat % 2,
            ["TSM", "G2"][seat % 7 / 4],
            seat % 7,
            seat % 2
        )
    };
    workdir.write(
        "clans.csv",
        format!("match_id,team,player,rank\n{}", (0..60).map(row).collect::<String>()),
    );
    workdir.run(&["run", "Audit", "--matches", "clans.csv"]).refused("--map won=rank");
    let data = &workdir.report(&["Audit", "--matches", "clans.csv", "--map", "won=rank"])["data"];
    assert_eq!(json!([data["matches"], data["players"]]), json!([30, 7]));
}
