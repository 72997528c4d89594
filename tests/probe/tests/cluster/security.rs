//! Tokens, passwords and TLS.

use std::process::Command;

use questline_servers::{Cluster, Nats, Redis, free_port};

use crate::{PROBE, cluster, finish};

#[tokio::test]
async fn the_api_needs_a_token_and_without_one_stays_on_loopback() {
    let mut cluster = cluster(1, &[("TOKEN", "old-secret,new-secret")]).await;
    assert_eq!(cluster.api().text("/v1/runs").await.0, 401);
    for (token, exit) in [("new-secret", 0), ("wrong-secret", 2)] {
        cluster.set(&[("TOKEN", token)]);
        let (code, _, stderr) = finish(cluster.client(&["run", "Review our matchmaking"]));
        assert!(code == exit && !stderr.contains("-secret"), "{stderr}");
    }
    assert!(!cluster.routers[0].process.log().contains("-secret"));
    cluster.set(&[("TOKEN", "")]);
    let (code, _, stderr) = finish(cluster.command(&["router", "--listen", "0.0.0.0:0"]));
    assert!(code == 2 && stderr.contains("--allow-anonymous"), "{stderr}");
}

#[tokio::test]
async fn a_redis_that_could_lose_runs_is_reported() {
    let redis = Redis::start(&["--appendonly", "no", "--maxmemory-policy", "volatile-lru"]).await;
    let mut cluster = Cluster::on(PROBE, vec![Nats::start(&[]).await], vec![redis]);
    cluster.grow(1, 0).await;
    let log = cluster.routers[0].process.log();
    assert!(log.contains("appendonly yes") && log.contains("noeviction"), "{log}");
    cluster.set(&[("REDIS_REQUIRE_DURABLE", "true")]);
    assert_eq!(finish(cluster.command(&["worker"])).0, 1);
}

mod outside {
    use super::*;

    /// Writes an authority, a server's certificate that it signed, and an unrelated authority.
    fn make_certificates(folder: &std::path::Path) {
        let openssl = |arguments: &str| {
            let made = Command::new("openssl")
                .args(arguments.split(' '))
                .current_dir(folder)
                .output()
                .unwrap();
            assert!(made.status.success(), "{made:?}");
        };
        let new_key = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
        openssl(&format!("{new_key} -subj /CN=authority -keyout ca.key -out ca.pem"));
        openssl(&format!("{new_key} -subj /CN=stranger -keyout other.key -out other.pem"));
        openssl(&format!(
            "{new_key} -subj /CN=server -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
        ));
    }

    #[tokio::test]
    #[ignore = "needs openssl"]
    async fn both_servers_take_passwords_over_tls_and_no_secret_is_logged() {
        let keys = tempfile::tempdir().unwrap();
        make_certificates(keys.path());
        let [ca, other, key, cert] = ["ca.pem", "other.pem", "key.pem", "cert.pem"]
            .map(|name| keys.path().join(name).display().to_string());
        let login = ["--user", "q", "--pass", "hunter/2"];
        let tls = ["--tls", "--tlscert", &cert, "--tlskey", &key];
        let nats = Nats::start(&[&login[..], &tls].concat()).await;
        let port = free_port().to_string();
        let login = ["--requirepass", "hunter/2", "--tls-auth-clients", "no"];
        let tls = ["--tls-port", &port, "--tls-cert-file", &cert, "--tls-key-file", &key];
        let redis = Redis::start(&[&login[..], &tls].concat()).await;
        let urls = [
            format!("tls://q:hunter%2F2@127.0.0.1:{}", nats.port),
            format!("rediss://:hunter%2F2@127.0.0.1:{port}"),
        ];
        let mut cluster = Cluster::on(PROBE, vec![nats], vec![redis]);
        cluster.set(&[
            ("NATS_URL", &urls[0]),
            ("REDIS_URL", &urls[1]),
            ("NATS_CA_FILE", &ca),
            ("REDIS_CA_FILE", &ca),
            ("LOG_LEVEL", "debug"),
        ]);
        cluster.grow(1, 1).await;
        assert_eq!(finish(cluster.client(&["run", "Review our matchmaking"])).0, 0);

        let mut said = [&cluster.routers[0], &cluster.workers[0]]
            .map(|service| service.process.log())
            .concat();
        said += &finish(cluster.command(&["config"])).1;
        let wrong = urls.map(|url| url.replace("hunter", "hunter3"));
        for (name, value) in [
            ("NATS_URL", &wrong[0]),
            ("REDIS_URL", &wrong[1]),
            ("NATS_CA_FILE", &other),
            ("REDIS_CA_FILE", &other),
        ] {
            let mut worker = cluster.command(&["worker"]);
            worker.env(format!("QUESTLINE_{name}"), value);
            let (code, _, stderr) = finish(worker);
            assert_eq!(code, 1, "{name}");
            said += &stderr;
        }
        assert!(!said.contains("hunter"), "{said}");
    }
}
