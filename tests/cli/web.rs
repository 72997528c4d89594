//! The web tools, on loopback servers of the test's own.

use serde_json::{Value, json};

use crate::stand_in::{StandIn, reply};
use crate::{Workdir, execute, output};

fn call(tool: &str, web: Value, input: Value) -> Value {
    let workdir = Workdir::new();
    workdir.write("questline.yaml", json!({"web": web}).to_string());
    serde_json::from_str(&execute(workdir.command(&["tool", tool]), &input.to_string()).stdout)
        .unwrap()
}

fn site() -> StandIn {
    StandIn::start(|asked| match asked.path.as_str() {
        "/search" if asked.earlier == 0 => {
            reply(200, &[], json!({"results": [], "unresponsive_engines": [["a", "timeout"]]}))
        }
        "/search" => reply(
            200,
            &[],
            json!({"results": [{"title": "Patch 9", "url": format!("http://{}/page", asked.headers["host"].to_str().unwrap())}]}),
        ),
        "/res/v1/web/search" => reply(
            200,
            &[],
            json!({"query": {}, "web": {"results": [{"url": "u", "description": "<strong>a</strong> &amp; b"}]}}),
        ),
        "/page" => reply(
            200,
            &[("content-type", "text/html")],
            "<title>Notes</title><script>track()</script><article><p>Queues are faster.</p></article>",
        ),
        "/hop" => reply(302, &[("location", asked.get("to"))], ""),
        "/slow" => {
            std::thread::sleep(std::time::Duration::from_secs(5));
            reply(200, &[], "")
        }
        _ => reply(403, &[], ""),
    })
}

#[test]
fn fetching_is_guarded_on_every_hop_and_capped() {
    let front = site();
    let inner = site();
    let allowed = json!({"enabled": true, "allow_hosts": front.url.trim_start_matches("http://"), "timeout_seconds": 1});
    let page =
        call("web_fetch", allowed.clone(), json!({"url": format!("{}/hop?to=/page", front.url)}));
    assert_eq!(
        (&page["data"]["title"], &page["data"]["text"]),
        (&json!("Notes"), &json!("Queues are faster."))
    );
    let by_name = inner.url.replace("127.0.0.1", "localhost");
    let hop = |to: &str| format!("{}/hop?to={to}", front.url);
    for (web, url, cause) in [
        (json!({}), inner.url.clone(), "network is off"),
        (allowed.clone(), inner.url.replace("127.0.0.1", "2130706433"), "loopback"),
        (allowed.clone(), by_name.clone(), "loopback"),
        (allowed.clone(), hop(&inner.url), "loopback"),
        (allowed.clone(), hop(&by_name), "loopback"),
        (allowed.clone(), hop("file:///page"), "only http"),
        (allowed, format!("{}/slow", front.url), "in time"),
        (
            json!({"enabled": true, "allow_private": true, "max_bytes": 9}),
            format!("{}/page", front.url),
            "max_bytes",
        ),
    ] {
        let result = call("web_fetch", web, json!({"url": url}));
        assert!(
            result["error"].as_str().is_some_and(|error| error.contains(cause)),
            "{url}: {result}"
        );
    }
    assert!(inner.asked("/").is_empty());
}

#[test]
fn search_uses_an_engine_or_says_that_it_did_not() {
    let web = site();
    let brave = call(
        "web_search",
        json!({"enabled": true, "brave_url": web.url, "brave_key": "k"}),
        json!({"query": "a&b"}),
    );
    assert_eq!(
        json!([brave["data"]["results"][0]["snippet"], brave["degradation_level"]]),
        json!(["a & b", 0])
    );
    assert!(
        web.asked("/res")[0].get("q") == "a&b"
            && web.asked("/res")[0].headers["x-subscription-token"] == "k"
    );
    let offline = call("web_search", json!({"searxng_url": web.url}), json!({"query": "Glicko"}));
    assert_eq!(
        json!([
            offline["data"]["origin"],
            offline["degradation_level"],
            web.asked("/search").len()
        ]),
        json!(["knowledge_base", 2, 0])
    );
}

#[test]
fn searxngs_limiter_is_named_and_not_asked_again() {
    let engine = StandIn::start(|_| reply(429, &[], "Too Many Requests"));
    let web = json!({"enabled": true, "searxng_url": engine.url});
    let result = call("web_search", web, json!({"query": "Glicko"}));
    assert!(result["data"]["fallback"].as_str().unwrap().contains("pass_ip"), "{result}");
    assert_eq!(engine.asked("/").len(), 1);
}

#[test]
fn the_evidence_step_cites_news_or_degrades() {
    let workdir = Workdir::new();
    let web = site();
    let report = |question, url: &str| {
        workdir.write(
            "questline.yaml",
            json!({"web": {"enabled": true, "allow_private": true, "searxng_url": url}})
                .to_string(),
        );
        workdir.report(&[question, "--title", "Arena", "--matches", "ladder.csv"])
    };
    report("Audit it offline", &web.url);
    assert!(web.asked("/").is_empty());
    let online = report("Audit", &web.url);
    assert_eq!(
        output(&online, "sub-evidence-collector")["recent_news"][0]["key_finding"],
        "Queues are faster."
    );
    assert!(
        online["degradation"]["level"] == 0
            && output(&online, "sub-quality-review")["sources_used"].to_string().contains("web-1")
    );
    let refused = report("Audit", &format!("{}/closed", web.url));
    assert!(refused["degradation"]["level"] == 2 && refused["verdict"] == online["verdict"]);
}
