//! The crawler, against stand-ins for every kind of source.

use std::time::Duration;

use axum::response::Response;
use questline_servers::{Cluster, Process, Service, eventually, in_repository};
use serde_json::{Value, json};

use crate::stand_in::{Asked, StandIn, reply};
use crate::{QUESTLINE, Workdir, execute, output};

fn rss(items: &[(&str, &str)]) -> String {
    let item = |(path, text): &(&str, &str)| {
        format!(
            "<item><title>Arena update</title><link>/{path}</link><description>{text}</description></item>"
        )
    };
    format!(
        "<rss version=\"2.0\"><channel><title>News</title>{}</channel></rss>",
        items.iter().map(item).collect::<String>()
    )
}

fn atom(total: usize, entries: &str) -> String {
    let head = r#"<feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/">"#;
    format!("{head}<o:totalResults>{total}</o:totalResults>{entries}</feed>")
}

/// One paper comes from three services, under one DOI.
fn services(asked: &Asked) -> Response {
    let paper = |id, title| {
        format!(
            "<entry><id>http://arxiv.org/abs/{id}v1</id><title>{title}</title><published>2026-01-02T00:00:00Z</published></entry>"
        )
    };
    let shared = "Matchmaking in a team game";
    let body = match asked.path.as_str() {
        "/api/query" if asked.get("search_query").contains("trading") => atom(1, &paper("2601.2", "Detecting win trading in ranked games")),
        "/api/query" => atom(1, &paper("2601.1", "Matchmaking of kidney donors")),
        "/crossref" => json!({"message": {"next-cursor": "a+b", "items": [{"DOI": "10.9/X", "title": [shared], "issued": {"date-parts": [[null]]}}]}}).to_string(),
        "/openalex" => json!({"meta": {}, "results": [{"doi": "https://doi.org/10.9/x", "title": shared, "abstract_inverted_index": null}]}).to_string(),
        "/scholar" => json!({"total": 1, "data": [{"title": shared, "externalIds": {"DOI": "10.9/x"}}]}).to_string(),
        "/steam" => json!({"appnews": {"newsitems": [{"gid": "1", "title": "Season two", "url": "http://example.org/a b", "contents": "[b]Faster[/b] [Ranked]", "date": 1_790_000_000}]}}).to_string(),
        "/feed" => rss(&[("1", "Ranked &lt;b&gt;matchmaking&lt;/b&gt;"), ("2", "A shorter queue"), ("3", "New hats")]),
        "/api.php" if asked.earlier == 0 => return reply(200, &[("retry-after", "0.2")], json!({"error": {"code": "maxlag"}})),
        "/api.php" if asked.get("prop") == "info" && asked.get("gapcontinue").is_empty() => json!({"continue": {"gapcontinue": "B"}}).to_string(),
        "/api.php" => json!({"query": {"pages": {"7": {"pageid": 7, "lastrevid": 3, "title": "../Keeper", "revisions": [{"slots": {"main": {"*": "The '''keeper''' hid."}}}]}}}}).to_string(),
        _ => return reply(404, &[], "<html>Not found</html>"),
    };
    reply(200, &[], body)
}

/// Each is a name, a kind, a URL and more fields.
fn sources(list: &[(&str, &str, String, Value)]) -> String {
    let source = |(name, kind, url, more): &(&str, &str, String, Value)| {
        let mut source = json!({"name": name, "kind": kind, "url": url, "pack": "matchmaking", "schedule": "* * * * * *", "interval_seconds": 0.001});
        source.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        source
    };
    json!({"sources": list.iter().map(source).collect::<Vec<_>>()}).to_string()
}

fn crawl(workdir: &Workdir, list: &[(&str, &str, String, Value)]) -> Vec<Value> {
    workdir.write("sources.yaml", sources(list));
    let outcome = workdir.run(&["crawler", "--sources", "sources.yaml", "--once", "--json"]);
    let statuses: Vec<Value> =
        outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        (statuses.len(), outcome.code == 0),
        (list.len(), statuses.iter().all(|status| status["error"].is_null())),
        "{}",
        outcome.stderr
    );
    statuses
}

fn a_source_of_each_kind(web: &StandIn) -> [(&'static str, &'static str, String, Value); 8] {
    let at = |path: &str| format!("{}{path}", web.url);
    let query = json!({"query": "matchmaking"});
    [
        ("arxiv", "arxiv", at(""), query.clone()),
        ("crossref", "crossref", at("/crossref"), query.clone()),
        ("openalex", "openalex", at("/openalex"), query.clone()),
        ("scholar", "semantic_scholar", at("/scholar"), query),
        ("steam", "steam", at("/steam"), json!({"appid": 1, "title": "Arena"})),
        ("feed", "feed", at("/feed"), json!({})),
        ("wiki", "mediawiki", at("/api.php"), json!({"pack": "lore", "corpus": "wiki"})),
        ("broken", "crossref", at("/absent"), json!({"query": "x"})),
    ]
}

const TITLES_AT_THE_SERVICES: [&str; 6] = [
    "Arena update",
    "Arena update",
    "Detecting win trading in ranked games",
    "Matchmaking in a team game",
    "Season two",
    "wiki wiki",
];

/// The crawl's status, once this many sources have been tried after `time`.
async fn wait_for_crawl(cluster: &Cluster, sources: usize, time: u64) -> Value {
    let look = async || {
        let crawl = cluster.api().get("/v1/crawl").await;
        let is_fresh = |source: &&Value| source["last_attempt"].as_u64() > Some(time);
        let fresh = crawl["sources"].as_array()?.iter().filter(is_fresh).count();
        (fresh == sources).then_some(crawl)
    };
    eventually("every source is crawled", look).await
}

fn crawled_titles(knowledge: &Value) -> Vec<&str> {
    let entries = knowledge["entries"].as_array().unwrap().iter();
    let crawled = entries.filter(|entry| entry["found"]["at"].is_string());
    let mut titles: Vec<_> = crawled.map(|entry| entry["title"].as_str().unwrap()).collect();
    titles.sort_unstable();
    titles
}

#[tokio::test]
async fn a_scheduled_crawl_fills_a_flagged_gap_and_the_next_report_cites_it() {
    let web = StandIn::start(services);
    let cluster = Cluster::start(QUESTLINE, 1, &[]).await;
    let report = || {
        execute(cluster.client(&["run", "Is there win trading?", "--title", "Arena", "--json"]), "")
            .json()
    };
    let before = report();
    assert_eq!(output(&before, "sub-knowledge-updater")["gaps"], json!(["win trading"]));

    let list = a_source_of_each_kind(&web);
    std::fs::write(cluster.folder.path().join("sources.yaml"), sources(&list)).unwrap();
    let crawler = || Service::start(cluster.command(&["crawler", "--sources", "sources.yaml"]));
    let replicas = [crawler().await, crawler().await];
    wait_for_crawl(&cluster, list.len(), 0).await;
    let first = cluster.api().get("/v1/knowledge").await;
    let again = wait_for_crawl(&cluster, list.len(), questline_core::now()).await;
    assert_eq!(cluster.api().get("/v1/knowledge").await, first);
    assert_eq!(again["gaps"], json!([]));
    assert_eq!(replicas[0].metric("questline_crawl_failing").await, 1.0);

    assert_eq!(crawled_titles(&first), TITLES_AT_THE_SERVICES);
    let after = report();
    assert!(
        after["knowledge_version"] == first["version"]
            && before["knowledge_version"] != first["version"]
    );
    let text =
        execute(cluster.client(&["run", "Is there win trading?", "--title", "Arena"]), "").ok();
    assert!(
        text.contains("Detecting win trading in ranked games (2026-01-02) [")
            && text.contains("Season two"),
        "{text}"
    );
    assert!(
        execute(cluster.command(&["search", "--corpus", "wiki", "keeper"]), "")
            .ok()
            .contains("The keeper hid.")
    );
    assert_eq!(
        web.asked("/api.php").iter().filter(|asked| asked.get("prop") == "revisions").count(),
        1
    );
}

#[test]
fn a_feed_is_asked_as_its_server_wishes() {
    let web = StandIn::start(|asked| match asked.path.as_str() {
        "/robots.txt" => reply(200, &[], "User-agent: *\nDisallow: /private"),
        "/old" => reply(301, &[("location", "/new")], ""),
        "/new" if asked.earlier == 0 => reply(429, &[("retry-after", "1")], ""),
        "/new" if asked.headers.get("if-none-match").is_some_and(|tag| tag == "\"v1\"") => {
            reply(304, &[], "")
        }
        "/new" => reply(200, &[("etag", "\"v1\"")], rss(&[("1", "matchmaking")])),
        "/gone" => reply(410, &[], ""),
        "/away" => reply(
            302,
            &[(
                "location",
                &format!(
                    "http://{}/new",
                    asked.headers["host"].to_str().unwrap().replace("127.0.0.1", "localhost")
                ),
            )],
            "",
        ),
        _ => reply(200, &[], "<html><title>Matchmaking is down</title></html>"),
    });
    let workdir = Workdir::new();
    let list = ["old", "private", "gone", "page", "away"]
        .map(|name| (name, "feed", format!("{}/{name}", web.url), json!({})));
    let first = crawl(&workdir, &list);
    for (status, cause) in first[1..].iter().zip(["robots.txt", "410", "not a feed", "loopback"]) {
        assert!(status["error"].as_str().unwrap().contains(cause), "{status}");
    }
    let second = crawl(&workdir, &list);
    assert_eq!(
        json!([first[0]["added"], second[0]["known"], second[0]["error"]]),
        json!([1, 0, null])
    );
    assert_eq!(
        ["/private", "/gone", "/old", "/new"].map(|path| web.asked(path).len()),
        [0, 1, 2, 3]
    );
    assert!(web.asked("/new")[1].at - web.asked("/new")[0].at >= Duration::from_secs(1));
}

#[test]
fn the_indexes_of_papers_are_asked_and_read_as_they_now_work() {
    let web = StandIn::start(|asked| match asked.path.as_str() {
        "/api/query" if asked.earlier == 0 => reply(406, &[], ""),
        "/openalex" => {
            let work = |kind: &str| {
                let venue = json!({"source": {"type": "conference"}});
                json!({"doi": format!("10.2/{kind}"), "title": kind, "type": kind, "primary_location": venue})
            };
            let works = ["conference-paper", "conference-abstract"].map(work);
            reply(200, &[], json!({"meta": {"count": 2}, "results": works}))
        }
        _ => services(asked),
    });
    let workdir = Workdir::new();
    let more = json!({"query": "matchmaking", "keep_all": true, "interval_seconds": 0.07});
    let list = [("arxiv", ""), ("crossref", "/crossref"), ("openalex", "/openalex")]
        .map(|(kind, path)| (kind, kind, format!("{}{path}", web.url), more.clone()));
    assert!(crawl(&workdir, &list).iter().all(|status| status["error"].is_null()));
    let arxiv = web.asked("/api/query");
    assert!(arxiv[1].at - arxiv[0].at >= Duration::from_millis(690));
    let crossref = &web.asked("/crossref")[0];
    assert_eq!([crossref.get("sort"), crossref.get("order")], ["relevance", "desc"]);
    let listed = workdir.run(&["kb", "list", "--json"]).ok();
    let tier_of = |title: &str| {
        let mut entries = listed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        entries.find(|entry| entry["title"] == title).unwrap()["tier"].clone()
    };
    assert_eq!([tier_of("conference-paper"), tier_of("conference-abstract")], [1, 2]);
}

#[test]
fn a_wiki_is_listed_in_each_namespace_of_articles_or_in_those_named() {
    let web = StandIn::start(|asked| {
        let all = json!({"0": {"id": 0, "content": ""}, "1": {"id": 1}, "130": {"id": 130, "content": ""}});
        let page = json!({"pageid": 7, "lastrevid": 3, "title": "Keeper"});
        let query = if asked.get("meta") == "siteinfo" {
            json!({"namespaces": all})
        } else {
            json!({"pages": {"7": page}})
        };
        reply(200, &[], json!({"query": query}))
    });
    for (path, more, listed) in
        [("/all", json!({}), "0 130"), ("/named", json!({"namespaces": [4]}), "4")]
    {
        crawl(&Workdir::new(), &[("wiki", "mediawiki", format!("{}{path}", web.url), more)]);
        let asked = web.asked(path);
        let namespaces: Vec<_> = asked.iter().map(|asked| asked.get("gapnamespace")).collect();
        assert_eq!(namespaces.join(" ").trim(), listed);
    }
}

#[tokio::test]
async fn a_cursor_survives_a_kill() {
    let web = StandIn::start(|asked| {
        let work = |name: &str| json!({"doi": format!("10.1/{name}"), "title": format!("Game matchmaking, {name}")});
        if asked.earlier == 1 {
            return reply(429, &[("retry-after", "2")], "");
        }
        let is_first = asked.get("page") == "1";
        reply(
            200,
            &[],
            json!({"meta": {"count": 101}, "results": [work(if is_first { "one" } else { "two" })]}),
        )
    });
    let workdir = Workdir::new();
    let list = [("works", "openalex", web.url.clone(), json!({"query": "matchmaking"}))];
    workdir.write("sources.yaml", sources(&list));
    let mut crawler =
        Process::start(workdir.command(&["crawler", "--sources", "sources.yaml", "--once"]));
    eventually("the second page is asked for", async || (web.asked("/").len() == 2).then_some(()))
        .await;
    crawler.restart();
    // A dead replica keeps its turn at the source until its lease runs out.
    let finished = async || {
        workdir
            .run(&["crawler", "--sources", "sources.yaml", "--once"])
            .stdout
            .contains("1 added")
            .then_some(())
    };
    eventually("the crawl goes on", finished).await;
    assert_eq!(
        web.asked("/").iter().map(|asked| asked.get("page")).collect::<Vec<_>>(),
        ["1", "2", "2"]
    );
    assert!(web.asked("/").iter().all(|asked| asked.get("cursor").is_empty()));
}

#[tokio::test]
async fn replicas_share_a_hosts_pace_and_never_a_source() {
    let web = StandIn::start(|_| reply(200, &[], rss(&[])));
    let workdir = Workdir::new();
    let slow = json!({"interval_seconds": 0.3, "robots": false, "schedule": "0 0 1 1 *"});
    workdir.write(
        "sources.yaml",
        sources(
            &["a", "b", "c", "d"]
                .map(|name| (name, "feed", format!("{}/{name}", web.url), slow.clone())),
        ),
    );
    let _replicas = [(); 2]
        .map(|()| Process::start(workdir.command(&["crawler", "--sources", "sources.yaml"])));
    let is_done = async || {
        (workdir
            .run(&["crawler", "--sources", "sources.yaml", "--status"])
            .ok()
            .matches("0 added")
            .count()
            == 4)
            .then_some(())
    };
    eventually("all are crawled", is_done).await;
    let asked = web.asked("/");
    assert!(
        asked.len() == 4
            && asked.windows(2).all(|pair| pair[1].at - pair[0].at >= Duration::from_millis(300))
    );
}

#[test]
fn the_shipped_sources_file_is_valid() {
    let file = in_repository("config/sources.yaml");
    assert!(
        Workdir::new()
            .run(&["crawler", "--status", "--sources", file.to_str().unwrap()])
            .ok()
            .contains("arxiv-ciphers: not crawled yet")
    );
}

mod evaluation {
    use super::*;

    #[test]
    #[ignore = "needs QUESTLINE_EVAL_DIR"]
    fn recorded_replies_are_read_and_recorded_errors_are_not_stored() {
        let web = StandIn::start(|asked| {
            match std::fs::read_to_string(questline_servers::in_evaluation(&format!(
                "data/responses{}",
                asked.path
            ))) {
                Ok(recorded) => reply(200, &[], recorded),
                Err(_) => reply(404, &[], ""),
            }
        });
        let replies = [
            ("arxiv_search.xml", "arxiv", Some(10)),
            ("crossref_works_cursor.json", "crossref", Some(20)),
            ("openalex_search.json", "openalex", Some(1)),
            ("semanticscholar_search.json", "semantic_scholar", Some(100)),
            ("semanticscholar_empty.json", "semantic_scholar", Some(0)),
            ("steam_news_440.json", "steam", Some(1)),
            ("rss_rockpapershotgun.xml", "feed", Some(1)),
            ("atom_reddit.xml", "feed", Some(1)),
            ("arxiv_error_400.xml", "arxiv", None),
            ("crossref_404.txt", "crossref", None),
            ("openalex_404.html", "openalex", None),
        ];
        let more = json!({"query": "any", "keep_all": true, "limit": 1, "appid": 440});
        let statuses = crawl(
            &Workdir::new(),
            &replies
                .map(|(file, kind, _)| (file, kind, format!("{}/{file}", web.url), more.clone())),
        );
        for (status, (.., least)) in statuses.iter().zip(replies) {
            let read = status["added"].as_u64().unwrap() + status["known"].as_u64().unwrap();
            assert!(
                least.map_or(read == 0 && status["error"].is_string(), |least| read >= least
                    && status["error"].is_null()),
                "{status}"
            );
        }
    }
}
