//! The public match logs, in one process and on a cluster.

use questline_servers::in_evaluation;

use crate::{cluster, figures, finish};

#[tokio::test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
async fn every_log_gives_equal_figures_on_both_backends() {
    let cluster = cluster(2, &[("WORKER_LEASE_SECONDS", "15")]).await;
    let logs = in_evaluation("data/matches");
    let batch = |out| ["batch", logs.to_str().unwrap(), "--out", out];
    assert_eq!(finish(cluster.command(&batch("here"))).0, 0);
    assert_eq!(finish(cluster.client(&batch("there"))).0, 0);
    let folder = cluster.folder.path();
    let jobs: Vec<_> = std::fs::read_dir(folder.join("here"))
        .unwrap()
        .flatten()
        .filter(|job| job.path().is_dir())
        .collect();
    assert!(jobs.len() >= 8);
    for job in jobs {
        let both = |name| {
            ["here", "there"].map(|side| {
                std::fs::read(folder.join(side).join(job.file_name()).join(name)).unwrap()
            })
        };
        let [here, there] = both("report.json");
        let tables = ["predictions.csv", "ratings.csv", "flagged.csv"].map(both);
        assert!(
            figures(&here) == figures(&there) && tables.iter().all(|[here, there]| here == there),
            "{job:?}"
        );
    }
}
