//! The Helm chart and the Compose file, with the real tools.

use std::collections::BTreeSet;
use std::process::Command;

use questline_servers::{
    Cluster, Http, Nats, Process, Redis, Service, eventually, free_port, in_repository,
};
use serde_json::{Value, json};

use crate::{QUESTLINE, Workdir, execute};

pub(crate) fn tool(program: &str, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(in_repository(""));
    command
}

fn render(values: &str) -> String {
    execute(tool("helm", &format!("template demo deploy/helm/questline {values}")), "").ok()
}

fn objects(values: &str) -> Vec<Value> {
    render(values).split("\n---\n").map(|text| serde_saphyr::from_str(text).unwrap()).collect()
}

/// Every value that adds a variable or a volume to a pod.
const EXTRAS: &str = "--set blobs.claim=b,serviceAccountName=a,workers.analysis.modelClaim=m,auth.tokens.secret=t \
    --set titles.webhook.secret=w,titles.publicUrl=https://q,titles.sources={/logs,s3://b/p} \
    --set router.extraVolumes[0].name=logs,router.extraVolumes[0].persistentVolumeClaim.claimName=l \
    --set router.extraVolumeMounts[0].name=logs,router.extraVolumeMounts[0].mountPath=/logs";

/// Starts etcd and an API server, and writes the file `config` for their clients.
fn start_kubernetes(workdir: &Workdir) -> [Process; 2] {
    let [client, peer, port] = [(); 3].map(|()| free_port());
    let folder = workdir.path("").display().to_string();
    execute(tool("openssl", &format!("genrsa -out {folder}key.pem 2048")), "").ok();
    workdir.write("tokens.csv", "token,admin,admin,system:masters\n");
    let store = format!("http://127.0.0.1:{client}");
    let etcd = Process::start(tool(
        "etcd",
        &format!(
            "--data-dir {folder}etcd --listen-client-urls {store} --advertise-client-urls {store} --listen-peer-urls http://127.0.0.1:{peer}"
        ),
    ));
    let server = Process::start(tool(
        "kube-apiserver",
        &format!(
            "--etcd-servers {store} --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none --secure-port {port} \
         --cert-dir {folder} --token-auth-file {folder}tokens.csv --service-account-key-file {folder}key.pem \
         --service-account-signing-key-file {folder}key.pem --service-account-issuer https://localhost --service-cluster-ip-range 10.0.0.0/24"
        ),
    ));
    let cluster =
        json!({"server": format!("https://127.0.0.1:{port}"), "insecure-skip-tls-verify": true});
    let access = json!({"current-context": "c", "clusters": [{"name": "c", "cluster": cluster}], "users": [{"name": "c", "user": {"token": "token"}}],
        "contexts": [{"name": "c", "context": {"cluster": "c", "user": "c"}}]});
    workdir.write("config", access.to_string());
    [server, etcd]
}

#[tokio::test]
#[ignore = "needs helm, etcd, kube-apiserver, kubectl, openssl and docker-compose"]
async fn a_real_api_server_accepts_the_chart_and_helm_installs_it() {
    execute(tool("helm", "lint --strict deploy/helm/questline"), "").ok();
    execute(tool("docker-compose", "--file deploy/compose.yaml config --quiet"), "").ok();
    let workdir = Workdir::new();
    let _kubernetes = start_kubernetes(&workdir);
    let folder = workdir.path("").display().to_string();
    let ask = |program, arguments: &str, stdin: &str| {
        execute(tool(program, &format!("--kubeconfig {folder}config {arguments}")), stdin)
    };
    let restrict = "label namespace default pod-security.kubernetes.io/warn=restricted";
    eventually("the API server is up", async || {
        (ask("kubectl", restrict, "").code == 0).then_some(())
    })
    .await;
    for values in [
        "",
        "--set autoscaling.mode=hpa,crawler.enabled=true,crawler.sources[0].name=a,crawler.corpusClaim=c",
        "--set nats.url=nats://n,redis.url=redis://r,auth.existingSecret=s,blobs.s3.bucket=b",
        EXTRAS,
    ] {
        ask(
            "kubectl",
            "apply --dry-run=server --validate=strict --warnings-as-errors --filename -",
            &render(values),
        )
        .ok();
    }
    let secrets = |action| {
        ask("helm", &format!("{action} demo deploy/helm/questline"), "").ok();
        ask("kubectl", "get secret demo-questline-settings --output jsonpath={.data}", "").ok()
    };
    assert_eq!(secrets("install"), secrets("upgrade"));
}

/// What KEDA's scaler reads: messages pending, and those not yet acked.
async fn lag(monitor: &Http, trigger: &Value) -> u64 {
    let named = |list: &Value, name: &Value| {
        list.as_array()
            .unwrap()
            .iter()
            .find(|item| item["name"] == *name)
            .unwrap_or_else(|| panic!("no {name}"))
            .clone()
    };
    let account = named(
        &monitor.get("/jsz?accounts=true&consumers=true").await["account_details"],
        &trigger["account"],
    );
    let consumer = named(
        &named(&account["stream_detail"], &trigger["stream"])["consumer_detail"],
        &trigger["consumer"],
    );
    consumer["num_pending"].as_u64().unwrap() + consumer["num_ack_pending"].as_u64().unwrap()
}

fn of_kind<'a>(objects: &'a [Value], kind: &'a str) -> impl Iterator<Item = &'a Value> {
    objects.iter().filter(move |object| object["kind"] == kind)
}

/// Runs each rendered deployment's command, with its variables and secrets.
async fn start_deployments(workdir: &Workdir, objects: &[Value]) -> Vec<Service> {
    let mut services = Vec::new();
    for deployment in of_kind(objects, "Deployment") {
        let container = &deployment["spec"]["template"]["spec"]["containers"][0];
        let arguments =
            container["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        // Only the address to listen on is the test's own.
        let arguments: Vec<_> = arguments.take_while(|word| *word != "--listen").collect();
        let mut command = workdir.command(&arguments);
        for secret in of_kind(objects, "Secret") {
            for (name, value) in secret["stringData"].as_object().unwrap() {
                command.env(name, value.as_str().unwrap());
            }
        }
        for variable in container["env"].as_array().unwrap() {
            command.env(variable["name"].as_str().unwrap(), variable["value"].as_str().unwrap());
        }
        services.push(Service::start(command).await);
    }
    services
}

#[tokio::test]
#[ignore = "needs helm"]
async fn the_rendered_commands_run_a_batch_and_a_step_in_progress_counts_as_lag() {
    let workdir = Workdir::new();
    let monitor_port = free_port();
    let nats = Nats::start(&["--http_port", &monitor_port.to_string()]).await;
    let redis = Redis::start(&[]).await;
    let monitor = Http::on(monitor_port);
    let objects = objects(&format!(
        "--set blobs.store=none,autoscaling.mode=keda,auth.token=t,nats.monitoringEndpoint=m:1,nats.url={},redis.url={}",
        nats.url(),
        redis.url()
    ));
    let services = start_deployments(&workdir, &objects).await;
    let triggers: Vec<_> = of_kind(&objects, "ScaledObject")
        .flat_map(|scaled| scaled["spec"]["triggers"].as_array().unwrap())
        .map(|trigger| &trigger["metadata"])
        .collect();
    let consumers: BTreeSet<_> =
        triggers.iter().map(|trigger| trigger["consumer"].as_str().unwrap()).collect();
    assert_eq!(consumers.len(), workdir.run(&["skills"]).ok().lines().count());
    for trigger in &triggers {
        assert_eq!(lag(&monitor, trigger).await, 0);
    }

    workdir.run(&["simulate", "--matches", "300000", "--out", "large.csv"]).ok();
    let audit = json!({"id": "a", "query": "Audit", "matches": "large.csv"});
    let theory =
        json!({"id": "b", "query": "Who did it?", "corpus": in_repository("examples/mystery")});
    workdir.write("jobs.jsonl", format!("{audit}\n{theory}"));
    workdir.write("questline.yaml", "token: t");
    let router = &services[0];
    let arguments = ["batch", "jobs.jsonl", "--out", "out", "--server", &router.http.base];
    let mut batch = Process::start(workdir.command(&arguments));
    let held = "questline_queue_in_progress{pack=\"matchmaking\",skill=\"sub-core-analysis\"";
    let is_held = async || (router.metric(held).await == 1.0).then_some(());
    eventually("a worker holds the step", is_held).await;
    let analysis =
        triggers.iter().find(|trigger| trigger["consumer"] == "matchmaking_sub-core-analysis");
    assert_eq!(lag(&monitor, analysis.unwrap()).await, 1);
    assert!(batch.exited().await.success(), "{}", batch.log());
}

/// The first container of the deployment or stateful set of one part.
fn container_of<'a>(objects: &'a [Value], part: &str) -> &'a Value {
    let name = format!("demo-questline-{part}");
    let named = objects.iter().filter(|object| object["metadata"]["name"] == *name);
    let mut containers = named.map(|object| &object["spec"]["template"]["spec"]["containers"][0]);
    containers.find(|container| container.is_object()).unwrap_or(&Value::Null)
}

fn variable<'a>(container: &'a Value, name: &str) -> Option<&'a str> {
    let mut variables = container["env"].as_array().unwrap().iter();
    variables.find(|variable| variable["name"] == format!("QUESTLINE_{name}"))?["value"].as_str()
}

#[test]
#[ignore = "needs helm"]
fn the_values_reach_the_pods_that_need_them() {
    let bundled = objects("");
    let router = container_of(&bundled, "router");
    assert_eq!(variable(router, "S3_ENDPOINT"), Some("http://demo-questline-s3:8333"));
    assert_eq!(variable(router, "NATS_MAX_BYTES"), Some("15032385536"));
    assert_eq!(variable(router, "REDIS_REQUIRE_DURABLE"), Some("true"));
    let redis = container_of(&bundled, "redis")["command"].to_string();
    assert!(redis.contains(r#""--maxmemory","1073741824""#), "{redis}");

    let outside = objects("--set redis.url=redis://r,env.QUESTLINE_S3_BUCKET=mine");
    let router = container_of(&outside, "router");
    assert!(container_of(&outside, "s3").is_null() && variable(router, "S3_ENDPOINT").is_none());
    assert_eq!(variable(router, "REDIS_REQUIRE_DURABLE"), Some("false"));

    let extras = objects(EXTRAS);
    let [router, worker] = ["router", "worker-analysis"].map(|part| container_of(&extras, part));
    assert_eq!(variable(router, "TITLES_SOURCES"), Some("/logs,s3://b/p"));
    assert_eq!(variable(router, "TOKENS_FILE"), Some("/etc/questline-tokens/tokens.yaml"));
    assert_eq!(
        [variable(worker, "BLOBS_FOLDER"), variable(worker, "TOKENS_FILE")],
        [Some("/blobs"), None]
    );
    assert!(worker["volumeMounts"].to_string().contains("/data/models"));

    let group = "a".repeat(30);
    let long = objects(&format!(
        "--set autoscaling.mode=keda,workers.{group}x.skills={{lore/sub-advisor}},workers.{group}y.skills={{lore/sub-advisor}}"
    ));
    let names =
        of_kind(&long, "ScaledObject").map(|scaled| scaled["metadata"]["name"].as_str().unwrap());
    assert_eq!(names.filter(|name| name.len() <= 54).collect::<BTreeSet<_>>().len(), 4);
}

/// The rendered S3 server and its startup probe. Only the folder, the address and the ports are the test's own.
fn bundled_s3(workdir: &Workdir, port: u16, key: &str) -> (Command, impl Fn() -> Command + use<>) {
    let objects = objects("");
    let container = container_of(&objects, "s3");
    let words = |list: &Value| -> Vec<String> { serde_json::from_value(list.clone()).unwrap() };
    let mut server = tool("env", &words(&container["command"]).join(" "));
    server.envs([("AWS_ACCESS_KEY_ID", "questline"), ("AWS_SECRET_ACCESS_KEY", key)]);
    let folder = workdir.path("");
    server.arg(format!("-dir={}", folder.display())).current_dir(folder);
    let [master, master_grpc] = [free_port(), free_port()];
    server.args([format!("-master.port={master}"), format!("-master.port.grpc={master_grpc}")]);
    server.args(["-s3.ip.bind=127.0.0.1", "-volume.minFreeSpace=0", &format!("-s3.port={port}")]);
    let others =
        ["volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc"];
    server.args(others.map(|flag| format!("-{flag}={}", free_port())));
    let script = words(&container["startupProbe"]["exec"]["command"]).remove(2);
    let script = script.replace(":9333", &format!(":{master}.{master_grpc}"));
    let probe = move || {
        let mut probe = tool("timeout", "20 sh -c");
        probe.arg(&script);
        probe
    };
    (server, probe)
}

#[tokio::test]
#[ignore = "needs helm and SeaweedFS"]
async fn the_bundled_s3_server_makes_its_bucket_and_keeps_a_runs_files() {
    let workdir = Workdir::new();
    let port = free_port();
    let (server, probe) = bundled_s3(&workdir, port, "key");
    let mut server = Process::start(server);
    server.listening(port).await;
    eventually("the bucket is made", async || (execute(probe(), "").code == 0).then_some(())).await;
    let s3 = Http::on(port);
    assert_eq!([s3.text("/healthz").await.0, s3.text("/questline").await.0], [200, 403]);
    let settings = [
        ("S3_BUCKET", "questline"),
        ("S3_ENDPOINT", &s3.base),
        ("S3_ACCESS_KEY_ID", "questline"),
        ("S3_SECRET_ACCESS_KEY", "key"),
    ];
    let cluster = Cluster::start(QUESTLINE, 1, &settings).await;
    let canon = in_repository("examples/mystery/canon");
    execute(cluster.client(&["run", "Who did it?", "--corpus", canon.to_str().unwrap()]), "").ok();
    let mut files = std::fs::read_dir(workdir.path("")).unwrap().flatten();
    assert!(files.any(|file| file.file_name().to_string_lossy().starts_with("questline_")));
}
