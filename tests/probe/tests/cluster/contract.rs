//! One suite, for every backend: its ports, and then runs on them.

use questline::{Error, Job, Questline};
use questline_backend::{Local, Retention};
use questline_core::degradation::Level;
use questline_probe::{engine, job};
use questline_servers::{Cluster, Nats, Redis, eventually, free_port, in_repository};

use crate::{BRISK, PROBE, client, figures, ports, ports_of};

async fn runs(questline: &Questline) {
    let retried = questline.run(job("Flaky", &[("two", "flaky")])).await.unwrap();
    assert_eq!((retried.run().ok, retried.run().steps[1].failed_attempts), (true, 1));

    let failing = async |step| questline.run(job("Fails", &[(step, "need /nonexistent")])).await;
    let degraded = failing("three").await.unwrap().run().clone();
    assert_eq!((degraded.ok, degraded.degradation.level), (true, Level::Partial));
    let withheld = failing("two").await.unwrap().run().clone();
    assert_eq!((withheld.ok, withheld.degradation.level), (false, Level::Unavailable));
    assert!(
        matches!(failing("five").await, Err(Error::Failed(cause)) if cause.contains("step five failed: it is missing"))
    );

    let folder = tempfile::tempdir().unwrap();
    let bad = folder.path().join("bad.csv");
    std::fs::write(&bad, "match_id,team,player,rank\n1,a,x,1\n1,b,y,soon\n").unwrap();
    let refusal = questline.run(Job::new("Audit").matches(&bad)).await.unwrap_err();
    assert!(
        matches!(&refusal, Error::Invalid(cause) if cause.contains("bad.csv") && cause.contains('3')),
        "{refusal}"
    );

    let audit = Job::new("Audit").matches(in_repository("examples/ladder.csv"));
    let here = questline.run(audit.clone()).await.unwrap();
    let expected = engine(None, folder.path()).await.run(audit).await.unwrap();
    assert_eq!(
        figures(here.file("report.json").unwrap()),
        figures(expected.file("report.json").unwrap())
    );
    assert!(
        here.file("predictions.csv").is_some()
            && here.file("predictions.csv") == expected.file("predictions.csv")
    );
}

async fn suite_on(mut cluster: Cluster) {
    let ports = ports_of(&cluster).await;
    ports::suite(&ports).await;
    assert!(ports.runs.room().await.unwrap().is_some_and(|room| room.used_bytes > 0));
    // The ports' own suite stored runs that no router could read.
    cluster.redis.iter().for_each(|redis| drop(redis.cli(&["flushall"])));
    cluster.set(&BRISK);
    cluster.grow(1, 2).await;
    runs(&client(&cluster).await).await;
}

#[tokio::test]
async fn in_one_process() {
    let folder = tempfile::tempdir().unwrap();
    ports::suite(&Local::new(folder.path(), &Retention::default()).ports()).await;
    runs(&engine(None, folder.path()).await).await;
}

#[tokio::test]
async fn on_nats_and_redis() {
    suite_on(Cluster::on(PROBE, vec![Nats::start(&[]).await], vec![Redis::start(&[]).await])).await;
}

#[tokio::test]
async fn on_three_nats_nodes_and_a_redis_cluster() {
    suite_on(Cluster::on(PROBE, Nats::three_nodes().await, Redis::three_nodes().await)).await;
}

mod outside {
    use futures::{StreamExt, stream};
    use questline_core::id::BlobRef;
    use questline_core::port::Ports;
    use questline_servers::seaweed;

    use super::*;
    use crate::{connect, settings_of};

    #[tokio::test]
    #[ignore = "needs SeaweedFS"]
    async fn with_blobs_in_s3() {
        let mut cluster =
            Cluster::on(PROBE, vec![Nats::start(&[]).await], vec![Redis::start(&[]).await]);
        let port = free_port();
        let mut weed = seaweed(cluster.folder.path(), port);
        weed.listening(port).await;

        let endpoint = format!("http://127.0.0.1:{port}");
        cluster.set(&[
            ("S3_BUCKET", "blobs"),
            ("S3_ENDPOINT", &endpoint),
            ("S3_ACCESS_KEY_ID", "id"),
            ("S3_SECRET_ACCESS_KEY", "key"),
        ]);
        cluster.set(&BRISK);
        cluster.grow(1, 2).await;
        let api = cluster.api();
        let upload = async || {
            api.client
                .post(api.url("/v1/inputs"))
                .body("x")
                .send()
                .await
                .ok()?
                .error_for_status()
                .ok()
        };
        eventually("SeaweedFS takes a file", upload).await;
        runs(&client(&cluster).await).await;
        assert_eq!(cluster.redis[0].cli(&["keys", "ql:blob:*"]).trim(), "");

        let mut settings = settings_of(&cluster);
        settings.s3 = serde_json::from_value(serde_json::json!({
            "bucket": "blobs", "endpoint": endpoint, "access_key_id": "id", "secret_access_key": "key",
        }))
        .unwrap();
        settings.retention.runs_seconds = 1.0.try_into().unwrap();
        settings.retention.blobs_seconds = 3.0.try_into().unwrap();
        blobs_last_one_period_unless_reused(&connect(&settings).await).await;
    }

    async fn blobs_last_one_period_unless_reused(Ports { inputs, outputs, .. }: &Ports) {
        let [input, output] =
            [b"an input!", b"an output"].map(|content| (BlobRef::of(content), content));
        for (blobs, (blob, content)) in [(outputs, &output), (inputs, &input)] {
            blobs.put(blob, stream::iter([Ok(content.to_vec().into())]).boxed()).await.unwrap();
        }
        assert!(inputs.held_bytes().await.unwrap() > 100_000);
        eventually("the input goes", async || {
            assert_eq!(outputs.fresh_size(&output.0.hash).await, Ok(Some(9)));
            inputs.sweep().await.unwrap();
            inputs.get(&input.0.hash).await.unwrap().is_none().then_some(())
        })
        .await;
        outputs.remove(&output.0.hash).await.unwrap();
        assert_eq!(outputs.fresh_size(&output.0.hash).await, Ok(None));
    }
}
