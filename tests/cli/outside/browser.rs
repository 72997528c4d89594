//! Reports, in Chromium.

use questline_servers::Browser;
use serde_json::json;

use crate::Workdir;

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
