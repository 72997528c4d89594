//! The optional language model.

use axum::response::Response;
use questline_servers::{Cluster, Service};
use serde_json::{Value, json};

use crate::stand_in::{StandIn, reply};
use crate::{QUESTLINE, Workdir, execute, output};

const SOUND: &str = "The verdict is Low Match Quality, so pair closer in skill first.";

fn completion(text: impl ToString) -> Response {
    reply(
        200,
        &[],
        json!({"choices": [{"message": {"content": text.to_string()}}], "usage": {"prompt_tokens": 1000, "completion_tokens": 100}}),
    )
}

/// `settings` go over those for a server at `url` that does not plan.
fn workdir_with(url: &str, settings: Value) -> Workdir {
    let mut llm = json!({"enabled": true, "base_url": url, "model": "m", "plan": false, "input_price": 1, "output_price": 10});
    llm.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    let workdir = Workdir::new();
    workdir.write("questline.yaml", json!({"llm": llm}).to_string());
    workdir
}

fn audit(workdir: &Workdir) -> Value {
    let report = workdir.report(&["Audit", "--matches", "ladder.csv", "--out", "out"]);
    assert!(
        report["verdict"] == "Low Match Quality"
            && report["gates"].as_array().unwrap().iter().all(|gate| gate["passed"] == true)
    );
    report
}

#[test]
fn a_model_plans_and_words_after_a_429_and_sees_no_player() {
    let model = StandIn::start(|asked| match asked.earlier {
        0 => reply(429, &[("retry-after", "0")], ""),
        1 => completion(json!({"pack": "matchmaking", "intent": "risk", "analysis_type": "queue"})),
        _ => completion(format!("```json\n{}\n```", json!({"summary": SOUND}))),
    });
    let workdir = workdir_with(&model.url, json!({"plan": true}));
    let report = audit(&workdir);
    assert_eq!(
        json!([
            report["decision"]["intent"],
            report["degradation"]["level"],
            report["llm"]["calls"],
            report["llm"]["cost_usd"]
        ]),
        json!(["risk", 0, 3, 0.004])
    );
    assert!(workdir.read("out/report.md").contains(SOUND));
    let sent: String = model
        .asked("/v1/chat/completions")
        .iter()
        .map(|asked| String::from_utf8_lossy(&asked.body).into_owned())
        .collect();
    let words: Vec<_> = sent.split(|letter: char| !letter.is_alphanumeric()).collect();
    let ratings = workdir.read("out/ratings.csv");
    assert!(
        sent.contains("Summarise")
            && ratings.lines().skip(1).all(|row| !words.contains(&row.split(',').next().unwrap()))
    );
}

#[test]
fn anthropics_format_is_spoken() {
    let model = StandIn::start(|_| {
        reply(
            200,
            &[],
            json!({"content": [{"text": json!({"summary": SOUND}).to_string()}], "usage": {"input_tokens": 7, "output_tokens": 3}}),
        )
    });
    let report = audit(&workdir_with(&model.url, json!({"provider": "anthropic", "api_key": "k"})));
    assert!(
        output(&report, "sub-advisor")["model_summary"] == SOUND
            && report["llm"]["input_tokens"] == 7
    );
    assert_eq!(model.asked("/v1/messages")[0].headers["x-api-key"], "k");
}

#[test]
fn a_poor_answer_is_refused_and_never_shown() {
    let says = |summary: &str| json!({"summary": summary}).to_string();
    for (answer, settings, cause) in [
        (says("Zebra: a full 61.73% of matches are lopsided."), json!({}), "no step computed"),
        (
            says("Zebra: players call it \"a coin flip\" all the time."),
            json!({}),
            "no source holds",
        ),
        (says("Zebra: on the whole the matchmaking is optimal."), json!({}), "another verdict"),
        (json!({"zebra": 1}).to_string(), json!({}), "schema"),
        (r#"{"summary": "Zebra: the ver"#.to_owned(), json!({"max_retries": 1}), "cut off"),
        ("slow zebra".to_owned(), json!({"timeout_seconds": 0.2, "max_retries": 0}), "in time"),
        (
            says("Zebra would be a sound answer, were it asked."),
            json!({"run_tokens": 10}),
            "budget",
        ),
    ] {
        let model = StandIn::start(move |_| {
            std::thread::sleep(std::time::Duration::from_secs(answer.starts_with("slow").into()));
            completion(&answer)
        });
        let report = audit(&workdir_with(&model.url, settings));
        assert!(
            report["degradation"]["limitations"][0].as_str().unwrap().contains(cause),
            "{}",
            report["degradation"]
        );
        assert!(!report.to_string().to_lowercase().contains("zebra"));
    }
}

/// The limitations of a short dossier, for which the model is asked once.
fn limitations(workdir: &Workdir) -> String {
    workdir.write("tale.txt", "At dusk the keeper rowed away from the rock.");
    workdir.report(&["Where did the keeper go?", "--corpus", "tale.txt"])["degradation"].to_string()
}

#[test]
fn an_ending_that_would_recur_is_named_and_not_paid_for_twice() {
    let choice = |message: Value, ending: &str| json!({"choices": [{"message": message, "finish_reason": ending}]});
    for (status, body, cause) in [
        (200, choice(json!({"content": ""}), "length"), "llm.thinking_tokens"),
        (
            200,
            json!({"content": [{"thinking": "…"}], "stop_reason": "max_tokens"}),
            "llm.thinking_tokens",
        ),
        (200, choice(json!({"content": null, "refusal": "No."}), "stop"), "declined"),
        (200, json!({"content": [], "stop_reason": "refusal"}), "declined"),
        (
            429,
            json!({"error": {"type": "insufficient_quota", "message": "Pay."}}),
            "insufficient_quota",
        ),
        (429, json!({"error": {"type": "insufficient_quota", "code": "unpaid"}}), "unpaid"),
        (429, json!({"error": {"code": "project_spend_limit_exceeded"}}), "spend_limit"),
        (
            429,
            json!({"error": {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}}),
            "spend_limit",
        ),
    ] {
        let model = StandIn::start(move |_| reply(status, &[], &body));
        let limitations = limitations(&workdir_with(&model.url, json!({})));
        assert!(limitations.contains(cause), "{limitations}");
        assert_eq!(model.asked("/").len(), 1, "{cause}");
    }
}

#[test]
fn a_providers_error_is_logged_without_the_key() {
    let error =
        json!({"code": "invalid_api_key", "message": "Incorrect key: hunter2, or sk-ab**yz."});
    let model = StandIn::start(move |_| reply(401, &[], json!({"error": error})));
    let workdir = workdir_with(
        &model.url,
        json!({"provider": "openai", "model": null, "api_key": "hunter2"}),
    );
    workdir.write("tale.txt", "At dusk the keeper rowed away from the rock.");
    let outcome = workdir.run(&["run", "Where did the keeper go?", "--corpus", "tale.txt"]);
    assert!(outcome.stderr.contains("Incorrect key: [key] or [key]"), "{}", outcome.stderr);
    let sent: Value = serde_json::from_slice(&model.asked("/")[0].body).unwrap();
    assert_eq!(
        json!([sent["model"], sent["reasoning_effort"], sent["max_completion_tokens"]]),
        json!(["gpt-6-luna", "low", 3700])
    );
}

#[test]
fn a_server_of_ones_own_is_asked_for_its_only_model() {
    let with_models = |models: Value| {
        let model = StandIn::start(move |asked| match asked.path.as_str() {
            "/v1/models" => reply(200, &[], json!({"data": models})),
            _ => completion("{}"),
        });
        (limitations(&workdir_with(&model.url, json!({"model": null}))), model.asked("/v1/chat"))
    };
    let (_, calls) = with_models(json!([{"id": "small"}]));
    assert_eq!(serde_json::from_slice::<Value>(&calls[0].body).unwrap()["model"], "small");
    let (limitations, calls) = with_models(json!([{"id": "small"}, {"id": "large"}]));
    assert!(limitations.contains("set llm.model") && calls.is_empty(), "{limitations}");
}

#[tokio::test]
async fn processes_that_share_a_redis_share_the_days_limit() {
    // A gateway may send the counts under both providers' names.
    let usage = json!({"prompt_tokens": 9000, "input_tokens": 0, "completion_tokens": 1000, "output_tokens": 0});
    for (variable, limit) in [("DAY_TOKENS", "12000"), ("DAY_USD", "0.04")] {
        let body = json!({"choices": [{"message": {"content": "{}"}}], "usage": usage});
        let model = StandIn::start(move |_| reply(200, &[], &body));
        let cluster = Cluster::start(QUESTLINE, 0, &[]).await;
        std::fs::write(cluster.folder.path().join("tale.txt"), "The keeper rowed away.").unwrap();
        let mut degradation = String::new();
        for question in ["Where did the keeper go?", "Why did the keeper go?"] {
            let mut worker = cluster.command(&["worker"]);
            let settings = [
                ("ENABLED", "true"),
                ("BASE_URL", &model.url),
                ("MODEL", "m"),
                ("INPUT_PRICE", "1"),
                ("OUTPUT_PRICE", "10"),
                (variable, limit),
            ];
            worker.envs(settings.map(|(name, value)| (format!("QUESTLINE_LLM_{name}"), value)));
            let _worker = Service::start(worker).await;
            let run = cluster.client(&["run", question, "--corpus", "tale.txt", "--json"]);
            degradation = execute(run, "").json()["degradation"].to_string();
        }
        assert!(degradation.contains(&format!("llm.{}", variable.to_lowercase())), "{degradation}");
        assert_eq!(model.asked("/").len(), 1);
    }
}

#[test]
fn a_lore_hypothesis_is_judged_only_by_verbatim_quotes() {
    let dossier = |quote: &'static str| {
        let hypothesis = json!({"statement": "The keeper left by sea", "judgements": [{"passage": 1, "stance": "for", "quote": quote}]});
        let model = StandIn::start(move |_| completion(json!({"hypotheses": [hypothesis]})));
        let workdir = workdir_with(&model.url, json!({}));
        workdir.write("tale.txt", "At dusk the keeper rowed away from the rock.");
        let report =
            workdir.report(&["Where did the keeper go?", "--corpus", "tale.txt", "--out", "out"]);
        assert!(
            report["gates"].as_array().unwrap().iter().all(|gate| gate["passed"] == true),
            "{}",
            report["gates"]
        );
        (report["degradation"].to_string(), workdir.read("out/report.md"))
    };
    assert!(dossier("the keeper rowed away").1.contains("The keeper left by sea"));
    let (limitations, text) = dossier("the keeper sailed away");
    assert!(
        limitations.contains("no source holds")
            && !text.contains("sailed")
            && !text.contains("by sea")
    );
}

#[test]
fn a_model_searches_and_reads_before_it_argues() {
    let model = StandIn::start(|asked| {
        let judgements =
            json!([{"passage": 2, "stance": "for", "quote": "moored at the ferry stage"}]);
        completion(match asked.earlier {
            0 => json!({"search": ["skiff"]}),
            1 => json!({"read": [2]}),
            _ => {
                json!({"hypotheses": [{"statement": "The keeper crossed the water", "judgements": judgements}]})
            }
        })
    });
    let workdir = workdir_with(&model.url, json!({}));
    let lines = [
        json!({"id": "a", "text": "At dusk the keeper rowed away."}),
        json!({"id": "b", "text": "A skiff lay moored at the ferry stage."}),
    ];
    workdir.write("tale.jsonl", format!("{}\n{}\n", lines[0], lines[1]));
    let report =
        workdir.report(&["Where did the keeper go?", "--corpus", "tale.jsonl", "--out", "out"]);
    assert_eq!(
        json!([
            report["llm"]["calls"],
            report["evidence"][1]["id"],
            report["degradation"]["level"]
        ]),
        json!([3, "b", 0])
    );
    assert!(workdir.read("out/report.md").contains("The keeper crossed the water"));
}

mod long {
    use questline_servers::{Http, Process, eventually, free_port};

    use super::*;

    #[tokio::test]
    #[ignore = "needs llama-server, and a chat model's GGUF file in LLAMA_MODEL"]
    async fn a_tiny_real_model_changes_no_verdict() {
        let port = free_port();
        let mut server = std::process::Command::new("llama-server");
        server.args([
            "--port",
            &port.to_string(),
            "--ctx-size",
            "8192",
            "--model",
            &std::env::var("LLAMA_MODEL").unwrap(),
        ]);
        let _server = Process::start(server);
        let http = Http::on(port);
        eventually("the model is loaded", async || {
            (http.text("/health").await.0 == 200).then_some(())
        })
        .await;
        let workdir = workdir_with(
            &http.base,
            json!({"plan": true, "max_output_tokens": 200, "thinking_tokens": 0, "max_retries": 0, "timeout_seconds": 200}),
        );
        let canon = questline_servers::in_repository("examples/mystery/canon");
        for report in [
            audit(&workdir),
            workdir.report(&["Who owned the Petrel?", "--corpus", canon.to_str().unwrap()]),
        ] {
            println!(
                "{} {} {}",
                report["llm"],
                report["degradation"],
                output(&report, "sub-advisor")["model_summary"]
            );
            assert!(
                report["llm"]["output_tokens"].as_u64() > Some(0)
                    && report["gates"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .all(|gate| gate["passed"] == true)
            );
        }
    }
}
