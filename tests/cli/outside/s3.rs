//! `s3://` prefixes, on a real S3 server.

use std::process::Command;

use questline_servers::{eventually, free_port, seaweed};

use crate::titles::DailyFile;
use crate::{Workdir, execute};

/// Whether the server took the object.
fn put(url: &str, content: &str) -> bool {
    let mut curl = Command::new("curl");
    curl.args(["--silent", "--fail", "--noproxy", "*", "--request", "PUT", url]);
    curl.args(["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", "id:key"]);
    curl.args(["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]);
    curl.args(["--header", "content-type: text/csv", "--data-binary", content]);
    curl.output().unwrap().status.success()
}

#[tokio::test]
#[ignore = "needs SeaweedFS and curl"]
async fn a_prefix_is_one_log_and_a_wrong_key_is_refused() {
    let workdir = Workdir::new();
    let port = free_port();
    let mut server = seaweed(&workdir.path(""), port);
    server.listening(port).await;
    let endpoint = format!("http://127.0.0.1:{port}");
    for (key, content) in [
        ("logs/day-1.csv", "id,winner,loser\n1,ann,bob\n2,bob,cy\n"),
        ("logs/day-2.csv", "id,winner,loser\n2,bob,cy\n3,cy,ann\n"),
        ("logs-old/day-0.csv", "id,winner,loser\n0,di,ann\n"),
    ] {
        let url = format!("{endpoint}/studio/{key}");
        eventually("SeaweedFS takes a file", async || put(&url, content).then_some(())).await;
    }
    let with_key = |arguments: &[&str], secret: &str| {
        let mut command = workdir.command(arguments);
        command.env("AWS_ENDPOINT_URL", &endpoint).env("NO_PROXY", "127.0.0.1");
        command.env("AWS_ACCESS_KEY_ID", "id").env("AWS_SECRET_ACCESS_KEY", secret);
        execute(command, "")
    };
    let audit =
        |address: &str, secret| with_key(&["run", "Audit", "--json", "--matches", address], secret);
    for (key, matches) in [("logs/", 3), ("logs", 3), ("logs/day-1.csv", 2), ("", 4)] {
        let report = audit(&format!("s3://studio/{key}"), "key").json();
        assert_eq!(report["data"]["matches"], matches, "{key}");
    }
    audit("s3://studio/logs/", "wrong").refused("s3://studio/logs/");

    let titles = |arguments: &[&str]| with_key(&[&["titles", "--json"], arguments].concat(), "key");
    let put_day =
        |(name, content): &DailyFile| put(&format!("{endpoint}/studio/arena/{name}"), content);
    let days = workdir.season(3, &[]);
    assert!(days[..2].iter().all(put_day));
    titles(&["add", "arena", "--matches", "s3://studio/arena/"]).ok();
    assert_eq!(titles(&["run", "arena"]).json()["new_files"], 2);
    assert!(put_day(&days[2]));
    assert_eq!(titles(&["run", "arena"]).json()["new_files"], 1);
}
