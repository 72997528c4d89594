//! Reports and the console, in Chromium.

use questline_servers::{Browser, Cluster, ENTER, Service, Signal, TAB, in_repository};
use serde_json::json;

use crate::{QUESTLINE, Workdir, execute};

const HOSTILE: &str = "<img src=x onerror=document.title=1>";

#[tokio::test]
#[ignore = "needs Chromium"]
async fn reports_work_offline_on_a_phone_and_in_print_and_names_stay_text() {
    let workdir = Workdir::new();
    let browser = Browser::start().await;
    workdir.write(
        "named.csv",
        workdir
            .read("ladder.csv")
            .replace(",p", &format!(",{HOSTILE}"))
            .replacen(HOSTILE, "p", 2)
            .replace("region-1", HOSTILE),
    );
    workdir.report(&["Audit", "--matches", "named.csv", "--title", HOSTILE, "--out", "named"]);
    workdir.run(&["demo", "--out", "demo"]).ok();
    for (width, size) in [(1100, "wide"), (360, "phone")] {
        browser
            .devtools(
                "Emulation.setDeviceMetricsOverride",
                json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false}),
            )
            .await;
        for report in ["demo/audit", "demo/dossier", "named"] {
            browser.open(&format!("file://{}/report.html", workdir.path(report).display())).await;
            let faults = "[document.querySelectorAll('img, script').length, performance.getEntriesByType('resource').length, document.documentElement.scrollWidth > innerWidth]";
            assert_eq!(browser.eval(faults).await, json!([0, 0, false]), "{report}, {size}");
            browser.picture(&format!("{}-{size}", report.trim_start_matches("demo/"))).await;
        }
    }
    browser.shows(HOSTILE).await;
    assert_eq!(
        browser
            .eval("[...document.querySelectorAll('h2')].slice(0, 3).map(h => h.innerText)")
            .await,
        json!(["Answer", "Verdict", "Disclosure"])
    );
    assert_eq!(browser.eval("document.querySelectorAll('#answer figure').length").await, 1);
    let smallest_label = "Math.min(...[...document.querySelectorAll('.chart text')].map(text => text.getBoundingClientRect().height))";
    assert!(browser.eval(smallest_label).await.as_f64() >= Some(12.0));
    let shown_tables =
        "[...document.querySelectorAll('details table')].map(table => table.checkVisibility())";
    let all_are = async |is_shown: bool| {
        let tables = browser.eval(shown_tables).await;
        tables[5].is_boolean() && tables.as_array().unwrap().iter().all(|own| *own == is_shown)
    };
    let paper = "getComputedStyle(document.body).backgroundColor";
    let dark = json!([{"name": "prefers-color-scheme", "value": "dark"}]);
    browser.devtools("Emulation.setEmulatedMedia", json!({"features": dark})).await;
    assert!(all_are(false).await && browser.eval(paper).await == "rgb(20, 24, 31)");
    browser
        .devtools("Emulation.setEmulatedMedia", json!({"media": "print", "features": dark}))
        .await;
    assert!(all_are(true).await && browser.eval(paper).await == "rgb(255, 255, 255)");
    assert!(
        browser.devtools("Page.printToPDF", json!({})).await["data"].as_str().unwrap().len()
            > 20_000
    );
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_analyst_corrects_columns_and_runs_by_keyboard_and_serve_keeps_the_run() {
    let workdir = Workdir::new();
    let browser = Browser::start().await;
    workdir.write("odd.csv", workdir.read("ladder.csv").replacen("player", "zzz", 1));
    let mut serve = Service::start(workdir.command(&["serve"])).await;
    browser.open(&serve.http.base).await;
    browser.keys("//input[@type='file']", workdir.path("odd.csv").to_str().unwrap()).await;
    browser.shows("--map").await;
    browser.keys("//input[@name='player']", "zzz").await;
    browser.keys("//button[.='Read it again']", ENTER).await;
    browser.shows("player = zzz").await;
    browser.picture("console-new").await;
    browser.keys("//input[@name='question']", &format!("Is it fair?{TAB}{HOSTILE}{ENTER}")).await;
    browser.shows("Pair closer in skill").await;
    browser.picture("console-run").await;

    serve.process.signal(Signal::KILL);
    serve.process.restart();
    serve.ready().await;
    browser.keys("//a[.='Runs']", ENTER).await;
    browser.keys("//td/a", ENTER).await;
    browser.shows("Pair closer in skill").await;
    assert_eq!(
        browser.eval("[document.querySelector('h1').innerText, document.images.length]").await,
        json!([HOSTILE, 0])
    );

    browser.keys("//a[.='New run']", ENTER).await;
    browser
        .keys(
            "//input[@type='file']",
            in_repository("examples/mystery/canon/letters.md")
                .canonicalize()
                .unwrap()
                .to_str()
                .unwrap(),
        )
        .await;
    browser.shows("The first passages:").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_operator_signs_in_cancels_retries_and_sees_the_cluster() {
    let settings =
        [("TOKEN", "secret"), ("ROUTER_TRACE_URL", "http://localhost:16686/trace/{trace_id}")];
    let mut cluster = Cluster::start(QUESTLINE, 0, &settings).await;
    let browser = Browser::start().await;
    let api = cluster.api().clone();
    api.client
        .post(api.url("/v1/runs"))
        .bearer_auth("secret")
        .json(&json!({"query": "Review our queue", "batch": "night"}))
        .send()
        .await
        .unwrap();
    browser.open(&api.url("/#/batches")).await;
    browser.keys("//input[@name='token']", &format!("wrong{ENTER}")).await;
    browser.shows("That token was refused.").await;
    browser.keys("//input[@name='token']", &format!("secret{ENTER}")).await;
    browser.shows("night").await;
    browser.picture("console-batches").await;
    browser.keys("//a[.='night']", ENTER).await;
    browser.keys("//input[@name='words']", "zebra").await;
    browser.shows("No run matches.").await;
    browser.keys("//a[.='Runs']", ENTER).await;
    browser.shows("Review our queue").await;
    browser.picture("console-runs").await;
    browser.keys("//a[.='Review our queue']", ENTER).await;
    browser.keys("//button[.='Cancel']", ENTER).await;
    browser.shows("cancelled").await;
    browser.keys("//button[.='Retry']", ENTER).await;
    browser.shows("queued").await;
    cluster.grow(0, 1).await;
    browser.shows("LIMITATION").await;
    assert!(
        browser
            .eval("document.querySelector('a[target]').href")
            .await
            .as_str()
            .unwrap()
            .starts_with("http://localhost:16686/trace/")
    );
    browser.keys("//a[.='Cluster']", ENTER).await;
    browser.shows(&format!("process {}", cluster.workers[0].process.id())).await;
    browser.picture("console-cluster").await;
    browser.keys("//a[.='Knowledge']", ENTER).await;
    browser.keys("//input[@name='keywords']", &format!("Little{ENTER}")).await;
    browser.shows("Queuing Formula").await;
    browser.picture("console-knowledge").await;
    assert!(execute(cluster.client(&["doctor"]), "").ok().contains("1 answer"));
}
